// JupyterLite waits for this before it starts. It keeps a student's work through a reload or a second tab.

// Jupyter's own autosave is off. After a slow save it waits ten times as long, and it may start a save
// during another, which then takes the first for a stranger's: "File Changed". Here saves take turns.
const takingTurns = new WeakSet();

function takeTurns(context) {
  const save = context.save.bind(context);
  let [latest, waiting] = [Promise.resolve(), null];
  const start = () => ((waiting = null), save());
  context.save = () => (latest = waiting ??= latest.then(start, start));
  takingTurns.add(context);
}

function saveChanges() {
  for (const { context } of window.jupyterapp.shell.widgets("main")) {
    if (context && !takingTurns.has(context)) takeTurns(context);
    if (context?.isReady && context.canSave && context.model.dirty) context.save().catch(console.warn);
  }
}

const awaitingApp = setInterval(() => {
  if (!window.jupyterapp) return;
  clearInterval(awaitingApp);
  setInterval(saveChanges, 1000);
  window.jupyterapp.commands.commandExecuted.connect((_, { id }) => /:run/.test(id) && saveChanges());
}, 100);

// Two tabs with one file would each save over the other's work.
const holdWhileOpen = (name, mode) =>
  new Promise((held) => navigator.locks.request(name, { mode }, () => new Promise(() => held())));

const notice = document.createElement("p");
notice.style = "margin: 3em; font: 1.2em sans-serif";
notice.textContent = "Your work is already open in another tab. Carry on there, or close it and this tab will start.";
const showing = setTimeout(() => document.body.append(notice), 1000);
if (navigator.locks) { // Only HTTPS has them.
  // JupyterLab can open any file of the site. The other apps open the one in their address.
  await holdWhileOpen(import.meta.url, /\/lab\/[^/]*$/.test(location.pathname) ? "exclusive" : "shared");
  await holdWhileOpen(import.meta.url + new URLSearchParams(location.search).get("path"), "exclusive");
}
clearTimeout(showing);
notice.remove();
