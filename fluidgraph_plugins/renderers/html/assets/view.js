// One view's results, as the map and the panel ask about them.
import { tables, words } from "./data.js";
import { Study } from "./study.js";

const isDemand = ({ key }) => key === "required_flow";

export class View {
  constructor(data, network) {
    Object.assign(this, data, { network });
    this.study = data.study && new Study(data.study, network);
    this.labels = { ...words.marks, ...data.study?.labels };
    this.rows = data.facts.map((number) => {
      const [ids, ...columns] = tables[number];
      const elements = ids.key === "link_id" ? network.links : network.nodes;
      return { key: ids.key, columns, rowOf: new Map(ids.cells.map((id, row) => [elements.get(id), row])) };
    });
    /** Worst first. */
    this.loads = [...this.rows.find(({ key }) => key === "load_id").rowOf.keys()].filter((load) => this.verdict(load));
  }

  /** A load's explanation; nothing for any other element. */
  verdict(element) {
    return this.verdicts[element - this.network.linkCount];
  }

  /** What the tables say of an element, by column key. */
  factsOf(element) {
    const facts = new Map();
    for (const { columns, rowOf } of this.rows.filter(({ rowOf }) => rowOf.has(element))) {
      for (const { key, kind, title, unit, cells } of columns) {
        const cell = cells[rowOf.get(element)];
        const text = unit && cell !== words.null ? `${cell} ${unit}` : cell;
        if (cell && kind !== "prose" && !facts.has(key)) facts.set(key, { title, text });
      }
    }
    return facts;
  }

  largestFirst(loads) {
    const { columns, rowOf } = this.rows.find(({ columns }) => columns.some(isDemand));
    const { ranks } = columns.find(isDemand);
    return loads.sort((a, b) => ranks[rowOf.get(b)] - ranks[rowOf.get(a)]);
  }

  /** The nodes from the source to a node, each with the link that feeds it. Empty where no water arrives. */
  pathTo(element) {
    const steps = [];
    let node = element - this.network.linkCount;
    for (let link; (link = this.feeders[node] ?? null) !== null;) {
      steps.push({ node, link });
      const [a, b] = this.network.ends[link];
      node = a + b - node;
    }
    return steps.length ? [{ node, link: null }, ...steps.reverse()] : [];
  }

  /** What the map draws for a choice: an element, a failure case, both or neither. */
  scene({ element, failure }) {
    const route = this.pathTo(element)
      .slice(1)
      .map(({ link }) => link);
    const rings = {
      stopped: this.stopped,
      changed: this.changed ?? [],
      chosen: element === undefined ? [] : [element],
    };
    const scene = { marks: this.marks, flows: this.flows, route, rings, halos: [], focus: [...route, ...rings.chosen] };
    return this.study ? this.study.overlay(scene, failure) : scene;
  }
}
