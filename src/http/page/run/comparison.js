// A run beside its replay.

import { h } from "../lib/dom.js";
import { moment, words } from "../lib/format.js";
import { badge, listing, notice } from "../lib/widgets.js";
import { shortfall } from "./answer.js";
import { drawDecision } from "./decision.js";
import { markdown } from "./markdown.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Run } from "../types.js" */
/** @import { Change, Replay } from "./types.js" */

/**
 * @param {Run} old
 * @param {Replay} replay
 * @param {Child} link stands beside the title
 * @param {Child} footer
 */
export function comparison(old, { run, changes, pairs }, link, footer) {
  /** @type {(of: Run, index: number | null) => Child} */
  const decision = (of, index) =>
    index === null ? h("p", "muted", "No such call was made.") : drawDecision(of.decisions[index]);
  /** @param {Run} of */
  const answer = (of) => [...markdown(of.response), shortfall(of)];
  return h(
    "section",
    "panel stack comparison",
    h("div", "heading", h("h2", {}, `Replay of ${moment(run.startedAt)}`), link),
    changes.length > 0
      ? h("ul", "changes", changes.map(drawChange))
      : notice("good", "Nothing changed."),
    pairs.map(({ before, after }) =>
      sideBySide("decision", decision(old, before), decision(run, after)),
    ),
    sideBySide("answer", answer(old), answer(run)),
    footer,
  );
}

/** @param {Change} change */
function drawChange({ kind, summary, before, after }) {
  // The rest is in the summary, or in the decisions and answers below.
  const hasText = kind === "setup" && [before, after].some(isText);
  /** @param {unknown} value */
  const text = (value) => (value === null ? h("p", "muted", "None.") : listing(value));
  return h(
    "li",
    {},
    badge(words(kind), "warn"),
    h("span", {}, summary),
    hasText && sideBySide("text", text(before), text(after)),
  );
}

/** @param {unknown} value */
function isText(value) {
  return value !== null && ["string", "object"].includes(typeof value);
}

/**
 * @param {string} subject
 * @param {Child} before
 * @param {Child} after
 */
function sideBySide(subject, before, after) {
  return h(
    "div",
    "pair",
    h("div", "stack", h("h3", "label", `Old ${subject}`), before),
    h("div", "stack", h("h3", "label", `New ${subject}`), after),
  );
}
