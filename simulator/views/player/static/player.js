// The player: which view and step are on show, which key is followed, and whether it is playing.

const MOTION_MILLISECONDS = 600;
const QUICKEST_MOTION = 90;
const PHONE_EMS = 36; // As in player.css.

class Player {
  constructor(parent) {
    this.views = { cluster: clusterView, task: taskView, key: keyView };
    const byHand = (move) => (given) => {
      this.pause();
      move(given);
    };
    this.actions = {
      first: byHand(() => this.seek(0)),
      back: byHand(() => this.seek(this.step - !this.asking, true)),
      // A key that is held down stops at a question.
      next: byHand((event) =>
        this.asking ? event.repeat || this.answer("") : this.seek(this.step + 1, true),
      ),
      last: byHand(() => this.seek(Infinity)),
      spill: byHand(() => this.jump("spill")),
      combine: byHand(() => this.jump("combine")),
      result: byHand(() => this.seek(this.resultStep)),
      play: () => (this.timer ? this.pause() : this.play()),
      full: () => (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen?.()),
      counters: () => this.details.showCounters(this.details.showsCounters ? [] : drawCounters(this, false)),
      code: () => {
        this.wantsCode = this.code.hidden;
        this.drawPicture();
      },
      more: () => {
        this.toolbar.buttons.more.ariaPressed = this.root.classList.toggle("clp-unfolded");
        this.drawPicture();
      },
      follow: (key) => this.choose(key),
      openTask: byHand((task) => this.openTask(task)),
    };
    for (const view in this.views) this.actions[view] = byHand(() => this.changeView(view));
    this.toolbar = new Toolbar(this.actions);
    this.timeline = new Timeline(byHand((step) => this.seek(step)));
    this.narration = new Narration();
    this.details = new Details(this.toolbar.buttons.counters);
    [this.picture, this.flights, this.code] = [div("picture"), div("flights"), div("code")];
    [this.counters, this.notes] = [div("counters"), div(["notes", "muted"])];
    const frame = div(
      "frame",
      this.toolbar.node,
      this.timeline.node,
      this.narration.node,
      this.toolbar.taskBar,
      div("drawing", this.picture, this.code, this.flights, this.details.node),
      this.counters,
      this.notes,
    );
    // After a click the keys belong to the player again, not to the button or menu that was clicked.
    const refocus = ({ target }) =>
      this.pointing && !this.asking && !target.closest("label, select") && this.focus();
    const attributes = {
      tabindex: 0,
      role: "group",
      "aria-label": "MapReduce player",
      onpointerdown: () => (this.pointing = true),
      onclick: refocus,
      onchange: () => this.pointing && !this.asking && this.focus(),
      onkeydown: (event) => {
        this.pointing = false;
        if (event.key === "Escape") this.details.close();
        handleKey(event, this.actions);
      },
    };
    this.root = div("player", attributes, frame);
    this.root.classList.add("mathjax_ignore", "tex2jax_ignore");
    parent.append(this.root);
    this.measure();
    this.resizing = new ResizeObserver(() => this.measure() && this.board && this.drawPicture());
    this.resizing.observe(this.root);
  }

  close() {
    this.pause();
    this.resizing.disconnect();
  }

  // Never on a question's button, which the next press of Space would answer with.
  focus() {
    const form = this.asking && this.narration.cards.querySelector(".clp-answer");
    (form ? (form.querySelector("input") ?? form) : this.root).focus({ preventScroll: true });
  }

  // A later run keeps the view, the key if one was chosen, and being at the end.
  show(board) {
    const [old, atEnd] = [this.board, this.board && this.step === this.steps.length - 1];
    const kept = this.follow === null ? null : board.keys.findIndex((key) => key.name === this.key?.name);
    [this.board, this.questions, this.visited] = [board, [...board.questions], {}];
    board.fits ??= {};
    this.view = old && !board.plain ? this.view : board.view;
    this.root.classList.toggle("clp-plain", board.plain);
    this.notes.textContent = board.notes.join(" ");
    this.toolbar.offerTasks(board);
    this.setKey(this.chosen && kept !== -1 ? kept : board.follow);
    this.chart();
    this.seek(!old ? board.start : atEnd ? Infinity : this.step);
  }

  get key() {
    return this.board?.keys[this.follow];
  }

  get steps() {
    return this.views[this.view].steps(this);
  }

  // The cluster's tasks work side by side, so its questions may come in another order than the trace's.
  askedAt({ before, cluster_step: clusterStep }) {
    return this.view === "cluster" ? clusterStep - 1 : Math.max(0, latest(this.steps, before - 1, eventOf));
  }

  // The last step that may be seen: the one before the first open question, or else the end.
  get known() {
    return Math.min(this.steps.length - 1, ...this.questions.map((question) => this.askedAt(question)));
  }

  get question() {
    return this.asking && this.questions.find((question) => this.askedAt(question) === this.step);
  }

  get resultStep() {
    const reduce =
      this.view === "task" && this.callsOnKey.find((step) => this.steps[step].phase === "reduce");
    return reduce || Infinity;
  }

  setKey(follow) {
    const { board } = this;
    this.follow = follow;
    const relatives = new Set(this.key?.relatives);
    this.isLit = (id) => board.records[id].key === follow || relatives.has(id);
    this.litLines = new Set(
      numbersWhere(board.records, (_, id) => this.isLit(id)).map((id) => board.records[id].line),
    );
    this.callsOnKey = numbersWhere(board.steps, ({ call }) => {
      const { inputs = [], outputs = [] } = board.calls[call] ?? {};
      return inputs.some(this.isLit) || outputs.some(this.isLit);
    });
    this.root.style.setProperty("--clp-followed", this.key?.colour ?? "transparent");
    this.toolbar.offerKeys(board, follow);
  }

  choose(follow) {
    this.chosen = true;
    this.keepingTheMoment(this.view, () => this.setKey(follow));
  }

  changeView(view) {
    if (!this.board.plain) this.keepingTheMoment(view, () => (this.view = view));
  }

  // Until the step changes, each view remembers where it was, so that going there and back loses nothing.
  keepingTheMoment(view, change) {
    const { board, visited, asking } = this;
    const name = () => (this.view === "key" ? `key ${this.follow}` : this.view);
    visited[name()] = this.step;
    visited.task ??= toTaskStep(board, this.view, this.steps, this.step, this.lastTask);
    change();
    this.chart();
    this.seek(asking ? Infinity : (visited[name()] ?? fromTaskStep(board, view, this.steps, visited.task)));
    this.visited = visited;
  }

  openTask(task) {
    const { board, visited } = this;
    const moment = this.view === "cluster" ? this.step : (visited.cluster ?? 0);
    this.view = "task";
    this.chart();
    this.seek(taskStepAt(board, task, moment));
    this.visited = moment ? { cluster: moment } : {};
  }

  // A click on a chip follows its key, and tells its whole value and the call that made it.
  inspect(id) {
    const record = this.board.records[id];
    const call = this.board.calls[record.call];
    this.pause();
    this.choose(record.key);
    if (call) this.details.tellCall(this.board, call);
    else if (record.whole || this.key.name !== this.key.label)
      this.details.tell(this.key.name, [wholeValue(record)]);
  }

  answer(guess) {
    const { question } = this;
    // The next step of this view may be about another key, so the reply brings the step of its own call.
    const reply = { ...feedback(question, guess), told: stepOfCall(this.board, question.call) };
    this.questions.splice(this.questions.indexOf(question), 1);
    this.chart();
    // Another question may come before the next step, and must not hide the reply.
    this.seek(Math.min(this.step + 1, this.known), true, reply);
    this.focus();
  }

  jump(kind) {
    const next =
      this.jumps[kind].find((step) => step > this.step) ?? (this.questions.length ? Infinity : null);
    if (next === null) return;
    this.seek(Math.min(next - 1, this.known));
    this.seek(next, true);
  }

  seek(wanted, animated = false, reply = null) {
    const [{ known }, hadFocus] = [this, this.root.contains(document.activeElement)];
    const step = clamp(wanted, 0, known);
    const duration =
      Math.min(MOTION_MILLISECONDS, this.timer ? 900 * this.seconds(step) : Infinity) / this.speed;
    const moves = animated && Math.abs(step - this.step) === 1 && duration >= QUICKEST_MOTION;
    const before =
      moves && !matchMedia("(prefers-reduced-motion: reduce)").matches && positions(this.picture);
    [this.step, this.asking, this.visited] = [step, wanted > known && this.questions.length > 0, {}];
    this.draw(reply);
    if (before) animateChips(this.board, before, positions(this.picture), this.flights, duration);
    if (hadFocus && (this.asking || !this.root.contains(document.activeElement))) this.focus();
  }

  get speed() {
    return Number(this.toolbar.speed.value);
  }

  seconds(step) {
    const { seconds, followed_seconds: followed } = this.steps[step];
    return this.view === "task" && this.lingers.has(step) ? followed : seconds;
  }

  play() {
    if (this.asking) return;
    const restarts = this.step === this.steps.length - 1;
    this.toolbar.showPlaying(true);
    // Captions come too fast to be read aloud while it plays.
    this.narration.caption.ariaLive = "off";
    const advance = (step) => {
      if (!this.root.isConnected || step > this.known || step === this.steps.length - 1) this.pause();
      else this.timer = setTimeout(() => advance(this.step + 1), (this.seconds(step) * 1000) / this.speed);
      this.seek(step, true);
    };
    advance(restarts ? 0 : this.step + 1);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.toolbar.showPlaying(false);
    this.narration.caption.ariaLive = "polite";
  }

  // What changes with the view and the key, and not with the step.
  chart() {
    const { steps, view, callsOnKey } = this;
    const all = numbersWhere(steps, ({ tone }) => tone === "combine");
    const own = view === "task" ? callsOnKey.filter((step) => steps[step].tone === "combine") : [];
    const spills = numbersWhere(steps, (step) => step.starts_spill ?? step.phase === "spill");
    this.jumps = { spill: spills, combine: own.length ? own : all };
    // Of many like calls on the followed key, playing lingers on the first and last few.
    this.lingers = new Set(callsOnKey.filter((step, at) => at < 3 || at >= callsOnKey.length - 3));
    this.timeline.chart(steps, this.known, own);
    this.root.dataset.view = view;
    for (const name in this.views) this.toolbar.buttons[name].ariaPressed = name === view;
  }

  // Measuring makes the browser lay the page out, so it is done when the size changes, and not at each step.
  measure() {
    const { clientWidth: width, clientHeight: height } = this.root;
    const size = { width, height, em: parseFloat(getComputedStyle(this.root).fontSize) || 14 };
    const isNew = JSON.stringify(size) !== JSON.stringify(this.size);
    this.size = size;
    return isNew;
  }

  // Like steps start from the fit of one of them. That is quicker, and the picture keeps its size.
  fitPicture() {
    const { board, view, follow, picture, size } = this;
    const step = view === "task" ? firstLikeStep(this) : this.steps.length - 1;
    const name = [view, follow, step, size.width, size.height, this.code.hidden].join();
    const scene = step === this.step ? this : Object.create(this, { step: { value: step } });
    const isNew = !board.fits[name];
    board.fits[name] ??= fit(scene, picture, this.views[view]);
    if (!isNew || scene !== this) fit(this, picture, this.views[view], board.fits[name]);
  }

  // On a phone, the code waits until it is asked for.
  drawPicture() {
    const { root, picture, code } = this;
    const ems = this.size.width / this.size.em;
    show(this.flights);
    code.hidden = !((this.wantsCode ?? ems >= PHONE_EMS) && this.board.listings.length);
    root.classList.toggle("clp-code-under", ems < widthForCodeBeside(this));
    this.toolbar.buttons.code.ariaPressed = !code.hidden;
    if (code.hidden) show(code);
    else showCode(this, code);
    this.fitPicture();
    scrollToLitLines(code);
    this.views[this.view].settle?.(this, picture);
    this.flights.style.fontSize = picture.style.fontSize;
  }

  draw(reply) {
    const { board, step, steps, toolbar, details } = this;
    const { task = this.lastTask } = steps[step];
    this.told = reply?.told;
    const said = this.told ?? steps[step];
    if (this.asking) this.narration.ask(this, this.question, (guess) => this.answer(guess));
    else this.narration.show(this, said, board.calls[said.call], reply);
    show(this.counters, drawCounters(this, true));
    // A new step closes anything but the counters, which move with it.
    details.showCounters(details.showsCounters ? drawCounters(this, false) : []);
    this.timeline.show(steps, step);
    toolbar.tasks.value = this.lastTask = task;
    for (const [kind, places] of Object.entries(this.jumps)) {
      toolbar.enable(kind, this.questions.length ? !this.asking : places.at(-1) > step);
    }
    Object.assign(this.root.dataset, { step, phase: steps[step].phase });
    this.drawPicture();
  }
}
