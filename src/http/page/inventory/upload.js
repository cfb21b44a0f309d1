// Sending a file, and following the service's work on it.

import { Problem, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
/** @import { Corrections } from "./corrections.js" */
/** @import { Report } from "./types.js" */

export const IMPORTS = "api/inventory/imports";

/** @typedef {{ read: number, rows: number }} Progress */

/** The browser will not read a file again once it has changed on disk. */
export class FileChanged extends Error {
  /** @param {File} file */
  constructor({ name }) {
    super(`${name} has been saved again, or moved, since you chose it. Choose it again.`);
  }
}

/**
 * @param {{ file: File, corrections: Corrections }} draft
 * @param {Record<string, string>} options
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} advanced
 * @returns {Promise<Report>}
 */
export async function upload({ file, corrections }, options, signal, advanced) {
  const query = corrections.query();
  const savedAt = new Date(file.lastModified).toISOString();
  for (const [name, value] of Object.entries({ ...options, savedAt })) query.set(name, value);
  const body = new FormData();
  body.set("file", file);
  const init = { method: "POST", headers: { Accept: "text/event-stream" }, body, signal };
  const response = await request(`${IMPORTS}?${query}`, init).catch(async (error) => {
    throw error instanceof Problem || (await isReadable(file)) ? error : new FileChanged(file);
  });
  for await (const { progress, report, problem } of events(response)) {
    if (report) return report;
    if (problem) throw new Problem(problem.status, problem);
    advanced(progress);
  }
  throw new Error("The connection to the service broke off. Try again.");
}

/** @param {File} file */
async function isReadable(file) {
  const start = file.slice(0, 1).arrayBuffer();
  return start.then(Boolean, () => false);
}

/** @param {Response} response */
async function* events({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter((line) => line.startsWith("data:"))) {
      yield JSON.parse(line.slice("data:".length));
    }
  }
}

/** @param {string} lastStep what the service does once it has read the rows */
export function progressBar(lastStep) {
  const bar = h("progress", { "aria-label": "Progress" });
  const step = h("p", "muted", "Sending the file…");
  /** @param {Progress} progress */
  const advance = ({ read, rows }) => {
    const isReading = read < rows;
    if (isReading) bar.value = read / rows;
    else bar.removeAttribute("value");
    const all = plural(rows, "row");
    fill(step, isReading ? `Read ${number(read)} of ${all}…` : `Read ${all}. ${lastStep}…`);
  };
  return { element: h("div", "import-progress", bar, step), advance };
}
