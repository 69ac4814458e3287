// Lists of things to choose, of facts, and of more than fits at first.
import { fill, words } from "./data.js";
import { button, html, replace } from "./dom.js";
import { swatch } from "./marks.js";

const CHOICES_AT_FIRST = 14;
const CHOICES_IN_PRINT = 600;

export const choice = (mark, name, note, click) =>
  button("choice", click, swatch(mark), html("span", { class: "name" }, name), html("span", { class: "note" }, note));

export const hint = (text) => html("p", { class: "hint" }, text);

export const factList = (facts) =>
  html(
    "dl",
    {},
    facts.map(({ title, text }) => [
      html("dt", {}, title),
      html("dd", { class: text === words.null ? "null" : "" }, text),
    ]),
  );

export function choices(items, describe) {
  const [body, foot] = [html("div", {}), html("p", { class: "rest" })];
  const counts = { total: items.length, atFirst: CHOICES_AT_FIRST, inPrint: CHOICES_IN_PRINT };
  pager(body, foot, counts, (index) => describe(items[index]));
  return [body, foot];
}

/** Nothing where there are no items. */
export const titledChoices = (label, items, describe, count = items.length) =>
  count > 0 && [html("h3", {}, fill(words.counted, { label, count })), choices(items, describe)];

/** By a pager's foot: how to redraw it, for paper or for the screen. */
const pagers = new WeakMap();

/** Keep `body` filled with the first items, and `foot` with a way to see more. Returns how to redraw them. */
export function pager(body, foot, { total, atFirst, inPrint }, item) {
  let wanted = atFirst;
  const count = html("span", {});
  function show(printing = false) {
    const shown = Math.min(Math.max(wanted, printing ? inPrint : 0), total);
    const items = Array.from({ length: shown }, (_, index) => item(index));
    replace(body, items);
    count.textContent = fill(words.shown, { shown, total });
    foot.hidden = shown === total;
  }
  function showMore() {
    const seen = body.children.length;
    wanted = Math.max(5 * wanted, 100);
    show();
    // The button may be gone, so the keyboard goes on from the first new item.
    const next = body.children[seen];
    if (next.tabIndex < 0) next.tabIndex = -1;
    next.focus();
  }
  replace(foot, count, button("", showMore, words.more));
  pagers.set(foot, show);
  show();
  return show;
}

for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    for (const foot of document.querySelectorAll(".rest")) pagers.get(foot)?.(event === "beforeprint");
  });
}
