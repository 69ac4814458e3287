// Starting the page and switching between its views.
import { graphs, maps } from "./data.js";
import { byId } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Network } from "./network.js";
import { enliven } from "./table.js";
import { View } from "./view.js";

const PRINT_DENSITY = 2.5;

const networks = graphs.map((graph) => new Network(graph));
const explorer = new Explorer();
const tabs = [...document.querySelectorAll("#views button")];
const opened = new Map();

/** What a click on a table's cell chooses on a view's map. */
function actionIn(view, key, text) {
  if (!view) return undefined;
  const { network, study } = view;
  const failure = key === "failed" ? study?.named.get(text) : key === "segment" ? study?.numbered.get(text) : undefined;
  if (failure) return () => explorer.choose({ failure });
  const element = ["load_id", "node_id", "from", "to"].includes(key)
    ? network.nodes.get(text)
    : ["link_id", "isolation_point", "element"].includes(key)
      ? network.find(text)
      : undefined;
  return element === undefined ? undefined : () => explorer.choose({ element });
}

/** A view is prepared when it is first shown. */
function prepare(index) {
  const view = maps[index] && new View(maps[index], networks[maps[index].graph]);
  for (const table of document.querySelectorAll(`[data-view="${index}"] table`)) {
    enliven(table, (key, text) => actionIn(view, key, text));
  }
  return view;
}

function switchTo(index) {
  if (!opened.has(index)) opened.set(index, prepare(index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", other === index));
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== index;
  const view = opened.get(index);
  byId("explorer").hidden = !view;
  if (view) explorer.show(view);
}

document.body.classList.add("ready");
tabs.forEach((tab, index) => tab.addEventListener("click", () => switchTo(index)));
for (const table of document.querySelectorAll("main > section table")) enliven(table, () => undefined);
byId("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => explorer.view && explorer.map.repaint(PRINT_DENSITY));
switchTo(0);
