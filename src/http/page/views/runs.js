// Stored runs, with filters that live in the address so that a search can be shared.

import { proposalBadge } from "../cards/proposal.js";
import { about } from "../lib/about.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { action, badge, empty, heading, loader } from "../lib/widgets.js";
import { runBadge, runLink } from "../run/answer.js";
import { confidences, wasSetAside } from "../run/decision.js";
import { runFilters } from "../run/filters.js";
import { pendingProposals } from "../run/pending.js";
import { keepPlace, placeIn } from "../run/place.js";
import { currentAnswer } from "../run/proposals.js";
import { markBadge, runTitle, sourceBadge, timing } from "../run/summary.js";
/** @import { Decision, Run, RunPage } from "../types.js" */

const PAGE_SIZE = "25";

/** @param {URLSearchParams} filters as `GET /api/runs` takes them */
export function runsView(filters) {
  const results = h("div");
  let place = placeIn(filters);
  const load = loader(results, "Loading runs…", () => drawRuns(filters, place?.runId));
  const form = runFilters(filters, async (chosen) => {
    [filters, place] = [chosen, null];
    if (results.isConnected) history.replaceState(history.state, "", `#/runs?${chosen}`);
    await load();
    return `${plural(results.querySelectorAll("li").length, "run")} shown.`;
  });
  const pending = pendingProposals(load);
  // Another program's calls wait in no conversation, and there may be no Inventory view to list them.
  const listed = about().then(
    ({ hasInventory }) => (hasInventory ? undefined : pending.refresh()),
    () => {},
  );
  Promise.all([load(), listed]).then(() => {
    const link = place && results.querySelector(`a[href="${CSS.escape(runLink(place.runId))}"]`);
    if (!place || !(link instanceof HTMLElement) || !link.isConnected) return;
    scrollBy(0, link.getBoundingClientRect().top - place.top);
    link.focus({ preventScroll: true });
  });
  const lead = "Every question and call, with the decisions behind its answer.";
  return h("div", "page", heading("Runs", lead), pending.element, form, results);
}

/**
 * @param {URLSearchParams} filters
 * @param {string} [downTo] the id of a run that the list must reach
 */
async function drawRuns(filters, downTo) {
  const query = new URLSearchParams(filters);
  query.set("limit", PAGE_SIZE);
  const list = h("ol", "runs");
  const failure = h("div");
  const addPage = async () => {
    /** @type {RunPage} */
    const { items, next } = await json(`api/runs?${query}`);
    const rows = items.map((run) => runRow(run, filters));
    list.append(...rows);
    if (list.isConnected) rows.at(0)?.querySelector("a")?.focus();
    query.set("cursor", next ?? "");
    more.hidden = !next;
    return next;
  };
  const more = action("Show older runs", failure, addPage);
  let next = await addPage();
  // A page can be empty and still have a next one. Ids sort by time.
  while (next && (!list.firstChild || (downTo && next > downTo))) next = await addPage();
  if (list.firstChild) return h("div", "stack", list, failure, h("div", "actions", more));
  if (filters.size > 0) return empty("No run matches", "Try fewer words, or clear a filter.");
  const link = h("a", { href: "#/" }, "Ask a question");
  return empty("No runs yet", link, ", and its decisions will be kept here.");
}

/**
 * @param {Run} run
 * @param {URLSearchParams} filters
 */
function runRow(run, filters) {
  const accepted = run.decisions.filter((decision) => decision.outcome !== "rejected");
  const setAside = run.decisions.filter(wasSetAside).length;
  const rejected = run.decisions.length - accepted.length - setAside;
  // Under the filter for low confidence, the row shows the decision that met it.
  const tool = filters.get("tool")?.toLowerCase();
  const rated = filters.has("maxConfidence")
    ? run.decisions.filter((decision) => !tool || decision.tool.toLowerCase() === tool)
    : accepted;
  const weakest = rated.toSorted((a, b) => lowerConfidence(a) - lowerConfidence(b)).at(0);
  const onclick = () =>
    keepPlace({ filters: String(filters), runId: run.id, top: link.getBoundingClientRect().top });
  /** @type {HTMLElement} */
  const link = h("a", { href: runLink(run.id), onclick }, runTitle(run));
  return h(
    "li",
    {},
    link,
    h("span", "when", timing(run)),
    h("p", "gist", run.error?.detail ?? gist(run)),
    h(
      "div",
      "traits",
      accepted.map((decision) => h("code", "tool", decision.tool)),
      sourceBadge(run),
      run.status !== "completed" && runBadge(run),
      run.doubt && badge("Doubted", "warn"),
      setAside > 0 && badge("Thought again"),
      rejected > 0 && badge(`${rejected} rejected`, "bad"),
      run.grounding.status === "replaced" && badge("Claims replaced", "warn"),
      ...run.proposals.map(proposalBadge),
      run.replayOf && badge("Replay"),
      markBadge(run.feedback),
      weakest && confidences(weakest),
    ),
  );
}

/** @param {Run} run */
function gist(run) {
  return currentAnswer(run).trim() || run.proposals.map(({ summary }) => summary).join(" ");
}

/** @param {Decision} decision */
function lowerConfidence({ confidence, measuredConfidence }) {
  return Math.min(confidence ?? 1, measuredConfidence ?? 1);
}
