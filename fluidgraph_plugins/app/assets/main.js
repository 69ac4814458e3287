// The app: the report's own page, with the case and the questions beside it.
import { CaseEditor } from "fluidgraph/app/case.js";
import { showExport } from "fluidgraph/app/export.js";
import opening from "fluidgraph/app/opening.js";
import { actionsFor, picked } from "fluidgraph/app/pointing.js";
import { Session } from "fluidgraph/app/session.js";
import { Status } from "fluidgraph/app/status.js";
import { StudyChooser } from "fluidgraph/app/studies.js";
import { button, html, option } from "fluidgraph/dom.js";
import { ReportPage } from "fluidgraph/report.js";

const { words, languages, language } = opening;

const page = new ReportPage(document.body, {
  record: () => session.record(),
  extras: (choice, view) => actionsFor(session, choice, view),
  pick: (element, view) => picked(session, element, view),
});
const status = new Status(() => session.cancel());
const session = new Session(page, status, update);
const [editor, chooser] = [new CaseEditor(session), new StudyChooser(session)];
const exporter = button("primary", () => showExport(session), words.takeAway);

function update() {
  editor.update();
  chooser.update();
  exporter.disabled = session.answered?.address !== session.question.address;
}

function switchLanguage({ target }) {
  const address = new URL(location);
  address.searchParams.set("lang", target.value);
  location.replace(address);
}

const nameOf = (code) => new Intl.DisplayNames(code, { type: "language" }).of(code);
const choices = languages.map((value) => option(value, nameOf(value), value === language));
page.slots.bar.append(chooser.tabBar, exporter, html("select", { id: "language", "aria-label": words.language, change: switchLanguage }, choices));
page.screen.prepend(html("div", { id: "ask" }, editor.element, chooser.element), status.element);
page.screen.append(page.explorer.panelElement.parentElement); // so that Tab goes from left to right
addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
  if (key === "z" && (ctrlKey || metaKey) && !shiftKey && !target.matches("input")) session.undo();
});
await session.start();
