// What explains the map: the marks in use, and its scale.
import { html } from "fluidgraph/dom.js";
import { dotOf, swatch } from "fluidgraph/marks.js";
import { marksIn } from "fluidgraph/painter.js";
import { words } from "fluidgraph/words.js";

const LONGEST_BAR = 110;

export function legendOf(network, scene, { title, labels = {} }) {
  const used = marksIn(network, scene);
  const entries = (labels) =>
    Object.entries(labels)
      .flatMap(([mark, label]) => [mark, dotOf(mark)].map((each) => [each, label]))
      .filter(([mark]) => used.has(mark))
      .map(([mark, label]) => html("li", {}, swatch(mark), label));
  const grades = entries(labels);
  return [grades.length > 0 && html("li", { class: "title" }, title), grades, entries(words.marks)];
}

/** A round length, where the drawing is to scale. Its width is a share of the map's, which holds on paper too. */
export function scaleBarOf(bar, { network, camera, width }, unit) {
  bar.hidden = !network.metres || !unit;
  if (bar.hidden) return;
  const perPixel = network.metres / camera.scale / unit.size;
  const power = 10 ** Math.floor(Math.log10(LONGEST_BAR * perPixel));
  const length = power * [5, 2, 1].find((multiple) => multiple * power <= LONGEST_BAR * perPixel * 1.0001);
  bar.style.width = `${(100 * length) / perPixel / width}%`;
  bar.textContent = `${length.toLocaleString("en")} ${unit.label}`;
}
