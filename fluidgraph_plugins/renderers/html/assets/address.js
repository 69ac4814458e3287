// A choice as the part of the page's address after #, so that it can be sent to someone and Back undoes it.

const KINDS = ["link", "node", "valve"];

export function addressOf(index, view, { element, failure, colouring, step }) {
  const fields = new URLSearchParams({ view: index + 1 });
  if (!view) return `#${fields}`;
  const { network, colourings, timeline } = view;
  if (element !== undefined) fields.set(network.kindOf(element), network.ids[element]);
  if (failure) fields.set("case", failure.name);
  if (colouring !== colourings[0]) fields.set("colour", colouring.key);
  if (timeline) fields.set("hours", timeline.hours[step]);
  return `#${fields}`;
}

const fieldsNow = () => new URLSearchParams(location.hash.slice(1));

/** The number of the view that the address names, counted from 0. */
export const addressedView = () => Number(fieldsNow().get("view") ?? 1) - 1;

/** What the address chooses in a view; nothing if it is bare. What the view does not hold is left unchosen. */
export function addressedChoice(view) {
  const { network, cases, colourings, timeline, opening } = view;
  const fields = fieldsNow();
  if (!fields.size) return undefined;
  const kind = KINDS.find((each) => fields.has(each));
  const element = network.elements[kind]?.get(fields.get(kind));
  return {
    element,
    failure: cases?.named.get(fields.get("case")) ?? view.caseOf(element),
    colouring: colourings.find(({ key }) => key === fields.get("colour")) ?? colourings[0],
    step: fields.has("hours") ? timeline?.stepAt(Number(fields.get("hours"))) : opening.step,
  };
}

/** `isNew` adds to the history, and otherwise the present entry changes. */
export function goToAddress(address, isNew) {
  if (address === location.hash) return;
  history[isNew ? "pushState" : "replaceState"](null, "", location.href.split("#")[0] + address);
}
