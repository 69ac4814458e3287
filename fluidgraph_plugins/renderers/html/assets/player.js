// The slider, the play button and its speed, which move a timeline from step to step.
import { html, icon, option, replace } from "fluidgraph/dom.js";
import { words } from "fluidgraph/words.js";

/** At the usual speed a whole run plays in about this many milliseconds, but no step lasts less or more than these. */
const PLAY_MS = { whole: 15000, least: 80, most: 500 };
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const MOST_TICKS = 300;
const STEP_KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export class Player {
  #timer;

  /** `goTo(step)` is told of every move, and `settle()` once the moving stops. */
  constructor(goTo, settle) {
    Object.assign(this, { goTo, settle });
    this.slider = html("input", { type: "range", id: "time", step: "any", "aria-label": words.time, change: settle });
    this.slider.addEventListener("input", () =>
      this.moveByHand(this.timeline.stepAt(this.slider.valueAsNumber), false),
    );
    // Steps are uneven, so the keys go by step and not by the slider's distance.
    this.slider.addEventListener("keydown", (event) => {
      if (!(event.key in STEP_KEYS)) return;
      event.preventDefault();
      this.moveByHand(Math.max(0, Math.min(this.step + STEP_KEYS[event.key], this.#last)));
    });
    const toggle = () => (this.#timer ? this.#finish() : this.#play());
    this.button = html("button", { type: "button", id: "play", click: toggle });
    this.speed = html(
      "select",
      { id: "speed", "aria-label": words.speed, title: words.speed, change: () => this.#timer && this.#play() },
      SPEEDS.map((speed) => option(speed, `${speed}×`, speed === 1)),
    );
    [this.clock, this.ticks] = [html("span", { id: "clock" }), html("div", { id: "ticks" })];
    const track = html("div", { id: "track" }, this.ticks, this.slider);
    const caption = html("span", { class: "on-paper" }, words.mapTime);
    this.element = html("div", { id: "player", hidden: "" }, this.button, caption, this.clock, track, this.speed);
    this.pause();
  }

  show(timeline, step) {
    if (timeline && timeline !== this.timeline) replace(this.ticks, this.#ticksOf(timeline));
    Object.assign(this, { timeline, step });
    this.element.hidden = !timeline;
    if (!timeline) return this.pause();
    const { hours, clocks } = timeline;
    // Before its range is set, the slider would clip the value.
    Object.assign(this.slider, { min: hours[0], max: hours.at(-1), value: hours[step], ariaValueText: clocks[step] });
    this.clock.textContent = clocks[step];
  }

  pause() {
    this.#timer = clearInterval(this.#timer);
    this.#label(words.play, "play");
  }

  moveByHand(step, settles = true) {
    this.pause();
    this.goTo(step);
    if (settles) this.settle();
  }

  get #last() {
    return this.timeline.hours.length - 1;
  }

  /** The outage, and a tick for each time at which something happens. */
  #ticksOf(timeline) {
    const { hours, outage, events } = timeline;
    const share = (time) => 100 * Math.min((time - hours[0]) / (hours.at(-1) - hours[0] || 1), 1);
    const groups = new Map();
    for (const event of events) {
      const place = Math.round((share(event.hours) * MOST_TICKS) / 100);
      groups.set(place, [...(groups.get(place) ?? []), event]);
    }
    const tick = (group) => {
      const title = group
        .slice(0, 5)
        .map(({ clock, text }) => `${clock} ${text}`)
        .join("\n");
      const click = () => this.moveByHand(timeline.stepFrom(group[0].hours));
      return html("span", { class: "tick", style: `left: ${share(group[0].hours)}%`, title, click });
    };
    const [from, to] = (outage ?? []).map(share);
    const band = outage && html("span", { class: "outage", style: `left: ${from}%; width: ${to - from}%` });
    return [band, [...groups.values()].map(tick)];
  }

  #play() {
    clearInterval(this.#timer);
    const wait = Math.max(PLAY_MS.least, Math.min(PLAY_MS.whole / this.#last, PLAY_MS.most)) / this.speed.value;
    if (this.step === this.#last) this.goTo(0);
    this.#timer = setInterval(() => (this.step < this.#last ? this.goTo(this.step + 1) : this.#finish()), wait);
    this.#label(words.pause, "pause");
  }

  #finish() {
    this.pause();
    this.settle();
  }

  #label(name, picture) {
    replace(Object.assign(this.button, { title: name, ariaLabel: name }), icon(picture));
  }
}
