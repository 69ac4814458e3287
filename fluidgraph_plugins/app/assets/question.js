// What is asked: the case, and the study of it. Values are lists of texts by option, as on the command line.
import opening from "fluidgraph/app/opening.js";

const { forms } = opening;
const OF_THE_ADDRESS = ["lang", "token", "study", "play"];
/** These make up the case, and stay when another study is chosen. */
export const OF_THE_CASE = Object.keys(opening.words.kinds);

export class Question {
  /** With no `chosen` study, it is what happens in the case. `plays` shows that as a run over time. */
  constructor(values = {}, chosen = "", plays = false) {
    this.values = Object.fromEntries(Object.entries(values).filter(([, texts]) => texts.length));
    Object.assign(this, { chosen, plays });
  }

  static ofAddress() {
    const fields = new URLSearchParams(location.search);
    const names = [...fields.keys()].filter((name) => !OF_THE_ADDRESS.includes(name));
    const values = Object.fromEntries(names.map((name) => [name, fields.getAll(name)]));
    const study = fields.get("study");
    return new Question(values, Object.hasOwn(forms, study) ? study : "", fields.has("play"));
  }

  get address() {
    const pairs = Object.entries(this.values).flatMap(([name, texts]) => texts.map((text) => [name, text]));
    const language = new URLSearchParams(location.search).get("lang");
    const own = Object.entries({ study: this.chosen, play: this.plays && "1", lang: language });
    return `/?${new URLSearchParams([...pairs, ...own.filter(([, value]) => value)])}`;
  }

  get(name) {
    return Object.hasOwn(this.values, name) ? this.values[name] : [];
  }

  get study() {
    if (this.chosen) return this.chosen;
    if (this.get("fail").length) return "isolate";
    return this.plays || this.get("actions").length || this.get("now").length ? "simulate" : "analyze";
  }

  /** While this stays the same, so does what is picked on the map. */
  get subject() {
    return JSON.stringify([this.study, this.get("fail"), this.get("stuck")]);
  }

  /** Whether there is anything to respond to. */
  get isEventful() {
    return ["fail", "now", "burst"].some((name) => this.get(name).length > 0);
  }

  get form() {
    return forms[this.study];
  }

  uses(name) {
    return Object.hasOwn(this.form.fields, name);
  }

  /** As the server takes it. A shutdown is of the first thing that is out, and the others go with it. */
  get request() {
    const values = Object.fromEntries(Object.entries(this.values).filter(([name]) => this.uses(name)));
    if (this.study === "isolate") {
      const [link, ...also] = this.get("fail");
      Object.assign(values, { link: [link], fail: [] }, also.length && { also });
    }
    if (this.uses("by_segment")) values.by_segment = ["1"]; // as in the shutdown that it is a response to
    return { study: this.study, values, of_run: this.plays };
  }

  with(changes) {
    const changed = new Question({ ...this.values, ...changes }, this.chosen, this.plays);
    return this.chosen === "respond" && !changed.isEventful ? changed.asking("") : changed;
  }

  adding(name, text) {
    const isList = Object.values(forms).some(({ fields }) => fields[name]?.many);
    return this.with({ [name]: isList ? [...new Set([...this.get(name), text])] : [text] });
  }

  without(name, text) {
    return this.with({ [name]: this.get(name).filter((each) => each !== text) });
  }

  /** Another study of the same case. Those of one outage keep the options that they share. */
  asking(chosen, options = {}, plays = false) {
    const isOfOneOutage = [chosen, this.chosen].every((study) => ["", "respond", "simulate"].includes(study));
    const { fields } = new Question(this.values, chosen, plays).form;
    const stays = (name) => OF_THE_CASE.includes(name) || (isOfOneOutage && Object.hasOwn(fields, name));
    const kept = Object.entries(this.values).filter(([name]) => stays(name));
    return new Question({ ...Object.fromEntries(kept), ...options }, chosen, plays);
  }
}
