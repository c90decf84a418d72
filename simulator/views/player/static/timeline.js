// The timeline: a slider over bands that show the phases, with a mark for each combine of the followed key.

const NARROWEST_LABELLED_BAND = 3;
const PHASE_COLOURS = { done: "reduce", unknown: "panel" };

class Timeline {
  constructor(seek) {
    this.bands = div("bands");
    const oninput = () => seek(this.slider.valueAsNumber);
    this.slider = html("input", "slider", { type: "range", min: 0, "aria-label": "Step", oninput });
    this.position = span("position");
    this.node = div("timeline", div("track", this.bands, this.slider), this.position);
  }

  // Nothing past `known` is drawn, so that the timeline does not answer an open question.
  chart(steps, known, marks) {
    const last = steps.length - 1;
    const percent = (step) => clamp((100 * step) / Math.max(last, 0.5), 0, 100);
    const [runs, outlines] = [[], {}];
    steps.slice(0, known + 1).forEach(({ phase }, step) => {
      if (runs.at(-1)?.phase !== phase) runs.push({ phase, from: percent(step - 0.5) });
      runs.at(-1).to = percent(step + 0.5);
    });
    if (known < last) runs.push({ phase: "unknown", from: percent(known + 0.5), to: 100 });
    for (const { phase, from, to } of runs)
      outlines[phase] = `${outlines[phase] ?? ""}M${from} 0H${to}V1H${from}z`;
    const paths = Object.entries(outlines).map(([phase, d]) =>
      svg("path", null, { d, style: `fill: ${colour(PHASE_COLOURS[phase] ?? phase)}` }),
    );
    const labels = runs
      .filter(({ from, to }) => to - from > NARROWEST_LABELLED_BAND)
      .map(({ phase, from, to }) => {
        const style = `left: ${from}%; width: ${to - from}%`;
        return span("band-label", { style }, span(null, phase === "unknown" ? "?" : phase));
      });
    const places = new Set(
      marks.filter((step) => step <= known).map((step) => Math.round(percent(step) * 4) / 4),
    );
    show(
      this.bands,
      svg("svg", null, { viewBox: "0 0 100 1", preserveAspectRatio: "none" }, paths),
      labels,
      [...places].map((place) => span(["mark", places.size > 20 && "many"], { style: `left: ${place}%` })),
    );
    this.slider.max = last;
    this.position.style.minWidth = `${2 * commas(last).length + 2}ch`;
  }

  show(steps, step) {
    this.slider.value = step;
    this.slider.setAttribute("aria-valuetext", `Step ${step}: ${steps[step].title}`);
    this.position.textContent = `${commas(step)} / ${commas(steps.length - 1)}`;
  }
}
