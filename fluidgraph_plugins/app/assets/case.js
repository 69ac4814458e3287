// The case as a list that can be added to, edited and undone.
import { formOf, offering, shown, submitButton, suchAs, tableButton, textInput } from "fluidgraph/app/inputs.js";
import opening from "fluidgraph/app/opening.js";
import { OF_THE_CASE, Question } from "fluidgraph/app/question.js";
import { button, fill, html, replace } from "fluidgraph/dom.js";

const { words, forms } = opening;
const TIMES = ["start", "duration"];
const EXAMPLES = { actions: "+45min open V2", now: "T1.level=0.6 m", set: "P2.diameter=200 mm", stuck: "P2@J3" };

const fieldOf = (name) => Object.values(forms).find(({ fields }) => fields[name])?.fields[name];

export class CaseEditor {
  #list = html("ul", { id: "case-list" });
  #times = new Map();

  constructor(session) {
    this.session = session;
    this.undo = button("framed", () => session.undo(), words.undo);
    this.clear = button("framed", () => session.change(new Question()), words.clear);
    this.mark = this.#markForm();
    this.element = html(
      "section",
      { id: "case", "aria-label": words.case },
      html("div", { class: "row heading" }, html("h2", {}, words.case), this.undo, this.clear),
      this.#list,
      html("div", { class: "row times" }, TIMES.map((name) => this.#timeField(name))),
      this.#adder(),
      this.mark,
    );
  }

  update() {
    const { question, answer, canUndo } = this.session;
    const hadFocus = this.#list.contains(document.activeElement);
    const listed = OF_THE_CASE.filter((name) => !(TIMES.includes(name) && question.uses(name)));
    const items = listed.flatMap((name) => question.get(name).map((text) => this.#item(name, text)));
    const isBare = question.study === "analyze"; // on a run, a click charts the element instead
    replace(this.#list, items, isBare && html("li", { class: "hint" }, words.emptyCase));
    for (const [name, { label, caption, input }] of this.#times) {
      label.hidden = !question.uses(name);
      if (label.hidden) continue;
      const field = question.form.fields[name];
      caption.textContent = name === "start" ? words.kinds.start : field.label; // a duration may be a repair's
      Object.assign(input, { title: field.help, placeholder: suchAs(field.example) });
      // An answer that comes in must not wipe out what is being typed.
      const text = question.get(name)[0] ?? "";
      if (input.dataset.text !== text) input.value = input.dataset.text = text;
    }
    this.undo.disabled = !canUndo;
    this.clear.disabled = !Object.keys(question.values).length && !question.chosen;
    this.mark.hidden = !answer?.network.lacksMarks || question.get("min_pressure").length > 0;
    if (hadFocus) this.undo.focus();
  }

  #item(name, text) {
    const { session } = this;
    const item = `${words.kinds[name]}: ${shown(text)}`;
    const isUsed = session.question.uses(name);
    const remove = button("remove", () => session.change(session.question.without(name, text), this.#list), "×");
    remove.ariaLabel = remove.title = fill(words.remove, { item });
    const isTable = fieldOf(name)?.takes === "table";
    const value = isTable ? html("span", { class: "value" }, shown(text)) : button("value", () => edit(), text);
    if (!isTable) value.ariaLabel = value.title = fill(words.edit, { item });
    const edit = () => {
      const input = textInput({ value: text, "aria-label": words.kinds[name] });
      const save = () => {
        const texts = session.question.get(name).map((each) => (each === text ? input.value.trim() : each));
        if (input.value.trim() === text) this.update();
        else session.change(session.question.with({ [name]: [...new Set(texts.filter(Boolean))] }), this.#list);
      };
      input.addEventListener("keydown", ({ key }) => key === "Escape" && this.update());
      value.replaceWith(formOf({ class: "row" }, save, input, submitButton(words.set)));
      input.select();
    };
    const kind = html("span", { class: "kind" }, words.kinds[name]);
    const note = !isUsed && html("small", {}, words.unused);
    return html("li", { class: isUsed ? "" : "unused", "data-kind": name }, kind, value, remove, note);
  }

  #timeField(name) {
    const change = () => {
      const texts = [(input.dataset.text = input.value.trim())].filter(Boolean);
      this.session.change(this.session.question.with({ [name]: texts }), label.parentElement);
    };
    const [caption, input] = [html("span", {}), textInput({ name, change })];
    const label = html("label", {}, caption, input);
    this.#times.set(name, { label, caption, input });
    return label;
  }

  #adder() {
    const { session } = this;
    const kinds = OF_THE_CASE.filter((name) => fieldOf(name) && !TIMES.includes(name));
    const options = kinds.map((value) => html("option", { value }, words.kinds[value]));
    const kind = html("select", { "aria-label": words.what, change: () => follow() }, options);
    const input = textInput({ required: "" });
    const table = tableButton(session.status, (text, place) => session.change(session.question.adding(kind.value, text), place));
    const add = async (form) => {
      const typed = input.value;
      const isTaken = await session.change(withTime(session.question, kind.value).adding(kind.value, typed.trim()), form);
      if (isTaken && input.value === typed) input.value = "";
    };
    const submit = submitButton(words.add);
    const follow = () => {
      const { takes, example } = fieldOf(kind.value);
      table.hidden = !(input.hidden = submit.hidden = takes === "table");
      Object.assign(input, { placeholder: suchAs(EXAMPLES[kind.value] ?? example) || words.id, ariaLabel: words.kinds[kind.value] });
    };
    follow();
    const offers = offering(input, () => candidatesFor(kind.value, session.answer?.network));
    const form = formOf({ class: "row", id: "adder" }, add, kind, input, offers, submit, table);
    return html("div", {}, html("h3", {}, words.addToCase), form);
  }

  #markForm() {
    const input = textInput({ required: "", placeholder: suchAs("20 m, 30 psi"), "aria-label": words.kinds.min_pressure });
    const set = (form) => this.session.change(this.session.question.adding("min_pressure", input.value.trim()), form);
    const form = formOf({ class: "row" }, set, input, submitButton(words.set, "primary"));
    return html("div", { id: "mark", hidden: "" }, html("p", {}, words.needsMark), form);
  }
}

/** Levels that are read now are of this time of day, unless the case has a time. */
export function withTime(question, kind) {
  if (kind !== "now" || question.get("start").length) return question;
  const [hour, minute] = [new Date().getHours(), `${new Date().getMinutes()}`.padStart(2, "0")];
  return question.with({ start: [`${hour % 12 || 12}:${minute}${hour < 12 ? "am" : "pm"}`] });
}

export function candidatesFor(kind, network) {
  if (!network) return [];
  const elements = [...network.links, ...network.sources];
  const named = (some) => some.map(([, reference]) => reference);
  if (kind === "scenario") return network.scenarios;
  if (kind === "open") return named(elements.filter(([, , , isClosed]) => isClosed));
  if (kind === "now") return network.sources.filter(([, , type]) => type === "tank").map(([, name]) => `${name}.level=`);
  return ["fail", "element", "link"].includes(kind) ? [...network.groups, ...named(elements)] : [];
}
