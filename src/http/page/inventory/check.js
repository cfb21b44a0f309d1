// A file that has been checked: what it would do or why it cannot, with the ways to correct it.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action, button, notice } from "../lib/widgets.js";
import { fieldLabel } from "./fields.js";
import { fileControls } from "./formats.js";
import { columnLabel, mappingControls } from "./mapping.js";
import { inWords, remedyIn } from "./remedies.js";
import { drawReport } from "./report.js";
/** @import { Suggestion } from "../types.js" */
/** @import { Corrections } from "./corrections.js" */
/** @import { MessageParts, Outline, Report } from "./types.js" */

/** @typedef {{ file: File, corrections: Corrections, outline?: Outline }} Draft */
/** @typedef {{ recheck: () => void, cancel: () => void, confirm: (report: Report) => Promise<void> }} Actions */

const CORRECTABLE = [400, 409, 422];

/**
 * @param {Draft} draft
 * @param {Report | Error} outcome
 * @param {string | undefined} news why it is shown again
 * @param {Actions} actions
 */
export function checkPanel(draft, outcome, news, { recheck, cancel, confirm }) {
  const { file, corrections, outline } = draft;
  const failed = outcome instanceof Error;
  const correctable =
    outline || (outcome instanceof Problem && CORRECTABLE.includes(outcome.status));
  const mayRepeat = !failed && Boolean(remedyIn(outcome.warningParts.flat(), "again"));
  const { sheets = [], sheet = null } = outline ?? {};
  const failure = h("div");
  const agreement = h("input", { type: "checkbox" });
  /** @param {Report} report */
  const agreed = (report) => async () => {
    if (report.alerts.length > 0 && !agreement.checked) {
      throw new Error("Read the warning above, and tick its box to import all the same.");
    }
    await confirm(report);
  };
  const next = failed
    ? !(outcome instanceof Problem && CORRECTABLE.includes(outcome.status)) &&
      button("Try again", recheck)
    : action("Confirm import", failure, agreed(outcome), { kind: "primary" });
  return h(
    "div",
    "panel stack",
    h("h2", {}, `Check ${file.name}`),
    news && notice("warn", news),
    correctable && fileControls(corrections, { sheets, sheet, mayRepeat }, recheck),
    failed
      ? [drawRefusal(outcome, corrections, recheck), drawSuggestions(outcome, draft, recheck)]
      : [drawAlerts(outcome, agreement, corrections, recheck), ...drawReport(outcome)],
    correctable && mappingControls(outline, corrections, recheck),
    failure,
    h("div", "actions", next, button("Cancel", cancel)),
  );
}

/**
 * @param {Error} refusal
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function drawRefusal(refusal, corrections, changed) {
  /** @type {MessageParts} */
  const parts = (refusal instanceof Problem && refusal.body.detailParts) || [refusal.message];
  const said = h("p", {}, inWords(parts, corrections.kind));
  if (!remedyIn(parts, "kind")?.values.includes("sales")) return notice("bad", said);
  const asSales = () => (corrections.setKind("sales"), changed());
  const asStock = () => (corrections.columns.set("updated", [""]), changed());
  const choices = [
    button("Import it as sales", asSales, { kind: "primary" }),
    button("It is stock, so leave its dates unread", asStock),
  ];
  return notice("warn", said, h("div", "readings", choices));
}

/**
 * @param {Report} report
 * @param {HTMLElement} agreement
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function drawAlerts({ alerts, warningParts }, agreement, corrections, changed) {
  // The warnings start with the alerts' messages.
  const parts = alerts.flatMap(({ renameLocation }, index) => [
    h("p", {}, inWords(warningParts[index], corrections.kind)),
    renameLocation &&
      button("It is the same place, renamed", () => {
        corrections.renames.push(renameLocation);
        changed();
      }),
  ]);
  const tick = h(
    "label",
    "agreement",
    agreement,
    "I have read this, and want to import all the same",
  );
  return alerts.length > 0 && notice("bad", h("div", "stack", parts, tick));
}

/**
 * @param {Error} refusal
 * @param {Draft} draft
 * @param {() => void} changed
 */
function drawSuggestions(refusal, { corrections, outline }, changed) {
  /** @type {Suggestion[]} */
  const suggestions = (refusal instanceof Problem && refusal.body.suggestions) || [];
  if (!outline || suggestions.length === 0) return null;
  const lines = suggestions.map(({ field, column, reason, runId }) => {
    const source = runId && [
      h("a", { href: `#/runs/${encodeURIComponent(runId)}` }, "The model says"),
      ": ",
    ];
    const choice = `${fieldLabel(field, corrections.kind)} from "${columnLabel(outline, column)}". `;
    return h("p", {}, h("strong", {}, choice), source, reason);
  });
  const accept = button("Use these columns", () => {
    corrections.accept(suggestions);
    if (outline.sheet) corrections.options.set("sheet", outline.sheet);
    changed();
  });
  return notice("plain", lines, accept);
}
