// Wording quantities in the units that the reader chose. `wording.py` says how they come.

const QUANTITY = /\x01(\w+)(?::([^\x02]+))?\x02/g;
const LEAST_SHOWN = 1e-6;

/** Round for people to read, but never so far that a number passes for zero. */
function figure(value, decimals, trim = false) {
  const size = Math.abs(value);
  if (size && size < LEAST_SHOWN) return `<${LEAST_SHOWN}`;
  if (size && size < 10 ** (trim - decimals)) return `${+value.toPrecision(2)}`;
  return trim ? `${+value.toFixed(decimals)}` : value.toFixed(decimals);
}

export class Units {
  /** `chosen` names a `pressure` and a `flow` unit. Other quantities are in US units where either of these is. */
  constructor({ offered, sizes }, chosen) {
    const [pressure, flow] = ["pressure", "flow"].map((kind) => offered[kind][chosen[kind]]);
    this.chosen = chosen;
    this.of = { pressure, flow, ...sizes[pressure.us || flow.us ? "us" : "metric"] };
  }

  /** An SI value without its unit, as a table has it. */
  cell(kind, value, signed) {
    const { size, decimals } = this.of[kind];
    const shown = signed ? +(value / size).toFixed(decimals) : value / size;
    return (signed && shown > 0 ? "+" : "") + figure(shown, decimals);
  }

  quantity(kind, value) {
    const { size, decimals, label } = this.of[kind];
    const shown = value / size;
    if (Math.abs(shown) < 1e3) return `${figure(shown, decimals, true)} ${label}`;
    return `${shown.toLocaleString("en", { maximumFractionDigits: Math.abs(shown) < 1e4 ? decimals : 0 })} ${label}`;
  }

  /** A copy of the data, with its texts worded and its measured lists converted. */
  applied(data) {
    if (typeof data === "string") {
      if (!data.includes("\x01")) return data;
      return data.replace(QUANTITY, (_, kind, value) => (value ? this.quantity(kind, +value) : this.of[kind].label));
    }
    if (data === null || typeof data !== "object") return data;
    if (Array.isArray(data)) return data.map((each) => this.applied(each));
    if (data.measured) return this.#converted(data);
    const copy = {};
    for (const key in data) copy[key] = this.applied(data[key]);
    return copy;
  }

  #converted({ measured, size, values }) {
    const unit = this.of[measured];
    const convert = (value) =>
      Array.isArray(value) ? value.map(convert) : value && +((value * size) / unit.size).toPrecision(4);
    return !unit || unit.size === size ? values : convert(values);
  }
}
