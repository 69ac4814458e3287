// The panel beside the map: a list to choose from, or all about what was chosen. The answer comes first.
import { caseDetails, fateOf } from "fluidgraph/case_panel.js";
import { button, fill, html, replace } from "fluidgraph/dom.js";
import { choice, choices, factList, hint, titledChoices } from "fluidgraph/lists.js";
import { ALARMS, markOfAnnotation, swatch } from "fluidgraph/marks.js";
import { profile } from "fluidgraph/profile.js";
import { words } from "fluidgraph/words.js";

const heading = (text, advice) => [html("h2", {}, text), advice && hint(advice)];

export class Panel {
  /** `choose(choice)` is how the panel's buttons choose something else, and `seek(hours)` how its charts do. */
  constructor(view, scene, choose, seek) {
    Object.assign(this, { view, scene, choose, seek, ids: view.network.ids, followers: [] });
  }

  contents(choice, extras) {
    const { view } = this;
    const { element, failure, annotation, colouring } = choice;
    this.colouring = colouring;
    const back = (to, label = words.back) => button("to back", () => this.choose(to), label);
    const titled = (mark, text) => [html("h2", {}, mark, html("span", {}, text)), extras];
    if (annotation) {
      const isFinding = annotation.kind in { error: true, warning: true };
      const title = titled(
        swatch(markOfAnnotation(annotation)),
        isFinding ? words.marks[annotation.kind] : annotation.title,
      );
      return [
        back({}),
        title,
        isFinding && html("p", { class: "answer" }, annotation.title),
        this.#annotation(annotation),
      ];
    }
    if (failure && !view.plan && (element === undefined || view.cases.owned.get(element) === failure)) {
      const own = element !== undefined && this.#element(element);
      return [
        back({}),
        titled(swatch(this.#markOfCase(failure)), failure.name),
        caseDetails(this, failure),
        own || this.#untried(),
      ];
    }
    if (element === undefined) return [extras, failure && !colouring.ranked ? this.#plans(failure) : this.#listing()];
    const mark = html("span", { class: "mark" }, swatch(this.markOf(element)));
    if (view.timeline) this.followers.push(() => replace(mark, swatch(this.markOf(element))));
    return [
      failure ? back({ failure }, fill(words.backTo, { name: failure.name })) : back({}),
      titled(mark, this.ids[element]),
      failure && this.#inCase(element, failure),
      this.#element(element),
    ];
  }

  /** Only what depends on the time is redrawn, so that playing loses neither focus nor the place in a list. */
  follow(step, scene) {
    this.scene = scene;
    for (const follower of this.followers) follower(step);
  }

  markOf(element) {
    const { symbols, lines } = this.scene;
    return symbols[element] || lines[element];
  }

  elementChoice(element, note, mark = this.markOf(element)) {
    return choice(mark, this.ids[element], note, () => this.choose({ element }));
  }

  /** One of a case leads to its element, and one of the map to itself. */
  annotationChoice(annotation) {
    const { title, note, elements } = annotation;
    const chosen = this.view.annotations.includes(annotation) ? { annotation } : { element: elements[0] };
    return choice(markOfAnnotation(annotation), title, note, () => this.choose(chosen));
  }

  #figureOf(element) {
    const { view } = this;
    const fact = view.factsOf(element).get(view.network.isLink(element) ? "flow" : "pressure");
    return [fact?.text, fact?.reason].filter(Boolean).join(words.comma);
  }

  /** The colouring by which cases are ranked: the one in use, if it is a figure of theirs. */
  get #ranking() {
    return this.colouring.order ? this.colouring : this.view.colourings.find(({ order }) => order);
  }

  #markOfCase(failure) {
    const { order = [], caseMarks } = this.#ranking ?? {};
    return caseMarks?.[order.indexOf(this.view.cases.all.indexOf(failure))] ?? failure.mark;
  }

  #caseChoice(failure, mark = this.#markOfCase(failure)) {
    const figure = failure.note || failure.figures[this.#ranking?.figure];
    const note = failure.together ? fill(words.onlyTogether, { figure }) : figure;
    return choice(mark, failure.name, note, () => this.choose({ failure }));
  }

  #caseList(cases, markAt = () => undefined) {
    const over = html("p", { class: "hint over-notes" }, this.#ranking?.title);
    return [over, choices(cases, (failure, at) => this.#caseChoice(failure, markAt(at)), cases.length)];
  }

  #annotations(annotations) {
    return choices(annotations, (each) => this.annotationChoice(each), annotations.length);
  }

  #plans(failure) {
    const { cases, heading: title, annotations } = this.view;
    const row = (each) => Object.assign(this.#caseChoice(each), { ariaCurrent: each === failure });
    return [
      cases.all.length > 1 && [heading(title || words.cases), choices(cases.all, row, cases.all.length)],
      html("h2", {}, failure.name),
      this.#annotations(annotations),
      caseDetails(this, failure),
    ];
  }

  #listing() {
    const { view, colouring } = this;
    const { annotations, cases } = view;
    const noted = annotations.length > 0 && [view.heading && heading(view.heading), this.#annotations(annotations)];
    if (colouring.ranked) {
      const row = ([element, text]) => this.elementChoice(element, text, this.#markInRanking(element));
      const lists = colouring.parts.map(([title, from, to, failing]) => [
        heading(title),
        choices(colouring.ranked.slice(from, to), row, failing),
      ]);
      return [colouring === view.colourings[0] && noted, lists];
    }
    if (view.timeline) return [noted, this.#run(view.timeline)];
    if (cases) {
      const { order = [], caseMarks } = this.#ranking ?? {};
      const title = (!noted && view.heading) || words.worstCases;
      const listed = order.map((number) => cases.all[number]);
      const none = cases.harmful.length ? "" : view.untried ? words.noHarmInTried : words.noHarm;
      return [noted, heading(title, none), listed.length > 0 && this.#caseList(listed, (at) => caseMarks[at])];
    }
    if (noted) return noted;
    const noteOf = (load) => (load in view.later ? fill(words.from, { time: view.later[load] }) : this.#figureOf(load));
    const failing = view.loads.findLastIndex((load) => ALARMS.includes(view.symbols[load])) + 1;
    return [heading(words.worstLoads), choices(view.loads, (load) => this.elementChoice(load, noteOf(load)), failing)];
  }

  #markInRanking(element) {
    return this.view.network.isLink(element) ? this.colouring.marks[element] : this.markOf(element);
  }

  #annotation({ note, text, elements }) {
    return [
      note && hint(note),
      text && html("p", { class: "verdict" }, text),
      choices(elements, (element) => this.elementChoice(element, words.kinds[this.view.network.kindOf(element)])),
    ];
  }

  #run(timeline) {
    const outChoice = ([load, mark, step, time]) =>
      choice(mark, this.ids[load], fill(words.from, { time }), () => this.choose({ element: load, step }));
    const [harmed, others] = timeline.out.map(([title, loads]) => titledChoices(title, loads, outChoice));
    return [
      html("h2", {}, words.run),
      timeline.note && hint(timeline.note),
      this.#withCursor(timeline.overview(this.seek)),
      harmed,
      others,
      this.#events(timeline.events),
    ];
  }

  #withCursor(figures) {
    this.followers.push((step) => figures.forEach((figure) => figure?.mark(this.view.timeline.hours[step])));
    return figures;
  }

  #events(events) {
    const row = ({ element, hours, clock, text }) => {
      const show = () => this.choose({ element, step: this.view.timeline.stepFrom(hours) });
      return button("event", show, html("time", {}, clock), html("span", {}, text));
    };
    return (
      events.length > 0 && [
        html("h3", {}, fill(words.counted, { label: words.events, count: events.length })),
        choices(events, row),
      ]
    );
  }

  /** What becomes of an element in the case that is drawn. */
  #inCase(element, failure) {
    const fate = this.view.cases.fateIn(failure, element);
    const noted = failure.annotations.filter(({ elements }) => elements.includes(element));
    const said = [
      fate && fateOf(fate, words.marks[fate.mark]),
      failure.valves.includes(element) &&
        [words.marks.to_close, failure.valveNotes[element]].filter(Boolean).join(" · "),
      failure.shut.includes(element) && words.marks.shut,
      ...noted.map(({ title, note, text }) => [title, note, text].filter(Boolean).join(" · ")),
    ];
    return said.map((text) => text && html("p", { class: "answer" }, text));
  }

  #element(element) {
    const { view } = this;
    const [verdict, steps] = [view.verdicts[element], view.pathTo(element)];
    const linked = (fact) =>
      fact.refersTo >= 0 ? { ...fact, click: () => this.choose({ element: fact.refersTo }) } : fact;
    const [found, facts] = [view.facts.found, view.facts.state].map((some) =>
      [...view.factsOf(element, some).values()].map(linked),
    );
    const noted = this.#annotations(view.annotations.filter(({ elements }) => elements.includes(element)));
    if (view.timeline) return [noted, this.#overTime(element, found)];
    const said = verdict && html("p", { class: "verdict" }, verdict);
    return [
      noted,
      view.colourings[0].marks?.[element] === "short" && html("p", { class: "answer bad" }, words.fails),
      !view.underlying && said,
      factList(found),
      view.cases && !view.plan && this.#inCases(element),
      view.underlying && facts.length > 0 && [html("h3", {}, view.underlying), said],
      steps.length > 0 && profile(view, element, steps),
      factList(facts),
      steps.length > 0 && html("details", {}, html("summary", {}, words.path), this.#path(steps)),
    ];
  }

  #overTime(element, found) {
    const { timeline } = this.view;
    const now = html("div", { class: "now" });
    this.followers.push((step) =>
      replace(now, html("h3", {}, timeline.clocks[step]), factList(timeline.factsAt(element, step))),
    );
    return [
      now,
      this.#withCursor([timeline.chartOf(element, this.seek)]),
      found.length > 0 && [html("h3", {}, words.run), factList(found)],
      this.#events(timeline.events.filter((event) => event.element === element)),
    ];
  }

  #untried() {
    const count = this.view.untried;
    return count > 0 && html("p", { class: "hint" }, fill(words.untried, { count }));
  }

  #inCases(element) {
    const { view } = this;
    const { cases } = view;
    const harmChoice = ({ failure, ...fate }) =>
      choice(fate.mark, failure.name, fateOf(fate, words.marks[fate.mark]), () => this.choose({ failure }));
    const titled = (label, some) => some.length > 0 && [html("h3", {}, label), this.#caseList(some)];
    const [harming, standing] = [cases.harming(element), this.#ranking?.marks[element]];
    const spared = view.isLoad(element) && !harming.length && cases.namesLoads;
    return [
      standing === "not_examined" && html("p", { class: "caveat" }, words.notTried),
      standing === "harmless" &&
        !cases.owned.has(element) &&
        html("p", { class: "answer" }, this.#ranking.labels.harmless),
      spared && html("p", { class: "answer" }, words.sparedByAll),
      titledChoices(words.harmedBy, harming, harmChoice),
      this.#untried(),
      titled(words.otherFailures, cases.othersOf(element)),
      titled(words.combinations, cases.combinationsWith(element)),
      titled(words.closedFor, cases.closing(element)),
    ];
  }

  #path(steps) {
    const { network } = this.view;
    const elements = steps.flatMap(({ node, link }) => [link ?? [], network.linkCount + node].flat());
    return choices(elements, (each) => this.elementChoice(each, this.#figureOf(each)));
  }
}
