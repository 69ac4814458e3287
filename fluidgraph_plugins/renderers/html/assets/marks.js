// How each kind of thing is drawn. Marks differ in shape, width or dashes as well as in colour.
import { html } from "fluidgraph/dom.js";

const INK = "#1b2733",
  RED = "#c62828",
  GREY = "#66737f",
  BLUE = "#1560a8",
  GREEN = "#0d7d55",
  PURPLE = "#8146b5",
  AMBER = "#b86e00";
const CIRCLE = "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z";
const SQUARE = "M-1-1H1V1H-1Z";
const CROSS = "M-.5-.5L.5 .5M-.5 .5L.5-.5";
const BOW_TIE = "M-1-.7L1 .7V-.7L-1 .7Z";
const TANK = "M-.85-.7Q0-1.3 .85-.7V1H-.85Z";
const DIAMOND = "M0-1.2L1.2 0 0 1.2-1.2 0Z";
const SNOWFLAKE = "M0-.7V.7M-.6-.35L.6 .35M-.6 .35L.6-.35";
const BANG = "M0-.55V.15M0 .35V.6";
const IMPELLER = "M-.35-.55L.6 0-.35 .55Z";

/** `size` scales the usual radius, and `least` is the radius in pixels that it keeps on a crowded map. */
const symbol = (shape, color, { edge = "white", detail = "", detailColor = edge, size = 1, least = 0 } = {}) => ({
  shape: new Path2D(shape),
  detail: detail && new Path2D(detail),
  color,
  edge,
  detailColor,
  size,
  least,
});
const source = (shape, detail) => symbol(shape, INK, { detail, size: 1.45, least: 6.5 });
const alarm = (shape, color, detail) => symbol(shape, color, { detail, size: 1.15, least: 5 });
const badge = (color, detail) => symbol(CIRCLE, color, { detail, size: 1.2, least: 7 });
const ring = (edge, size, least, detail) => symbol(CIRCLE, "transparent", { edge, size, least, detail });
/** The grades of a column, each with its colour and its weight. */
const GRADES = {
  level0: ["#c9d64f", 0],
  level1: ["#5ec28a", 1],
  level2: ["#2a9aa6", 2],
  level3: ["#3b5fa8", 3],
  level4: ["#3f1a6b", 4],
  gain0: ["#7db8e8", 1],
  gain1: [BLUE, 4],
  loss0: ["#ee8420", 2],
  loss1: [RED, 5],
};
const grades = (name, make) =>
  Object.fromEntries(Object.entries(GRADES).map(([key, look]) => [name(key), make(...look)]));
/** The symbol that a grade has on a node. */
export const dotOf = (grade) => `${grade}_dot`;

/** In the order of painting: what is wrong lies on top. */
export const SYMBOLS = {
  junction: symbol(CIRCLE, "#7d93a8", { size: 0.45 }),
  dry_junction: symbol(CIRCLE, "white", { edge: RED, size: 0.45 }),
  load: symbol(CIRCLE, "#44525f", { size: 0.7 }),
  arrow: symbol("M-.8-.8L1 0-.8 .8-.4 0Z", "#2c5b88", { edge: "#2c5b88", size: 0.68 }),
  valve: symbol(BOW_TIE, "white", { edge: INK }),
  // Its white ground breaks the line, which shows where a segment ends.
  isolation: symbol("M-1-1.05H1V1.05H-1Z", "white", {
    detail: "M-.6-.8L.6 .8V-.8L-.6 .8Z",
    detailColor: INK,
    size: 0.85,
  }),
  inline_pump: symbol(CIRCLE, "white", { edge: INK, detail: IMPELLER, size: 1.1, least: 4 }),
  exchanger: symbol("M-1-.62H1V.62H-1Z", "white", { edge: INK, detail: "M-1 .62L1-.62", size: 2.1, least: 4 }),
  plant: symbol(SQUARE, "#e3f1fc", { edge: INK, detail: SNOWFLAKE, detailColor: BLUE, size: 1.6, least: 5 }),
  idle_pump: symbol(CIRCLE, "#e6eaee", { edge: "#8794a1", detail: IMPELLER, size: 1.1, least: 4 }),
  idle_plant: symbol(SQUARE, "#e6eaee", { edge: "#8794a1", detail: SNOWFLAKE, size: 1.6, least: 5 }),
  NORMAL: symbol(CIRCLE, "#1e8a5a"),
  UNRATED: symbol(CIRCLE, "white", { edge: BLUE, size: 0.8 }),
  ...grades(dotOf, (color, weight) => symbol(CIRCLE, color, { size: 0.7 + weight / 10, least: 1.6 + weight / 4 })),
  closed: symbol("M-.2-1H.2V1H-.2Z", INK, { edge: INK, least: 3.5 }),
  inflow: symbol("M0-1.1L1.1 .8H-1.1Z", INK, { size: 1.1, least: 4 }),
  pump: source(CIRCLE, IMPELLER),
  reservoir: source("M-1.25-.75H1.25L.75 .85H-.75Z", "M-.6-.15H.6M-.3 .3H.3"),
  tank: source(TANK, "M-.5-.15H.5M-.5 .4H.5"),
  expansion_vessel: source("M-.7-.4A.7 .7 0 0 1 .7-.4V.4A.7 .7 0 0 1-.7 .4Z", "M-.7 0H.7"),
  beacon: symbol(CIRCLE, "#ffffffb0", { edge: RED, size: 0, least: 13 }),
  emptied: symbol(TANK, "white", { edge: RED, detail: "M0-.5V.25M0 .45V.7", size: 1.6, least: 8 }),
  UNSUPPORTED: symbol(SQUARE, "white", { edge: GREY, detail: "M-.5 0H.5", size: 0.9, least: 2 }),
  no_value_dot: symbol(SQUARE, "#8146b5", { detail: "M-.5 0H.5", size: 0.9, least: 3 }),
  already: symbol("M-1.2-.9H1.2L0 1.2Z", GREY, { least: 4 }),
  on_storage: symbol("M-1.1-.6H1.1A1.1 1.4 0 0 1-1.1-.6Z", "#0a8ea0", { size: 1.15, least: 3 }),
  short_dot: symbol("M-1.2 .9H1.2L0-1.2Z", RED, { least: 3 }),
  later: alarm(CIRCLE, "#c2185b", "M0-.6V0L.45 .3"),
  LOW_FLOW: alarm(DIAMOND, PURPLE),
  HIGH_PRESSURE: alarm("M-1.2 .9H1.2L0-1.2Z", "#1560a8"),
  LOW_PRESSURE: alarm("M-1.2-.9H1.2L0 1.2Z", "#e07800"),
  UNREACHABLE: alarm(SQUARE, RED, CROSS),
  lost: alarm(SQUARE, RED, CROSS),
  no_water: alarm(SQUARE, RED, "M-.55 0H.55"),
  stopped: ring(RED, 2.1, 9.5, "M-.7 .7L.7-.7"),
  to_close: symbol(BOW_TIE, BLUE, { edge: BLUE, least: 6 }),
  keep_shut: symbol(BOW_TIE, INK, { edge: INK, least: 6 }),
  stuck: symbol(BOW_TIE, "white", { edge: RED, detail: "M0-1V1", size: 1.2, least: 7 }),
  new: badge(GREEN, "M-.5 0H.5M0-.5V.5"),
  to_open: badge(GREEN, "M-.5 0L-.1 .4 .5-.35"),
  to_set: badge(PURPLE, "M-.5-.25H.5M-.5 .25H.5"),
  warning: symbol("M-1.25 1H1.25L0-1.25Z", AMBER, { detail: "M0-.4V.25M0 .45V.7", size: 1.2, least: 7 }),
  error: badge(RED, BANG),
  failed: symbol(CIRCLE, "white", { edge: RED, detail: CROSS, size: 1.3, least: 6.5 }),
  changed: ring(INK, 2, 5),
  referred: ring(PURPLE, 2.2, 11),
  pointer: symbol("M-.7-.9L1 0-.7 .9Z", RED, { size: 0, least: 7 }),
  chosen: symbol(CIRCLE, "#1560a81a", { edge: BLUE, size: 2.4, least: 12 }),
};

export const FAILING = ["UNREACHABLE", "LOW_PRESSURE", "HIGH_PRESSURE", "LOW_FLOW"];
/** The symbols for what is wrong, which must be found at any zoom. */
export const ALARMS = ["failed", "emptied", "lost", "no_water", ...FAILING, "later"];
export const SOURCES = ["pump", "reservoir", "tank", "expansion_vessel"];
/** By glyph: how it looks when it is switched off. */
export const EQUIPMENT = { inline_pump: "idle_pump", plant: "idle_plant" };

export const markOfAnnotation = ({ kind }) => ({ open: "to_open", close: "to_close", set: "to_set" })[kind] ?? kind;

/** The colour that stands for a mark. */
export function colorOf(mark) {
  if (mark === "chosen") return INK;
  const { color, edge } = SYMBOLS[mark] ?? LINES[mark];
  return color === "white" || color === "transparent" ? edge : color;
}

/** In the order of painting. `glow` is a wide band under the line. A `loud` one stays wide on a crowded map, and
 * a `flowing` one is the wider the more it carries. */
export const LINES = {
  route: { color: "#ffd95e", width: 11 },
  not_examined: { color: "#8b98a5", width: 1.5, dash: [1.5, 3] },
  unknown: { color: "#aab4be", width: 2 },
  plain: { color: "#aebbc7", width: 1.6 },
  harmless: { color: "#aebbc7", width: 1.6 },
  open: { color: "#7fa6c9", width: 1.6, flowing: true },
  supply: { color: "#3f8fd9", width: 1.8, glow: "#d9eafb", flowing: true },
  return: { color: "#b9793f", width: 1.8, dash: [10, 3], glow: "#f6e9d8", flowing: true },
  excused: { color: "#5f7d99", width: 3.2 },
  closed: { color: GREY, width: 1.6, dash: [5, 4] },
  ...grades(String, (color, weight) => ({ color, width: 2 + weight })),
  dry: { color: RED, width: 1.6, dash: [2, 3], glow: "#fbdedb" },
  combined: { color: "#4a63c9", width: 3, dash: [8, 3], loud: true },
  drains: { color: "#0a8ea0", width: 3.6, dash: [9, 3, 3, 3] },
  no_value: { color: "#8146b5", width: 3, dash: [3, 3], loud: true },
  ungraded: { color: "#8a5a2b", width: 3, dash: [2, 2], loud: true },
  harm0: { color: "#e6b422", width: 2.4 },
  harm1: { color: "#ee8420", width: 3.4, loud: true },
  harm2: { color: "#d43d2a", width: 5.2, loud: true },
  harm3: { color: "#7d1030", width: 7.5, loud: true },
  short: { color: RED, width: 5.2, loud: true },
  doubtful: { color: "#8146b5", width: 4, dash: [9, 3], loud: true },
  unsolved: { color: "#8146b5", width: 5.5, dash: [3, 3], loud: true },
  warning: { color: AMBER, width: 3.4, loud: true },
  error: { color: RED, width: 3.4, loud: true },
  started: { color: GREEN, width: 3, loud: true },
  to_open: { color: GREEN, width: 3, loud: true },
  new: { color: GREEN, width: 3.5, glow: "#c5ecd9", loud: true },
  shut: { color: RED, width: 3, glow: "#f9c9c4", loud: true },
  failed: { color: RED, width: 2.6, dash: [6, 4], loud: true },
};

export const radiusOf = (mark, usual) => Math.max(usual * SYMBOLS[mark].size, SYMBOLS[mark].least);

export function drawSymbol(context, mark, x, y, radius, angle = 0) {
  const { shape, detail, color, edge, detailColor } = SYMBOLS[mark];
  const scale = radiusOf(mark, radius);
  if (scale < 1.3) return;
  context.save();
  context.translate(x, y);
  context.rotate(angle);
  context.scale(scale, scale);
  context.lineWidth = Math.min(1.5 / scale, 0.3);
  context.fillStyle = color;
  context.fill(shape);
  context.strokeStyle = edge;
  if (scale > 2.5 || edge !== "white") context.stroke(shape);
  context.strokeStyle = detailColor;
  if (detail && scale > 3) context.stroke(detail);
  context.restore();
}

export function drawLine(context, mark, path, weight = 1, onlyGlow = false) {
  const { color, width, dash = [], glow, loud, flowing } = LINES[mark];
  context.save();
  context.lineJoin = "round";
  if (glow && (onlyGlow || !flowing)) {
    Object.assign(context, { strokeStyle: glow, lineWidth: 14 * Math.min(weight, 1), lineCap: "round" });
    context.stroke(path);
  }
  Object.assign(context, {
    strokeStyle: color,
    lineWidth: width * (loud ? 1 : weight),
    lineCap: dash.length ? "butt" : "round",
  });
  context.setLineDash(dash);
  if (!onlyGlow) context.stroke(path);
  context.restore();
}

const swatches = new Map();

/** A small picture of a mark, for the legend, lists and tables. */
export function swatch(mark) {
  if (!swatches.has(mark)) {
    const width = mark in LINES ? 28 : 18;
    const picture = html("span", { class: "swatch", "data-mark": mark });
    Object.assign(picture.style, { width: `${width}px`, backgroundImage: `url(${pictureOf(mark, width, 18)})` });
    swatches.set(mark, picture);
  }
  return swatches.get(mark).cloneNode();
}

function pictureOf(mark, width, height, density = 2) {
  const canvas = html("canvas", { width: width * density, height: height * density });
  const context = canvas.getContext("2d");
  context.scale(density, density);
  if (mark in LINES) for (const onlyGlow of [true, false]) drawLine(context, mark, new Path2D("M7 9H21"), 1, onlyGlow);
  const centre = mark === "open" ? "arrow" : mark;
  if (centre in SYMBOLS) {
    const shrink = Math.min(1, 8 / radiusOf(centre, 6));
    context.translate(width / 2, height / 2);
    context.scale(shrink, shrink);
    drawSymbol(context, centre, 0, 0, 6);
  }
  return canvas.toDataURL();
}
