// The panel beside the map: a list to choose from, or all about the element that was chosen.
import { caseDetails, fateOf } from "./case_panel.js";
import { fill, words } from "./data.js";
import { button, html, replace } from "./dom.js";
import { choice, choices, factList, hint, titledChoices } from "./lists.js";
import { swatch } from "./marks.js";
import { profile } from "./profile.js";

export class Panel {
  /** `choose(choice)` is how the panel's buttons choose something else. */
  constructor(view, scene, choose) {
    Object.assign(this, { view, scene, choose, ids: view.network.ids, followers: [] });
  }

  contents({ element, failure, colouring }) {
    if (element === undefined && !failure) return this.#listing(colouring);
    return [
      button("to back", () => this.choose({}), words.back),
      html("h2", {}, swatch(failure?.mark ?? this.markOf(element)), failure?.name ?? this.ids[element]),
      failure && caseDetails(this, failure),
      element !== undefined && this.#element(element),
    ];
  }

  /** Only what depends on the time is redrawn, so that playing loses neither focus nor the place in a list. */
  follow(step) {
    for (const follower of this.followers) follower(step);
  }

  markOf(element) {
    const { symbols, lines } = this.scene;
    return symbols[element] || lines[element];
  }

  elementChoice(element, note, mark = this.markOf(element)) {
    return choice(mark, this.ids[element], note, () => this.choose({ element }));
  }

  #figureOf(element) {
    const { view } = this;
    return view.factsOf(element).get(view.network.isLink(element) ? "flow" : "pressure").text;
  }

  #caseChoice(failure, note = failure.note, mark = failure.mark) {
    return choice(mark, failure.name, note, () => this.choose({ failure }));
  }

  #caseList(cases) {
    const heading = html("p", { class: "hint over-notes" }, this.view.caseFigures[0]);
    return [heading, choices(cases, (failure) => this.#caseChoice(failure))];
  }

  #listing(colouring) {
    const { view } = this;
    const heading = (text, advice) => [html("h2", {}, text), hint(advice)];
    if (colouring.ranked) {
      const list = choices(colouring.ranked, ([element, text]) => this.elementChoice(element, text));
      return [heading(colouring.heading, words.chooseElement), list];
    }
    if (view.timeline) return this.#run(view.timeline);
    if (view.cases) {
      const { harmful } = view.cases;
      if (!harmful.length) return heading(words.worstCases, words.noHarm);
      return [heading(words.worstCases, words.chooseCase), this.#caseList(harmful)];
    }
    const noteOf = (load) => (load in view.later ? fill(words.from, { time: view.later[load] }) : this.#figureOf(load));
    return [
      heading(words.worstLoads, words.chooseLoad),
      choices(view.loads, (load) => this.elementChoice(load, noteOf(load))),
    ];
  }

  #run(timeline) {
    const outChoice = ([load, mark, step, time]) =>
      choice(mark, this.ids[load], fill(words.from, { time }), () => this.choose({ element: load, step }));
    return [
      html("h2", {}, words.run),
      hint(timeline.note),
      this.#withCursor(timeline.overview),
      titledChoices(words.loadsOut, timeline.out, outChoice),
      this.#events(timeline.events),
    ];
  }

  #withCursor(figures) {
    this.followers.push((step) => figures.forEach((figure) => figure?.mark(this.view.timeline.hours[step])));
    return figures;
  }

  #events(events) {
    const { timeline } = this.view;
    return titledChoices(words.events, events, ({ element, hours, clock, text }) => {
      const step = timeline.hours.findIndex((each) => each >= hours);
      const show = () => this.choose({ element, step: step < 0 ? timeline.hours.length - 1 : step });
      return button("event", show, html("time", {}, clock), html("span", {}, text));
    });
  }

  #element(element) {
    const { view } = this;
    const [verdict, steps] = [view.verdicts[element], view.pathTo(element)];
    const [found, facts] = [view.facts.found, view.facts.state].map((some) => [
      ...view.factsOf(element, some).values(),
    ]);
    if (view.timeline) return this.#overTime(element, found);
    return [
      factList(found),
      view.cases && this.#inCases(element),
      view.underlying && facts.length > 0 && html("h3", {}, view.underlying),
      verdict && html("p", { class: "verdict" }, verdict),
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
      this.#withCursor([timeline.chartOf(element)]),
      now,
      found.length > 0 && [html("h3", {}, words.run), factList(found)],
      this.#events(timeline.events.filter((event) => event.element === element)),
    ];
  }

  #inCases(element) {
    const { cases } = this.view;
    const harmChoice = (fate) => this.#caseChoice(fate.failure, fateOf(fate, words.marks[fate.mark]), fate.mark);
    const titled = (label, some) => some.length > 0 && [html("h3", {}, label), this.#caseList(some)];
    return [
      titledChoices(words.harmedBy, cases.harming(element), harmChoice),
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
