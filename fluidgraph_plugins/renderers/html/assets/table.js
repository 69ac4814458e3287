// Tables that sort, grow on request and lead to the map.
import { tables, words } from "./data.js";
import { button, html } from "./dom.js";
import { pager } from "./lists.js";
import { STATUSES, swatch } from "./marks.js";

const ROWS_IN_PRINT = 200;
/** In a table with more columns than this, sentences get a line of their own under each row. */
const MOST_BESIDE_PROSE = 9;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

/** `actionFor(column, text)` gives what a click on such a cell does, if anything. */
export function enliven(table, actionFor) {
  const columns = tables[table.dataset.table];
  const [body] = table.tBodies;
  const natural = [...columns[0].cells.keys()];
  let order = natural;

  const cell = (column, row) => {
    const { kind, cells, ranks } = column;
    const [text, action] = [cells[row], actionFor(column, cells[row])];
    const status = kind === "status" && STATUSES[ranks[row]];
    const style = text === words.null ? `${kind} null` : kind;
    return html("td", { class: style }, status && swatch(status), action ? button("to", action, text) : text);
  };
  const foot = table.parentElement.nextElementSibling;
  const isFolded = ({ kind }) => kind === "prose" && columns.length > MOST_BESIDE_PROSE;
  const linesOf = (row) => {
    const cells = columns.filter((column) => !isFolded(column)).map((column) => cell(column, row));
    const prose = columns.filter(isFolded).flatMap((column) => column.cells[row] || []);
    const below = prose.length > 0 && html("td", { colspan: cells.length }, prose.join(" "));
    return [html("tr", {}, cells), below && html("tr", { class: "folded" }, below)];
  };
  const counts = { total: order.length, atFirst: body.rows.length, inPrint: ROWS_IN_PRINT };
  const show = pager(body, foot, counts, (place) => linesOf(order[place]));

  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, index) => (heading.hidden = isFolded(columns[index])));
  table.classList.toggle("wide", columns.length > MOST_BESIDE_PROSE);
  headings.forEach((heading, index) =>
    heading.addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      order = sorted(natural, columns[index], direction);
      show();
    }),
  );
}

/** Cells with no value come last in either direction: null is not a small number. */
function sorted(rows, { cells, ranks }, direction) {
  const isBlank = (row) => (ranks ? ranks[row] === null : !cells[row] || cells[row] === words.null);
  const compare = (a, b) => (ranks ? ranks[a] - ranks[b] : collator.compare(cells[a], cells[b]));
  return [...rows.filter((row) => !isBlank(row)).sort((a, b) => direction * compare(a, b)), ...rows.filter(isBlank)];
}
