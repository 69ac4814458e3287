// What the panel says of a chosen failure: its figures, when harm begins, which tanks empty and who is out.
import { fatesOf } from "fluidgraph/cases.js";
import { chart } from "fluidgraph/chart.js";
import { fill, html } from "fluidgraph/dom.js";
import { choices, factList, hint, titledChoices } from "fluidgraph/lists.js";
import { words } from "fluidgraph/words.js";

/** When and for how long a load is harmed, after what happens to it if that is given. */
export function fateOf({ begins, lasts, since }, what) {
  const when = (hours) => (hours ? fill(words.after, { hours }) : hours === 0 && words.atOnce);
  const fate = [what, when(begins), lasts && fill(words.lasting, { hours: lasts })].filter(Boolean).join(words.comma);
  return since < begins ? fill(words.lowBefore, { fate, when: when(since) }) : fate;
}

/** The columns that say what a pipe is, where a study's table has them. */
const OF_A_PIPE = ["material", "diameter", "length"];

export function caseDetails(panel, failure) {
  const { summary, figures, effects, emptied, valves, valveNotes, annotations, state, workedOn } = failure;
  const { view } = panel;
  const fates = effects.map((effect) => soonestFirst(fatesOf(effect), view));
  const flowOf = (load) => {
    const [gets, needs] = [state?.received[load], view.factsOf(load).get("required_flow")?.text];
    return gets ? fill(words.gets, { flow: gets }) : needs && fill(words.needs, { flow: needs });
  };
  const loadChoice = (fate) => panel.elementChoice(fate.load, fateOf(fate) || flowOf(fate.load), fate.mark);
  const found = workedOn.length === 1 ? view.factsOf(workedOn[0], view.facts.found) : new Map();
  const pipe = OF_A_PIPE.flatMap((key) => found.get(key)?.text ?? []).filter((text) => text !== words.null);
  return [
    pipe.length > 0 && hint(pipe.join(" · ")),
    html("p", { class: "verdict" }, summary),
    choices(annotations, (annotation) => panel.annotationChoice(annotation), annotations.length),
    factList(figures.map((text, at) => ({ title: view.caseFigures[at], text }))),
    titledChoices(words.valves, valves, (valve) => panel.elementChoice(valve, valveNotes[valve])),
    titledChoices(words.emptied, emptied, ([tank, begins]) => panel.elementChoice(tank, fateOf({ begins }))),
    effects.map(({ mark, count }, at) => titledChoices(words.marks[mark], fates[at], loadChoice, count)),
    effects.some(({ loads }) => !loads.length) && hint(words.notListed),
    spread(fates.flat()),
  ];
}

/** Then the largest demand first. */
function soonestFirst(fates, view) {
  const sized = fates.map((fate) => ({ ...fate, size: view.factsOf(fate.load).get("required_flow")?.rank ?? 0 }));
  return sized.sort((a, b) => a.begins - b.begins || b.size - a.size);
}

/** How the harm spreads: the loads harmed so far, against the hours of the outage. */
function spread(fates) {
  const timed = fates.filter(({ begins, mark }) => begins !== undefined && mark !== "on_storage");
  const starts = timed.map(({ since }) => since).sort((a, b) => a - b);
  if (!starts.at(-1)) return null;
  const end = timed.reduce((latest, { begins, lasts = 0 }) => Math.max(latest, begins + lasts), 0);
  return chart({
    title: words.harmedSoFar,
    across: words.hoursOfOutage,
    positions: [0, ...starts, end],
    lines: [{ style: "harm", values: [0, ...starts.map((_, before) => before + 1), starts.length] }],
    stepped: true,
    whole: { values: true },
  });
}
