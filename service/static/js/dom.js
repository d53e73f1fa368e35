// Elements are built from nodes and strings, never from markup, so a user's text stays text.

/** `h("p.note", {title: "…", onclick}, "text", child)`. False and null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== false && value != null;

const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  undo: "M9 5 4 10l5 5M4 10h10a5.5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5m5-5H10a5.5 5 0 0 0 0 10h3",
  join: "M2 12h7M6 8l4 4-4 4m16-4h-7m3-4-4 4 4 4",
  split: "M12 4v16M9 12H2m3-3-3 3 3 3m10-3h7m-3-3 3 3-3 3",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  pen: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  check: "m5 13 4 4L19 7",
  checks: "m2 13 4 4L16 7m-4 9 1 1L23 7",
  doubt: "M3 15c2-3 3 3 5 0s3 3 5 0M15 7l5 5-5 5",
  list: "M3 6h4m3 0h4m3 0h4M3 12h4m3 0h4m3 0h4M3 18h4m3 0h4m3 0h4",
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "M6 6l12 12M18 6 6 18",
  user: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21c1-8 15-8 16 0",
  exit: "M10 4H5v16h5m5-12 4 4-4 4m4-4H9",
  plus: "M12 5v14M5 12h14",
  theme: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  keyboard: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
};

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** The second click of a double one would hit whatever has taken the button's place. */
const onFirstClick = (action) => (event) => event.detail > 1 || action();

export function button(label, onclick, look = "") {
  return h(`button${look}`, { type: "button", onclick: onFirstClick(onclick) }, label);
}

export function iconButton(name, label, onclick) {
  const attributes = {
    type: "button",
    title: label,
    "aria-label": label,
    onclick: onFirstClick(onclick),
  };
  return h("button.quiet.square", attributes, icon(name));
}

export function select(values, label, onchange) {
  const options = values.map((value) => h("option", { value }, label(value)));
  return h("select", { onchange }, options);
}

export function field(label, control, hint) {
  return h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));
}

/** A bar of consecutive shares, such as `{checked: 0.4, automatic: 0.1}`. */
export function meter(shares) {
  const parts = Object.entries(shares).map(([name, share]) => {
    const part = h(`span.${name}`);
    part.style.width = `${100 * share}%`;
    return part;
  });
  return h("span.meter", { "aria-hidden": "true" }, parts);
}
