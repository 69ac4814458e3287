// What the app is doing, and what it refused.
import opening from "fluidgraph/app/opening.js";
import { button, fill, html, replace } from "fluidgraph/dom.js";

const { words } = opening;
const MENTION_MS = 4000;

export class Status {
  #text = html("span", {});
  #count = html("span", { class: "count" });
  #bar = html("progress", { "aria-label": words.working });
  #errors = html("div", { class: "refusal", role: "alert" });
  #line = html("div", { id: "status", role: "status" });
  #top = html("div", {});
  element = html("div", { id: "notices" }, this.#line, this.#top);

  constructor(cancel) {
    this.cancel = button("framed", cancel, words.cancel);
  }

  /** `dims` says that what is on show is no answer to the question. */
  work(text, { dims = false, keepsErrors = false }) {
    if (!keepsErrors) this.#errors.remove();
    this.#text.textContent = text;
    this.#count.textContent = "";
    this.#bar.removeAttribute("value");
    replace(this.#line, this.#text, this.cancel, this.#bar, this.#count);
    this.#setState(dims ? "asking" : "refining");
  }

  advance(done, total, remark) {
    if (remark || total < 2) return void (this.#count.textContent = remark);
    Object.assign(this.#bar, { max: total, value: done });
    this.#count.textContent = fill(words.progress, { done: done.toLocaleString(), total: total.toLocaleString() });
  }

  rest(text, goOn) {
    replace(this.#line, text && html("span", {}, text), goOn && button("framed", goOn, words.goOn));
    this.#setState("ready");
  }

  mention(text) {
    const note = html("p", { class: "mention", role: "status" }, text);
    this.element.append(note);
    setTimeout(() => note.remove(), MENTION_MS);
  }

  /** After `place` if it is still on the page, and otherwise on top. */
  refuse(errors, place, isStale = false) {
    const where = ({ file, line }) => [file, line && fill(words.line, { line })].filter(Boolean).join(", ");
    const told = (error) => html("p", {}, where(error) && html("b", {}, `${where(error)}: `), error.message, " ", error.suggestion);
    const contents = [...errors.map(told), isStale && html("p", {}, words.stale)].filter(Boolean);
    const isSame = this.#errors.isConnected && this.#errors.textContent === contents.map((p) => p.textContent).join("");
    if (!isSame) replace(this.#errors, contents);
    if (place?.isConnected) place.after(this.#errors);
    else if (this.#errors.parentElement !== this.#top) this.#top.append(this.#errors);
    if (!isSame) this.#errors.scrollIntoView({ block: "nearest" });
    if (isStale) this.#setState("stale");
  }

  #setState(state) {
    document.body.dataset.state = state;
  }
}
