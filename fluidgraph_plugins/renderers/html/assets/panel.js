// The panel beside the map: a list to choose from, or all about what was chosen.
import { fill, words } from "./data.js";
import { button, html, pager } from "./dom.js";
import { swatch } from "./marks.js";
import { profile } from "./profile.js";
import { members } from "./study.js";

const CHOICES_AT_FIRST = 14;

export const choice = (mark, name, note, click) =>
  button("choice", click, swatch(mark), html("span", { class: "name" }, name), html("span", { class: "note" }, note));

export const factList = (facts) =>
  html(
    "dl",
    {},
    facts.map(({ title, text }) => [
      html("dt", {}, title),
      html("dd", { class: text === words.null ? "null" : "" }, text),
    ]),
  );

function choices(items, describe) {
  const [body, foot] = [html("div", {}), html("p", { class: "rest" })];
  pager(body, foot, items.length, CHOICES_AT_FIRST, (index) => describe(items[index]));
  return [body, foot];
}

export class Panel {
  constructor(view, choose) {
    Object.assign(this, { view, choose, ids: view.network.ids });
  }

  contents({ element, failure }) {
    if (element === undefined && !failure) return this.view.study ? this.#worstCases() : this.#worstLoads();
    const mark = failure?.mark ?? this.view.marks[element];
    return [
      button("to back", () => this.choose({}), words.back),
      html("h2", {}, swatch(mark), failure?.name ?? this.ids[element]),
      failure && this.#failure(failure),
      element !== undefined && this.#element(element),
    ];
  }

  #worstLoads() {
    const { view } = this;
    return [
      html("h2", {}, words.worstLoads),
      html("p", { class: "hint" }, words.chooseLoad),
      choices(view.loads, (load) => this.#elementChoice(load, view.marks[load], "pressure")),
    ];
  }

  #worstCases() {
    const { harmful } = this.view.study;
    return [
      html("h2", {}, words.worstCases),
      html("p", { class: "hint" }, harmful.length ? words.chooseCase : words.marks.harmless),
      this.#caseChoices(harmful),
    ];
  }

  #elementChoice(element, mark, key) {
    return choice(mark, this.ids[element], this.view.factsOf(element).get(key)?.text, () => this.choose({ element }));
  }

  #caseChoices(cases) {
    return choices(cases, (failure) => {
      const note = failure.mark === "drains" ? words.marks.on_storage : failure.lost;
      return choice(failure.mark, failure.name, note, () => this.choose({ failure }));
    });
  }

  #counted(label, count) {
    return html("h3", {}, fill(words.counted, { label, count }));
  }

  #failure({ summary, effects }) {
    return [
      html("p", {}, summary),
      effects.map(([mark, count, runs]) => [
        this.#counted(words.marks[mark], count),
        choices(this.view.largestFirst(members(runs)), (load) => this.#elementChoice(load, mark, "required_flow")),
      ]),
      effects.some(([, , runs]) => !runs.length) && html("p", { class: "hint" }, words.notListed),
    ];
  }

  #element(element) {
    const { view } = this;
    const [verdict, steps] = [view.verdict(element), view.pathTo(element)];
    return [
      view.study && this.#inStudy(element, verdict),
      verdict && html("p", { class: "verdict" }, verdict),
      steps.length > 0 && profile(view, steps),
      factList([...view.factsOf(element).values()]),
      steps.length > 0 && html("details", {}, html("summary", {}, words.path), this.#path(steps)),
    ];
  }

  #inStudy(element, isLoad) {
    const { study } = this.view;
    const [label, cases] = isLoad
      ? [words.harmedBy, study.harming(element)]
      : [words.combinations, study.combinationsWith(element)];
    return [
      cases.length > 0 && [this.#counted(label, cases.length), this.#caseChoices(cases)],
      html("h3", {}, words.beforeFailure),
    ];
  }

  #path(steps) {
    const { marks, network } = this.view;
    const elements = steps.flatMap(({ node, link }) => [link ?? [], network.linkCount + node].flat());
    return choices(elements, (each) =>
      this.#elementChoice(each, marks[each], network.isLink(each) ? "flow" : "pressure"),
    );
  }
}
