// Talking to the server. Whatever goes wrong becomes a Refusal, whose errors are in words.
import opening from "fluidgraph/app/opening.js";

const { words, language } = opening;

export class Refusal extends Error {
  /** Without `isAnswer`, the server was not reached, so the question may well be sound. */
  constructor({ errors, version }, isAnswer = true) {
    super(errors[0].message);
    Object.assign(this, { errors, version, isAnswer });
  }
}

const unreachable = (message) => new Refusal({ errors: [{ message }] }, false);

/** The last line of the reply. `onProgress(done, total, remark)` hears of those before it. */
async function post(path, body, { signal, onProgress, query } = {}) {
  let last;
  try {
    const address = `/api/${path}?${new URLSearchParams({ lang: language, ...query })}`;
    const response = await fetch(address, { method: "POST", body, signal });
    if (response.status === 403) throw unreachable(words.restarted);
    for await (const line of linesOf(response)) {
      last = JSON.parse(line);
      if (last.progress) onProgress?.(...last.progress, last.remark);
    }
  } catch (error) {
    throw error instanceof Refusal || signal?.aborted ? error : unreachable(words.stopped);
  }
  if (!last || last.progress) throw unreachable(words.stopped);
  if (last.errors) throw new Refusal(last);
  return last;
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const lines = piece.value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop();
    yield* lines;
  }
  if (begun) yield begun;
}

export const ask = (question, options) => post("answer", JSON.stringify(question), options);

export const version = async () => (await post("version")).version;

export const addTable = async (file) => (await post("table", file, { query: { name: file.name } })).table;

export async function exported(question, format, crs) {
  const { content } = await post("export", JSON.stringify({ ...question, format, crs }));
  return new Blob([Uint8Array.from(atob(content), (character) => character.charCodeAt(0))]);
}
