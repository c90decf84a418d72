// What was typed in a lab, as the browser's tab keeps it: the kernel forgets it when it restarts.

class Draft {
  constructor({ place, example, input }) {
    this.name = `combiner-lab ${JSON.stringify([place, example, input.original])}`;
  }

  // A page may have no storage, or none left. The lab works all the same.
  read() {
    try {
      return JSON.parse(sessionStorage[this.name]);
    } catch {
      return { texts: [] };
    }
  }

  write(changes) {
    try {
      sessionStorage[this.name] = JSON.stringify({ ...this.read(), ...changes });
    } catch (error) {
      console.warn(error);
    }
  }
}
