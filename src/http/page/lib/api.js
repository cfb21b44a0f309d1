// Requests to the service. Paths are relative, so the page also works under a proxy's prefix.

import { askForKey, keyButtonName, rightsOf, storedKey } from "./key.js";
/** @import { StreamEvent, Tool } from "../types.js" */

const UNREACHABLE = "The service does not answer. Check that it is running, then try again.";
const READ_ONLY =
  'Your key may only ask and read, so nothing was changed. Press "Change key" at the top to use another.';

/** A refusal by the service, whose message names the cause and the remedy. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {Record<string, any>} body
   */
  constructor(status, body) {
    super(body.detail ?? `The service answered with status ${status}. Try again.`);
    this.status = status;
    this.body = body;
  }
}

/**
 * Sends a request with the key, asking for one if the service wants it.
 * @param {string} path
 * @param {RequestInit} [init]
 * @returns {Promise<Response>}
 */
export async function request(path, init = {}) {
  const key = storedKey();
  const headers = new Headers(init.headers);
  if (key) headers.set("Authorization", `Bearer ${key}`);
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const { status } = response;
  const body = await response.json().catch(() => ({}));
  // The service's words about keys are for programmers, so the page has its own.
  if (status === 403 && key && (await rightsOf(key)) === "read") body.detail = READ_ONLY;
  if (status !== 401) throw new Problem(status, body);
  const refusal = key ? "Your key no longer works. Enter a new one." : undefined;
  if (key !== storedKey() || (await askForKey(refusal))) return request(path, init);
  const detail = `This service needs a key. Press "${keyButtonName()}" at the top.`;
  throw new Problem(status, { ...body, detail });
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
export async function json(path, init) {
  return parseJson(await (await request(path, init)).text());
}

/**
 * An outside tool's id may be too long for a JavaScript number. Such a one keeps its digits, where
 * the browser can do that, so that what is shown for approval is what will be sent.
 * @param {string} text
 */
export function parseJson(text) {
  /** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
  const keepDigits = (_, value, context) =>
    context && Number.isInteger(value) && !Number.isSafeInteger(value)
      ? Object(JSON).rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * @param {string} path
 * @param {string} type the media type that is wanted
 */
export async function text(path, type) {
  return (await request(path, { headers: { Accept: type } })).text();
}

/**
 * A list as CSV for a spreadsheet, which then keeps a code such as 00123 as it is.
 * @param {string} path
 */
export function spreadsheetText(path) {
  return text(`${path}${path.includes("?") ? "&" : "?"}codesAsText=true`, "text/csv");
}

/**
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} [headers]
 */
export function post(path, body, headers) {
  const init = posting(body, "application/json");
  return json(path, { ...init, headers: { ...init.headers, ...headers } });
}

/**
 * @param {object} body
 * @param {string} accept
 */
function posting(body, accept) {
  const headers = { "Content-Type": "application/json", Accept: accept };
  return { method: "POST", headers, body: JSON.stringify(body) };
}

/** @returns {Promise<Tool[]>} */
export function tools() {
  return json("api/tools");
}

export async function toolNames() {
  return (await tools()).map((tool) => tool.name);
}

/**
 * Asks a question and gives its events, up to the terminal one.
 * `EventSource` would not do: it can send neither a body nor a key.
 * @param {{ query: string, threadId?: string }} question
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<StreamEvent>}
 */
export async function* ask(question, signal) {
  const init = { ...posting(question, "text/event-stream"), signal };
  const { body } = await request("api/inventory/query", init);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw new Error("The connection broke off mid-answer. Ask again.");
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter((line) => line.startsWith("data:"))) {
      const event = parseJson(line.slice("data:".length));
      yield event;
      if (event.type === "RUN_FINISHED" || event.type === "RUN_ERROR") return;
    }
  }
}
