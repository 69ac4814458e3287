// The chart of pressure along a load's supply path, against its minimum.
import { fill, words } from "./data.js";
import { html, svg } from "./dom.js";

const PLOT = { width: 340, height: 190, left: 42, right: 328, top: 16, bottom: 154 };
const MOST_DOTS = 60;

export function profile(view, steps) {
  const { ids, linkCount } = view.network;
  const load = steps.at(-1).node;
  const minimum = view.minimums[load];
  const along = (pressures) => steps.map(({ node }) => pressures?.[node] ?? null);
  const [now, before] = [along(view.pressures), along(view.pressuresBefore)];
  const levels = [...now, ...before, minimum].filter((level) => level !== null).sort((a, b) => a - b);
  if (!levels.length) return null;

  // Distance is used only where every pipe on the way states its length.
  const lengths = steps.map(({ link }) => (link === null ? 0 : view.lengths[link]));
  const measured = !lengths.includes(null) && lengths.some(Boolean);
  let total = 0;
  const positions = lengths.map((length, step) => (measured ? (total += length) : step));
  const pad = (levels.at(-1) - levels[0]) / 12 || 1;
  const across = axis(0, positions.at(-1), PLOT.left, PLOT.right);
  const up = axis(levels[0] - pad, levels.at(-1) + pad, PLOT.bottom, PLOT.top);

  const point = (step, level) => `${across.at(positions[step])} ${up.at(level)}`;
  // A null breaks the line; it is never drawn as zero.
  const line = (kind, series) =>
    svg("path", {
      class: kind,
      d: series
        .map((level, step) =>
          level === null ? "" : `${(series[step - 1] ?? null) === null ? "M" : "L"}${point(step, level)}`,
        )
        .join(""),
    });
  const rule = (kind, level) => svg("path", { class: kind, d: `M${PLOT.left} ${up.at(level)}H${PLOT.right}` });
  const text = (x, y, anchor, content, kind = "") => svg("text", { x, y, "text-anchor": anchor, class: kind }, content);
  const name = (step) => ids[linkCount + steps[step].node];
  const dot = (level, step) =>
    level !== null &&
    (steps.length <= MOST_DOTS || step === steps.length - 1) &&
    svg(
      "circle",
      { cx: across.at(positions[step]), cy: up.at(level), r: 3 },
      svg("title", {}, `${name(step)}: ${level} ${view.pressureUnit}`),
    );
  const title = fill(words.profile, { unit: view.pressureUnit });

  return html(
    "figure",
    {},
    html("h3", {}, title),
    svg(
      "svg",
      { class: "profile", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title },
      up.ticks.map((level) => [rule("grid", level), text(PLOT.left - 5, up.at(level) + 4, "end", `${level}`)]),
      across.ticks
        .filter((tick) => measured || Number.isInteger(tick))
        .map((tick) => text(across.at(tick), PLOT.bottom + 15, "middle", `${tick}`)),
      text((PLOT.left + PLOT.right) / 2, PLOT.height - 4, "middle", measured ? words.distance : words.steps),
      minimum !== null && rule("minimum", minimum),
      line("before", before),
      line("line", now),
      now.map(dot),
      minimum !== null &&
        text(PLOT.left + 40, up.at(minimum) - 5, "start", fill(words.minimum, { pressure: minimum }), "label limit"),
      before.at(-1) !== null && text(PLOT.right - 40, up.at(before.at(-1)) - 8, "end", words.before, "label"),
      text(PLOT.left, 9, "start", name(0), "label"),
      text(PLOT.right, 9, "end", name(steps.length - 1), "label"),
    ),
  );
}

/** A scale from values to pixels, with round values to label. */
function axis(low, high, from, to) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  return {
    ticks: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => +((first + n) * step).toPrecision(12)),
    at: (value) => from + ((value - low) / (high - low)) * (to - from),
  };
}
