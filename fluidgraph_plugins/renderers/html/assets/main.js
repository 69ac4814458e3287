// Starting a report that holds its own data. What is chosen is kept after # in its address, so Back undoes it.
import { byId } from "fluidgraph/dom.js";
import { ReportPage } from "fluidgraph/report.js";

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** `isNew` adds to the history, and otherwise the present entry changes. */
function record(isNew) {
  const address = `#${page.fields}`;
  if (address !== location.hash) history[isNew ? "pushState" : "replaceState"](null, "", address);
}

const addressed = () => new URLSearchParams(location.hash.slice(1));
const data = await unpack(byId("data").textContent);
const page = new ReportPage(document.body, { record });
/** For the console, and for tests of what the canvas holds. */
globalThis.report = page;
page.show(data, addressed());
addEventListener("popstate", () => page.goTo(addressed()));
