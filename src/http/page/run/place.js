// The reader's place in the list of runs, kept while they look at one of them.

import { h } from "../lib/dom.js";
import { icon } from "../lib/widgets.js";

/**
 * The list's filters, the run that was opened, and how far down the window its row was.
 * @typedef {{ filters: string, runId: string, top: number }} Place
 */

const STORED = "placeInRuns";

let isReturningByLink = false;

/** @param {Place} place */
export function keepPlace(place) {
  // The history entry is for the browser's Back, and the stored copy for the link on a run's page.
  history.replaceState({ ...history.state, [STORED]: place }, "");
  sessionStorage.setItem(STORED, JSON.stringify(place));
}

/**
 * Where to put a reader who is coming back to the list with these filters.
 * @param {URLSearchParams} filters
 */
export function placeIn(filters) {
  /** @type {Place | null | undefined} */
  const place = isReturningByLink ? storedPlace() : history.state?.[STORED];
  isReturningByLink = false;
  return place?.filters === String(filters) ? place : null;
}

export function backToRuns() {
  const filters = storedPlace()?.filters;
  const href = filters ? `#/runs?${filters}` : "#/runs";
  const onclick = () => (isReturningByLink = true);
  return h("a", { class: "back", href, onclick }, icon("back"), "Runs");
}

/** @returns {Place | null} */
function storedPlace() {
  return JSON.parse(sessionStorage.getItem(STORED) ?? "null");
}
