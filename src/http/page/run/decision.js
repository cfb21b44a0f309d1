// One decision: the tool, what it was given, and what the model said about choosing it.

import { about } from "../lib/about.js";
import { h, sized } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { badge, notice, terms } from "../lib/widgets.js";
import { asksBack } from "./doubt.js";
/** @import { Call } from "../types.js" */

/** A tool that is less probable than this was no real rival. */
const LEAST_RUNNER_UP = 0.01;

/** @type {Promise<number | null> | null} */
let limit = null;

/** Up to this, the service's settings call a confidence low. Null where it cannot be asked. */
export function lowConfidence() {
  limit ??= about().then(
    (service) => service.lowConfidence,
    () => (limit = null),
  );
  return limit;
}

/** @param {Call} call */
export function drawDecision(call) {
  const notes = call.contextualNotes ?? [];
  const flags = call.unsupportedInReason ?? [];
  const title = h("div", "call", h("code", "tool", call.tool || "Unreadable call"), inputs(call));
  const state = wasSetAside(call) ? "set-aside" : (call.outcome ?? "pending");
  return h(
    "div",
    { class: "decision", "data-outcome": state },
    h("div", "decision-head", title, outcome(call)),
    terms("insight", [
      ["Stated reason", call.reasoningExplanation],
      ["Confidence", confidences(call)],
      ["Runners-up", runnersUp(call)],
      ["Notes", notes.length > 0 && notes.map((note) => h("span", "tag", note))],
      ["Doubted", call.signals?.map((signal) => signal.detail).join(" ")],
      ["Repairs", call.repairs?.join("; ")],
    ]),
    flags.length > 0 &&
      notice("warn", `The reason asserts what no look-up had shown: ${flags.join(", ")}`),
    !asksBack(call) && call.error && h("p", "decision-error", call.error),
  );
}

/** @param {Call} call */
export function wasSetAside({ outcome, signals }) {
  return outcome === "rejected" && Boolean(signals?.length);
}

/** @param {Call} call */
function inputs({ arguments: given }) {
  if (given === null || typeof given !== "object") return null;
  return Object.entries(given).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return h("code", "argument", h("span", "muted", `${name}: `), text);
  });
}

/** @param {Call} call */
function outcome(call) {
  if (wasSetAside(call)) return badge("Thought again", "warn");
  if (call.outcome === "rejected") return badge("Rejected", "bad");
  if (asksBack(call)) return badge("Needs more detail");
  if (call.outcome === "error") return badge("Tool error", "warn");
  return call.outcome
    ? null
    : h("span", { class: "spinner", role: "img", "aria-label": "Running" });
}

/** @param {Call} call */
export function confidences({ confidence, measuredConfidence }) {
  if (typeof confidence !== "number" && typeof measuredConfidence !== "number") return null;
  return h(
    "span",
    "confidences",
    meter("stated", confidence, "The number that the model wrote"),
    meter("measured", measuredConfidence, "The tool's probability, from the model's tokens"),
  );
}

/**
 * @param {string} kind
 * @param {number | null | undefined} share
 * @param {string} title
 */
function meter(kind, share, title) {
  if (typeof share !== "number") return h("span", "muted", `not ${kind}`);
  const element = h(
    "span",
    { class: "confidence", title },
    sized(h("span", "meter"), { share }),
    h("span", {}, h("strong", {}, percent(share)), ` ${kind}`),
  );
  lowConfidence().then((low) => element.classList.toggle("low", low !== null && share <= low));
  return element;
}

/** @param {Call} call */
function runnersUp({ alternatives = [] }) {
  const rivals = alternatives.filter(({ probability }) => probability >= LEAST_RUNNER_UP);
  if (rivals.length === 0) return null;
  return rivals.map(({ tool, probability, shared }) => {
    const title = shared && "An even share of a token that starts several tools' names";
    const share = ` ${shared ? "about " : ""}${percent(probability)}`;
    return h("span", { class: "runner-up", title }, h("code", {}, tool), share);
  });
}
