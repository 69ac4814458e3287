// The failures that a reader can choose, worst first.

/** The numbers in a list that says in turns how many to skip and how many to take. */
function members(runs) {
  const found = [];
  for (let turn = 0, element = 0; turn < runs.length; element += runs[turn++]) {
    for (let step = 0; turn % 2 && step < runs[turn]; step++) found.push(element + step);
  }
  return found;
}

/** Which of such a list's members a number is; -1 if it is none. */
function placeIn(runs, element) {
  for (let turn = 0, first = 0, taken = 0; turn < runs.length; first += runs[turn++]) {
    if (element < first + runs[turn]) return turn % 2 ? taken + element - first : -1;
    if (turn % 2) taken += runs[turn];
  }
  return -1;
}

/** Hours are listed for each load, once where all are alike, or not at all. */
const fateAt = ({ mark, begins, lasts, since = begins }, place) => ({
  mark,
  begins: begins[place] ?? begins[0],
  since: since[place] ?? since[0],
  lasts: lasts[place] ?? lasts[0],
});

/** What happens to each load of an effect: its mark and, over time, from when and for how long. */
export const fatesOf = (effect) => members(effect.loads).map((load, place) => ({ load, ...fateAt(effect, place) }));

export class Cases {
  constructor(cases, network) {
    this.all = cases;
    this.harmful = cases.filter(({ mark }) => mark !== "harmless");
    this.named = new Map(cases.map((failure) => [failure.name, failure]));
    /** By element, the worst of its cases: a regulating valve may fail shut or open. */
    const worstLast = [...cases.filter(({ mark }) => mark === "harmless"), ...this.harmful.toReversed()];
    this.owned = new Map(worstLast.flatMap((failure) => failure.owners.map((owner) => [owner, failure])));
    const segments = cases.filter(({ number }) => number !== null);
    this.numbered = new Map(segments.map((segment) => [`${segment.number}`, segment]));
    /** Whether the result says which loads each case harms, and does not only count them. */
    this.namesLoads = cases.every(({ effects }) => effects.every(({ loads }) => loads.length));
    this.numbers = segments.map(({ number, owners }) => [number, owners.filter((owner) => network.isLink(owner))]);
  }

  othersOf(element) {
    return this.all.filter((failure) => failure.owners.includes(element) && failure !== this.owned.get(element));
  }

  combinationsWith(element) {
    return this.harmful.filter(({ owners, failed }) => !owners.length && failed.includes(element));
  }

  closing(valve) {
    return this.all.filter(({ valves }) => valves.includes(valve));
  }

  /** The worst that a case does to a load, if anything. */
  fateIn({ effects }, load) {
    const effect = effects.find(({ loads }) => placeIn(loads, load) >= 0);
    return effect && fateAt(effect, placeIn(effect.loads, load));
  }

  /** The cases that harm a load, each with its fate. */
  harming(load) {
    return this.harmful.flatMap((failure) => {
      const fate = this.fateIn(failure, load);
      return fate ? { failure, ...fate } : [];
    });
  }
}
