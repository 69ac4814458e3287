// Painting a scene on the canvas.
import { paintLabels } from "fluidgraph/labels.js";
import { ALARMS, EQUIPMENT, LINES, SYMBOLS, drawLine, drawSymbol, radiusOf } from "fluidgraph/marks.js";

const ARROW_ROOM = 24;
/** The symbols that lie along their link. */
const TURNING = ["closed", "isolation", "to_close", "keep_shut", "stuck"];
/** Where symbols have a smaller radius than this, up to so many spots with alarms get a ring each. */
const BEACONS = { below: 4.5, most: 25, grain: 20 };
/** The symbols that stand in place of a link's own. */
const COVERING = ["closed", "failed", "to_close", "keep_shut", "stuck"];
const POINTERS = { inset: 9, grain: 60 };

export function paint(context, frame, scene) {
  paintLines(context, frame, scene);
  for (const [mark, places] of symbolsOf(frame, scene)) {
    const grain = 1.4 * radiusOf(mark, frame.radius);
    for (const { x, y, angle } of apart(places, grain)) drawSymbol(context, mark, x, y, frame.radius, angle);
  }
  paintLabels(context, frame, scene);
}

/** The marks that a scene uses, for its legend. */
export function marksIn(network, { lines, symbols, sides, rings, halos, route }) {
  const ringed = Object.keys(rings).filter((mark) => rings[mark].length);
  const rest = [...network.glyphs, ...ringed, ...halos.map(([, mark]) => mark), route.length && "route"];
  if (network.glyphs.some((glyph, link) => idleOf(glyph, symbols[link]) === "idle_pump")) rest.push("idle_pump");
  return new Set([...lines, ...symbols, ...(sides ?? []), ...rest]);
}

/** Equipment that is switched off keeps its own shape. */
const idleOf = (glyph, symbol) => symbol === "closed" && EQUIPMENT[glyph];

/** Of like symbols that would cover each other, one is enough. */
function apart(places, grain) {
  return [...new Map(places.map((at) => [Math.round(at.x / grain) * 1e5 + Math.round(at.y / grain), at])).values()];
}

function paintLines(context, frame, { lines, flows, sides, route, halos }) {
  // One path for each mark and width keeps the number of strokes small.
  const paths = new Map(Object.keys(LINES).map((mark) => [mark, []]));
  const pathOf = (mark, flow = 0) => (paths.get(mark)[flow] ??= new Path2D());
  const trace = (path, link) =>
    frame.corners(link).forEach(([x, y], at) => (at ? path.lineTo(x, y) : path.moveTo(x, y)));

  for (const link of route) trace(pathOf("route"), link);
  for (const link of frame.links)
    trace(pathOf(lines[link], LINES[lines[link]].flowing ? Math.abs(flows[link] ?? 0) : 0), link);
  for (const [element, mark] of halos) {
    const { x, y } = frame.place(element);
    const radius = Math.max(2.1 * frame.radius, 10);
    pathOf(mark).moveTo(x + radius, y);
    pathOf(mark).arc(x, y, radius, 0, 2 * Math.PI);
  }
  const weight = Math.max(0.45, Math.min(1, frame.radius / 5));
  // Supply and return stay apart under any colouring.
  for (const side of sides ? ["supply", "return"] : []) {
    const path = new Path2D();
    for (const link of frame.links) if (sides[link] === side) trace(path, link);
    drawLine(context, side, path, weight, true);
  }
  for (const [mark, byFlow] of paths) byFlow.forEach((path, flow) => drawLine(context, mark, path, weight + flow / 5));
}

/** By mark, in the order of painting: where it is drawn. */
function symbolsOf(frame, { lines, symbols, flows, rings }) {
  const places = new Map(Object.keys(SYMBOLS).map((mark) => [mark, []]));
  const put = (mark, at) => places.get(mark).push(TURNING.includes(mark) ? at : { ...at, angle: 0 });
  for (const element of frame.visible) {
    const [at, symbol, glyph] = [frame.place(element), symbols[element], frame.network.glyphs[element]];
    const idle = idleOf(glyph, symbol);
    if (symbol && !idle) put(symbol, at);
    if (idle || (glyph && !COVERING.includes(symbol))) places.get(idle || glyph).push(at);
    const direction = Math.sign(flows[element]);
    const past = glyph ? radiusOf(glyph, frame.radius) + 1.1 * frame.radius : 0;
    if (direction && at.length > ARROW_ROOM + 2 * past) {
      const { x, y, angle } = glyph ? frame.place(element, direction * past) : at;
      places.get("arrow").push({ x, y, angle: direction < 0 ? angle + Math.PI : angle });
    }
  }
  for (const [mark, elements] of Object.entries(rings)) for (const each of elements) put(mark, frame.place(each));
  const alarms = [...symbols.keys()].filter((element) => ALARMS.includes(symbols[element]));
  return new Map([...places, ...signposts(frame, alarms)]);
}

/** What leads the eye to alarms: rings where a few are lost in a crowd, and pointers to those beyond the edge. */
function signposts(frame, alarms) {
  const [inside, pointers] = [[], []];
  const [middleX, middleY] = [frame.width / 2, frame.height / 2];
  for (const at of alarms.map((element) => frame.place(element))) {
    const [dx, dy] = [at.x - middleX, at.y - middleY];
    const part = Math.min((middleX - POINTERS.inset) / Math.abs(dx), (middleY - POINTERS.inset) / Math.abs(dy));
    if (Math.abs(dx) <= middleX && Math.abs(dy) <= middleY) inside.push(at);
    else pointers.push({ x: middleX + part * dx, y: middleY + part * dy, angle: Math.atan2(dy, dx) });
  }
  const ringed = frame.radius < BEACONS.below && apart(inside, BEACONS.grain).length <= BEACONS.most;
  return Object.entries({ beacon: ringed ? inside : [], pointer: apart(pointers, POINTERS.grain) });
}
