// The chart of pressure along a load's supply path, against its minimum.
import { chart } from "fluidgraph/chart.js";
import { fill } from "fluidgraph/dom.js";
import { words } from "fluidgraph/words.js";

export function profile(view, element, steps) {
  const { network, units } = view;
  const along = (pressures) => steps.map(({ node }) => pressures[node]);
  const names = steps.map(({ node }) => network.ids[network.linkCount + node]);
  const now = along(view.pressures);
  const dots = names.map((name, at) => `${name}: ${now[at]} ${units.pressure.label}`);
  const before = view.pressuresBefore
    ? [{ name: words.before, style: "before", values: along(view.pressuresBefore) }]
    : [];
  // Distances where every pipe on the way states its length, and otherwise a count of links.
  const lengths = steps.map(({ link }) => (link === null ? 0 : view.lengths[link]));
  const measured = !lengths.includes(null) && lengths.some(Boolean);
  let total = 0;
  return chart({
    title: fill(words.profile, { unit: units.pressure.label }),
    across: measured ? fill(words.distance, { unit: units.length.label }) : words.steps,
    positions: lengths.map((length, step) => (measured ? (total += length) : step)),
    whole: { positions: !measured },
    ends: [names[0], names.at(-1)],
    lines: [{ values: now, dots }, ...before, ...minimumLine(view.minimums[element - network.linkCount], steps.length)],
  });
}

/** One line, or none where there is no minimum. */
export const minimumLine = (pressure, count) =>
  pressure ? [{ name: fill(words.minimum, { pressure }), style: "minimum", values: Array(count).fill(pressure) }] : [];
