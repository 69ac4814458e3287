// Starting the page and switching between its views.
import { addressOf, addressedChoice, addressedView, goToAddress } from "./address.js";
import { chart } from "./chart.js";
import { charts, graphs, maps } from "./data.js";
import { byId, replace } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Network } from "./network.js";
import { enliven } from "./table.js";
import { View } from "./view.js";

const PRINT_DENSITY = 2.5;
const SECTION_CHART_WIDTH = 560;

const networks = graphs.map((graph) => new Network(graph));
const explorer = new Explorer(record);
const tabs = [...document.querySelectorAll("#views button")];
const opened = new Map();
let current;

/** What a click on a table's cell chooses on a view's map. */
function actionIn(view, { key, names }, text) {
  const failure = { failed: view?.cases?.named, segment: view?.cases?.numbered }[key]?.get(text);
  if (failure) return () => explorer.choose({ failure });
  const element = names ? view?.network.find(text, names) : undefined;
  return element === undefined ? undefined : () => explorer.choose({ element });
}

/** A view is prepared when it is first shown. */
function prepare(index) {
  const view = maps[index] && new View(maps[index], networks[maps[index].graph]);
  for (const table of document.querySelectorAll(`[data-view="${index}"] table`)) {
    enliven(table, (...cell) => actionIn(view, ...cell));
  }
  return view;
}

function switchTo(index, choiceIn = () => undefined) {
  current = index;
  if (!opened.has(index)) opened.set(index, prepare(index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", other === index));
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== index;
  const view = opened.get(index);
  byId("explorer").hidden = !view;
  if (view) explorer.show(view, choiceIn(view));
  return view;
}

function record(isNew) {
  goToAddress(addressOf(current, opened.get(current), explorer.choice), isNew);
}

function followAddress() {
  const index = addressedView() in maps ? addressedView() : 0;
  if (switchTo(index, (view) => addressedChoice(view) ?? view.opening)) explorer.reveal();
}

document.body.classList.add("ready");
tabs.forEach((tab, index) =>
  tab.addEventListener("click", () => {
    switchTo(index);
    record(true);
  }),
);
for (const table of document.querySelectorAll("main > section table")) enliven(table, () => undefined);
for (const place of document.querySelectorAll("[data-chart]")) {
  replace(place, chart(charts[place.dataset.chart], Math.min(SECTION_CHART_WIDTH, innerWidth)));
}
byId("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => explorer.view && explorer.map.repaint(PRINT_DENSITY));
addEventListener("popstate", followAddress);
followAddress();
