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
