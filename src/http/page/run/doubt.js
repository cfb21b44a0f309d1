// A run's doubt about its question, with a button for each other reading.

import { h } from "../lib/dom.js";
import { button, notice } from "../lib/widgets.js";
/** @import { Call, Doubt } from "../types.js" */

/**
 * Whether the tool asked for more, as for an ambiguous name, instead of failing.
 * @param {Call} call
 */
export function asksBack({ outcome, result }) {
  return outcome === "error" && Object(result).asksBack === true;
}

/**
 * The response without the words of doubt that end it, since the notice says them.
 * @param {string} response
 * @param {Doubt | null | undefined} doubt
 */
export function findings(response, doubt) {
  const start = doubt ? response.lastIndexOf(doubt.message) : -1;
  return start < 0 ? response : response.slice(0, start);
}

/**
 * @param {Doubt} doubt
 * @param {(query: string) => void} ask
 */
export function doubtNotice({ message, options }, ask) {
  const buttons = options.map(({ label, query }) => button(label, () => ask(query)));
  const about = { class: "readings", role: "group", "aria-label": "Other readings" };
  return notice("warn", h("p", {}, message), buttons.length > 0 && h("div", about, buttons));
}
