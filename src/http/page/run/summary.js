// What a run is, in a few words: for the list of runs and for a run's own heading.

import { duration, moment } from "../lib/format.js";
import { badge } from "../lib/widgets.js";
/** @import { Feedback, Run } from "../types.js" */

/** @type {Record<string, string>} */
export const SOURCES = {
  query: "Question",
  import: "Import",
  mcp: "MCP client",
  direct: "Direct call",
};

/** @param {string} id */
export function runPath(id) {
  return `api/runs/${encodeURIComponent(id)}`;
}

/**
 * Whether another program made the call, so that this service's model had no part in it.
 * @param {Run} run
 */
export function isOutsideCall({ source }) {
  return source === "mcp" || source === "direct";
}

/** @param {Run} run */
export function runTitle({ source, query }) {
  return source === "import" ? "Which columns does this file have?" : query;
}

/**
 * When it began, and how long it took. A run is timed only when it ends.
 * @param {Run} run
 */
export function timing({ startedAt, status, durationMs }) {
  const isTimed = status !== "running" && status !== "interrupted";
  return isTimed ? `${moment(startedAt)} · ${duration(durationMs)}` : moment(startedAt);
}

/** @param {Run} run */
export function sourceBadge({ source }) {
  return source !== "query" && badge(SOURCES[source] ?? source);
}

/** @param {Feedback | null | undefined} mark */
export function markBadge(mark) {
  return mark && (mark.correct ? badge("Marked right", "good") : badge("Marked wrong", "bad"));
}
