// Naming as many elements on the map as there is room for, the most telling first.
import { distanceTo, legsOf } from "fluidgraph/frame.js";
import { ALARMS, EQUIPMENT, SOURCES, colorOf, radiusOf } from "fluidgraph/marks.js";

const MOST_LABELS = 150;
const LONGEST_LABEL = 28;
const LINE_HEIGHT = 13;
const CELL = 4;
const FONT = getComputedStyle(document.body).fontFamily;
/** Even a crowded map names the elements with one of these marks, as long as they are few. */
const TELLING = [...ALARMS, "harm3", "short_dot", ...SOURCES];
const FEW = 12;
/** While these are few, one with no room beside it is named from further off, with a leader. */
const URGENT = [...ALARMS, "short_dot"];
const LEADER_GAPS = [14, 26, 40, 56];
/** A callout's height, and the distances from its element at which it is tried. */
const CALLOUT = { height: 19, gaps: [7, 20, 36, 56, 80, 110] };

const isMinor = (symbol) => !symbol || symbol === "closed" || symbol === "isolation" || symbol.endsWith("junction");
const shortened = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text);

export function paintLabels(context, frame, scene) {
  const { symbols, rings, callouts } = scene;
  const { network } = frame;
  const roomy = frame.nodes.length < 600 && frame.spacing > 26;
  const named = worthNaming(frame, scene, roomy).filter((element) => !callouts.has(element));
  const ringed = new Set([...rings.chosen, ...rings.referred, ...scene.halos.map(([element]) => element)]);
  const reach = (element) => {
    const marks = [ringed.has(element) && "chosen", symbols[element], network.glyphs[element], "arrow"];
    return Math.max(...marks.filter(Boolean).map((mark) => radiusOf(mark, frame.radius)));
  };
  const drawn = roomy ? frame.visible.filter((element) => symbols[element] || network.glyphs[element]) : named;
  const obstacles = [...drawn, ...callouts.keys()].map((element) => ({ element, ...frame.place(element) }));
  const taken = new Set(obstacles.flatMap((at) => cellsOf(boxAround(at, reach(at.element)))));
  const crossed = frame.links.length < 1000 ? cellsUnderLinks(frame) : new Set();
  /** Of some boxes, the one that is free and crosses the fewest links. */
  const clearest = (boxes) =>
    boxes
      .map((box) => ({ box, cells: cellsOf(box) }))
      .filter(({ box, cells }) => fits(box, frame) && !cells.some((cell) => taken.has(cell)))
      .map(({ box, cells }) => ({ box, crossings: cells.filter((cell) => crossed.has(cell)).length }))
      .sort((a, b) => a.crossings - b.crossings)[0]?.box;
  /** The nearest of `spots(gap)` whose leader passes no other symbol, which the name could be taken for. */
  const led = (element, at, gaps, spots) => {
    const others = obstacles.filter((each) => each.element !== element && Math.hypot(each.x - at.x, each.y - at.y) > CELL);
    const passesNone = ({ x, y, width, height }) => {
      const leader = [[at.x, at.y], [x + width / 2, y + height / 2]];
      return others.every((each) => distanceTo(leader, each.x, each.y) > 0.7 * reach(each.element));
    };
    return gaps.reduce((found, gap) => found ?? clearest(spots(gap).filter(passesNone)), undefined);
  };
  const claim = (box, element, solid) => {
    for (const cell of cellsOf({ ...box, x: box.x - CELL, width: box.width + 2 * CELL })) taken.add(cell);
    frame.labels.push({ ...box, element, solid });
  };

  Object.assign(context, { textBaseline: "middle", lineJoin: "round", font: `600 12px ${FONT}` });
  const pills = [...callouts].flatMap(([element, { text, mark }]) => {
    const [at, shown] = [frame.place(element), shortened(text)];
    if (!isWithin(boxAround(at, 0), frame)) return [];
    const spots = (gap) => spotsBeside(at, context.measureText(shown).width + 12, reach(element) + gap, CALLOUT.height);
    // It is never left out, and its leader says whose it is.
    const box =
      led(element, at, CALLOUT.gaps, spots) ??
      CALLOUT.gaps.reduce((found, gap) => found ?? clearest(spots(gap)), undefined) ??
      spots(CALLOUT.gaps[0])[0];
    claim(box, element, true);
    return { at, box, shown, color: colorOf(mark), clear: symbols[element] ? 0.8 * reach(element) : 0 };
  });

  Object.assign(context, { strokeStyle: "#f7f9fb", lineWidth: 3 });
  if (roomy) paintNumbers(context, frame, scene.numbers, taken);
  const urgent = named.filter((element) => URGENT.includes(symbols[element]));
  for (const element of named) {
    const [at, isLink, stressed] = [frame.place(element), network.isLink(element), TELLING.includes(symbols[element])];
    const isEquipment = network.glyphs[element] in EQUIPMENT || network.glyphs[element] === "exchanger";
    const weight = stressed || isEquipment ? "600 12px" : "11px";
    context.font = `${isLink && !isEquipment ? "italic" : ""} ${weight} ${FONT}`;
    context.fillStyle = !stressed && !isEquipment && isMinor(symbols[element]) ? "#5b6876" : "#1b2733";
    const text = shortened(network.ids[element]);
    const spots = (gap) => spotsBeside(at, context.measureText(text).width, reach(element) + gap, LINE_HEIGHT);
    const isBare = isLink && !symbols[element] && !network.glyphs[element];
    const beside = clearest(spots(CELL).filter((spot) => isNearest(spot, element, at, obstacles, isBare && frame)));
    const box = beside ?? (urgent.length <= FEW && urgent.includes(element) && led(element, at, LEADER_GAPS, spots));
    if (!box) continue;
    if (!beside) paintLeader(context, at, box, reach(element));
    claim(box, element, false);
    context.strokeText(text, box.x, box.y + LINE_HEIGHT / 2);
    context.fillText(text, box.x, box.y + LINE_HEIGHT / 2);
  }
  paintCallouts(context, pills);
}

/** Whether a name there is nearer to its own element than to any other symbol or, for a bare link, any other link. */
function isNearest(box, element, own, symbols, frame) {
  const [middleX, middleY] = [box.x + box.width / 2, box.y + box.height / 2];
  const gap = ({ x, y }) =>
    Math.hypot(Math.max(Math.abs(x - middleX) - box.width / 2, 0), Math.max(Math.abs(y - middleY) - box.height / 2, 0));
  const offCentre = ({ x, y }) => Math.hypot(x - middleX, y - middleY);
  const isRival = (at) => at.element !== element && (gap(at) < gap(own) || offCentre(at) < offCentre(own));
  if (symbols.some(isRival)) return false;
  const away = (link) => distanceTo(frame.corners(link), middleX, middleY);
  const least = frame && away(element);
  return !frame || frame.links.every((link) => away(link) >= least);
}

/** From the edge of a symbol to the nearest point of its name. */
function paintLeader(context, at, { x, y, width, height }, clear) {
  const [dx, dy] = [Math.min(Math.max(at.x, x), x + width) - at.x, Math.min(Math.max(at.y, y), y + height) - at.y];
  const part = clear / Math.hypot(dx, dy);
  context.save();
  Object.assign(context, { strokeStyle: context.fillStyle, lineWidth: 1 });
  context.stroke(new Path2D(`M${at.x + part * dx} ${at.y + part * dy}L${at.x + dx} ${at.y + dy}`));
  context.restore();
}

function paintCallouts(context, pills) {
  for (const { at, box, color, clear } of pills) {
    const [dx, dy] = [box.x + box.width / 2 - at.x, box.y + box.height / 2 - at.y];
    const part = clear / Math.hypot(dx, dy);
    Object.assign(context, { strokeStyle: color, lineWidth: 1.5 });
    context.stroke(new Path2D(`M${at.x + part * dx} ${at.y + part * dy}L${at.x + dx} ${at.y + dy}`));
  }
  Object.assign(context, { font: `600 12px ${FONT}`, strokeStyle: "white", lineWidth: 2 });
  for (const { box, shown, color } of pills.toReversed()) {
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 6);
    context.fillStyle = color;
    context.stroke();
    context.fill();
    context.fillStyle = "white";
    context.fillText(shown, box.x + 6, box.y + box.height / 2 + 0.5);
  }
}

/** Each segment's number, on a badge on the link nearest its middle that has room. */
function paintNumbers(context, frame, numbers, taken) {
  context.font = `600 11px ${FONT}`;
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

function worthNaming({ network, visible, nodes, links, spacing }, { symbols, lines }, roomy) {
  const telling = TELLING.map((mark) => visible.filter((each) => symbols[each] === mark || lines[each] === mark));
  const groups = telling.filter((group) => roomy || group.length <= FEW);
  if (roomy) {
    groups.push(links.filter((link) => network.glyphs[link] in EQUIPMENT));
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
function spotsBeside({ x, y }, width, gap, height) {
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
    const [left, top] = [x + across * away + ((across - 1) * width) / 2, y + down * away + ((down - 1) * height) / 2];
    return { x: left, y: top, width, height };
  });
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const fits = (box, frame) => isWithin(box, frame) && !frame.controls.some((control) => overlap(box, control));

const isWithin = (box, { width, height }) =>
  box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
