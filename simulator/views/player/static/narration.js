// Above the picture: the caption, and a card for the call or the question at hand. Below it: the counters.

const TONE_COLOURS = { plain: "accent", skip: "muted", question: "limit" };

function drawCall(scene, call, text, onclick) {
  const key = call.key !== null && keyChip(scene, call.key, []);
  const content = [div("muted", call.title), div("call", key, span("call-text", text))];
  const classes = ["card", text.length > 24 && "long", onclick && "shortened"];
  return onclick ? button(classes, onclick, content) : div(classes, content);
}

class Narration {
  constructor() {
    this.title = span("title");
    this.caption = div("caption", { role: "status", "aria-live": "polite" });
    this.cards = div("cards");
    this.node = div("narration", this.title, this.caption, this.cards);
  }

  show(scene, { title, caption, tone, ring_note: ringNote }, call, reply) {
    this.question = null;
    this.node.dataset.tone = tone;
    this.node.style.setProperty("--clp-tone", colour(TONE_COLOURS[tone] ?? tone));
    this.title.textContent = title;
    const said = reply && [span(["reply", reply.right === false && "missed"], reply.text), " "];
    const note = scene.board.ring && ringNote && ` ${ringNote}`;
    show(this.caption, said, caption, note, call && span("spoken", ` ${call.given} gives ${call.emitted}.`));
    this.caption.classList.toggle("clp-long", this.caption.textContent.length > (call ? 130 : 170));
    const inspect = () => scene.details.tellCall(scene.board, call);
    show(this.cards, call && drawCall(scene, call, `${call.given} → ${call.emitted}`, inspect));
  }

  // The form is made once, so that nothing erases a guess. A question shows every value in full.
  ask(scene, question, answer) {
    if (this.question === question) return;
    this.show(scene, { title: "Predict", caption: question.text, tone: "question" });
    this.question = question;
    const onkeydown = (event) => event.key === "Enter" && !event.repeat && answer(guess.value);
    const name = { "aria-label": "Your prediction", placeholder: "your guess" };
    const guess = html("input", "guess", name, { size: 9, onkeydown });
    const choices = question.choices.map((choice) => button("button", () => answer(choice), choice));
    const reveal = button("button", () => answer(guess.value), "Reveal");
    const form = div("answer", { tabindex: -1 }, choices.length ? choices : guess, reveal);
    const call = scene.board.calls[question.call];
    show(this.cards, call && drawCall(scene, call, `${callInFull(scene.board, call).given} → ?`), form);
  }
}

function drawCounters(scene, onlyProminent) {
  const { step, views, view } = scene;
  const counters = views[view].counters(scene).filter(({ prominent }) => prominent || !onlyProminent);
  return counters.map(({ name, steps, totals }) => {
    const at = latest(steps, step);
    const classes = ["counter", step > 0 && steps[at] === step && "moved"];
    return div(classes, span("counter-name", name), " ", span("counter-total", totals[at]));
  });
}
