// What the map draws for a choice. A scene has `lines` by link and `symbols` by element, which name their marks.
import { fatesOf } from "fluidgraph/cases.js";
import { ALARMS, FAILING, LINES, SOURCES, SYMBOLS, dotOf, markOfAnnotation } from "fluidgraph/marks.js";

/** Up to so many of a kind are named on the map however crowded it is. */
const MOST_CALLED_OUT = { failed: 8, annotations: 25, worst: 3 };
const MOST_CALLOUT_LETTERS = 22;

const isOut = (mark) => mark === "closed" || mark === "failed";

export function sceneOf(view, { element, failure, annotation, colouring, step }) {
  const { network, sides } = view;
  const { lines, symbols, flows, stopped } = view.timeline?.stateAt(step) ?? view;
  const chosen = element === undefined ? [] : [element];
  const route = view.pathTo(element).flatMap(({ link }) => link ?? []);
  const scene = {
    lines: [...lines],
    symbols: [...symbols],
    flows,
    sides,
    route,
    halos: [],
    rings: { stopped, changed: view.changed ?? [], referred: [], chosen },
    numbers: view.plan ? [] : (view.cases?.numbers ?? []),
    /** By element: the name that it must have on the map, and the mark whose colour that takes. */
    callouts: new Map(chosen.map((each) => [each, { text: network.ids[each], mark: "chosen" }])),
    /** What zooming keeps in place, what must be in sight, and what a crew needs a close look at. */
    anchor: chosen,
    focus: [...route, ...chosen],
    site: [],
  };
  if (failure?.state) takeState(scene, failure, view);
  const quiet = failure || colouring.marksAt || view.annotations.length > 0;
  if (quiet) quieten(scene, sides && (!failure || failure.state));
  if (sides) scene.lines = scene.lines.map((mark, link) => (["open", "plain"].includes(mark) && sides[link]) || mark);
  if (colouring.marksAt && (!failure || (view.plan && colouring.ranked))) {
    colour(scene, pickedOut(colouring, step, view, element, scene), network);
  }
  if (failure) showCase(scene, failure, view);
  else if (!view.cases) nameFailed(scene, network);
  else if (colouring.order && element === undefined) nameWorst(scene, colouring, view);
  annotate(scene, view.annotations, network, annotation);
  if (element !== undefined && !failure) showReferred(scene, view.referredBy(element), network);
  return scene;
}

/** The state has what a shutdown closes as failed, and `showCase` draws that as what it is. */
function takeState(scene, { state, shut, valves }, view) {
  const closed = new Set([...shut, ...valves]);
  const lines = state.lines.map((mark, link) => (closed.has(link) ? "plain" : mark));
  Object.assign(scene, { lines, flows: state.flows });
  lines.forEach((mark, link) => view.isLoad(link) || (scene.symbols[link] = isOut(mark) ? mark : ""));
}

/** Grey out what is well, so that a case or a colouring stands out. A plant keeps its arrows where they hold. */
function quieten(scene, keepsFlows) {
  scene.route = [];
  scene.flows = keepsFlows ? scene.flows.map(Math.sign) : [];
  scene.lines = scene.lines.map((mark) => (isOut(mark) || mark === "dry" ? mark : "plain"));
  scene.symbols = scene.symbols.map((mark) => (mark === "NORMAL" || mark === "UNRATED" ? "load" : mark));
}

/** A colouring's marks. With a load chosen, only the failures that harm it keep theirs. */
function pickedOut(colouring, step, view, load, scene) {
  const marks = colouring.marksAt(step);
  if (!colouring.order || !view.isLoad(load) || !view.cases.namesLoads) return marks;
  const harming = view.cases.harming(load).map(({ failure }) => failure);
  const kept = new Set(harming.flatMap(({ owners, failed }) => (owners.length ? owners : failed)));
  scene.focus = [load, ...kept];
  const stays = (mark, element) => kept.has(element) || mark === "not_examined" || mark === "unsolved";
  return marks.map((mark, element) => (stays(mark, element) ? mark : ""));
}

/** A colour never hides an alarm or a source, and a link that is out keeps its look unless it does harm. */
function colour({ lines, symbols, halos }, marks, network) {
  marks.forEach((mark, element) => {
    if (!mark || (mark === "harmless" && lines[element] !== "plain")) return;
    if (mark === "excused" && !network.isLink(element)) return;
    if (network.isLink(element))
      lines[element] = mark === "not_examined" && isOut(lines[element]) ? lines[element] : mark;
    else if (SOURCES.includes(symbols[element]) || !(dotOf(mark) in SYMBOLS)) halos.push([element, mark]);
    else if (!ALARMS.includes(symbols[element])) symbols[element] = dotOf(mark);
  });
}

function callOut({ callouts }, element, text, mark) {
  if (!callouts.has(element)) callouts.set(element, { text, mark });
}

function nameFailed(scene, network) {
  const failed = [...scene.symbols.keys()].filter((element) => scene.symbols[element] === "failed");
  if (failed.length <= MOST_CALLED_OUT.failed)
    for (const each of failed) callOut(scene, each, network.ids[each], "failed");
}

/** The lead names the worst failures, so the map must show where they are. Segments have their numbers. */
function nameWorst(scene, { order, caseMarks }, { cases, network }) {
  order.slice(0, MOST_CALLED_OUT.worst).forEach((at, place) => {
    const [{ owners, number }, mark] = [cases.all[at], caseMarks[place]];
    if (number !== null || owners.length !== 1 || !["harm2", "harm3"].includes(mark)) return;
    callOut(scene, owners[0], network.ids[owners[0]], mark);
  });
}

function showCase(scene, { failed, owners, shut, workedOn, valves, effects, emptied, annotations }, view) {
  const { lines, symbols, rings } = scene;
  const { network } = view;
  // What is wrong before the failure must not pass for its doing.
  symbols.forEach((mark, element) => {
    symbols[element] = FAILING.includes(mark) ? "already" : mark === "on_storage" ? "load" : mark;
  });
  // Effects come worst first, and a load that is on tanks may be out of service as well.
  const fates = effects.flatMap(fatesOf).reverse();
  for (const { load, mark } of fates) if (mark !== "on_storage" || symbols[load] !== "already") symbols[load] = mark;
  for (const [tank] of emptied) symbols[tank] = "emptied";
  // What fails in a shutdown includes the links on which its valves sit, outside the section.
  const isShutdown = shut.length > 0 || valves.length > 0;
  const broken = failed.filter((element) => !isShutdown || !network.isLink(element));
  for (const link of shut) lines[link] = "shut";
  for (const element of broken) {
    symbols[element] = "failed";
    if (network.isLink(element)) lines[element] = "failed";
  }
  for (const valve of valves) symbols[valve] = "to_close";

  if (isShutdown) for (const link of workedOn) callOut(scene, link, network.ids[link], "failed");
  for (const valve of valves) callOut(scene, valve, network.ids[valve], "to_close");
  nameFailed(scene, network);
  annotate(scene, annotations, network);
  const noted = annotations.flatMap(({ elements }) => elements);
  scene.anchor = rings.chosen.length ? rings.chosen : [...broken, ...shut, ...owners];
  scene.site = valves.length ? [...shut, ...valves] : [];
  scene.focus = [...scene.anchor, ...broken, ...shut, ...valves, ...noted, ...fates.map(({ load }) => load)];
}

function annotate(scene, annotations, network, chosen) {
  const { lines, symbols } = scene;
  const named = chosen ? [chosen] : annotations.length <= MOST_CALLED_OUT.annotations ? annotations : [];
  for (const annotation of annotations.toReversed()) {
    const { kind, elements } = annotation;
    const mark = markOfAnnotation(annotation);
    for (const element of elements) {
      // A new main keeps the colour of the harm that its own failure does.
      const drawsLine =
        network.isLink(element) && mark in LINES && !(kind === "new" && /^harm\d|shut|failed/.test(lines[element]));
      if (drawsLine) lines[element] = mark;
      const isBare = ["new", "started"].includes(kind) && drawsLine;
      if (isBare) symbols[element] = "";
      else if (element === elements[0] || network.kindOf(element) === "valve") {
        if (SOURCES.includes(symbols[element]) && mark in LINES) scene.halos.push([element, mark]);
        else symbols[element] = mark in SYMBOLS ? mark : symbols[element];
      }
    }
  }
  for (const annotation of named.filter(({ elements }) => elements.length)) {
    const { title, elements, kind } = annotation;
    const isBrief = title.length <= MOST_CALLOUT_LETTERS && kind !== "error" && kind !== "warning";
    callOut(scene, elements[0], isBrief ? title : network.ids[elements[0]], markOfAnnotation(annotation));
  }
  if (chosen) Object.assign(scene, { anchor: chosen.elements.slice(0, 1), focus: chosen.elements });
}

function showReferred(scene, facts, network) {
  for (const { title, refersTo } of facts) {
    scene.rings.referred.push(refersTo);
    scene.focus.push(refersTo);
    callOut(scene, refersTo, `${title}: ${network.ids[refersTo]}`, "referred");
  }
}
