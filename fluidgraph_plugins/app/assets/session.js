// Keeps the answer on the page in step with the question. Only the latest question is ever answered.
import * as api from "fluidgraph/app/api.js";
import opening from "fluidgraph/app/opening.js";
import { Question } from "fluidgraph/app/question.js";

const { words } = opening;
const WATCH_MS = 1500;

/** One start that does no harm must not look like a verdict on all. */
function markAsFirstLook(view) {
  view.caveats.unshift(words.onlyFirstLook);
  if (view.tone === "good") Object.assign(view, { tone: "warning", verdict: words.notYetKnown });
}

export class Session {
  question = Question.ofAddress();
  /** The server's reply to `answered`, the question that the page shows. */
  answer;
  answered;
  #earlier = [];
  #asking;
  #version;
  #isCutOff = false;

  /** `changed()` is called whenever the question or the answer is another. */
  constructor(page, status, changed) {
    Object.assign(this, { page, status, changed });
    addEventListener("popstate", () => this.#followAddress());
  }

  async start() {
    await this.#followAddress();
    setInterval(() => document.hidden || this.#watch(), WATCH_MS);
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** Whether it was answered. If it is refused, the errors appear by `place`, and the case is as it was. */
  async change(question, place) {
    const before = this.question;
    if (question.address === before.address) return true;
    this.#earlier.push(before);
    this.#become(question, "pushState");
    const refusal = await this.#ask();
    if (!refusal?.isAnswer || this.question !== question) return !refusal;
    this.#earlier.pop();
    this.#become(before, "replaceState");
    if (before.address !== this.answered?.address || this.isFirstLook) this.#ask(true);
    this.status.refuse(refusal.errors, place);
    return false;
  }

  undo() {
    if (!this.canUndo) return;
    this.#become(this.#earlier.pop(), "pushState");
    this.refresh();
  }

  cancel() {
    this.#asking?.abort();
    if (!this.answered) return this.#showGround();
    if (this.answered.address !== this.question.address) {
      if (this.#earlier.at(-1) === this.answered) this.#earlier.pop();
      this.#become(this.answered, "replaceState");
    }
    this.status.rest(this.isFirstLook && words.onlyFirstLook, this.isFirstLook && (() => this.refresh()));
  }

  /** Ask again what stands. There is nothing to go back to, so a refusal leaves the question on show. */
  async refresh(fields) {
    const refusal = await this.#ask(false, fields);
    if (!refusal?.isAnswer) return;
    if (!this.answer) await this.#showGround();
    this.status.refuse(refusal.errors, null, true);
  }

  /** The page's own choices go after the #. */
  record() {
    if (this.answered?.address !== this.question.address) return;
    history.replaceState(null, "", `${this.question.address}#${this.page.fields}`);
  }

  #followAddress() {
    this.#become(Question.ofAddress(), "replaceState", location.hash);
    return this.refresh(location.hash ? new URLSearchParams(location.hash.slice(1)) : undefined);
  }

  #become(question, step, hash = "") {
    this.question = question;
    history[step](null, "", question.address + hash);
    this.changed();
  }

  /** Nothing once it is drawn or overtaken, and otherwise the refusal. A first look goes on to the full answer. */
  async #ask(keepsErrors = false, fields = undefined) {
    this.#asking?.abort();
    const { question } = this;
    const { signal } = (this.#asking = new AbortController());
    const isShown = question.address === this.answered?.address;
    let revealed;
    const draw = async (isFirstLook) => {
      const request = { ...question.request, first_look: isFirstLook, known: this.page.graphKeys };
      const answer = await api.ask(request, { signal, onProgress: (...counts) => this.status.advance(...counts) });
      signal.throwIfAborted();
      const { map, choice } = this.page.explorer;
      // The worst start may harm more than the first look showed, so it is brought into sight unless the user has moved on.
      const isUntouched = map.camera === revealed && choice.element === undefined;
      const isOfAnother = question.subject !== this.answered?.subject || (revealed && isUntouched);
      Object.assign(this, { answer, answered: question, isFirstLook });
      this.#version = answer.version;
      if (isFirstLook) answer.page.views.forEach(markAsFirstLook);
      this.page.show(answer.page, fields ?? (isOfAnother ? this.#unitsAlone() : undefined));
      this.page.explorer.tooltip.hidden = true;
      [fields, revealed] = [undefined, isOfAnother && !fields && map.camera];
      this.record();
      this.changed();
    };
    const refused = (error) => {
      if (signal.aborted) return undefined;
      if (!(error instanceof api.Refusal)) throw error;
      this.#version = error.version ?? this.#version;
      this.#isCutOff = !error.isAnswer;
      this.status.rest();
      if (!error.isAnswer) this.status.refuse(error.errors, null, true);
      return error;
    };
    this.status.work(words.working, { dims: true, keepsErrors });
    try {
      await draw(Boolean(question.form.hasFirstLook) && !isShown);
    } catch (error) {
      return refused(error);
    }
    if (!this.isFirstLook) return this.status.rest();
    this.status.work(words.firstLook, { keepsErrors });
    draw(false).then(
      () => this.status.rest(),
      (error) => refused(error)?.isAnswer && this.status.refuse([...error.errors, { message: words.onlyFirstLook }]),
    );
  }

  /** The fields of a page on which nothing is picked, so that it shows the whole of a new answer. */
  #unitsAlone() {
    const fields = this.page.data ? [...this.page.fields] : [];
    return new URLSearchParams(fields.filter(([name]) => name === "pressure" || name === "flow"));
  }

  /** The network alone, so that there is a map to mend the case on. */
  async #showGround() {
    this.status.rest();
    const answer = await api.ask(new Question().request).catch(() => undefined);
    if (!answer || this.answer) return;
    Object.assign(this, { answer, answered: new Question() });
    this.page.show(answer.page);
    this.changed();
  }

  async #watch() {
    try {
      const version = await api.version();
      const hasChanged = this.#version !== undefined && version !== this.#version;
      if (!hasChanged && !this.#isCutOff) return;
      this.#version = version;
      this.#isCutOff = false;
      await this.refresh();
      if (hasChanged) this.status.mention(words.reloaded);
    } catch (error) {
      if (!(error instanceof api.Refusal)) throw error;
      this.#isCutOff = true;
      this.status.refuse(error.errors, null, this.question.address !== this.answered?.address);
    }
  }
}
