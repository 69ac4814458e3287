// Where everything lies on the screen for one position of the camera.
import { ALARMS, radiusOf } from "fluidgraph/marks.js";

const MARGIN = 70;
const REACH = 9;

export class Frame {
  /** `controls` are boxes under which a name would be hidden. */
  constructor(network, camera, width, height, controls) {
    Object.assign(this, { network, camera, width, height, controls });
    /** A usual link's length in pixels, which decides how much detail there is room for. */
    this.spacing = network.usualLength * camera.scale;
    this.radius = Math.min(7.5, 0.75 * this.spacing ** 0.56);
    this.visible = [...network.ids.keys()].filter((element) => this.#isNear(element, 0, 0, width, height));
    this.links = this.visible.filter((element) => network.isLink(element));
    /** The boxes of the names that have been painted, each with its `element`. */
    this.labels = [];
    this.nodes = this.visible.filter((element) => network.kindOf(element) === "node");
  }

  #onScreen([x, y]) {
    const { camera, width, height } = this;
    return [(x - camera.x) * camera.scale + width / 2, (y - camera.y) * camera.scale + height / 2];
  }

  /** Whether an element may reach into a part of the screen. */
  #isNear(element, fromX, fromY, toX, toY) {
    const { left, top, right, bottom } = this.network.boxes[element];
    const [[x0, y0], [x1, y1]] = [this.#onScreen([left, top]), this.#onScreen([right, bottom])];
    return x1 > fromX - MARGIN && y1 > fromY - MARGIN && x0 < toX + MARGIN && y0 < toY + MARGIN;
  }

  /** An element's points and, if it is a link that runs beside others, two more that step aside. */
  corners(element) {
    const corners = this.network.points(element).map((point) => this.#onScreen(point));
    if (!this.network.lanes[element]) return corners;
    const [[x, y], [endX, endY]] = corners;
    const [dx, dy] = [endX - x, endY - y];
    const aside = (this.network.lanes[element] * this.radius * 4) / (Math.hypot(dx, dy) || 1);
    return corners.toSpliced(
      1,
      0,
      ...[0.2, 0.8].map((part) => [x + part * dx - aside * dy, y + part * dy + aside * dx]),
    );
  }

  /** Where an element's symbol goes, or so many pixels past it. On a link it also has a direction and a length. */
  place(element, past = 0) {
    const { valves, firstValve, ends } = this.network;
    const valve = valves[element - firstValve];
    const corners = this.corners(valve?.link ?? element);
    if (!valve) return along(corners, (length) => length / 2 + past);
    if (ends[valve.link][0] !== valve.node) corners.reverse();
    return along(corners, (length) => Math.min(length / 3, 2.8 * this.radius));
  }

  /** The element under a point, if any. A symbol wins over the links beneath it, and an alarm over other symbols. */
  elementAt(x, y, symbols) {
    let best,
      least = REACH;
    for (const element of this.visible.filter((each) => this.#isNear(each, x, y, x, y))) {
      const symbol = symbols[element];
      let distance = Infinity;
      if (symbol) {
        const at = this.place(element);
        distance = Math.hypot(at.x - x, at.y - y);
        if (distance <= radiusOf(symbol, this.radius) + 0.5) distance -= ALARMS.includes(symbol) ? 200 : 100;
      }
      if (this.network.isLink(element)) distance = Math.min(distance, distanceTo(this.corners(element), x, y));
      if (distance < least) [best, least] = [element, distance];
    }
    const holds = (box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    return (
      (least >= 0 ? this.labels.find((box) => (box.solid || best === undefined) && holds(box))?.element : undefined) ??
      best
    );
  }
}

/** The point of a line that lies `distanceFor(length)` from its start. */
function along(corners, distanceFor) {
  const legs = legsOf(corners);
  const length = legs.reduce((sum, leg) => sum + leg.length, 0);
  let left = distanceFor(length);
  for (const { x, y, dx, dy, length: leg } of legs) {
    if (leg && left <= leg)
      return { x: x + (dx * left) / leg, y: y + (dy * left) / leg, angle: Math.atan2(dy, dx), length };
    left -= leg;
  }
  const [x, y] = corners.at(-1);
  return { x, y, angle: 0, length };
}

export const legsOf = (corners) =>
  corners.slice(1).map(([endX, endY], previous) => {
    const [x, y] = corners[previous];
    return { x, y, dx: endX - x, dy: endY - y, length: Math.hypot(endX - x, endY - y) };
  });

export function distanceTo(corners, toX, toY) {
  return legsOf(corners).reduce((least, { x, y, dx, dy, length }) => {
    const part = Math.max(0, Math.min(1, ((toX - x) * dx + (toY - y) * dy) / (length ** 2 || 1)));
    return Math.min(least, Math.hypot(x + part * dx - toX, y + part * dy - toY));
  }, Infinity);
}
