// The controls in which a value is typed or a table is chosen.
import * as api from "fluidgraph/app/api.js";
import opening from "fluidgraph/app/opening.js";
import { button, fill, html, replace } from "fluidgraph/dom.js";

const { words } = opening;
const MOST_OFFERED = 20;
let lists = 0;

/** An added table is known by a digest and its name. */
export const shown = (text) => text.replace(/^[0-9a-f]{12}\//, "");

export const suchAs = (example) => (example ? fill(words.suchAs, { example }) : "");

export const textInput = (attributes) =>
  html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });

/** A list for an input, of those among `candidates()` that fit what is typed. */
export function offering(input, candidates) {
  const list = html("datalist", { id: `offers-${++lists}` });
  const offer = () => {
    const typed = input.value.toLowerCase();
    const fitting = candidates().filter((text) => text.toLowerCase().includes(typed));
    replace(
      list,
      fitting.slice(0, MOST_OFFERED).map((value) => html("option", { value })),
    );
  };
  input.setAttribute("list", list.id);
  for (const event of ["focus", "input"]) input.addEventListener(event, offer);
  return list;
}

/** `take(reference, place)` gets the table once the server has it. */
export function tableButton(status, take) {
  const file = html("input", { type: "file", accept: ".csv,.tsv,.xlsx", hidden: "" });
  const whole = html("span", { class: "table" }, button("framed", () => file.click(), words.fromDisk), file);
  file.addEventListener("change", async () => {
    const place = whole.closest(".row");
    try {
      if (file.files.length) take(await api.addTable(file.files[0]), place);
    } catch (error) {
      if (!(error instanceof api.Refusal)) throw error;
      status.refuse(error.errors, place);
    }
    file.value = "";
  });
  return whole;
}

/** A form that is never sent anywhere. `submit` gets the form itself. */
export function formOf(attributes, submit, ...children) {
  const send = (event) => {
    event.preventDefault();
    submit(form);
  };
  const form = html("form", { ...attributes, submit: send }, children);
  return form;
}

export const submitButton = (label, kind = "framed") => html("button", { type: "submit", class: kind }, label);
