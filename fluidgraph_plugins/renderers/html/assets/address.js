// A choice as the fields of an address, so that it can be sent to someone.

const KINDS = ["link", "node", "valve"];

export function choiceFields(view, { element, failure, annotation, colouring, step }) {
  const { network, colourings, timeline, annotations } = view;
  const fields = {};
  if (element !== undefined) fields[network.kindOf(element)] = network.ids[element];
  if (failure) fields.case = failure.name;
  if (annotation) fields.item = annotations.indexOf(annotation) + 1;
  if (colouring !== colourings[0]) fields.colour = colouring.key;
  if (timeline) fields.hours = timeline.hours[step];
  return fields;
}

/** What an address chooses in a view. The fields that named something are added to `used`. */
export function addressedChoice(view, fields, used = []) {
  const { network, cases, colourings, timeline, annotations, opening } = view;
  if (!fields.size) return opening;
  const read = (key, find) => {
    const found = fields.has(key) ? find(fields.get(key)) : undefined;
    if (found !== undefined) used.push(key);
    return found;
  };
  const element = KINDS.map((kind) => read(kind, (id) => network.elements[kind].get(id))).find((each) => each >= 0);
  return {
    element,
    failure: read("case", (name) => cases?.named.get(name)) ?? view.caseFor(element),
    annotation: read("item", (number) => annotations[number - 1]),
    colouring: read("colour", (wanted) => colourings.find(({ key }) => key === wanted)) ?? colourings[0],
    step: read("hours", (hours) => (timeline?.covers(+hours) ? timeline.stepAt(+hours) : undefined)) ?? opening.step,
  };
}
