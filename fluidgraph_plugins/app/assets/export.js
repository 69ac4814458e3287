// Taking the work away: the command that gives the same answer, and the answer in any format.
import * as api from "fluidgraph/app/api.js";
import { suchAs, textInput } from "fluidgraph/app/inputs.js";
import opening from "fluidgraph/app/opening.js";
import { button, copy, html } from "fluidgraph/dom.js";

const { words, formats, file } = opening;
const KEEP_FILE_MS = 60000;

export function showExport({ answer, answered, status }) {
  const command = html("code", { id: "command" }, answer.command);
  const copyCommand = async () => {
    if (await copy(answer.command)) copier.textContent = words.copied;
    else getSelection().selectAllChildren(command);
  };
  const copier = button("framed", copyCommand, words.copy);
  const crs = textInput({ placeholder: suchAs("EPSG:27700") });
  const saver = (label, { name, suffix }, kind = "framed") => {
    const save = async () => {
      element.disabled = true;
      try {
        const href = URL.createObjectURL(await api.exported(answered.request, name, crs.value.trim()));
        html("a", { href, download: `${file.replace(/\.\w+$/, "")}-${answered.study}${suffix}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
        dialog.querySelector(".refusal")?.remove();
      } catch (error) {
        if (!(error instanceof api.Refusal)) throw error;
        status.refuse(error.errors, element.parentElement);
      }
      element.disabled = false;
    };
    const element = button(kind, save, label);
    return element;
  };
  const dialog = html(
    "dialog",
    { "aria-label": words.takeAway, close: () => dialog.remove() },
    html("div", { class: "row heading" }, html("h2", {}, words.takeAway), button("framed", () => dialog.close(), words.done)),
    html(
      "div",
      { class: "row" },
      answered.study === "isolate" && saver(words.sheet, { name: "html", suffix: ".html" }, "primary"),
      answered.uses("scenario") && saver(words.asScenario, { name: "scenario", suffix: ".toml" }),
    ),
    html("h3", {}, words.files),
    html("div", { class: "row" }, formats.map((format) => saver(format.suffix, format))),
    html("label", { class: "row field" }, html("span", {}, words.crs), crs),
    html("h3", {}, words.command),
    html("div", { class: "row command" }, command, copier),
    html("p", { class: "hint" }, words.commandNote),
  );
  document.body.append(dialog);
  dialog.showModal();
}
