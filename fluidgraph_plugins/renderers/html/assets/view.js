// One view's results, as the map and the panel ask about them.
import { Cases } from "./cases.js";
import { tables, words } from "./data.js";
import { Timeline } from "./timeline.js";

const rowsBy = ({ elements }) => new Map(elements.map((element, row) => [element, row]));

export class View {
  constructor(data, network) {
    Object.assign(this, data, { network });
    this.cases = data.cases && new Cases(data.cases, network);
    this.timeline = data.timeline && new Timeline(data.timeline, this);
    const fixed = data.colourings.map((each) => ({ ...each, marksAt: each.marks && (() => each.marks) }));
    /** The first is the one to open with. One without `marksAt` leaves the marks as they are. */
    this.colourings = [...fixed, ...(this.timeline?.colourings ?? [])];
    this.rowsOf = new Map(Object.values(data.facts).flatMap((some) => some.map((each) => [each, rowsBy(each)])));
  }

  /** The choice that the view opens with. */
  get opening() {
    const { element, failure, step } = this.chosen;
    return { element, failure: this.cases?.all[failure], step, colouring: this.colourings[0] };
  }

  isLoad(element) {
    return element in this.verdicts || element in (this.timeline?.statuses ?? {});
  }

  /** The case that choosing an element leads to. A load leads to the cases that harm it instead. */
  caseOf(element) {
    return this.isLoad(element) ? undefined : this.cases?.owned.get(element);
  }

  /** By column key, what some tables say of an element: `facts.state`, the analysis, or `facts.found`, the report. */
  factsOf(element, sources = this.facts.state) {
    const facts = new Map();
    for (const source of sources) {
      const row = this.rowsOf.get(source).get(element);
      if (row === undefined) continue;
      for (const { key, kind, title, unit, cells, ranks } of tables[source.table].toSpliced(source.naming, 1)) {
        const text = unit && cells[row] !== words.null ? `${cells[row]} ${unit}` : cells[row];
        if (cells[row] && kind !== "prose" && !facts.has(key)) facts.set(key, { title, text, rank: ranks?.[row] });
      }
    }
    return facts;
  }

  /** The nodes on the way to a node, or through an exchanger and back, each with the link that feeds it. */
  pathTo(element) {
    const { network } = this;
    const steps = [];
    if (this.timeline) return steps;
    if (element in this.trips) return this.trips[element];
    let node = element - network.linkCount;
    for (let link; (link = this.feeders[node] ?? null) !== null;) {
      steps.push({ node, link });
      const [a, b] = network.ends[link];
      node = a + b - node;
    }
    return steps.length ? [{ node, link: null }, ...steps.reverse()] : [];
  }
}
