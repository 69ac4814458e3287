// A whole report: its bar, its lead, its map and its sections. It can be given one report after another.
import { addressedChoice, choiceFields } from "fluidgraph/address.js";
import { Column } from "fluidgraph/column.js";
import { button, copy, fill, html, iconButton, option, replace } from "fluidgraph/dom.js";
import { Explorer } from "fluidgraph/explorer.js";
import { leadOf, tonePill } from "fluidgraph/lead.js";
import { Network } from "fluidgraph/network.js";
import { sectionsOf, summaryOf } from "fluidgraph/sections.js";
import { Units } from "fluidgraph/units.js";
import { View } from "fluidgraph/view.js";
import { words } from "fluidgraph/words.js";

const SWITCHED = ["pressure", "flow"];
const NOTICE_MS = 2500;

export class ReportPage {
  /** For whoever embeds the page: places in the bar and at the top of the side panel. */
  slots = { bar: html("div", { class: "slot" }), side: html("div", { class: "slot" }) };
  #networks = new Map();
  /** The units that the reader chose, by kind. */
  #chosenUnits = {};
  #noticeTimer;

  /** `record(isNew)` is called when the reader has changed `fields`. `Explorer` describes the other hooks. */
  constructor(root, { record = () => {}, ...hooks } = {}) {
    this.record = record;
    this.explorer = new Explorer({
      ...hooks,
      record: (isNew) => {
        this.notify("");
        record(isNew);
      },
    });
    this.parts = {
      title: html("h1", {}),
      stamp: html("p", { id: "stamp" }),
      units: html("div", { id: "units" }),
      tabs: html("div", { id: "tabs" }),
      lead: html("section", { id: "lead" }),
      notice: html("p", { id: "notice", role: "status" }),
      details: html("div", { id: "details" }),
    };
    const { title, stamp, units, tabs, lead, notice, details } = this.parts;
    const tools = [
      iconButton("to-details", "table", words.details, () => details.scrollIntoView()),
      iconButton("copy", "link", words.copyAddress, () => this.#copyAddress()),
      iconButton("print", "print", words.print, () => print()),
    ];
    const side = html("div", { id: "side" }, this.slots.side, tabs, lead, this.explorer.panelElement);
    this.screen = html("div", { id: "screen" }, side, this.explorer.mapElements, notice);
    const bar = html("div", { id: "bar" }, title, stamp, this.slots.bar, html("div", { id: "tools" }, units, tools));
    root.append(html("div", { id: "page" }, html("header", {}, bar), html("main", {}, this.screen, details)));
    addEventListener("beforeprint", () => this.#stamp());
  }

  /** Those of the drawings that the page holds, which the next report need not bring again. */
  get graphKeys() {
    return [...this.#networks.keys()];
  }

  /** Without `fields`, the camera and the chosen element carry over from the report before. */
  show(data, fields) {
    const held = this.#networks;
    this.#networks = new Map(data.graphs.map((graph) => [graph.key, held.get(graph.key) ?? new Network(graph)]));
    this.data = data;
    this.units = undefined;
    if (fields) this.goTo(fields);
    else this.#switchTo(0);
    document.body.classList.add("ready");
  }

  /** What is shown and chosen, as the fields of an address. */
  get fields() {
    const chosen = this.view ? choiceFields(this.view, this.explorer.choice) : {};
    return new URLSearchParams({ view: this.index + 1, ...chosen, ...this.#chosenUnits });
  }

  /** Show what the fields of an address name. Those that name nothing here are told of. */
  goTo(fields) {
    const { views, units } = this.data;
    const index = Number(fields.get("view") ?? 1) - 1;
    const offered = (kind) => Object.hasOwn(units.offered[kind], fields.get(kind));
    this.#chosenUnits = Object.fromEntries(SWITCHED.filter(offered).map((kind) => [kind, fields.get(kind)]));
    const used = [...Object.keys(this.#chosenUnits), index in views && "view"];
    this.#switchTo(index in views ? index : 0, (view) => addressedChoice(view, fields, used));
    if (this.view) this.explorer.reveal();
    const unknown = [...fields].filter(([key]) => !used.includes(key)).map(([key, value]) => value || key);
    this.notify(unknown.length ? fill(words.unknownAddress, { names: unknown.join(words.comma) }) : "");
  }

  /** A line over the map, which stays until the next choice unless it is `brief`. */
  notify(text, brief = false) {
    clearTimeout(this.#noticeTimer);
    this.parts.notice.textContent = text;
    if (brief) this.#noticeTimer = setTimeout(() => this.notify(""), NOTICE_MS);
  }

  #switchTo(index, choiceIn = () => undefined) {
    this.#settleUnits();
    this.index = index;
    if (!this.opened.has(index)) this.opened.set(index, this.#open(this.data.views[index]));
    const { report, view } = this.opened.get(index);
    const overview = this.units.applied(this.data.overview);
    const { title, tabs, lead, details } = this.parts;
    this.view = view;
    title.textContent = document.title = (overview ?? report).title;
    replace(tabs, overview && html("p", { class: "overview" }, overview.sentence), this.#tabs());
    lead.className = report.tone;
    replace(lead, overview && html("h2", { class: "on-paper" }, report.title), leadOf(report));
    const sections = (some) => sectionsOf(some, this.tables, this.data.top, view, this.explorer);
    replace(details, overview && sections(overview.sections), summaryOf(report, sections(report.sections)));
    this.screen.classList.toggle("mapless", !view);
    this.explorer.show(view, view && choiceIn(view));
    this.#stamp();
  }

  /** A view is prepared when it is first shown. */
  #open(data) {
    const report = this.units.applied(data);
    const network = report.map && this.#networks.get(this.data.graphs[report.map.graph].key);
    return { report, view: network ? new View(report.map, network, this.tables, this.units) : undefined };
  }

  #settleUnits() {
    const { units, tables } = this.data;
    const chosen = { ...units.chosen, ...this.#chosenUnits };
    if (SWITCHED.every((kind) => chosen[kind] === this.units?.chosen[kind])) return;
    this.units = new Units(units, chosen);
    this.tables = tables.map((columns) => columns.map((column) => new Column(column, this.units)));
    this.opened = new Map();
    const menu = (kind) =>
      html(
        "select",
        { id: `${kind}-unit`, "aria-label": words.unitOf[kind], change: (event) => this.#setUnit(kind, event.target) },
        Object.entries(units.offered[kind]).map(([name, { label }]) => option(name, label, name === chosen[kind])),
      );
    replace(this.parts.units, SWITCHED.map(menu));
  }

  #setUnit(kind, { id, value }) {
    const { fields } = this;
    this.#chosenUnits[kind] = value;
    this.#switchTo(this.index, (view) => addressedChoice(view, fields));
    document.getElementById(id).focus();
    this.record(false);
  }

  #tabs() {
    const tab = ({ name, tone }, index) => {
      const choose = () => {
        this.#switchTo(index);
        this.parts.tabs.querySelectorAll("button")[index].focus();
        this.record(true);
      };
      const element = button(tone, choose, tonePill(), this.units.applied(name));
      return Object.assign(element, { title: words.tones[tone], ariaPressed: index === this.index });
    };
    const { views } = this.data;
    return views.length > 1 && html("nav", { id: "views", "aria-label": words.scenarios }, views.map(tab));
  }

  /** What heads every printed page, beside the title. */
  #stamp() {
    const { views, version } = this.data ?? {};
    if (!views) return;
    const date = new Date().toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    const parts = [views[this.index].file, fill(words.printed, { date }), `FluidGraph ${version}`];
    this.parts.stamp.textContent = parts.filter(Boolean).join(" · ");
  }

  async #copyAddress() {
    this.record(false);
    const copied = await copy(location.href);
    this.notify(copied ? words.copied : fill(words.notCopied, { address: location.href }), copied);
  }
}
