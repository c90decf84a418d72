// The controls. Each is built once and then updated, so that a drag or the keyboard's focus goes on.

function make(tag, name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  if (name) node.className = `cl-lab-${name}`;
  node.append(...children);
  return node;
}

const button = (text, onclick) => make("button", "", { type: "button", onclick }, text);
const bold = (text) => make("b", "", {}, text);

// Each gives a node, and a function that shows an index. `pick(index, done)` is not done during a drag.
const KINDS = {
  slider({ title, hint }, pick) {
    const input = make("input", "", { type: "range", ariaLabel: title });
    const [readout, property] = [make("span", "readout"), make("small", "", {}, hint)];
    input.oninput = input.onchange = ({ type }) => pick(input.valueAsNumber, type === "change");
    const show = (index, labels) => {
      Object.assign(input, { max: labels.length - 1, value: index, ariaValueText: labels[index] });
      readout.textContent = labels[index];
    };
    return [make("label", "knob", {}, bold(title), readout, input, property), show];
  },
  buttons({ title, labels }, pick) {
    const all = labels.map((label, index) => button(label, () => pick(index, true)));
    const node = make("div", "choice", { role: "group", ariaLabel: title }, bold(title), ...all);
    return [node, (index) => all.forEach((each, at) => (each.ariaPressed = at === index))];
  },
  menu({ title, labels }, pick) {
    const menu = make("select", "", { ariaLabel: title }, ...labels.map((label) => new Option(label)));
    menu.onchange = () => pick(menu.selectedIndex, true);
    return [make("label", "menu", {}, bold(title), menu), (index) => (menu.selectedIndex = index)];
  },
};

function controlGroup(name, lab) {
  const [node, made] = [make("div", name), new Map()];
  const draw = (control) => {
    const key = JSON.stringify([control.name, control.kind === "slider" ? [] : control.labels]);
    const pick = (index, done) => lab.change(control.name, index, done);
    if (!made.has(key)) made.set(key, KINDS[control.kind](control, pick));
    const [child, showIndex] = made.get(key);
    showIndex(lab.indexOf(control), control.labels);
    return child;
  };
  const show = (controls) => {
    const children = controls.map(draw);
    for (const child of [...node.children]) if (!children.includes(child)) child.remove();
    children.forEach((child, at) => child.parentNode || node.insertBefore(child, node.children[at]));
  };
  return { node, show };
}

function textBox(lab, at, refusal) {
  const box = make("textarea", "", { rows: 4, spellcheck: false, title: `input-${at}.txt` });
  box.placeholder = "Type some lines of input";
  box.oninput = () => {
    lab.draft.write({ texts: [...box.parentNode.children].map(({ value }) => value), inUse: true });
    lab.change(`box/${at}`, { blob: new Blob([box.value]) }, false);
  };
  box.onblur = () => queueMicrotask(() => lab.release()); // Not at once: drawing may be what removed the box.
  // Refused before it goes in, since the browser would hang while it laid a very long text out.
  box.onpaste = box.onbeforeinput = (event) => {
    const added = event.clipboardData?.getData("text") ?? event.data ?? "";
    const length = box.value.length - (box.selectionEnd - box.selectionStart) + added.length;
    const fits = !added || length <= lab.state.input.most_in_a_box;
    refusal.textContent = fits ? "" : `That was not added. ${lab.state.input.too_long}`;
    return fits;
  };
  return box;
}

function inputPage(lab) {
  const [boxes, about] = [make("div", "boxes"), make("span", "about")];
  const [source, options] = [controlGroup("row", lab), controlGroup("grid", lab)];
  const refusal = make("div", "refusal", { role: "alert" });
  const chooser = make("input", "", { type: "file", hidden: true });
  chooser.onchange = () => {
    const [file] = chooser.files;
    const blob = file.size > lab.state.input.most_bytes ? new Blob() : file;
    lab.change("upload", { blob, name: file.name, size: file.size }, true);
    chooser.value = refusal.textContent = "";
  };
  const upload = button("Upload a file", () => chooser.click());
  const show = ({ controls, texts, locked, about: words }) => {
    source.show(controls.slice(0, 1));
    options.show(controls.slice(1));
    about.textContent = words;
    while (boxes.children.length > texts.length) boxes.lastChild.remove();
    texts.forEach((text, at) => {
      const box = boxes.children[at] ?? boxes.appendChild(textBox(lab, at, refusal));
      if (!lab.isChanging(`box/${at}`) && box.value !== text) box.value = text;
      // Until another example or source has come, an edit would go to the wrong text.
      box.readOnly = locked || ["example", "input/source", "upload"].some((other) => lab.isChanging(other));
    });
  };
  const top = make("div", "row", {}, source.node, upload, chooser, about);
  return { node: make("div", "", {}, top, boxes, refusal, options.node), show };
}

function tabs(pages) {
  const names = Object.keys(pages);
  const open = (chosen) =>
    names.forEach((name, at) => {
      heads[at].ariaSelected = name === chosen;
      pages[name].hidden = name !== chosen;
    });
  const heads = names.map((name) => make("button", "", { role: "tab", onclick: () => open(name) }, name));
  open(names[0]);
  const bar = make("div", "tabs", { role: "tablist" }, ...heads);
  const page = make("div", "page", { role: "tabpanel" }, ...Object.values(pages));
  return { node: make("div", "", {}, bar, page), bar, open };
}
