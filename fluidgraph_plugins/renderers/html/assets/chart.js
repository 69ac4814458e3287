// Lines over one axis.
import { html, svg } from "./dom.js";

const HEIGHT = 150;
const INSET = { left: 42, right: 12, top: 16, bottom: 34 };
const MOST_DOTS = 60;
/** So many lines can be told apart by their colour and dashes. */
const MOST_KEYED = 8;

/**
 * `across` names the axis of `positions`. Each of `lines` has `values`, and may have a `name`, a `style` and `dots`,
 * the titles of its points. `stepped` lines hold each value until the next, `band` shades a stretch of positions, and
 * `ends` names the first and the last. The figure has `mark(position)`, which moves a cursor.
 */
export function chart({ title, across, positions, lines, stepped, band, ends = [], whole }, width = 340) {
  const values = lines.flatMap((line) => line.values).filter((value) => value !== null);
  if (!values.length) return null;
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const pad = (high - low) / 12 || 1;
  const [left, right, top, bottom] = [INSET.left, width - INSET.right, INSET.top, HEIGHT - INSET.bottom];
  const x = axis(positions[0], positions.at(-1), left, right, width / 50, whole?.positions);
  const y = axis(low && !whole?.values ? low - pad : Math.min(low, 0), high + pad, bottom, top, 6, whole?.values);
  const named = lines.filter(({ name }) => name);
  const keyed = named.length <= MOST_KEYED;
  const styleOf = (line) => line.style ?? (keyed ? `series${lines.indexOf(line)}` : "one-of-many");
  const pointsOf = ({ values }) => values.map((value, at) => value !== null && [x.at(positions[at]), y.at(value)]);
  const [from, to] = (band ?? []).map((position) => Math.max(left, Math.min(x.at(position), right)));
  const cursor = svg("path", { class: "cursor" });

  const picture = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": title },
    band && svg("path", { class: "band", d: `M${from} ${top}H${to}V${bottom}H${from}Z` }),
    y.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${y.at(tick)}H${right}` }),
      caption(left - 5, y.at(tick) + 4, "end", brief(tick)),
    ]),
    x.ticks.map((tick) => caption(x.at(tick), bottom + 14, "middle", brief(tick))),
    caption((left + right) / 2, HEIGHT - 4, "middle", across),
    ends.map((name, last) => caption(last ? right : left, 9, last ? "end" : "start", name)),
    lines.map((line) => polyline(styleOf(line), line.name, pointsOf(line), stepped)),
    lines.map((line) => line.dots && dotsOf(pointsOf(line), line.dots)),
    cursor,
  );
  const key = keyed && named.map((line) => html("span", { class: styleOf(line) }, line.name));
  const mark = (position) => cursor.setAttribute("d", `M${x.at(position)} ${top}V${bottom}`);
  return Object.assign(html("figure", {}, html("h3", {}, title), picture, html("figcaption", {}, key)), { mark });
}

/** A scale from values to pixels, with about `count` round values to label. */
function axis(low, high, from, to, count, whole) {
  const span = high - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / count));
  const round = power * [1, 2, 5, 10].find((multiple) => multiple * power * 1.001 >= span / count);
  const step = whole ? Math.max(round, 1) : round;
  const first = Math.ceil(low / step);
  return {
    ticks: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => +((first + n) * step).toPrecision(12)),
    at: (value) => from + ((value - low) / span) * (to - from),
  };
}

/** A missing point breaks the line: null is never drawn as zero. */
function polyline(style, name, points, stepped) {
  const onTo = ([x, y]) => (stepped ? `H${x}V${y}` : `L${x} ${y}`);
  const moves = points.map((point, at) => (!point ? "" : points[at - 1] ? onTo(point) : `M${point}h0`));
  return svg("path", { class: `line ${style}`, d: moves.join("") }, name && svg("title", {}, name));
}

function dotsOf(points, titles) {
  const dot = ([cx, cy], title) => svg("circle", { cx, cy, r: 3 }, svg("title", {}, title));
  const dots = points.map((point, at) => point && dot(point, titles[at]));
  return dots.length > MOST_DOTS ? dots.at(-1) : dots;
}

const brief = (value) => (`${value}`.length > 6 && Math.abs(value) >= 1e5 ? value.toExponential() : `${value}`);
const caption = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
