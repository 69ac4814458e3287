// The map, its legend, its tooltip, the player and the panel, kept in step with what the reader chose.
import { fateOf } from "fluidgraph/case_panel.js";
import { fill, html, iconButton, option, replace } from "fluidgraph/dom.js";
import { ZOOM_STEP, listenToGestures } from "fluidgraph/gestures.js";
import { legendOf, scaleBarOf } from "fluidgraph/legend.js";
import { factList, hint } from "fluidgraph/lists.js";
import { NetworkMap } from "fluidgraph/map.js";
import { Panel } from "fluidgraph/panel.js";
import { Player } from "fluidgraph/player.js";
import { sceneOf } from "fluidgraph/scene.js";
import { finderOf } from "fluidgraph/search.js";
import { words } from "fluidgraph/words.js";

const HOVER_FACTS = ["type", "status", "state", "pressure", "flow", "velocity"];

export class Explorer {
  /** Any of an `element`, a `failure` and an `annotation`, under a `colouring` and at a `step` of the timeline. */
  choice = {};

  /**
   * `record(isNew)` is called when the reader has changed the choice. `extras(choice, view)` gives nodes for the top of
   * the panel. `pick(element, view)` sees each click on the map first, and returns true to keep it.
   */
  constructor({ record = () => {}, extras = () => {}, pick = () => false }) {
    Object.assign(this, { record, extras });
    const canvas = html("canvas", { id: "map", tabindex: 0, role: "application", "aria-label": words.map });
    canvas.ariaDescription = words.mapKeys;
    this.stage = html("div", { id: "stage" }, canvas);
    this.scaleBar = html("div", { id: "scale" });
    this.legend = html("ul", { id: "legend", "aria-label": words.legend });
    this.layoutNote = html("p", { id: "layout-note" });
    const key = html("div", { id: "key" }, this.legend, this.layoutNote);
    const moved = () => scaleBarOf(this.scaleBar, this.map, this.view?.units.length);
    this.map = new NetworkMap(this.stage, canvas, key, moved);
    this.player = new Player(
      (step) => this.#paint({ ...this.choice, step }),
      () => record(false),
    );
    this.menu = html("select", { id: "colour", "aria-label": words.colourBy, change: () => this.#recolour() });
    this.tooltip = html("div", { id: "tooltip", role: "tooltip", hidden: "" });
    this.closeUp = html("div", { id: "close-up", class: "on-paper" });
    const zoom = [
      iconButton("zoom-in", "plus", words.zoomIn, () => this.map.zoomOnChoice(ZOOM_STEP)),
      iconButton("zoom-out", "minus", words.zoomOut, () => this.map.zoomOnChoice(1 / ZOOM_STEP)),
      iconButton("fit", "fit", words.fit, () => this.map.fit()),
    ];
    this.stage.append(
      finderOf(this),
      html("label", { id: "colouring" }, html("span", {}, words.colourBy), this.menu),
      html("div", { id: "zoom" }, zoom),
      this.scaleBar,
      this.tooltip,
    );
    this.mapElements = [this.stage, this.closeUp, key, this.player.element];
    this.panelElement = html("aside", {
      id: "panel",
      tabindex: -1,
      "aria-label": words.details,
      "aria-live": "polite",
    });

    listenToGestures(this.map, {
      hover: (point) => this.#hover(point),
      click: (point) => {
        const element = this.map.elementAt(point);
        if (!pick(element, this.view)) this.#select({ element });
      },
    });
    for (const part of [this.stage, this.panelElement]) {
      part.addEventListener("keydown", ({ key }) => key === "Escape" && this.#select({}));
    }
    addEventListener("beforeprint", () => this.view && replace(this.closeUp, this.map.paintForPaper()));
  }

  /** Without a choice, what was chosen stays chosen, so that it can be followed from one view or report to the next. */
  show(view, choice) {
    const kept = view && this.view ? this.#carriedInto(view) : {};
    this.player.pause();
    if (!view) return;
    this.view = view;
    const { unplaced, x } = view.network;
    const note = unplaced === x.length ? words.laidOut : fill(words.partlyLaidOut, { count: unplaced });
    replace(this.layoutNote, unplaced && note);
    replace(
      this.menu,
      view.colourings.map(({ title }) => option(title, title)),
    );
    this.#draw(choice ?? { ...view.opening, ...kept });
  }

  /** Choose from the panel or a table, after which the map has to show the choice. */
  choose(choice) {
    this.#select(choice);
    this.reveal();
    this.panelElement.focus({ preventScroll: true });
    if (this.stage.getBoundingClientRect().top < 0) this.stage.scrollIntoView();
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

  /** Draw the same choice again, as when `extras` has something new. */
  refresh() {
    if (this.view) this.#draw(this.choice);
  }

  #carriedInto(view) {
    const { network, plan } = this.view;
    const { element, failure, colouring } = this.choice;
    const kept = {};
    const held = element ?? (plan ? undefined : failure?.owners[0]);
    const same = view.network.elements[network.kindOf(held)].get(network.ids[held]);
    if (view.opening.element === undefined && same !== undefined) kept.element = same;
    const owned = element === undefined && view.cases?.owned.get(same);
    kept.failure =
      view.plan ??
      (owned || view.caseOf(same) || (same === undefined && view.cases?.named.get(failure?.name)) || undefined);
    const again = colouring !== this.view.colourings[0] && view.colourings.find(({ key }) => key === colouring.key);
    return again ? { ...kept, colouring: again } : kept;
  }

  #recolour() {
    const element = this.view.caseOf(this.choice.element) ? undefined : this.choice.element; // a case would hide them
    const failure = this.view.plan && this.choice.failure;
    this.#select({ element, failure: failure ?? null, colouring: this.view.colourings[this.menu.selectedIndex] });
  }

  #select({
    element,
    failure = this.view.caseFor(element, this.choice.failure),
    annotation,
    colouring = this.choice.colouring,
    step = this.choice.step,
  }) {
    this.player.pause();
    this.#draw({ element, failure, annotation, colouring, step });
    this.record(true);
    // On a phone the panel lies under the map, where a change could go unseen.
    const isLow = this.panelElement.getBoundingClientRect().top > this.stage.getBoundingClientRect().bottom - 1;
    if (isLow && (failure || annotation || element !== undefined)) this.stage.scrollIntoView();
  }

  #draw(choice) {
    const { view, panelElement } = this;
    const seek = (hours) => this.player.moveByHand(view.timeline.stepAt(hours));
    this.panel = new Panel(view, sceneOf(view, choice), (choice) => this.choose(choice), seek);
    const extras = this.extras(choice, view);
    replace(panelElement, this.panel.contents(choice, extras && html("div", { class: "extras" }, extras)));
    const isPicked = choice.element !== undefined || choice.annotation || (choice.failure && !view.plan);
    panelElement.classList.toggle("picked", Boolean(isPicked));
    // On paper, a list to choose from or the report's own case would only repeat the tables.
    panelElement.classList.toggle("repeats", !isPicked);
    panelElement.parentElement?.scrollTo(0, 0);
    this.menu.selectedIndex = view.colourings.indexOf(choice.colouring);
    this.#paint(choice, this.panel.scene);
  }

  #paint(choice, scene = sceneOf(this.view, choice)) {
    const { network, timeline } = this.view;
    this.choice = choice;
    replace(this.legend, legendOf(network, scene, choice.colouring));
    this.player.show(timeline, choice.step);
    this.map.show(network, scene);
    this.panel.follow(choice.step, scene);
  }

  #hover(point) {
    const { view, tooltip } = this;
    const element = point && this.map.elementAt(point);
    tooltip.hidden = element === undefined;
    this.stage.classList.toggle("pointing", !tooltip.hidden);
    if (tooltip.hidden) return;
    const { title, ranked } = this.choice.colouring;
    const graded = ranked?.find(([each]) => each === element);
    const facts = HOVER_FACTS.flatMap((key) => view.factsOf(element).get(key) ?? []);
    const fate = this.choice.failure && view.cases.fateIn(this.choice.failure, element);
    replace(
      tooltip,
      html("strong", {}, view.network.ids[element]),
      fate && html("div", { class: "fate" }, fateOf(fate, words.marks[fate.mark])),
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
