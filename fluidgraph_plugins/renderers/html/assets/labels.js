// Naming as many elements on the map as there is room for, the most telling first.
import { legsOf } from "./frame.js";
import { ALARMS, SOURCES, radiusOf } from "./marks.js";

const MOST_LABELS = 150;
const LONGEST_LABEL = 28;
const LINE_HEIGHT = 13;
const CELL = 4;
/** Even a crowded map names the elements with one of these marks, as long as they are few. */
const TELLING = [...ALARMS, "to_close", "harm3", ...SOURCES];
const FEW = 12;

const isMinor = (symbol) => !symbol || symbol === "closed" || symbol === "isolation" || symbol.endsWith("junction");

export function paintLabels(context, frame, scene) {
  const { symbols, rings } = scene;
  const { network } = frame;
  const roomy = frame.nodes.length < 600 && frame.spacing > 26;
  const named = worthNaming(frame, scene, roomy);
  const reach = (element) => {
    const mark = rings.chosen.includes(element) ? "chosen" : symbols[element] || network.glyphs[element] || "arrow";
    return radiusOf(network.glyphs[element] === "exchanger" ? "exchanger" : mark, frame.radius);
  };
  const obstacles = roomy
    ? frame.visible.filter((element) => symbols[element] || network.glyphs[element])
    : named.filter((element) => !SOURCES.includes(symbols[element]));
  const taken = new Set(obstacles.flatMap((element) => cellsOf(boxAround(frame.place(element), reach(element)))));
  const crossed = frame.links.length < 1000 ? cellsUnderLinks(frame) : new Set();

  Object.assign(context, { textBaseline: "middle", strokeStyle: "#fbfcfd", lineWidth: 3, lineJoin: "round" });
  if (roomy) paintNumbers(context, frame, scene.numbers, taken);
  for (const element of named) {
    const isLink = network.isLink(element);
    const stressed = rings.chosen.includes(element) || TELLING.includes(symbols[element]);
    context.font = `${isLink ? "italic" : ""} ${stressed ? "600 12px" : "11px"} system-ui, sans-serif`;
    context.fillStyle = !stressed && isMinor(symbols[element]) ? "#4a5866" : "#1b2733";
    const id = network.ids[element];
    const text = id.length > LONGEST_LABEL ? `${id.slice(0, LONGEST_LABEL)}…` : id;
    const [best] = spotsBeside(frame.place(element), context.measureText(text).width, reach(element) + CELL)
      .slice(0, isLink && !stressed ? 4 : 8) // at a corner, a link's name would seem to belong to its neighbour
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

/** Each segment's number, on a badge on the link nearest its middle that has room. */
function paintNumbers(context, frame, numbers, taken) {
  context.font = "600 11px system-ui, sans-serif";
  for (const [number, links] of numbers) {
    const [width, height] = [context.measureText(number).width + 8, LINE_HEIGHT + 2];
    const places = links.map((link) => frame.place(link));
    const [middleX, middleY] = ["x", "y"].map((axis) => places.reduce((sum, at) => sum + at[axis] / places.length, 0));
    const offCentre = ({ x, y }) => Math.hypot(x - middleX, y - middleY);
    const box = places
      .sort((a, b) => offCentre(a) - offCentre(b))
      .map(({ x, y }) => ({ x: x - width / 2, y: y - height / 2, width, height }))
      .find((box) => fits(box, frame) && !cellsOf(box).some((cell) => taken.has(cell)));
    if (!box) continue;
    for (const cell of cellsOf(box)) taken.add(cell);
    context.beginPath();
    context.roundRect(box.x, box.y, width, height, 5);
    context.fillStyle = "#1b2733";
    context.stroke();
    context.fill();
    context.fillStyle = "white";
    context.fillText(number, box.x + 4, box.y + height / 2 + 0.5);
  }
}

function worthNaming({ network, visible, nodes, links, spacing }, { symbols, lines, rings }, roomy) {
  const telling = TELLING.map((mark) => visible.filter((each) => symbols[each] === mark || lines[each] === mark));
  const groups = [rings.chosen, ...telling.filter((group) => roomy || group.length <= FEW)];
  if (roomy) {
    groups.push(visible.filter((element) => !isMinor(symbols[element])));
    groups.push(links.filter((link) => symbols[link] || network.glyphs[link]));
    groups.push(spacing > 70 ? nodes : [], spacing > 90 ? links : [], spacing > 160 ? visible : []);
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
  for (const { x, y, dx, dy, length } of frame.links.flatMap((link) => legsOf(frame.corners(link)))) {
    const steps = Math.min(length / CELL, 200);
    for (let at = 0; at < steps; at++) cells.add(cellAt(x + (dx * at) / steps, y + (dy * at) / steps));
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
