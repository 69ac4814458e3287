// The slider and the play button, which move a timeline from step to step.
import { words } from "./data.js";
import { byId } from "./dom.js";

/** A whole run plays in about this many milliseconds, but no step is shown for less or more than these. */
const PLAY_MS = { whole: 15000, least: 80, most: 500 };
const STEP_KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export class Player {
  #timer;

  /** `goTo(step)` is told of every move, and `settle()` once the moving stops. */
  constructor(goTo, settle) {
    Object.assign(this, { goTo, settle, slider: byId("time") });
    this.slider.addEventListener("input", () => this.#moveByHand(this.timeline.stepAt(this.slider.valueAsNumber)));
    this.slider.addEventListener("change", settle);
    // Steps are uneven, so the keys go by step and not by the slider's distance.
    this.slider.addEventListener("keydown", (event) => {
      if (!(event.key in STEP_KEYS)) return;
      event.preventDefault();
      this.#moveByHand(Math.max(0, Math.min(this.step + STEP_KEYS[event.key], this.#last)));
      settle();
    });
    byId("play").addEventListener("click", () => (this.#timer ? this.#finish() : this.#play()));
    this.pause();
  }

  show(timeline, step) {
    Object.assign(this, { timeline, step });
    byId("player").hidden = !timeline;
    if (!timeline) return this.pause();
    const { hours, clocks } = timeline;
    // Before its range is set, the slider would clip the value.
    Object.assign(this.slider, { min: hours[0], max: hours.at(-1), value: hours[step], ariaValueText: clocks[step] });
    byId("clock").textContent = clocks[step];
  }

  pause() {
    this.#timer = clearInterval(this.#timer);
    this.#label(words.play, "▶");
  }

  get #last() {
    return this.timeline.hours.length - 1;
  }

  #moveByHand(step) {
    this.pause();
    this.goTo(step);
  }

  #play() {
    const wait = Math.max(PLAY_MS.least, Math.min(PLAY_MS.whole / this.#last, PLAY_MS.most));
    if (this.step === this.#last) this.goTo(0);
    this.#timer = setInterval(() => (this.step < this.#last ? this.goTo(this.step + 1) : this.#finish()), wait);
    this.#label(words.pause, "❚❚");
  }

  #finish() {
    this.pause();
    this.settle();
  }

  #label(name, sign) {
    Object.assign(byId("play"), { title: name, ariaLabel: name, textContent: sign });
  }
}
