// Where everything lies on the screen for one position of the camera.
import { radiusOf } from "./marks.js";

const MARGIN = 30;
const REACH = 9;

export class Frame {
  constructor(network, camera, width, height) {
    Object.assign(this, { network, camera, width, height });
    this.x = Float64Array.from(network.x, (x) => (x - camera.x) * camera.scale + width / 2);
    this.y = Float64Array.from(network.y, (y) => (y - camera.y) * camera.scale + height / 2);
    /** A usual link's length in pixels, which decides how much detail there is room for. */
    this.spacing = network.usualLength * camera.scale;
    this.radius = Math.min(7.5, 0.75 * this.spacing ** 0.56);
    this.links = [...network.links.values()].filter((link) => this.#shows(...network.ends[link]));
    this.nodes = [...network.nodes.values()].filter((node) => this.#shows(node - network.linkCount));
  }

  #shows(a, b = a) {
    const within = (along, size) =>
      Math.max(along[a], along[b]) > -MARGIN && Math.min(along[a], along[b]) < size + MARGIN;
    return within(this.x, this.width) && within(this.y, this.height);
  }

  /** A link's corners: its two ends and, if it runs beside others, two more that step aside. */
  corners(link) {
    const [a, b] = this.network.ends[link];
    const [x, y, dx, dy] = [this.x[a], this.y[a], this.x[b] - this.x[a], this.y[b] - this.y[a]];
    const aside = (this.network.lanes[link] * this.radius * 4) / (Math.hypot(dx, dy) || 1);
    const bends = aside ? [0.2, 0.8].map((part) => [x + part * dx - aside * dy, y + part * dy + aside * dx]) : [];
    return [[x, y], ...bends, [x + dx, y + dy]];
  }

  /** Where an element's symbol goes. A link also has a direction and a length. */
  place(element) {
    const node = element - this.network.linkCount;
    if (node >= 0) return { x: this.x[node], y: this.y[node], angle: 0, length: 0 };
    const corners = this.corners(element);
    const [[x0, y0], [x1, y1]] = corners.slice(corners.length / 2 - 1);
    return {
      x: (x0 + x1) / 2,
      y: (y0 + y1) / 2,
      angle: Math.atan2(y1 - y0, x1 - x0),
      length: Math.hypot(x1 - x0, y1 - y0),
    };
  }

  /** The element under a point, if any. A node's symbol wins over the links that run beneath it. */
  elementAt(x, y, marks) {
    let best,
      least = REACH;
    const consider = (element, distance) => {
      if (distance < least) [best, least] = [element, distance];
    };
    for (const element of this.nodes) {
      const node = element - this.network.linkCount;
      const distance = Math.hypot(this.x[node] - x, this.y[node] - y);
      consider(element, distance <= radiusOf(marks[element], this.radius) + 0.5 ? distance - 100 : distance);
    }
    for (const link of this.links) {
      const corners = this.corners(link);
      for (let end = 1; end < corners.length; end++) consider(link, distanceTo(corners[end - 1], corners[end], x, y));
    }
    return best;
  }
}

function distanceTo([x0, y0], [x1, y1], x, y) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const part = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x0 + part * dx - x, y0 + part * dy - y);
}
