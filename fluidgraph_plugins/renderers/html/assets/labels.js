// Naming as many elements on the map as there is room for, the most telling first.
import { SYMBOLS, radiusOf } from "./marks.js";

const MOST_LABELS = 150;
const LONGEST_LABEL = 28;
const LINE_HEIGHT = 13;
const CELL = 4;
/** Even a crowded map names the elements with these marks, as long as they are few. */
const TELLING = ["failed", "pump", "reservoir", "tank", "lost", "UNREACHABLE", "LOW_PRESSURE", "LOW_FLOW", "harm3"];
const FEW = 8;

const isServed = (mark) => ["NORMAL", "UNRATED", "load"].includes(mark);
const hasSymbol = (network, marks, link) => network.glyphs[link] || marks[link] in SYMBOLS;
const isJunction = (mark) => mark.endsWith("junction");

export function paintLabels(context, frame, scene) {
  const { marks, rings } = scene;
  const roomy = frame.nodes.length < 600 && frame.spacing > 26;
  const named = worthNaming(frame, scene, roomy);
  const reach = (element) => {
    const mark = rings.chosen.includes(element) ? "chosen" : frame.network.isLink(element) ? "failed" : marks[element];
    return radiusOf(mark, frame.radius);
  };
  const obstacles = roomy
    ? [...frame.nodes, ...frame.links.filter((link) => hasSymbol(frame.network, marks, link))]
    : named;
  const symbols = obstacles.map((element) => boxAround(frame.place(element), reach(element)));
  const taken = new Set(symbols.flatMap(cellsOf));
  const crossed = frame.links.length < 1000 ? cellsUnderLinks(frame) : new Set();

  Object.assign(context, { textBaseline: "middle", strokeStyle: "#fbfcfd", lineWidth: 3, lineJoin: "round" });
  for (const element of named) {
    const isLink = frame.network.isLink(element);
    const minor = !rings.chosen.includes(element) && (isLink || isJunction(marks[element]));
    context.font = `${isLink ? "italic" : ""} ${minor || isServed(marks[element]) ? "11px" : "600 12px"} system-ui, sans-serif`;
    context.fillStyle = minor ? "#4a5866" : "#1b2733";
    const id = frame.network.ids[element];
    const text = id.length > LONGEST_LABEL ? `${id.slice(0, LONGEST_LABEL)}…` : id;
    const [best] = spotsBeside(frame.place(element), context.measureText(text).width, reach(element) + CELL)
      .slice(0, isLink && marks[element] !== "failed" ? 4 : 8) // at a corner, a link's name would seem to belong to its neighbour
      .map((box) => ({ box, cells: cellsOf(box) }))
      .filter(({ box, cells }) => fits(box, frame) && !cells.some((cell) => taken.has(cell)))
      .map((spot) => ({ ...spot, crossings: spot.cells.filter((cell) => crossed.has(cell)).length }))
      .sort((a, b) => a.crossings - b.crossings);
    if (!best) continue;
    for (const cell of best.cells) taken.add(cell);
    context.strokeText(text, best.box.x, best.box.y + LINE_HEIGHT / 2);
    context.fillText(text, best.box.x, best.box.y + LINE_HEIGHT / 2);
  }
}

function worthNaming({ network, nodes, links, spacing }, { marks, rings }, roomy) {
  const visible = [...links, ...nodes];
  const telling = TELLING.map((mark) => visible.filter((element) => marks[element] === mark));
  const groups = [rings.chosen, ...telling.filter((group) => group.length <= FEW)];
  if (roomy) {
    groups.push(nodes.filter((node) => !isJunction(marks[node])));
    groups.push(links.filter((link) => hasSymbol(network, marks, link)));
    groups.push(spacing > 70 ? nodes : [], spacing > 90 ? links : []);
  }
  return [...new Set(groups.flat())].slice(0, MOST_LABELS);
}

// What is where is kept on a grid, so that trying a spot costs the same however full the map is.
const cellAt = (x, y) => Math.floor(x / CELL) * 10000 + Math.floor(y / CELL);

function cellsOf({ x, y, width, height }) {
  const cells = [];
  for (let across = 0; across < width; across += CELL) {
    for (let down = 0; down < height; down += CELL) cells.push(cellAt(x + across, y + down));
  }
  return cells;
}

function cellsUnderLinks(frame) {
  const cells = new Set();
  for (const corners of frame.links.map((link) => frame.corners(link))) {
    corners.slice(1).forEach(([x1, y1], previous) => {
      const [x0, y0] = corners[previous];
      const steps = Math.min(Math.hypot(x1 - x0, y1 - y0) / CELL, 200);
      for (let at = 0; at < steps; at++)
        cells.add(cellAt(x0 + ((x1 - x0) * at) / steps, y0 + ((y1 - y0) * at) / steps));
    });
  }
  return cells;
}

const boxAround = ({ x, y }, half) => ({ x: x - half, y: y - half, width: 2 * half, height: 2 * half });

/** Above, below, right and left, then the four corners. */
function spotsBeside({ x, y }, width, gap) {
  const directions = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  return directions.map(([across, down]) => {
    const away = gap / Math.hypot(across, down);
    const [left, top] = [
      x + across * away + ((across - 1) * width) / 2,
      y + down * away + ((down - 1) * LINE_HEIGHT) / 2,
    ];
    return { x: left, y: top, width, height: LINE_HEIGHT };
  });
}

const fits = (box, { width, height }) =>
  box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
