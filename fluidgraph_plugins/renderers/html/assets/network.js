// A network's shape. Elements are numbered links first, then nodes.

export class Network {
  constructor({ ids, ends, glyphs, x, y, unplaced }) {
    Object.assign(this, { ids, ends, glyphs, x, y, unplaced, linkCount: ends.length });
    const numbered = ids.map((id, element) => [id, element]);
    this.links = new Map(numbered.slice(0, this.linkCount));
    this.nodes = new Map(numbered.slice(this.linkCount));
    const lengths = Float64Array.from(ends, ([a, b]) => Math.hypot(x[a] - x[b], y[a] - y[b]))
      .filter(Boolean)
      .sort();
    this.usualLength = lengths[lengths.length >> 1] ?? 1e6;
    this.lanes = lanesOf(ends);
  }

  isLink(element) {
    return element < this.linkCount;
  }

  /** The element with an id, which may carry the prefix that tells a link from a node. */
  find(reference) {
    const prefixed = { "link:": this.links, "node:": this.nodes }[reference.slice(0, 5)];
    return this.links.get(reference) ?? this.nodes.get(reference) ?? prefixed?.get(reference.slice(5));
  }

  /** The box around some elements, or around all. */
  bounds(elements = this.nodes.values()) {
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (const element of elements) {
      for (const node of this.ends[element] ?? [element - this.linkCount]) {
        box.left = Math.min(box.left, this.x[node]);
        box.right = Math.max(box.right, this.x[node]);
        box.top = Math.min(box.top, this.y[node]);
        box.bottom = Math.max(box.bottom, this.y[node]);
      }
    }
    return box;
  }
}

/** By link: how far it steps aside, so that links between the same two nodes do not cover each other. */
function lanesOf(ends) {
  const bundles = new Map();
  ends.forEach(([a, b], link) => {
    const pair = `${Math.min(a, b)} ${Math.max(a, b)}`;
    if (!bundles.has(pair)) bundles.set(pair, []);
    bundles.get(pair).push(link);
  });
  const lanes = new Float32Array(ends.length);
  for (const bundle of bundles.values()) {
    bundle.forEach((link, place) => {
      lanes[link] = (place - (bundle.length - 1) / 2) * Math.sign(ends[link][1] - ends[link][0]);
    });
  }
  return lanes;
}
