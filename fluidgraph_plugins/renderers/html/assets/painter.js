// Painting a scene on the canvas.
import { paintLabels } from "./labels.js";
import { LINES, SYMBOLS, drawLine, drawSymbol, radiusOf } from "./marks.js";

const ARROW_ROOM = 24;

export function paint(context, frame, scene) {
  paintLines(context, frame, scene);
  const symbols = symbolsOf(frame, scene);
  for (const [mark, places] of symbols) {
    // Of like symbols that would cover each other, one is enough.
    const grain = 1.4 * radiusOf(mark, frame.radius);
    const apart = new Map(places.map((at) => [Math.round(at.x / grain) * 1e5 + Math.round(at.y / grain), at]));
    for (const { x, y, angle } of apart.values()) drawSymbol(context, mark, x, y, frame.radius, angle);
  }
  paintLabels(context, frame, scene);
}

/** The marks that a scene uses, for its legend. */
export function marksIn(network, { marks, rings, halos, route }) {
  const ringed = Object.keys(rings).filter((mark) => rings[mark].length);
  return new Set([...marks, ...network.glyphs, ...ringed, ...halos.map(([, mark]) => mark), route.length && "route"]);
}

function paintLines(context, frame, { marks, flows, route, halos }) {
  // One path for each mark and width keeps the number of strokes small.
  const paths = new Map(Object.keys(LINES).map((mark) => [mark, []]));
  const pathOf = (mark, flow = 0) => (paths.get(mark)[flow] ??= new Path2D());
  const trace = (path, link) =>
    frame.corners(link).forEach(([x, y], at) => (at ? path.lineTo(x, y) : path.moveTo(x, y)));

  for (const link of route) trace(pathOf("route"), link);
  for (const link of frame.links) trace(pathOf(marks[link], Math.abs(flows?.[link] ?? 0)), link);
  for (const [element, mark] of halos) {
    const { x, y } = frame.place(element);
    const radius = Math.max(2.1 * frame.radius, 10);
    pathOf(mark).moveTo(x + radius, y);
    pathOf(mark).arc(x, y, radius, 0, 2 * Math.PI);
  }
  const weight = Math.max(0.45, Math.min(1, frame.radius / 5));
  for (const [mark, byFlow] of paths) byFlow.forEach((path, flow) => drawLine(context, mark, path, weight + flow / 5));
}

/** By mark, in the order of painting: where it is drawn. */
function symbolsOf(frame, { marks, flows, rings }) {
  const symbols = new Map(Object.keys(SYMBOLS).map((mark) => [mark, []]));
  for (const node of frame.nodes) symbols.get(marks[node]).push(frame.place(node));
  for (const link of frame.links) {
    const place = frame.place(link);
    const glyph = marks[link] in SYMBOLS ? marks[link] : frame.network.glyphs[link];
    if (glyph) symbols.get(glyph).push(glyph === "failed" ? { ...place, angle: 0 } : place);
    if (flows?.[link] && place.length > ARROW_ROOM * (glyph ? 3 : 1)) {
      const angle = place.angle + (flows[link] < 0 ? Math.PI : 0);
      const past = glyph ? 3 * frame.radius : 0;
      symbols.get("arrow").push({ x: place.x + past * Math.cos(angle), y: place.y + past * Math.sin(angle), angle });
    }
  }
  for (const [mark, elements] of Object.entries(rings))
    for (const each of elements) symbols.get(mark).push(frame.place(each));
  return symbols;
}
