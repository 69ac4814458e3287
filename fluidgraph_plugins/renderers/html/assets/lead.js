// What a page opens with: a verdict, one sentence, a few large figures, and what they would mislead without.
import { button, byId, fill, html } from "fluidgraph/dom.js";
import { words } from "fluidgraph/words.js";

const NUMBER_AND_UNIT = /^([-+<]?[\d.,]+) (\S+)$/;
const MOST_LARGE_LETTERS = 9;

export const tonePill = (text) => html("strong", { class: "tone" }, text);

export function leadOf({ tone, verdict, sentence, figures, caveats, warnings }) {
  const warned = fill(words.counted, { label: words.warnings, count: warnings.length });
  return [
    html("p", { class: "verdict-line" }, tonePill(verdict ?? words.tones[tone])),
    html("p", { class: "sentence" }, sentence),
    figures.length > 0 && html("ul", { class: "figures" }, figures.map(figureOf)),
    caveats.map((caveat) => html("p", { class: "caveat" }, caveat)),
    warnings.length > 0 && button("to warned", () => byId("warnings").scrollIntoView(), warned),
  ];
}

function figureOf({ label, text, of, tone }) {
  const [, number = text, unit = of] = text.match(NUMBER_AND_UNIT) ?? [];
  const size = text === words.null ? "null" : number.length > MOST_LARGE_LETTERS ? "long" : "";
  const value = html("strong", { class: size }, number, unit && [" ", html("small", {}, unit)]);
  return html("li", { class: tone ?? "neutral" }, value, " ", html("span", {}, label));
}
