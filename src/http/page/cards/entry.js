// One entry of a product's ledger, in words.

import { h } from "../lib/dom.js";
import { number, signed, words } from "../lib/format.js";
import { badge } from "../lib/widgets.js";
import { runLink } from "../run/answer.js";
/** @import { Point } from "../types.js" */

/** @type {Record<string, string>} */
const KINDS = {
  reserve: "Put aside",
  release: "Released",
  order: "Ordered",
  sales_file: "Imported sales",
};

/** @param {string} kind */
export function kindLabel(kind) {
  return KINDS[kind] ?? words(kind);
}

/** @param {Point} entry */
export function entryKind({ kind, reversed }) {
  return [kindLabel(kind), reversed && " ", reversed && badge("Reversed")];
}

/**
 * Its change in what is committed or incoming, if it left what is on hand alone.
 * @param {Point} entry
 */
export function otherFigureChange({ change, committedChange, incomingChange }) {
  if (Number(change)) return null;
  if (Number(committedChange ?? 0)) return `${signed(String(committedChange))} committed`;
  return Number(incomingChange ?? 0) ? `${signed(String(incomingChange))} incoming` : null;
}

/** @param {Point} entry */
export function entryChange(entry) {
  return otherFigureChange(entry) ?? (entry.change ? signed(entry.change) : number(null));
}

/**
 * Why it was made, as far as anyone said.
 * @param {Point} entry
 */
export function entryCause({ note, reason, runId }) {
  return [
    note && h("p", {}, note),
    reason && h("p", "label", `The model's stated reason: ${reason}`),
    runId && h("a", { class: "small", href: runLink(runId) }, "Run details"),
  ];
}
