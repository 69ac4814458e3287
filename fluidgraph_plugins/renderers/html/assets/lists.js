// Lists of things to choose, of facts, and of more than fits at first.
import { button, fill, html, replace } from "fluidgraph/dom.js";
import { swatch } from "fluidgraph/marks.js";
import { words } from "fluidgraph/words.js";

/** The entries that show whatever they hold, and the most that show at first on a screen although they fail. */
const CHOICES = { atFirst: 14, mostAtFirst: 300 };

export const choice = (mark, name, note, click) =>
  button("choice", click, swatch(mark), html("span", { class: "name" }, name), html("span", { class: "note" }, note));

export const hint = (text) => html("p", { class: "hint" }, text);

/** A fact has a `title` and a `text`, and may have the `reason` for a null or something to do on a `click`. */
export const factList = (facts) =>
  html(
    "dl",
    {},
    facts.map(({ title, text, reason, click }) => [
      html("dt", {}, title),
      html(
        "dd",
        { class: text === words.null ? "null" : "" },
        click ? button("to", click, text) : text,
        reason && [" ", html("small", {}, reason)],
      ),
    ]),
  );

/** The first `needed` items hold all that fails. */
export function choices(items, describe, needed = 0) {
  if (!items.length) return null;
  const [body, foot] = [html("div", { class: "choices" }), html("p", { class: "rest" })];
  const atFirst = Math.max(CHOICES.atFirst, Math.min(needed, CHOICES.mostAtFirst));
  pager(body, foot, { total: items.length, atFirst, inPrint: needed }, (index) => describe(items[index], index));
  return [body, foot];
}

/** A list of what fails. Nothing where there are no items. */
export const titledChoices = (label, items, describe, count = items.length) =>
  count > 0 && [html("h3", {}, fill(words.counted, { label, count })), choices(items, describe, items.length)];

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
  replace(foot, count, button("framed", showMore, words.more));
  pagers.set(foot, show);
  show();
  return show;
}

for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    for (const foot of document.querySelectorAll(".rest")) pagers.get(foot)?.(event === "beforeprint");
  });
}
