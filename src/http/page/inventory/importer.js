// From a dropped file to an import: a dry run, corrections, then confirming and undoing.

import { Problem, json, request } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { action, button, icon, loading, notice } from "../lib/widgets.js";
import { Corrections, mappingControls } from "./mapping.js";
import { changesOf, drawReport } from "./report.js";
/** @import { ImportReport, Layout } from "../types.js" */

const IMPORTS = "api/inventory/imports";
/** Kept so that a reload does not take the undo button away. */
const LATEST = "latestImport";

/** @typedef {{ file: File, corrections: Corrections, layout?: Layout }} Draft */

export class Importer {
  #stage = h("div", { class: "stack", tabindex: -1 });
  #picker = h("input", { type: "file", class: "visually-hidden", onchange: () => this.#picked() });
  #dryRun = new AbortController();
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
      h("span", "muted", "CSV or a spreadsheet. Nothing changes until you confirm."),
    );
    this.element = h("section", { class: "importer", "aria-label": "Import" }, zone, this.#stage);
    this.#showLatest();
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

  /** @param {Draft} draft */
  async #preview(draft) {
    this.#dryRun.abort();
    const { signal } = (this.#dryRun = new AbortController());
    this.#stage.ariaBusy = "true";
    // What is confirmed must be what was shown.
    this.#stage.querySelector(".button.primary")?.setAttribute("aria-disabled", "true");
    /** @type {ImportReport | Error} */
    const outcome = await upload(draft, signal).catch((error) => error);
    if (signal.aborted) return;
    if (!(outcome instanceof Error)) draft.layout = outcome;
    else if (outcome instanceof Problem && outcome.body.headers) {
      draft.layout = { headers: outcome.body.headers, fields: outcome.body.fields };
    }
    this.#showDraft(draft, outcome);
  }

  /**
   * @param {Draft} draft
   * @param {ImportReport | Error} outcome
   */
  #showDraft(draft, outcome) {
    const focused = this.#stage.querySelector(":focus")?.getAttribute("name");
    const failed = outcome instanceof Error;
    const correctable = draft.layout || (outcome instanceof Problem && outcome.status === 422);
    const failure = h("div");
    const confirm = action("Confirm import", failure, () => this.#commit(draft), {
      kind: "primary",
    });
    const cancel = button("Cancel", () => (this.#showLatest(), this.#picker.focus()));
    const panel = h(
      "div",
      "panel stack",
      h("h2", {}, `Check ${draft.file.name}`),
      failed ? notice("bad", outcome.message) : drawReport(outcome),
      draft.layout && h("h3", "label", "The column read for each field"),
      correctable && mappingControls(draft.layout, draft.corrections, () => this.#preview(draft)),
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

  /** @param {Draft} draft */
  async #commit(draft) {
    const report = await upload(draft);
    const said = `Imported ${draft.file.name}: ${changesOf(report)}.`;
    sessionStorage.setItem(LATEST, JSON.stringify({ id: report.id, said }));
    this.#showLatest();
    this.#settled(said);
  }

  #showLatest() {
    this.#dryRun.abort();
    this.#stage.ariaBusy = null;
    const latest = JSON.parse(sessionStorage.getItem(LATEST) ?? "null");
    if (!latest) return fill(this.#stage);
    const failure = h("div");
    const undo = action("Undo", failure, () => this.#undo(latest.id), { icon: "replay" });
    fill(this.#stage, notice("good", h("div", "heading", h("p", {}, latest.said), undo)), failure);
  }

  /** @param {string} id */
  async #undo(id) {
    await request(`${IMPORTS}/${encodeURIComponent(id)}`, { method: "DELETE" });
    sessionStorage.removeItem(LATEST);
    fill(this.#stage, notice("plain", "The import was undone."));
    this.#settled("The import was undone.");
  }

  /** @param {string} said */
  #settled(said) {
    announce(said);
    this.#stage.focus();
    this.#stockChanged();
  }
}

/**
 * @param {Draft} draft
 * @param {AbortSignal} [dryRun] makes it a dry run, which may be abandoned
 * @returns {Promise<ImportReport>}
 */
function upload({ file, corrections }, dryRun) {
  const query = corrections.query();
  if (dryRun) query.set("dryRun", "true");
  const body = new FormData();
  body.set("file", file);
  return json(`${IMPORTS}?${query}`, { method: "POST", body, signal: dryRun });
}
