// What the renderer packed into the page.

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export const { words, maps, graphs, tables, charts } = await unpack(document.getElementById("data").textContent);

/** Fill in the {named} fields of a translated sentence. */
export const fill = (sentence, fields) => sentence.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
