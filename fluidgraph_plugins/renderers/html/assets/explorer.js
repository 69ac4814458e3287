// The map, its legend, its tooltip and the panel, kept in step with what the reader chose.
import { fill, words } from "./data.js";
import { byId, html, replace } from "./dom.js";
import { listenToGestures } from "./gestures.js";
import { NetworkMap } from "./map.js";
import { swatch } from "./marks.js";
import { marksIn } from "./painter.js";
import { Panel, factList } from "./panel.js";
import { listenToSearch } from "./search.js";

const HOVER_FACTS = ["type", "status", "state", "pressure", "flow", "velocity"];

export class Explorer {
  choice = {};

  constructor() {
    this.map = new NetworkMap(byId("stage"), byId("map"));
    listenToGestures(this.map, {
      hover: (point) => this.#hover(point),
      click: (point) => this.#select({ element: this.map.elementAt(point) }),
    });
    listenToSearch(this);
    byId("explorer").addEventListener("keydown", ({ key }) => key === "Escape" && this.#select({}));
  }

  /** The chosen element stays chosen, so that it can be followed from scenario to scenario. */
  show(view) {
    const kept = view.network === this.view?.network ? this.choice.element : undefined;
    this.view = view;
    const { unplaced, nodes } = view.network;
    const note = unplaced === nodes.size ? words.laidOut : fill(words.partlyLaidOut, { count: unplaced });
    replace(byId("layout-note"), unplaced && note);
    this.#select({ element: view.chosen ?? kept });
  }

  /** Choose from anywhere but the map, which then has to show the choice. */
  choose(choice) {
    this.#select(choice);
    const { focus } = this.map.scene;
    if (focus.length) this.map.reveal(focus);
    else this.map.fit();
    byId("panel").focus({ preventScroll: true });
    byId("explorer").scrollIntoView({ block: "nearest" });
  }

  #select({ element, failure = this.#failureOf(element) }) {
    const { view } = this;
    const scene = view.scene((this.choice = { element, failure }));
    this.map.show(view.network, scene);
    const panel = byId("panel");
    replace(panel, new Panel(view, (choice) => this.choose(choice)).contents(this.choice));
    panel.classList.toggle("listing", element === undefined && !failure);
    panel.scrollTop = 0;
    const used = marksIn(view.network, scene);
    if (failure) used.delete("harmless"); // links are only greyed out while one case is shown
    const entries = Object.entries(view.labels).filter(([mark]) => used.has(mark));
    replace(
      byId("legend"),
      entries.map(([mark, label]) => html("li", {}, swatch(mark), label)),
    );
  }

  #failureOf(element) {
    return this.view.verdict(element) ? undefined : this.view.study?.owned.get(element);
  }

  #hover(point) {
    const [tooltip, element] = [byId("tooltip"), point && this.map.elementAt(point)];
    tooltip.hidden = element === undefined;
    byId("stage").classList.toggle("pointing", !tooltip.hidden);
    if (tooltip.hidden) return;
    const facts = this.view.factsOf(element);
    replace(
      tooltip,
      html("strong", {}, this.view.network.ids[element]),
      html("div", {}, this.#failureOf(element)?.summary),
      this.view.study && html("div", { class: "hint" }, words.beforeFailure),
      factList(HOVER_FACTS.flatMap((key) => facts.get(key) ?? [])),
    );
    const beside = (at, size, room) => `${Math.max(0, at + size + 16 < room ? at + 14 : at - size - 14)}px`;
    tooltip.style.left = beside(point.x, tooltip.offsetWidth, this.map.width);
    tooltip.style.top = beside(point.y, tooltip.offsetHeight, this.map.height);
  }
}
