// A proposed call of an outside tool, and what the tool replied.

import { h } from "../lib/dom.js";
import { disclosure, listing, loading, notice } from "../lib/widgets.js";
/** @import { Tone } from "../lib/widgets.js" */
/** @import { CallOutcome, ProposedCall } from "../types.js" */

/** @type {Record<CallOutcome["status"], [Tone, string]>} */
const OUTCOMES = {
  ok: ["good", "The tool ran."],
  error: ["bad", "The tool reported a failure."],
  unknown: [
    "warn",
    "The call was sent, but no reply came, so it may or may not have been carried out. " +
      "It will not be sent again. Check what happened before you ask again.",
  ],
};

/** @param {ProposedCall} call */
export function proposedCall({ tool, server, arguments: given }) {
  // Invisible characters could hide or reorder part of what is being approved.
  const text = JSON.stringify(given ?? {}, null, 2).replace(
    /\p{Cf}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
  const name = h("p", {}, "Tool: ", h("code", {}, tool), ", on ", h("code", {}, server));
  return h("div", "card-body stack", name, h("pre", "unclipped", text));
}

/**
 * A call is stored as unanswered before it is sent, so `unknown` is final only once the wait ends.
 * @param {CallOutcome | null | undefined} outcome
 */
export function isUnderWay(outcome) {
  return Date.parse(outcome?.awaitedUntil ?? "") > Date.now();
}

export function awaitingReply() {
  return loading("Waiting for the tool's reply…");
}

/** @param {CallOutcome} outcome */
export function callOutcome(outcome) {
  if (isUnderWay(outcome)) return awaitingReply();
  const { status, sentence, result } = outcome;
  const [tone, verdict] = OUTCOMES[status];
  const hasResult = result !== null && result !== undefined;
  return h(
    "div",
    "stack",
    notice(tone, verdict),
    status === "unknown" ? disclosure("The cause", listing(sentence)) : listing(sentence),
    hasResult && disclosure("The whole result", listing(result)),
  );
}
