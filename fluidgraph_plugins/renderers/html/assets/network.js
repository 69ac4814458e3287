// A network's shape. Elements are numbered links first, then nodes, then the isolation valves that sit on links.

export class Network {
  /** `metres` is the length of one step of the grid, where the drawing is to scale. `drawing` tells one from another. */
  constructor(graph) {
    const { ids, ends, bends, x, y } = graph;
    Object.assign(this, graph, { linkCount: ends.length });
    const numbered = ids.map((id, element) => [id, element]);
    this.firstValve = this.linkCount + x.length;
    /** By kind, then by id. */
    this.elements = {
      link: new Map(numbered.slice(0, this.linkCount)),
      node: new Map(numbered.slice(this.linkCount, this.firstValve)),
      valve: new Map(numbered.slice(this.firstValve)),
    };
    const lengths = Float64Array.from(ends, ([a, b]) => Math.hypot(x[a] - x[b], y[a] - y[b]))
      .filter(Boolean)
      .sort();
    this.usualLength = lengths[lengths.length >> 1] ?? 1e6;
    this.lanes = lanesOf(ends, bends);
    this.boxes = ids.map((_, element) => boxAroundPoints(this.points(element)));
  }

  isLink(element) {
    return element < this.linkCount;
  }

  kindOf(element) {
    return this.isLink(element) ? "link" : element < this.firstValve ? "node" : "valve";
  }

  /** The element of a kind with an id. Of `either` kind, the id may carry the prefix that tells a link from a node. */
  find(reference, kind) {
    const { link, node, valve } = this.elements;
    if (kind === "load") kind = this.glyphs[link.get(reference)] === "exchanger" ? "link" : "node";
    if (kind !== "either") return this.elements[kind].get(reference);
    const prefixed = { "link:": link, "node:": node, "open:": link }[reference.slice(0, 5)];
    return link.get(reference) ?? node.get(reference) ?? valve.get(reference) ?? prefixed?.get(reference.slice(5));
  }

  /** A link's ends with its vertices between them; for anything else, its node. */
  points(element) {
    const at = (node) => [this.x[node], this.y[node]];
    if (!this.isLink(element)) return [at(this.valves[element - this.firstValve]?.node ?? element - this.linkCount)];
    const [start, end] = this.ends[element];
    return [at(start), ...(this.bends[element] ?? []), at(end)];
  }

  /** The box around some elements, or around all. */
  bounds(elements = [...this.ids.keys()]) {
    return boxAroundPoints(elements.flatMap((element) => this.points(element)));
  }
}

function boxAroundPoints(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { left, top, right, bottom };
}

/** By link: how far it steps aside, so that straight links between the same two nodes do not cover each other. */
function lanesOf(ends, bends) {
  const bundles = new Map();
  ends.forEach(([a, b], link) => {
    const pair = `${Math.min(a, b)} ${Math.max(a, b)}`;
    if (!bundles.has(pair)) bundles.set(pair, []);
    if (!bends[link]) bundles.get(pair).push(link);
  });
  const lanes = new Float32Array(ends.length);
  for (const bundle of bundles.values()) {
    bundle.forEach((link, place) => {
      lanes[link] = (place - (bundle.length - 1) / 2) * Math.sign(ends[link][1] - ends[link][0]);
    });
  }
  return lanes;
}
