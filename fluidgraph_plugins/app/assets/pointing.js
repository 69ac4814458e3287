// What can be done with the element that is chosen on the map.
import { withTime } from "fluidgraph/app/case.js";
import { formOf, submitButton, suchAs, textInput } from "fluidgraph/app/inputs.js";
import opening from "fluidgraph/app/opening.js";
import { button, html } from "fluidgraph/dom.js";

const { words } = opening;
const MACHINES = ["inline_pump", "pump"];

/** The link or source, as the server lists it; nothing for any other element. */
function partOf(session, element, { network }) {
  const listed = { link: "links", node: "sources" }[network.kindOf(element)];
  const found = session.answer?.network[listed]?.find(([id]) => id === network.ids[element]);
  return found && { reference: found[1], type: found[2], isClosed: found[3], isProposed: found[4] };
}

/** While nothing is out, one click takes something out. Returns whether it did. */
export function picked(session, element, view) {
  const { question } = session;
  const part = element !== undefined && partOf(session, element, view);
  if (!part || part.isClosed || part.isProposed || part.type === "tank" || question.study !== "analyze") return false;
  session.change(question.adding("fail", part.reference));
  return true;
}

export function actionsFor(session, { element, failure }, view) {
  if (element === undefined) return failure && !view.plan ? caseActions(session, failure, view) : null;
  const { question } = session;
  const place = html("div", { class: "row actions" });
  const offer = (label, next, kind = "framed") => place.append(button(kind, () => session.change(next(session.question), place), label));
  const [part, out] = [partOf(session, element, view), question.get("fail")];
  const valve = view.network.valves[element - view.network.firstValve];
  const stuck = valve ? `${view.network.ids[valve.link]}@${view.network.ids[view.network.linkCount + valve.node]}` : part?.type === "valve" && part.reference;
  if (stuck && question.uses("stuck") && !out.includes(stuck)) offer(words.stuck, (now) => now.adding("stuck", stuck));
  if (part?.isProposed && view.lines[element] === "closed") offer(words.build, (now) => now.adding("open", part.reference), "primary");
  else if (part) offerFor(part, out, offer);
  return html("div", {}, place.children.length > 0 && place, part?.type === "tank" && levelForm(session, part, view.units.length.label));
}

/** A row of a study leads on as a click on its element does, and a combination is taken out whole. */
function caseActions(session, failure, view) {
  const owners = failure.owners.filter((each) => view.cases.owned.get(each) === failure && partOf(session, each, view));
  if (owners.length) return actionsFor(session, { element: owners[0] }, view);
  const fail = failure.failed.map((each) => partOf(session, each, view)?.reference);
  if (fail.join(" + ") !== failure.name) return null;
  const place = html("div", { class: "row actions" });
  const takeOut = () => session.change(session.question.with({ fail, stuck: [] }).asking(""), place);
  place.append(button("primary", takeOut, session.question.get("fail").length ? words.instead : words.takeOut));
  return html("div", {}, place);
}

function offerFor({ reference, type, isClosed }, out, offer) {
  const isMachine = MACHINES.includes(type);
  // In an outage it is done as that starts, and not since the run began.
  const act = (verb) => (now) => now.adding("actions", `+0min ${verb} ${reference}`);
  if (out.includes(reference)) return offer(words.putBack, (now) => now.without("fail", reference));
  const open = out.length ? act("open") : (now) => now.adding("open", reference);
  if (isClosed) offer(isMachine ? words.start : words.open, open, "primary");
  offer(out.length ? words.instead : words.takeOut, (now) => now.with({ fail: [reference], stuck: [] }).asking(""), isClosed ? "framed" : "primary");
  if (!out.length) return;
  offer(words.too, (now) => now.adding("fail", reference));
  if (!isClosed && isMachine) offer(words.start, open);
  if (!isClosed && type !== "tank") offer(isMachine ? words.stop : words.close, act("close"));
}

function levelForm(session, { reference }, unit) {
  const input = textInput({ required: "", placeholder: suchAs(`1.5 ${unit}`) });
  const set = (form) => {
    const { question } = session;
    const others = question.get("now").filter((text) => !text.startsWith(`${reference}.level`));
    // The engine takes a bare number as metres, whatever the page shows.
    const level = input.value.trim().replace(/^[\d.]+$/, `$& ${unit}`);
    session.change(withTime(question, "now").with({ now: [...others, `${reference}.level=${level}`] }), form);
  };
  return formOf({ class: "row level" }, set, html("label", { class: "row" }, words.level, input), submitButton(words.set));
}
