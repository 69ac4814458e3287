// Tables that sort, grow on request and lead to the map.
import { button, html } from "fluidgraph/dom.js";
import { pager } from "fluidgraph/lists.js";
import { swatch } from "fluidgraph/marks.js";
import { words } from "fluidgraph/words.js";

/** The rows that show whatever they hold, and the most that show at first on a screen although they fail. */
const ROWS = { atFirst: 30, inPrint: 200, mostAtFirst: 400 };
/** In a table with more columns than this, sentences get a line of their own under each row. */
const MOST_BESIDE_PROSE = 9;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

/** The first `needed` rows hold all that fails. */
export function tableOf(columns, { title, top, needed }, view, explorer) {
  const natural = [...columns[0].cells.keys()];
  let order = natural;
  const wide = columns.length > MOST_BESIDE_PROSE;
  const folded = columns.filter(({ kind }) => kind === "prose" && wide);
  const beside = columns.filter((column) => !folded.includes(column));
  const classOf = ({ kind, minor }) => (minor ? `${kind} minor` : kind);

  const cell = (column, row) => {
    const [text, choice] = [column.text(row), view?.choiceIn(columns, column, row)];
    if (column.isNull(row))
      return html("td", { class: `${classOf(column)} null` }, text, " ", html("small", {}, column.reasons[row]));
    const status = column.statuses?.[row];
    const shown = choice ? button("to", () => explorer.choose(choice), text) : text;
    return html("td", { class: classOf(column) }, status && swatch(status), shown);
  };
  const linesOf = (row) => {
    const cells = beside.map((column) => cell(column, row));
    const prose = folded.flatMap((column) => (column.cells[row] ? column.text(row) : []));
    const below = prose.length > 0 && html("td", { colspan: cells.length }, prose.join(" "));
    // Where a row has a time, all of it leads there.
    const click = ({ target, currentTarget }) =>
      target.closest("button") || currentTarget.querySelector(".to")?.click();
    const isTimed = view?.timeline && columns.some(({ hours }) => hours?.[row] != null);
    return [
      html("tr", isTimed ? { class: "timed", click } : {}, cells),
      below && html("tr", { class: "folded" }, below),
    ];
  };
  const sortBy = (column, heading) => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    order = sorted(natural, column, direction);
    show();
  };
  const headings = beside.map((column) =>
    html(
      "th",
      { scope: "col", class: classOf(column), click: ({ currentTarget }) => sortBy(column, currentTarget) },
      html("button", { type: "button" }, column.title, column.unit && [" ", html("small", {}, column.unit)]),
    ),
  );

  const [body, foot] = [html("tbody", {}), html("p", { class: "rest" })];
  const atFirst = top === 0 ? natural.length : (top ?? Math.max(ROWS.atFirst, Math.min(needed, ROWS.mostAtFirst)));
  const counts = { total: natural.length, atFirst, inPrint: Math.max(ROWS.inPrint, needed) };
  const show = pager(body, foot, counts, (place) => linesOf(order[place]));
  const head = html("thead", {}, html("tr", {}, headings));
  const table = html("table", { class: wide ? "wide" : "", "aria-label": title }, head, body);
  const scroller = html("div", { class: "scroller" }, table);
  return [columns.some(({ minor }) => minor) && columnSwitch(scroller), scroller, foot];
}

function columnSwitch(scroller) {
  const change = ({ target }) => scroller.classList.toggle("all", target.checked);
  return html("p", { class: "columns" }, html("label", {}, html("input", { type: "checkbox", change }), words.allColumns));
}

/** Cells with no value come last in either direction: null is not a small number. */
function sorted(rows, column, direction) {
  const keys = rows.map((row) =>
    column.rank(row) === undefined ? column.cells[row] && column.text(row) : column.rank(row),
  );
  const isBlank = (row) => keys[row] === null || keys[row] === "";
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  const known = rows.filter((row) => !isBlank(row)).sort((a, b) => direction * compare(keys[a], keys[b]));
  return [...known, ...rows.filter(isBlank)];
}
