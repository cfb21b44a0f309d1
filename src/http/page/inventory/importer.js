// From a dropped file to an import: a dry run, corrections, then confirming.

import { Problem, json } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { action, button, icon, loading, notice } from "../lib/widgets.js";
import { advice } from "./advice.js";
import { fieldLabel } from "./fields.js";
import { IMPORTS, importHistory } from "./history.js";
import { Corrections, kindControl, mappingControls } from "./mapping.js";
import { changesOf, drawReport } from "./report.js";
/** @import { ImportReport, Layout, Suggestion } from "../types.js" */

const MOVED = "The stock has moved since this file was checked. Here is what it would do now.";

const CORRECTABLE = [400, 409, 422];

/** @typedef {{ file: File, corrections: Corrections, layout?: Layout }} Draft */

export class Importer {
  #stage = h("div", { class: "stack", tabindex: -1 });
  #picker = h("input", { type: "file", class: "visually-hidden", onchange: () => this.#picked() });
  #dryRun = new AbortController();
  #history = importHistory(() => this.#settled("The import was undone."));
  #stockChanged;

  /** @param {() => void} stockChanged */
  constructor(stockChanged) {
    this.#stockChanged = stockChanged;
    const zone = h(
      "label",
      "dropzone",
      this.#picker,
      icon("upload"),
      h("span", {}, h("strong", {}, "Choose a stock file"), " or drop it here"),
      h(
        "span",
        "muted",
        "Or a count, a delivery or sales, as CSV or a spreadsheet. Nothing changes until you confirm.",
      ),
    );
    const about = { class: "importer", "aria-label": "Import" };
    this.element = h("section", about, zone, this.#stage, this.#history.element);
  }

  refresh() {
    this.#history.refresh();
  }

  /** @param {File} file */
  open(file) {
    fill(this.#stage, h("div", "panel", loading(`Reading ${file.name}…`)));
    this.#preview({ file, corrections: new Corrections() });
  }

  #picked() {
    const file = this.#picker.files?.[0];
    if (file) this.open(file);
    // So that choosing the same file again counts as a change.
    this.#picker.value = "";
  }

  /**
   * @param {Draft} draft
   * @param {string} [news] why it is being checked again
   */
  async #preview(draft, news) {
    this.#dryRun.abort();
    const { signal } = (this.#dryRun = new AbortController());
    this.#stage.ariaBusy = "true";
    // What is confirmed must be what was shown.
    this.#stage.querySelector(".button.primary")?.setAttribute("aria-disabled", "true");
    // The model is slow, so it is asked only at first.
    const options = { dryRun: "true", askModel: String(!draft.layout) };
    /** @type {ImportReport | Error} */
    const outcome = await upload(draft, options, signal).catch((error) => error);
    if (signal.aborted) return;
    if (!(outcome instanceof Error)) {
      draft.layout = outcome;
      draft.corrections.recall(outcome.rememberedMap);
    } else if (outcome instanceof Problem && outcome.body.headers) {
      draft.layout = { headers: outcome.body.headers, fields: outcome.body.fields };
    }
    this.#showDraft(draft, outcome, news);
  }

  /**
   * @param {Draft} draft
   * @param {ImportReport | Error} outcome
   * @param {string} [news]
   */
  #showDraft(draft, outcome, news) {
    const focused = this.#stage.querySelector(":focus")?.getAttribute("name");
    const failed = outcome instanceof Error;
    const correctable =
      draft.layout || (outcome instanceof Problem && CORRECTABLE.includes(outcome.status));
    const again = () => this.#preview(draft);
    const failure = h("div");
    const agreement = h("input", { type: "checkbox" });
    const commit = async () => {
      if (failed) return;
      if (outcome.alerts.length > 0 && !(/** @type {HTMLInputElement} */ (agreement).checked)) {
        throw new Error("Read the warning above, and tick its box to import all the same.");
      }
      await this.#commit(draft, outcome.check);
    };
    const confirm = action("Confirm import", failure, commit, { kind: "primary" });
    const cancel = button("Cancel", () => (this.#clear(), this.#picker.focus()));
    const panel = h(
      "div",
      "panel stack",
      h("h2", {}, `Check ${draft.file.name}`),
      news && notice("warn", news),
      correctable && kindControl(draft.corrections, again),
      failed
        ? [
            drawRefusal(outcome, draft.corrections, again),
            drawSuggestions(outcome, draft.corrections, again),
          ]
        : [drawAlerts(outcome, agreement, draft.corrections, again), ...drawReport(outcome)],
      draft.layout && h("h3", "label", "The column read for each field"),
      correctable && mappingControls(draft.layout, draft.corrections, again),
      failure,
      h("div", "actions", !failed && confirm, cancel),
    );
    this.#stage.ariaBusy = null;
    fill(this.#stage, panel);
    if (!failed) announce(`${draft.file.name}: ${changesOf(outcome)}. Not yet imported.`);
    const control = focused && panel.querySelector(`[name="${CSS.escape(focused)}"]`);
    if (control instanceof HTMLElement) {
      control.closest("details")?.toggleAttribute("open", true);
      control.focus();
    }
  }

  /**
   * @param {Draft} draft
   * @param {string} check
   */
  async #commit(draft, check) {
    try {
      const report = await upload(draft, { confirm: check, askModel: "false" });
      this.#settled(result(report));
    } catch (error) {
      if (!(error instanceof Problem && error.status === 409)) throw error;
      await this.#preview(draft, MOVED);
    }
  }

  #clear() {
    this.#dryRun.abort();
    this.#stage.ariaBusy = null;
    fill(this.#stage);
  }

  /** @param {string} said */
  #settled(said) {
    this.#clear();
    fill(this.#stage, notice("good", said));
    announce(said);
    this.#stage.focus();
    this.#stockChanged();
  }
}

/** @param {ImportReport} report */
function result({ added, changed, archived, sales }) {
  const isSame = added + changed + archived === 0;
  if (!sales) return isSame ? "The stock already is as the file says." : "The file was imported.";
  if (isSame) return "These sales were counted already, so nothing was changed.";
  return sales.deducted > 0
    ? `The sales were imported, and taken off the stock of ${plural(sales.deducted, "product")}.`
    : "The sales were imported. The stock was not changed.";
}

/**
 * @param {Error} refusal
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function drawRefusal({ message }, corrections, changed) {
  const said = h("p", {}, advice(message, corrections.kind));
  if (corrections.kind || !message.includes("--kind sales")) return notice("bad", said);
  const asSales = () => (corrections.setKind("sales"), changed());
  const asStock = () => (corrections.columns.set("updated", [""]), changed());
  const choices = [
    button("Import it as sales", asSales, { kind: "primary" }),
    button("It is stock, so leave its dates unread", asStock),
  ];
  return notice("warn", said, h("div", "readings", choices));
}

/**
 * @param {ImportReport} report
 * @param {HTMLElement} agreement
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function drawAlerts({ alerts }, agreement, corrections, changed) {
  const parts = alerts.flatMap(({ message, renameLocation }) => [
    h("p", {}, advice(message, corrections.kind)),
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
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function drawSuggestions(refusal, corrections, changed) {
  const body = refusal instanceof Problem ? refusal.body : {};
  /** @type {Suggestion[]} */
  const suggestions = body.suggestions ?? [];
  const lines = suggestions.map(({ field, column, reason, runId }) => {
    const source = runId && [
      h("a", { href: `#/runs/${encodeURIComponent(runId)}` }, "The model says"),
      ": ",
    ];
    return h(
      "p",
      {},
      h("strong", {}, `${fieldLabel(field, corrections.kind)} from "${column}". `),
      source,
      reason,
    );
  });
  const accept = button("Use these columns", () => {
    corrections.accept(suggestions);
    if (body.sheet) corrections.options.set("sheet", body.sheet);
    changed();
  });
  return lines.length > 0 && notice("plain", lines, accept);
}

/**
 * @param {Draft} draft
 * @param {Record<string, string>} options
 * @param {AbortSignal} [signal]
 * @returns {Promise<ImportReport>}
 */
function upload({ file, corrections }, options, signal) {
  const query = corrections.query();
  const savedAt = new Date(file.lastModified).toISOString();
  for (const [name, value] of Object.entries({ ...options, savedAt })) query.set(name, value);
  const body = new FormData();
  body.set("file", file);
  return json(`${IMPORTS}?${query}`, { method: "POST", body, signal });
}
