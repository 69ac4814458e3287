// The failure cases of a sweep or a reliability study, worst first.

const QUIET = ["harmless", "not_examined"];
const SOURCES = ["pump", "reservoir", "tank"];

/** The loads in a list that says in turns how many elements to skip and how many to take. */
export function members(runs) {
  const found = [];
  for (let turn = 0, element = 0; turn < runs.length; element += runs[turn++]) {
    for (let step = 0; turn % 2 && step < runs[turn]; step++) found.push(element + step);
  }
  return found;
}

function includes(runs, element) {
  let end = 0;
  return runs.findIndex((length) => element < (end += length)) % 2 === 1;
}

export class Study {
  constructor({ cases, unlisted }, network) {
    Object.assign(this, { network, unlisted });
    this.harmful = cases.filter(({ mark }) => mark !== "harmless");
    this.named = new Map(cases.map((failure) => [failure.name, failure]));
    this.numbered = new Map(cases.map((failure) => [`${failure.segment}`, failure]));
    this.owned = new Map(cases.flatMap((failure) => failure.owners.map((owner) => [owner, failure])));
    this.combinations = this.harmful.filter(({ owners }) => !owners.length);
    this.combined = new Set(this.combinations.flatMap(({ failed }) => failed));
  }

  markOf(element) {
    const mark = this.owned.get(element)?.mark ?? this.unlisted;
    return mark === "harmless" && this.combined.has(element) ? "combined" : mark;
  }

  combinationsWith(element) {
    return this.combinations.filter(({ failed }) => failed.includes(element));
  }

  harming(load) {
    return this.harmful.filter(({ effects }) => effects.some(([, , runs]) => includes(runs, load)));
  }

  /** Colour a scene by harm or, for one case, show only what fails and who is affected. */
  overlay(scene, failure) {
    const { network } = this;
    const marks = scene.marks.map((mark, element) => {
      if (!network.isLink(element)) return mark === "NORMAL" || mark === "UNRATED" ? "load" : mark;
      const harm = failure ? "harmless" : this.markOf(element);
      return QUIET.includes(harm) && (mark === "closed" || mark === "failed") ? mark : harm;
    });
    if (!failure) {
      const sources = [...marks.keys()].filter((element) => SOURCES.includes(marks[element]));
      const halos = sources.map((source) => [source, this.markOf(source)]).filter(([, harm]) => !QUIET.includes(harm));
      return { ...scene, marks, halos, flows: null };
    }

    const affected = failure.effects.flatMap(([mark, , runs]) => members(runs).map((load) => [load, mark]));
    // Effects come worst first, and a load that is on tanks may be out of service as well.
    for (const [load, mark] of affected.reverse()) marks[load] = mark;
    for (const link of failure.failed.filter((element) => network.isLink(element))) marks[link] = "failed";
    const stopped = [...scene.rings.stopped, ...failure.failed.filter((element) => !network.isLink(element))];
    const focus = [...failure.failed, ...scene.rings.chosen, ...affected.map(([load]) => load)];
    return { ...scene, marks, focus, flows: null, route: [], rings: { ...scene.rings, stopped } };
  }
}
