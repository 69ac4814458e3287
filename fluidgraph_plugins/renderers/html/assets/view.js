// One view's results, as the map and the panel ask about them.
import { Cases } from "fluidgraph/cases.js";
import { Timeline } from "fluidgraph/timeline.js";

const rowsBy = ({ elements }) => new Map(elements.map((element, row) => [element, row]));

export class View {
  constructor(data, network, tables, units) {
    Object.assign(this, data, { network, tables, units: units.of });
    this.cases = data.cases && new Cases(data.cases, network);
    this.timeline = data.timeline && new Timeline(data.timeline, this);
    const fixed = data.colourings.map((each) => ({ ...each, marksAt: each.marks && (() => each.marks) }));
    /** The first is the one to open with. One without `marksAt` leaves the marks as they are. */
    this.colourings = [...fixed, ...(this.timeline?.colourings ?? [])];
    this.rowsOf = new Map(Object.values(data.facts).flatMap((some) => some.map((each) => [each, rowsBy(each)])));
    /** The case that the report is about, such as a shutdown. With one, the map is never without a case. */
    this.plan = this.cases?.all[this.chosen.failure];
  }

  /** The choice that the view opens with. */
  get opening() {
    const { element, step } = this.chosen;
    return { element, failure: this.plan, step, colouring: this.colourings[0] };
  }

  isLoad(element) {
    return element in this.verdicts || element in (this.timeline?.statuses ?? {});
  }

  /** The case that an element stands for. A load leads to the cases that harm it instead. */
  caseOf(element) {
    return this.plan || this.isLoad(element) ? undefined : this.cases?.owned.get(element);
  }

  /** The case to draw when an element is chosen. A look at one of its valves keeps the `present` one. */
  caseFor(element, present) {
    if (this.plan) return present ?? this.plan;
    const own = this.caseOf(element);
    return present?.valves.includes(element) ||
      (!own && present?.annotations.some(({ elements }) => elements.includes(element)))
      ? present
      : own;
  }

  /** What a click on a table's cell chooses, if anything. Over time, it goes to the cell's time or else the row's. */
  choiceIn(columns, column, row) {
    const named = { failed: this.cases?.named, segment: this.cases?.numbered }[column.key];
    const failure = named?.get(column.text(row));
    if (failure) return { failure };
    const stepOf = ({ hours }) => (hours?.[row] == null ? undefined : this.timeline?.stepFrom(hours[row]));
    const elementOf = (each) => each.element(row, this.network);
    const first = (find) => columns.map(find).find((each) => each !== undefined);
    const [element, step] = [elementOf(column), stepOf(column)];
    if (element === undefined && step === undefined) return undefined;
    return { element: element ?? first(elementOf), step: step ?? first(stepOf) };
  }

  /** By column key, what some tables say of an element: `facts.state`, the analysis, or `facts.found`, the report. */
  factsOf(element, sources = this.facts.state) {
    const facts = new Map();
    for (const source of sources) {
      const row = this.rowsOf.get(source).get(element);
      if (row === undefined) continue;
      for (const column of this.tables[source.table].toSpliced(source.naming, 1)) {
        if (column.cells[row] === "" || column.kind === "prose" || facts.has(column.key)) continue;
        const refersTo = column.refers ? column.element(row, this.network) : undefined;
        facts.set(column.key, { ...column.fact(row), refersTo });
      }
    }
    return facts;
  }

  /** The other elements that an element's rows name, such as the node that limits a hydrant. */
  referredBy(element) {
    const sources = this.underlying ? this.facts.found : [...this.facts.found, ...this.facts.state];
    return [...this.factsOf(element, sources).values()].filter(({ refersTo }) => refersTo >= 0 && refersTo !== element);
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
