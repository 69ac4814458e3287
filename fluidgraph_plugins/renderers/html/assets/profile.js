// The chart of pressure along a load's supply path, against its minimum.
import { fill, words } from "./data.js";
import { html, svg } from "./dom.js";

const PLOT = { width: 340, height: 186, left: 42, right: 328, top: 16, bottom: 152 };
const MOST_DOTS = 60;

export function profile(view, steps) {
  const along = (pressures) => steps.map(({ node }) => pressures?.[node] ?? null);
  const [now, before, minimum] = [along(view.pressures), along(view.pressuresBefore), along(view.minimums).at(-1)];
  const levels = [...now, ...before, minimum].filter((level) => level !== null).sort((a, b) => a - b);
  if (!levels.length) return null;

  const { positions, measured } = positionsOf(view, steps);
  const pad = (levels.at(-1) - levels[0]) / 12 || 1;
  const across = axis(0, positions.at(-1), PLOT.left, PLOT.right);
  const up = axis(levels[0] - pad, levels.at(-1) + pad, PLOT.bottom, PLOT.top);
  const points = (series) => series.map((level, at) => level !== null && [across.at(positions[at]), up.at(level)]);
  const names = steps.map(({ node }) => view.network.ids[view.network.linkCount + node]);
  const dots = points(now).map((point, at) => point && dot(point, `${names[at]}: ${now[at]} ${view.pressureUnit}`));
  const title = fill(words.profile, { unit: view.pressureUnit });

  const chart = svg(
    "svg",
    { class: "profile", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title },
    up.ticks.map((level) => [
      rule("grid", up.at(level)),
      caption(PLOT.left - 5, up.at(level) + 4, "end", brief(level)),
    ]),
    across.ticks
      .filter((tick) => measured || Number.isInteger(tick))
      .map((tick) => caption(across.at(tick), PLOT.bottom + 14, "middle", brief(tick))),
    caption((PLOT.left + PLOT.right) / 2, PLOT.height - 4, "middle", measured ? words.distance : words.steps),
    caption(PLOT.left, 9, "start", names[0]),
    caption(PLOT.right, 9, "end", names.at(-1)),
    minimum !== null && rule("minimum", up.at(minimum)),
    polyline("before", points(before)),
    polyline("line", points(now)),
    dots.length > MOST_DOTS ? dots.at(-1) : dots,
  );
  const key = [
    minimum !== null && html("span", { class: "minimum" }, fill(words.minimum, { pressure: minimum })),
    before.some((level) => level !== null) && html("span", { class: "before" }, words.before),
  ];
  return html("figure", {}, html("h3", {}, title), chart, html("figcaption", {}, key));
}

/** Distances where every pipe on the way states its length, and otherwise a count of links. */
function positionsOf(view, steps) {
  const lengths = steps.map(({ link }) => (link === null ? 0 : view.lengths[link]));
  const measured = !lengths.includes(null) && lengths.some(Boolean);
  let total = 0;
  return { measured, positions: lengths.map((length, step) => (measured ? (total += length) : step)) };
}

/** A scale from values to pixels, with round values to label. */
function axis(low, high, from, to) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  return {
    ticks: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => +((first + n) * step).toPrecision(12)),
    at: (value) => from + ((value - low) / (high - low)) * (to - from),
  };
}

/** A missing point breaks the line: null is never drawn as zero. */
function polyline(kind, points) {
  const moves = points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point}` : ""));
  return svg("path", { class: kind, d: moves.join("") });
}

const brief = (value) => (`${value}`.length > 6 && Math.abs(value) >= 1e5 ? value.toExponential() : `${value}`);
const rule = (kind, y) => svg("path", { class: kind, d: `M${PLOT.left} ${y}H${PLOT.right}` });
const caption = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
const dot = ([cx, cy], title) => svg("circle", { cx, cy, r: 3 }, svg("title", {}, title));
