// From a chosen file to an import: a check, corrections, then confirming.

import { Problem, json } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { button, icon, loading, notice } from "../lib/widgets.js";
import { checkPanel } from "./check.js";
import { Corrections } from "./corrections.js";
import { importHistory } from "./history.js";
import { changesOf } from "./report.js";
import { FileChanged, IMPORTS, progressBar, upload } from "./upload.js";
/** @import { Tone } from "../lib/widgets.js" */
/** @import { PastImport } from "../types.js" */
/** @import { Draft } from "./check.js" */
/** @import { Outline, Report } from "./types.js" */

const MOVED =
  "The stock has moved since this file was checked, so nothing was imported. " +
  "Here is what it would do now.";

export class Importer {
  /** What became of the last import. */
  #said = h("div", { class: "stack", tabindex: -1 });
  #stage = h("div", { class: "stack for-writers", tabindex: -1 });
  #picker = h("input", { type: "file", class: "visually-hidden", onchange: () => this.#picked() });
  #zone = h(
    "label",
    "dropzone for-writers",
    this.#picker,
    icon("upload"),
    h("span", {}, h("strong", {}, "Choose a stock file"), " or drop it here"),
    h(
      "span",
      "muted",
      "Or a count, a delivery or sales, as CSV or a spreadsheet. Nothing changes until you confirm.",
    ),
  );
  #history = importHistory((name) => this.#settled("good", `The import of ${name} was undone.`));
  #dryRun = new AbortController();
  #isImporting = false;
  /** @type {File | null} one that was chosen during an import */
  #next = null;
  /** @type {Draft | null} one whose file changed on disk, kept for its corrections */
  #outdated = null;
  #stockChanged;

  /** @param {() => void} stockChanged */
  constructor(stockChanged) {
    this.#stockChanged = stockChanged;
    const about = { class: "importer", "aria-label": "Import" };
    this.element = h("section", about, this.#zone, this.#said, this.#stage, this.#history.elements);
    // Closing the tab would stop the import with nobody told.
    addEventListener("beforeunload", (event) => this.#isImporting && event.preventDefault());
  }

  refresh() {
    this.#history.refresh();
  }

  /** @param {File} file */
  open(file) {
    // A read-only key has no drop zone, but a file can be dropped anywhere.
    if (this.#zone.offsetParent === null) return;
    if (!this.#isImporting) return (fill(this.#said), this.#start(file));
    this.#next = file;
    this.#say("plain", `${file.name} will be checked once this import has ended.`);
  }

  #picked() {
    const file = this.#picker.files?.[0];
    if (file) this.open(file);
    // So that choosing the same file again counts as a change.
    this.#picker.value = "";
  }

  /** @param {File} file */
  async #start(file) {
    const earlier = this.#outdated?.file.name === file.name ? this.#outdated : null;
    this.#outdated = null;
    await this.#check({ file, corrections: earlier?.corrections ?? new Corrections() });
  }

  /**
   * @param {Draft} draft
   * @param {string} [news] why it is being checked again
   * @param {boolean} [isOnShow] its panel stays, dimmed, so the reader keeps their place
   */
  async #check(draft, news, isOnShow = false) {
    this.#dryRun.abort();
    const { signal } = (this.#dryRun = new AbortController());
    const { element, advance } = progressBar("Comparing with the stock");
    if (isOnShow) {
      this.#stage.ariaBusy = "true";
      // What is confirmed must be what was shown.
      for (const control of this.#stage.querySelectorAll(".button.primary"))
        control.ariaDisabled = "true";
    } else {
      this.#show(
        workPanel(
          `Checking ${draft.file.name}`,
          element,
          button("Cancel", () => this.#cancel()),
        ),
      );
    }
    // The model is slow, so it is asked only at first.
    const options = { dryRun: "true", askModel: String(!draft.outline) };
    /** @type {Report | Error} */
    const outcome = await upload(draft, options, signal, advance).catch((error) => error);
    if (signal.aborted) return;
    if (outcome instanceof FileChanged) return this.#askForAgain(draft, outcome);
    if (!(outcome instanceof Error)) {
      draft.outline = outcome;
      draft.corrections.recall(outcome.rememberedMap);
      announce(`${draft.file.name}: ${changesOf(outcome)}. Not yet imported.`);
    } else if (outcome instanceof Problem && outcome.body.headers) {
      const { sheet = null, sheets = [] } = outcome.body.sheet
        ? outcome.body
        : (draft.outline ?? {});
      draft.outline = /** @type {Outline} */ ({ ...outcome.body, sheet, sheets });
    }
    this.#showCheck(draft, outcome, news, isOnShow);
  }

  /**
   * @param {Draft} draft
   * @param {Report | Error} outcome
   * @param {string} [news]
   * @param {boolean} [isOnShow]
   */
  #showCheck(draft, outcome, news, isOnShow) {
    const panel = checkPanel(draft, outcome, news, {
      recheck: () => this.#check(draft, undefined, true),
      cancel: () => this.#cancel(),
      confirm: (report) => this.#import(draft, report),
    });
    if (!isOnShow) return this.#show(panel);
    const focused = this.#stage.querySelector(":focus")?.getAttribute("name");
    this.#stage.ariaBusy = null;
    fill(this.#stage, panel);
    const control = focused && panel.querySelector(`[name="${CSS.escape(focused)}"]`);
    if (control instanceof HTMLElement) {
      control.closest("details")?.toggleAttribute("open", true);
      control.focus();
    }
  }

  /**
   * @param {Draft} draft
   * @param {Report} checked
   */
  async #import(draft, checked) {
    const { name } = draft.file;
    this.#isImporting = true;
    const ending = await this.#send(draft, checked);
    this.#isImporting = false;
    const next = this.#next;
    this.#next = null;
    fill(this.#said);
    fill(this.#stage);
    if (typeof ending === "string") this.#settled("good", ending);
    else if (next) this.#settled("bad", `${name}: ${ending.message}`);
    else if (ending instanceof FileChanged) this.#askForAgain(draft, ending);
    else {
      this.#stockChanged();
      if (ending instanceof Problem && ending.status === 409) await this.#check(draft, MOVED);
      else this.#showCheck(draft, checked, ending.message);
    }
    if (next) await this.#start(next);
  }

  /**
   * @param {Draft} draft
   * @param {Report} checked
   * @returns {Promise<string | Error>} what the import did, or why it did nothing
   */
  async #send(draft, checked) {
    const stopper = new AbortController();
    const title = `Importing ${draft.file.name}`;
    const { element, advance } = progressBar("Saving");
    this.#show(
      workPanel(
        title,
        element,
        button("Stop", () => stopper.abort()),
      ),
    );
    /** @type {{ items: PastImport[] } | Error} */
    const before = await json(IMPORTS).catch((error) => error);
    if (before instanceof Error) return before;
    try {
      const options = { confirm: checked.check, askModel: "false" };
      return result(await upload(draft, options, stopper.signal, advance));
    } catch (error) {
      if (error instanceof Problem || error instanceof FileChanged) return error;
      this.#show(workPanel(title, loading("Finding out whether anything was imported…")));
      return fateOf(checked, before.items, stopper.signal.aborted);
    }
  }

  /**
   * @param {Draft} draft
   * @param {FileChanged} reason
   */
  #askForAgain(draft, reason) {
    this.#outdated = draft;
    const choose = button("Choose the file", () => this.#picker.click());
    this.#show(notice("warn", h("p", {}, reason.message, " Nothing was imported."), choose));
  }

  /** @param {HTMLElement} content */
  #show(content) {
    this.#stage.ariaBusy = null;
    fill(this.#stage, content);
    this.#stage.focus({ preventScroll: true });
    // A file can be dropped anywhere on the page, and "Confirm import" is at the foot of a panel.
    (this.#said.firstChild ? this.#said : this.#stage).scrollIntoView();
  }

  #cancel() {
    this.#dryRun.abort();
    this.#stage.ariaBusy = null;
    fill(this.#stage);
    this.#picker.focus();
  }

  /**
   * @param {Tone} tone
   * @param {string} text
   */
  #say(tone, text) {
    fill(this.#said, notice(tone, text));
    announce(text);
    this.#said.focus();
  }

  /**
   * @param {Tone} tone
   * @param {string} text
   */
  #settled(tone, text) {
    this.#say(tone, text);
    this.#stockChanged();
  }
}

/**
 * @param {string} title
 * @param {HTMLElement} progress
 * @param {HTMLElement} [stop]
 */
function workPanel(title, progress, stop) {
  return h("div", "panel stack", h("h2", {}, title), progress, stop && h("div", "actions", stop));
}

/**
 * An import whose reply never came may have been made all the same. Only the service knows.
 * @param {Report} checked
 * @param {PastImport[]} before
 * @param {boolean} wasStopped
 */
async function fateOf(checked, before, wasStopped) {
  /** @type {{ items: PastImport[] } | null} */
  const after = await json(`${IMPORTS}?wait=true`).catch(() => null);
  if (!after) {
    return new Error(
      "The service does not answer, so the file may or may not have been imported. " +
        "Confirming it again will not import it twice.",
    );
  }
  const isMade = after.items.some(
    ({ id, source }) => source === checked.source.name && !before.some((old) => old.id === id),
  );
  if (!isMade) {
    const cause = wasStopped ? "The import was stopped" : "The connection broke off";
    return new Error(`${cause}, and nothing was changed.`);
  }
  return wasStopped
    ? 'It was too late to stop: the file was imported. "Undo", below, takes it back.'
    : "The file was imported.";
}

/** @param {Report} report */
function result({ added, changed, archived, sales }) {
  const isSame = added + changed + archived === 0;
  if (!sales) return isSame ? "The stock already is as the file says." : "The file was imported.";
  if (isSame) return "These sales were counted already, so nothing was changed.";
  return sales.deducted > 0
    ? `The sales were imported, and taken off the stock of ${plural(sales.deducted, "product")}.`
    : "The sales were imported. The stock was not changed.";
}
