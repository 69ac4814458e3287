// The map, its legend, its tooltip, the player and the panel, kept in step with what the reader chose.
import { fill, words } from "./data.js";
import { byId, html, replace } from "./dom.js";
import { listenToGestures } from "./gestures.js";
import { factList, hint } from "./lists.js";
import { NetworkMap } from "./map.js";
import { dotOf, swatch } from "./marks.js";
import { marksIn } from "./painter.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { sceneOf } from "./scene.js";
import { listenToSearch } from "./search.js";

const HOVER_FACTS = ["type", "status", "state", "pressure", "flow", "velocity"];

export class Explorer {
  /** An `element`, a `failure`, both or neither, under a `colouring` and at a `step` of the timeline. */
  choice = {};

  /** `record(isNew)` is called when the reader has changed the choice. */
  constructor(record) {
    this.record = record;
    this.map = new NetworkMap(byId("stage"), byId("map"));
    this.player = new Player(
      (step) => this.#paint({ ...this.choice, step }),
      () => record(false),
    );
    listenToGestures(this.map, {
      hover: (point) => this.#hover(point),
      click: (point) => this.#select({ element: this.map.elementAt(point) }),
    });
    listenToSearch(this);
    byId("explorer").addEventListener("keydown", ({ key }) => key === "Escape" && this.#select({}));
    byId("colour").addEventListener("change", ({ target }) => {
      const element = this.choice.failure ? undefined : this.choice.element; // a case would hide the colours
      this.#select({ element, colouring: this.view.colourings[target.selectedIndex] });
    });
  }

  /** Without a choice, the chosen element stays chosen, so that it can be followed from scenario to scenario. */
  show(view, choice) {
    const kept = view.network === this.view?.network ? this.choice.element : undefined;
    this.view = view;
    const { unplaced, x } = view.network;
    const note = unplaced === x.length ? words.laidOut : fill(words.partlyLaidOut, { count: unplaced });
    replace(byId("layout-note"), unplaced && note);
    replace(
      byId("colour"),
      view.colourings.map(({ title }) => html("option", {}, title)),
    );
    this.player.pause();
    this.#draw(choice ?? { ...view.opening, element: view.opening.element ?? kept });
  }

  /** Choose from the panel or a table, after which the map has to show the choice. */
  choose(choice) {
    this.#select(choice);
    this.reveal();
    byId("panel").focus({ preventScroll: true });
    if (byId("explorer").getBoundingClientRect().top < 0) byId("explorer").scrollIntoView();
  }

  find(element) {
    this.#select({ element });
    this.map.goTo(element);
  }

  reveal() {
    const { focus } = this.map.scene;
    if (focus.length) this.map.reveal(focus);
    else this.map.fit();
  }

  #select({
    element,
    failure = this.view.caseOf(element),
    colouring = this.choice.colouring,
    step = this.choice.step,
  }) {
    this.#draw({ element, failure, colouring, step });
    this.record(true);
    // On a phone the panel lies under the map, where a change could go unseen.
    const isLow = byId("panel").getBoundingClientRect().top > 0.7 * innerHeight;
    if (isLow && (failure || element !== undefined)) byId("explorer").scrollIntoView();
  }

  #draw(choice) {
    const { view } = this;
    this.panel = new Panel(view, sceneOf(view, choice), (choice) => this.choose(choice));
    const panel = byId("panel");
    replace(panel, this.panel.contents(choice));
    // On paper, a list to choose from or the report's own case would only repeat the tables.
    const repeats = choice.failure ? choice.failure === view.opening.failure : choice.element === undefined;
    panel.classList.toggle("repeats", repeats && !view.timeline);
    panel.scrollTop = 0;
    byId("colour").selectedIndex = view.colourings.indexOf(choice.colouring);
    this.#paint(choice, this.panel.scene);
  }

  #paint(choice, scene = sceneOf(this.view, choice)) {
    const { network, timeline } = this.view;
    this.choice = choice;
    this.map.show(network, scene);
    this.player.show(timeline, choice.step);
    this.panel.follow(choice.step);
    const used = marksIn(network, scene);
    const entries = (labels) =>
      Object.entries(labels)
        .flatMap(([mark, label]) => [mark, dotOf(mark)].map((each) => [each, label]))
        .filter(([mark]) => used.has(mark))
        .map(([mark, label]) => html("li", {}, swatch(mark), label));
    const { title, labels = {} } = choice.colouring;
    const grades = entries(labels);
    replace(byId("legend"), grades.length > 0 && html("li", { class: "title" }, title), grades, entries(words.marks));
  }

  #hover(point) {
    const [tooltip, element] = [byId("tooltip"), point && this.map.elementAt(point)];
    tooltip.hidden = element === undefined;
    byId("stage").classList.toggle("pointing", !tooltip.hidden);
    if (tooltip.hidden) return;
    const { view } = this;
    const { title, ranked } = this.choice.colouring;
    const graded = ranked?.find(([each]) => each === element);
    const facts = HOVER_FACTS.flatMap((key) => view.factsOf(element).get(key) ?? []);
    replace(
      tooltip,
      html("strong", {}, view.network.ids[element]),
      html("div", {}, view.caseOf(element)?.summary),
      view.underlying && graded && factList([{ title, text: graded[1] }]),
      view.underlying && facts.length > 0 && hint(view.underlying),
      factList(view.timeline?.factsAt(element, this.choice.step) ?? facts),
    );
    const beside = (at, size, room) => `${Math.max(0, at + size + 16 < room ? at + 14 : at - size - 14)}px`;
    tooltip.style.left = beside(point.x, tooltip.offsetWidth, this.map.width);
    tooltip.style.top = beside(point.y, tooltip.offsetHeight, this.map.height);
  }
}
