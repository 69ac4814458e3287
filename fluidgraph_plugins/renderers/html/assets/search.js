// Finding an element by its id.
import { html, icon, replace } from "fluidgraph/dom.js";
import { choice, hint } from "fluidgraph/lists.js";
import { words } from "fluidgraph/words.js";

const MOST_MATCHES = 8;
const MOVES = { ArrowDown: 1, ArrowUp: -1 };
const folded = (text) => text.normalize("NFKC").toLowerCase();

/** The ids that are the text, then those that begin with it, then those that hold it. `tied` if no one is the best. */
function matching(network, text) {
  const [wanted, ids] = [folded(text), network.ids.map(folded)];
  const where = (test) => [...ids.keys()].filter((element) => test(ids[element], element));
  const same = where((_, element) => network.ids[element] === text);
  const exact = same.length ? same : where((id, element) => [id, `${network.kindOf(element)}:${id}`].includes(wanted));
  const partial = [where((id) => id.startsWith(wanted)), where((id) => id.includes(wanted))];
  return { found: [...new Set([exact, ...partial].flat())].slice(0, MOST_MATCHES), tied: exact.length > 1 };
}

export function finderOf(explorer) {
  const input = html("input", { type: "search", id: "search", role: "combobox", "aria-controls": "matches" });
  Object.assign(input, { autocomplete: "off", spellcheck: false, placeholder: words.search, ariaLabel: words.search });
  const list = html("div", { id: "matches", role: "listbox", "aria-live": "polite" });
  const form = html("form", { id: "finder", role: "search" }, icon("search"), input, list);
  let found = [],
    active = -1;

  const offer = (element, place) => {
    const { network } = explorer.view;
    const kind = words.kinds[network.kindOf(element)];
    const option = choice(explorer.panel.markOf(element), network.ids[element], kind, () => pick(element));
    return Object.assign(option, { id: `match${place}`, role: "option", tabIndex: -1, ariaSelected: place === active });
  };
  const show = (otherwise) => {
    replace(list, found.length ? found.map(offer) : otherwise);
    input.ariaExpanded = found.length > 0;
    input.setAttribute("aria-activedescendant", found[active] === undefined ? "" : `match${active}`);
  };
  const close = () => {
    found = [];
    show();
  };
  const suggest = () => {
    const text = input.value.trim();
    const matches = text ? matching(explorer.view.network, text) : { found: [] };
    [found, active] = [matches.found, matches.tied ? -1 : 0];
    show(text && html("p", {}, words.noMatch));
    if (matches.tied) list.prepend(hint(words.whichOne));
  };
  const pick = (element) => {
    close();
    explorer.find(element);
    input.focus({ preventScroll: true });
  };

  input.addEventListener("input", suggest);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape" || event.key === "Tab") close();
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    if (!found.length) return suggest();
    active = (Math.max(active + MOVES[event.key], -1) + found.length) % found.length;
    show();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!found.length) suggest();
    if (found[active] !== undefined) pick(found[active]);
  });
  document.addEventListener("pointerdown", ({ target }) => form.contains(target) || close());
  close();
  return form;
}
