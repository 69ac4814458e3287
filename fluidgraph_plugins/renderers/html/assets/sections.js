// What follows the map: the conclusion in full, the report's sections, the assumptions and the warnings.
import { chart } from "fluidgraph/chart.js";
import { button, copy, html } from "fluidgraph/dom.js";
import { tableOf } from "fluidgraph/table.js";
import { words } from "fluidgraph/words.js";

const CHART = { width: 720, height: 200 };

const part = (title, attributes, ...body) =>
  html("section", { class: "part", ...attributes }, html("h2", {}, title), body);

const list = (items, attributes = {}) =>
  items.length > 0 &&
  html(
    "ul",
    attributes,
    items.map((item) => html("li", {}, item)),
  );

export function summaryOf({ conclusion, assumptions, warnings }, sections) {
  const warning = ({ text, code, line }) => html("span", { title: code }, text, line && ` (${line})`);
  const assumed = list(assumptions, { class: "assumptions", "aria-label": words.assumptions });
  return [
    html(
      "div",
      { class: "summary" },
      part(words.conclusion, {}, html("p", { class: "conclusion" }, conclusion)),
      assumed && part(words.assumptions, {}, assumed),
    ),
    sections,
    warnings.length > 0 && part(words.warnings, { id: "warnings" }, list(warnings.map(warning))),
  ];
}

/** `top` is the number of rows that the reader asked for, if any. */
export function sectionsOf(sections, tables, top, view, explorer) {
  const size = { ...CHART, width: Math.min(CHART.width, innerWidth - 40) };
  return sections.map(({ title, paragraphs, commands, chart: drawn, table, needed, items }) => {
    const body = [
      paragraphs.map((paragraph) => html("p", {}, paragraph)),
      drawn && chart({ ...drawn, untitled: drawn.title === title }, size),
      table !== null && tableOf(tables[table], { title, top, needed }, view, explorer),
      list(items),
    ];
    if (!commands.length) return part(title, {}, body);
    const folded = html("details", {}, html("summary", {}, words.commands), commands.map(command));
    return part(title, table === null && !items.length ? { class: "part on-screen" } : {}, body, folded);
  });
}

function command(text) {
  const click = async ({ currentTarget }) => (await copy(text)) && (currentTarget.textContent = words.copied);
  return html("p", { class: "command" }, html("code", {}, text), button("framed", click, words.copy));
}
