// A run over time: the state of the network at each step, and the charts of it.
import { chart } from "fluidgraph/chart.js";
import { fill } from "fluidgraph/dom.js";
import { minimumLine } from "fluidgraph/profile.js";
import { words } from "fluidgraph/words.js";

const JUNCTIONS = ["junction", "dry_junction"];

export class Timeline {
  /** `series` holds, by column key, each element's values step by step. `start` is the view before any event. */
  constructor(data, start) {
    Object.assign(this, data, { start });
    const byElement = ({ elements, values }) => Object.fromEntries(elements.map((each, at) => [each, values[at]]));
    const keyed = (all) => Object.entries(all).map(([key, series]) => [key, { ...series, values: byElement(series) }]);
    this.series = Object.fromEntries(keyed(data.series));
    this.normalSeries = Object.fromEntries(keyed(data.normal?.series ?? {}));
  }

  /** The step that stands at so many hours. */
  stepAt(hours) {
    return Math.max(
      this.hours.findLastIndex((each) => each <= hours),
      0,
    );
  }

  /** The first step that shows what happened at so many hours. */
  stepFrom(hours) {
    const step = this.hours.findIndex((each) => each >= hours - 1e-4);
    return step < 0 ? this.hours.length - 1 : step;
  }

  covers(hours) {
    return hours >= this.hours[0] && hours <= this.hours.at(-1);
  }

  statusAt(load, step) {
    return this.statuses[load] && this.statusNames[this.statuses[load][step]];
  }

  stateAt(step) {
    const { network, lines: linesAtStart, symbols: symbolsAtStart, stopped } = this.start;
    const states = new Map([...linesAtStart.entries(), ...stopped.map((source) => [source, "closed"])]);
    for (const { hours, element, state } of this.events)
      if (state && hours <= this.hours[step]) states.set(element, state);
    const outState = (element) => ["closed", "failed"].find((state) => state === states.get(element));
    const { flow, pressure } = this.series;
    const flows = linesAtStart.map((_, link) => flow.values[link][step]);
    const symbolOf = (symbol, element) => {
      if (network.isLink(element)) return outState(element) ?? this.statusAt(element, step) ?? "";
      if (this.empty[element]?.[step] === "1") return "emptied";
      if (this.statuses[element]) return this.statusAt(element, step);
      return JUNCTIONS.includes(symbol) ? JUNCTIONS[+(pressure.values[element][step] === null)] : symbol;
    };
    return {
      lines: flows.map((value, link) => outState(link) ?? (value === null ? "dry" : "open")),
      symbols: symbolsAtStart.map(symbolOf),
      flows: flows.map((value) => Math.sign(value) * Math.ceil(9 * Math.sqrt(Math.abs(value) / this.mostFlow[0]))),
      stopped: [...states.keys()].filter((element) => !network.isLink(element) && outState(element)),
    };
  }

  /** A colouring for each series that has grades. */
  get colourings() {
    const graded = Object.entries(this.series).filter(([, { grades }]) => grades);
    return graded.map(([key, { title, values, grades }]) => {
      const markOf = (value) => value !== null && grades.marks[grades.bounds.filter((bound) => bound <= value).length];
      const sized = key === "flow" ? (value) => value && Math.abs(value) : (value) => value;
      const marksAt = (step) => this.start.symbols.map((_, each) => markOf(sized(values[each]?.[step] ?? null)));
      return { key, title, labels: grades.labels, marksAt };
    });
  }

  #seriesOf(element) {
    return Object.entries(this.series).filter(([, { values }]) => values[element]);
  }

  /** What holds for an element at a step. */
  factsAt(element, step) {
    const status = this.statusAt(element, step);
    const figures = this.#seriesOf(element).map(([, { title, unit, values }]) => {
      const value = values[element][step];
      return value === null ? { title, text: words.null, reason: words.cutOff } : { title, text: `${value} ${unit}` };
    });
    return status ? [{ title: words.status, text: words.marks[status] }, ...figures] : figures;
  }

  /** An element's own chart: a tank's level, a node's pressure against its minimum, or a link's flow. */
  chartOf(element, seek) {
    const [own] = this.#seriesOf(element);
    if (!own) return null;
    const [key, { title, unit, values }] = own;
    const minimum = key === "pressure" && this.start.minimums[element - this.start.network.linkCount];
    const usual = this.normalSeries[key]?.values[element];
    const normal = usual ? [{ name: words.normal, style: "before", positions: this.normal.hours, values: usual }] : [];
    const lines = [
      ...normal,
      { style: "series0", values: values[element] },
      ...minimumLine(minimum, this.hours.length),
    ];
    const heading = fill(words.withUnit, { title, unit });
    return this.#chart({ title: heading, positions: this.hours, lines, stepped: key !== "level" }, seek);
  }

  overview(seek) {
    return this.charts.map((data) => this.#chart(data, seek));
  }

  #chart(data, seek) {
    const bands = this.outage ? [[...this.outage, words.outage]] : [];
    return chart({ ...data, across: words.time, timed: { clockStart: this.clockStart }, bands, seek });
  }
}
