// A run's answer, and how far it can be trusted.

import { h } from "../lib/dom.js";
import { badge, icon, notice, outage } from "../lib/widgets.js";
import { markdown } from "./markdown.js";
/** @import { Tone } from "../lib/widgets.js" */
/** @import { Placement, Run } from "../types.js" */

/** @type {Record<Run["status"], [string, Tone]>} */
export const RUN_STATUSES = {
  completed: ["Completed", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "plain"],
  interrupted: ["Interrupted", "warn"],
  running: ["Running", "plain"],
};

/** @type {Partial<Record<Run["status"], string>>} */
const UNFINISHED = {
  cancelled: "Stopped before the answer was finished.",
  interrupted: "The service stopped before the answer was finished.",
  running: "This run is still going.",
};

/** @type {Record<string, string>} */
const LIMITS = {
  steps: "it had used all of its look-ups",
  tokens: "it had used all of its tokens",
  time: "its time was nearly up",
  context: "the model's context was full",
  retries: "too many calls were rejected",
  repeatedCall: "the model repeated a call",
  modelFailure: "the model failed",
};

const SERVICE_FAULTS = ["unavailable", "modelFailed", "timedOut"];

/** @param {string} id */
export function runLink(id) {
  return `#/runs/${encodeURIComponent(id)}`;
}

/** @param {Run} run */
export function runBadge(run) {
  return badge(...RUN_STATUSES[run.status]);
}

/**
 * The text, with cards where the model placed them.
 * @param {string} text
 * @param {Placement[]} placements
 * @param {Map<string, HTMLElement>} cards by decision
 */
export function answerParts(text, placements, cards) {
  // Offsets count code points, which a string's own indices do not.
  const characters = [...text];
  /** @type {HTMLElement[]} */
  const parts = [];
  let written = 0;
  /** @param {number} end */
  const writeUpTo = (end) => {
    parts.push(...markdown(characters.slice(written, end).join("").trim()));
    written = end;
  };
  for (const { decisionId, offset } of placements.toSorted((a, b) => a.offset - b.offset)) {
    const card = cards.get(decisionId);
    if (!card || parts.includes(card)) continue;
    // Punctuation right after a marker belongs to the words before it.
    const tail =
      characters
        .slice(offset)
        .join("")
        .match(/^\s*[.,;:!?]+/)?.[0] ?? "";
    writeUpTo(Math.max(offset + tail.length, written));
    parts.push(card);
  }
  writeUpTo(characters.length);
  return parts;
}

/** @param {Run} run */
export function groundingMark({ status, grounding, doubt, proposals }) {
  if (status !== "completed") return null;
  // True figures may still answer another question, so a doubted answer gets no tick.
  if (doubt) return h("span", "mark warn", icon("alert"), "May not be what you asked");
  switch (grounding.status) {
    case "verified":
      // Beside a proposal, a tick would read as "done".
      if (proposals.some(({ call }) => call)) return null;
      if (proposals.length > 0) return h("span", "mark", "Its figures were checked when proposed");
      return h("span", "mark good", icon("check"), "Checked against the results");
    case "replaced":
      return h("span", "mark warn", icon("alert"), "Unsupported claims were replaced");
    default:
      return h("span", "mark", "Not checked against the results");
  }
}

/**
 * Why a run has no answer, or only part of one.
 * @param {Run} run
 */
export function shortfall({ status, error, limit }) {
  if (error && SERVICE_FAULTS.includes(error.kind)) return unanswered(error.detail);
  if (error) return notice("bad", error.detail);
  const unfinished = UNFINISHED[status];
  if (unfinished) return notice("plain", unfinished);
  if (!limit) return null;
  return notice("plain", `Answered from the results so far, because ${LIMITS[limit] ?? limit}.`);
}

/** @param {string} cause a fault of the service, not of the question */
export function unanswered(cause) {
  return outage("bad", "The service could not answer.", cause);
}
