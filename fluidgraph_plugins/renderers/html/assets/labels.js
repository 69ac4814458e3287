// Naming as many elements on the map as there is room for, the most telling first.
import { radiusOf } from "./marks.js";

const MOST_LABELS = 150;
const LONGEST_LABEL = 28;
const LINE_HEIGHT = 13;
const ALWAYS_NAMED = new Set(["pump", "reservoir", "tank", "failed"]);
const QUIET = new Set(["junction", "dry_junction"]);

export function paintLabels(context, frame, { marks, rings }) {
  const { network, spacing } = frame;
  const roomy = frame.nodes.length < 600 && spacing > 26;
  const first = [...frame.links, ...frame.nodes].filter((element) => ALWAYS_NAMED.has(marks[element]));
  const nodes = roomy ? frame.nodes : [];
  const links = roomy ? frame.links : [];
  const candidates = new Set([
    ...rings.chosen,
    ...first,
    ...nodes.filter((node) => !QUIET.has(marks[node])),
    ...links.filter((link) => network.glyphs[link] || marks[link] === "closed"),
    ...(spacing > 45 ? nodes : []),
    ...(spacing > 90 ? links : []),
  ]);
  const taken = [...new Set([...first, ...nodes])].map((element) =>
    boxAround(frame.place(element), radiusOf(marks[element], frame.radius)),
  );

  Object.assign(context, { textBaseline: "middle", strokeStyle: "#fbfcfd", lineWidth: 3, lineJoin: "round" });
  for (const element of [...candidates].slice(0, MOST_LABELS)) {
    const isLink = network.isLink(element);
    const chosen = rings.chosen.includes(element);
    const minor = !chosen && (isLink || QUIET.has(marks[element]));
    context.font = `${isLink ? "italic" : ""} ${minor ? "11px" : "600 12px"} system-ui, sans-serif`;
    context.fillStyle = minor ? "#566573" : "#1b2733";
    const id = network.ids[element];
    const text = id.length > LONGEST_LABEL ? `${id.slice(0, LONGEST_LABEL)}…` : id;
    const gap = radiusOf(chosen ? "chosen" : isLink ? "failed" : marks[element], frame.radius) + 3;
    const spots = spotsBeside(frame.place(element), context.measureText(text).width, gap, isLink);
    const box = spots.find((spot) => fits(spot, frame) && !taken.some((other) => overlap(spot, other)));
    if (!box) continue;
    taken.push(box);
    context.strokeText(text, box.x, box.y + LINE_HEIGHT / 2);
    context.fillText(text, box.x, box.y + LINE_HEIGHT / 2);
  }
}

const boxAround = ({ x, y }, half) => ({ x: x - half, y: y - half, width: 2 * half, height: 2 * half });

function spotsBeside({ x, y, angle }, width, gap, isLink) {
  const at = (left, top) => ({ x: left, y: top, width, height: LINE_HEIGHT });
  const [above, below] = [at(x - width / 2, y - gap - LINE_HEIGHT), at(x - width / 2, y + gap)];
  const [right, left] = [at(x + gap, y - LINE_HEIGHT / 2), at(x - gap - width, y - LINE_HEIGHT / 2)];
  if (!isLink) return [above, right, below, left];
  return Math.abs(Math.sin(angle)) < 0.6 ? [below, above] : [right, left];
}

const fits = (box, { width, height }) =>
  box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
