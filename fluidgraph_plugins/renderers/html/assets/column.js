// A column of a table, whose cells are worded as they are asked for.
import { words } from "fluidgraph/words.js";

export class Column {
  constructor(data, units) {
    Object.assign(this, data, { units, title: units.applied(data.title), unit: units.applied(data.unit) });
  }

  isNull(row) {
    return this.cells[row] === null;
  }

  /** Without its unit. */
  text(row) {
    const cell = this.cells[row];
    if (cell === null) return words.null;
    return typeof cell === "number" ? this.units.cell(this.measure, cell, this.signed) : this.units.applied(cell);
  }

  /** What it sorts by, where that is not its text. Null is no rank. */
  rank(row) {
    if (this.measure) return typeof this.cells[row] === "number" ? this.cells[row] : null;
    return this.ranks ? this.ranks[row] : undefined;
  }

  /** The element that a cell names, if the network has it. */
  element(row, network) {
    return this.names && !this.isNull(row) ? network.find(this.prefixed[row] ?? this.text(row), this.names) : undefined;
  }

  fact(row) {
    const measured = this.unit && this.rank(row) !== null;
    const text = measured ? `${this.text(row)} ${this.unit}` : this.text(row);
    return { title: this.title, text, reason: this.reasons[row], rank: this.rank(row) };
  }
}
