// Finding an element by its id.
import { words } from "./data.js";
import { byId, replace } from "./dom.js";
import { choice } from "./panel.js";

const MOST_MATCHES = 8;
const folded = (text) => text.normalize("NFKC").toLowerCase();

/** Exact matches first, then ids that begin with the text, then those that hold it. */
function matching(network, text) {
  const [wanted, ids] = [folded(text), network.ids.map(folded)];
  const where = (test) => [...ids.keys()].filter((element) => test(ids[element]));
  const exact = [network.nodes.get(text) ?? [], network.find(text) ?? [], where((id) => id === wanted)];
  const partial = [where((id) => id.startsWith(wanted)), where((id) => id.includes(wanted))];
  return [...new Set([...exact, ...partial].flat())].slice(0, MOST_MATCHES);
}

export function listenToSearch(explorer) {
  const [form, input, list] = [byId("finder"), byId("search"), byId("matches")];
  const pick = (element) => {
    replace(list);
    explorer.choose({ element });
  };
  const suggest = () => {
    const { network, marks } = explorer.view;
    const text = input.value.trim();
    const found = text ? matching(network, text) : [];
    const kind = (element) => (network.isLink(element) ? words.link : words.node);
    const offers = found.map((element) =>
      choice(marks[element], network.ids[element], kind(element), () => pick(element)),
    );
    replace(list, found.length ? offers : text && words.noMatch);
    return found;
  };
  input.addEventListener("input", suggest);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [best] = suggest();
    if (best !== undefined) pick(best);
  });
  document.addEventListener("pointerdown", ({ target }) => form.contains(target) || replace(list));
}
