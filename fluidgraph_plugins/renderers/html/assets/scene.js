// What the map draws for a choice. A scene has `lines` by link and `symbols` by element, which name their marks.
import { fatesOf } from "./cases.js";
import { ALARMS, FAILING, SOURCES, SYMBOLS, dotOf } from "./marks.js";

const isOut = (mark) => mark === "closed" || mark === "failed";

export function sceneOf(view, { element, failure, colouring, step }) {
  const { lines, symbols, flows, stopped } = view.timeline?.stateAt(step) ?? view;
  const chosen = element === undefined ? [] : [element];
  const route = view.pathTo(element).flatMap(({ link }) => link ?? []);
  const scene = {
    lines: [...lines],
    symbols: [...symbols],
    flows,
    route,
    halos: [],
    rings: { stopped, changed: view.changed ?? [], chosen },
    numbers: view.cases?.numbers ?? [],
    /** What zooming keeps in place, and what must be in sight. */
    anchor: chosen,
    focus: [...route, ...chosen],
  };
  if (failure || colouring.marksAt) quieten(scene);
  if (failure) showCase(scene, failure, view.network);
  else if (colouring.marksAt) colour(scene, colouring.marksAt(step), view.network);
  return scene;
}

/** Grey out what is well, so that a case or a colouring stands out. */
function quieten(scene) {
  scene.route = [];
  scene.lines = scene.lines.map((mark) => (isOut(mark) || mark === "dry" ? mark : "plain"));
  scene.symbols = scene.symbols.map((mark) => (mark === "NORMAL" || mark === "UNRATED" ? "load" : mark));
}

/** A colour never hides an alarm or a source, and a link that is out keeps its look unless it does harm. */
function colour({ lines, symbols, halos }, marks, network) {
  marks.forEach((mark, element) => {
    const quiet = mark === "harmless" || mark === "not_examined";
    if (!mark || (quiet && lines[element] !== "plain")) return;
    if (network.isLink(element)) lines[element] = mark;
    else if (SOURCES.includes(symbols[element]) || !(dotOf(mark) in SYMBOLS)) halos.push([element, mark]);
    else if (!ALARMS.includes(symbols[element])) symbols[element] = dotOf(mark);
  });
}

function showCase(scene, { failed, owners, valves, effects, emptied }, network) {
  const { lines, symbols, rings } = scene;
  // What is wrong before the failure must not pass for its doing.
  symbols.forEach((mark, element) => FAILING.includes(mark) && (symbols[element] = "already"));
  // Effects come worst first, and a load that is on tanks may be out of service as well.
  const fates = effects.flatMap(fatesOf).reverse();
  for (const { load, mark } of fates) if (mark !== "on_storage" || symbols[load] !== "already") symbols[load] = mark;
  for (const [tank] of emptied) symbols[tank] = "emptied";
  const isShutdown = valves.length > 0 || (owners.length > 0 && failed.length + owners.length > 2);
  const isLink = (element) => network.isLink(element);
  // What fails in a shutdown includes the links on which its valves sit, outside the section.
  for (const link of (valves.length ? owners : failed).filter(isLink)) lines[link] = isShutdown ? "shut" : "failed";
  for (const element of failed) if (!isShutdown || !isLink(element)) symbols[element] = "failed";
  for (const valve of valves) symbols[valve] = "to_close";
  scene.anchor = rings.chosen.length ? rings.chosen : [...failed, ...owners];
  scene.focus = [...scene.anchor, ...failed, ...valves, ...fates.map(({ load }) => load)];
}
