// Building elements. Strings only ever become text nodes, so no id is read as markup.

export const byId = (id) => document.getElementById(id);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** An attribute whose value is a function listens to the event of that name. Absent children are skipped. */
export const html = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function replace(element, ...children) {
  element.replaceChildren();
  furnish(element, {}, children);
}

export const button = (kind, click, ...children) => html("button", { type: "button", class: kind, click }, children);

/** Fill in the {named} fields of a translated sentence. */
export const fill = (sentence, fields) => sentence.replace(/\{(\w+)\}/g, (_, name) => fields[name]);

const ICONS = {
  search: "M7 12A5 5 0 1 1 7 2a5 5 0 0 1 0 10Zm3.6-1.4L14 14",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  print: "M4.5 6V2h7v4M4.5 11.5H2V6h12v5.5h-2.5M4.5 9.5h7V14h-7Z",
  table: "M2 3h12v10H2ZM2 6.5h12M6 6.5V13",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  play: "M5 3l8 5-8 5Z",
  pause: "M5.5 3v10M10.5 3v10",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** A button with a picture. Its label shows where the style has room for it. */
export const iconButton = (id, name, label, click) =>
  html("button", { type: "button", id, title: label, "aria-label": label, click }, icon(name), html("span", {}, label));

export const option = (value, label, selected) =>
  Object.assign(html("option", { value }, label), { selected: Boolean(selected) });

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
