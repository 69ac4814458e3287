// Choosing what to ask of the case. A study's form is made from its declaration.
import { candidatesFor } from "fluidgraph/app/case.js";
import { formOf, offering, shown, submitButton, suchAs, tableButton, textInput } from "fluidgraph/app/inputs.js";
import opening from "fluidgraph/app/opening.js";
import { OF_THE_CASE } from "fluidgraph/app/question.js";
import { button, html, replace } from "fluidgraph/dom.js";

const { words, forms } = opening;
const IN_TABS = ["analyze", "isolate", "respond"];
/** By study: the further options that the case gives it. */
const FROM_THE_CASE = { isolate: ["link", "also"], respond: ["by_segment"] };

export class StudyChooser {
  #form = html("div", { id: "form" });
  #plans = html("div", { id: "plans" });
  /** A study whose form is open, and which has not been run. */
  #draft = "";
  #formKey;
  /** The study whose form awaits its answer. That form stays, so that a refusal loses nothing that was typed. */
  #sent;

  constructor(session) {
    this.session = session;
    const tab = (label, chosen, plays) => {
      const choose = () => {
        this.#draft = "";
        session.change(session.question.asking(chosen, chosen ? this.#timesShown() : {}, plays));
        this.update();
      };
      return { chosen, plays, element: button("", choose, label) };
    };
    this.tabs = [tab(words.whatHappens, "", false), tab(words.play, "", true)];
    if (forms.respond) this.tabs.push(tab(words.whatToDo, "respond", false));
    const others = Object.entries(forms).filter(([name]) => !IN_TABS.includes(name));
    const pick = () => {
      this.#draft = this.menu.value;
      this.update();
    };
    this.menu = html(
      "select",
      { id: "study", "aria-label": words.studies, change: pick },
      html("option", { value: "" }, words.studies),
      others.map(([value, { title }]) => html("option", { value }, title)),
    );
    this.tabBar = html("div", { class: "tabs", role: "group", "aria-label": words.question }, this.tabs.map((each) => each.element), this.menu);
    this.element = html("section", { id: "question", "aria-label": words.question }, this.#plans, this.#form);
  }

  update() {
    const { question, answer, answered } = this.session;
    const chosen = this.#draft || question.chosen;
    for (const tab of this.tabs) {
      tab.element.ariaPressed = tab.chosen === chosen && tab.plays === (question.plays && !chosen);
      tab.element.disabled = tab.chosen === "respond" && !question.isEventful;
    }
    this.menu.value = IN_TABS.includes(chosen) ? "" : chosen;
    this.menu.classList.toggle("chosen", Boolean(this.menu.value));
    const study = chosen || question.study;
    const own = Object.entries(question.values).filter(([name]) => !OF_THE_CASE.includes(name));
    const key = JSON.stringify([study, chosen, own]);
    if (key !== this.#formKey && study !== this.#sent?.study) replace(this.#form, this.#formFor(study, chosen));
    if (study !== this.#sent?.study) this.#sent = undefined;
    this.#formKey = key;
    const plans = answered?.address === question.address ? answer.plans : [];
    replace(this.#plans, plans.length > 0 && html("h2", {}, words.plans), plans.map((plan) => this.#plan(plan)));
  }

  /** A shutdown seeks its worst start. A response is to one outage, which must be the one that is on show. */
  #timesShown() {
    const { answer, answered, question } = this.session;
    return answered?.address === question.address ? answer.times : {};
  }

  #plan({ actions, told }) {
    const { session } = this;
    const tryIt = () => {
      const { question } = session;
      const planned = { ...this.#timesShown(), actions: [...new Set([...question.get("actions"), ...actions])] };
      // Only a run over time follows a burst, or a present state with nothing out.
      const isShutdown = question.get("fail").length > 0 && !question.get("burst").length;
      const shared = Object.entries(question.values).filter(([name]) => Object.hasOwn(forms.simulate.fields, name));
      const next = isShutdown ? question.asking("", planned) : question.asking("simulate", { ...Object.fromEntries(shared), ...planned });
      session.change(next, this.#plans);
    };
    return html("div", { class: "row plan" }, told.map((action) => html("span", {}, action)), button("primary", tryIt, words.tryPlan));
  }

  #formFor(study, chosen) {
    const { session } = this;
    const isOwn = ([name]) => !OF_THE_CASE.includes(name) && !FROM_THE_CASE[study]?.includes(name);
    const fields = Object.entries(forms[study].fields).filter(isOwn);
    const isAsked = study === session.question.study;
    const controls = fields.map(([name, field]) => this.#control(name, field, isAsked ? session.question.get(name) : []));
    const run = async (form) => {
      const options = Object.fromEntries(controls.map(({ name, texts }) => [name, texts()]));
      this.#draft = chosen;
      const sent = (this.#sent = { study });
      if (await session.change(session.question.asking(chosen, options, session.question.plays && !chosen), form)) this.#draft = "";
      if (this.#sent === sent) this.#sent = undefined;
      this.update();
    };
    const isStudy = Boolean(chosen) && !IN_TABS.includes(chosen);
    const rows = (some) => some.map(({ element, field }) => [element, field.help && html("p", { class: "help" }, field.help)]);
    const submit = submitButton(isStudy ? words.run : words.set, "primary");
    const [needed, optional] = [true, false].map((is) => controls.filter(({ field }) => field.required === is));
    const folded = (...more) => optional.length > 0 && html("details", {}, html("summary", {}, words.options), rows(optional), more);
    if (!isStudy) return optional.length > 0 && formOf({}, run, folded(submit));
    return formOf({}, run, html("h2", {}, forms[study].title), rows(needed), folded(), submit);
  }

  #control(name, field, given) {
    const { label, takes, choices, example, required } = field;
    const row = (...children) => html("label", { class: "row field" }, html("span", {}, label), children);
    if (takes === "flag") {
      const box = Object.assign(html("input", { type: "checkbox", name }), { checked: given.length > 0 !== field.default });
      return { name, field, element: row(box), texts: () => (box.checked === field.default ? [] : ["1"]) };
    }
    if (choices.length && !field.many) {
      const offered = field.default ? choices : ["", ...choices];
      const select = html("select", { name }, offered.map((value) => html("option", { value }, value)));
      select.value = given[0] ?? field.default ?? "";
      return { name, field, element: row(select), texts: () => [select.value].filter((text) => text && text !== field.default) };
    }
    // What is typed stands for a table only while it is that table's name.
    let table = given.find((text) => shown(text) !== text);
    const placeholder = field.default ?? suchAs(example);
    const input = textInput({ name, placeholder, value: given.map(shown).join("; "), ...(required && { required: "" }) });
    const takeTable = (reference) => (input.value = shown((table = reference)));
    const element = row(
      input,
      offering(input, () => candidatesFor(takes, this.session.answer?.network)),
      field.readsTables && tableButton(this.session.status, takeTable),
    );
    const typed = () => (field.many ? input.value.split(";") : [input.value]).map((text) => text.trim()).filter(Boolean);
    return { name, field, element, texts: () => typed().map((text) => (table && text === shown(table) ? table : text)) };
  }
}
