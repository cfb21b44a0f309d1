// Stored runs, with filters that live in the address so that a search can be shared.

import { proposalBadge } from "../cards/proposal.js";
import { json, toolNames } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, moment, percent, plural } from "../lib/format.js";
import {
  action,
  badge,
  empty,
  field,
  filterForm,
  heading,
  loader,
  select,
} from "../lib/widgets.js";
import { RUN_STATUSES, runBadge, runLink } from "../run/answer.js";
import { LOW_CONFIDENCE, confidences, wasSetAside } from "../run/decision.js";
/** @import { Decision, Run, RunPage } from "../types.js" */

const PAGE_SIZE = "25";

/** @param {URLSearchParams} filters as `GET /api/runs` takes them */
export function runsView(filters) {
  const results = h("div");
  const load = loader(results, "Loading runs…", () => drawRuns(filters));
  const form = filterControls(filters, async (chosen) => {
    filters = chosen;
    if (results.isConnected) history.replaceState(null, "", `#/runs?${chosen}`);
    await load();
    return `${plural(results.querySelectorAll("li").length, "run")} shown.`;
  });
  load();
  const lead = "Every question that was asked, with the decisions behind its answer.";
  return h("div", "page", heading("Runs", lead), form, results);
}

/**
 * @param {URLSearchParams} filters
 * @param {Parameters<typeof filterForm>[0]} apply
 */
function filterControls(filters, apply) {
  /** @type {(name: string, value: string, label: string) => HTMLElement} */
  const toggle = (name, value, label) => {
    const box = h("input", { type: "checkbox", name, value, checked: filters.has(name) });
    return h("label", "toggle", box, label);
  };
  const [tool, threadId] = [filters.get("tool"), filters.get("threadId")];
  const tools = select([["", "Any tool"], ...(tool ? [[tool, tool]] : [])], tool, { name: "tool" });
  toolNames().then(
    (names) => tools.append(...names.filter((n) => n !== tool).map((n) => h("option", {}, n))),
    // The list of runs fails in the same way, and says why.
    () => {},
  );
  const statuses = Object.entries(RUN_STATUSES).map(([value, [label]]) => [value, label]);
  const status = select([["", "Any status"], ...statuses], filters.get("status"), {
    name: "status",
  });
  const search = { type: "search", name: "q", value: filters.get("q") };
  const low = filters.get("maxConfidence") ?? String(LOW_CONFIDENCE);
  return filterForm(
    apply,
    field("Search", h("input", { ...search, placeholder: "Words in a question or answer" })),
    field("Tool", tools),
    field("Status", status),
    h(
      "div",
      "toggles",
      toggle("maxConfidence", low, `Low confidence (up to ${percent(Number(low))})`),
      toggle("rejected", "true", "With a rejected call"),
      toggle("marked", "true", "Marked right or wrong"),
      threadId && toggle("threadId", threadId, "One conversation"),
    ),
  );
}

/** @param {URLSearchParams} filters */
async function drawRuns(filters) {
  const query = new URLSearchParams(filters);
  query.set("limit", PAGE_SIZE);
  const list = h("ol", "runs");
  const failure = h("div");
  const addPage = async () => {
    /** @type {RunPage} */
    const { items, next } = await json(`api/runs?${query}`);
    const rows = items.map(runRow);
    list.append(...rows);
    if (list.isConnected) rows.at(0)?.querySelector("a")?.focus();
    query.set("cursor", next ?? "");
    more.hidden = !next;
  };
  const more = action("Show older runs", failure, addPage);
  await addPage();
  if (list.firstChild) return h("div", "stack", list, failure, h("div", "actions", more));
  if (filters.size > 0) return empty("No run matches", "Try fewer words, or clear a filter.");
  const link = h("a", { href: "#/" }, "Ask a question");
  return empty("No runs yet", link, ", and its decisions will be kept here.");
}

/** @param {Run} run */
function runRow(run) {
  const accepted = run.decisions.filter((decision) => decision.outcome !== "rejected");
  const setAside = run.decisions.filter(wasSetAside).length;
  const rejected = run.decisions.length - accepted.length - setAside;
  const weakest = accepted.toSorted((a, b) => lowerConfidence(a) - lowerConfidence(b)).at(0);
  const { feedback } = run;
  return h(
    "li",
    {},
    h("a", { href: runLink(run.id) }, run.query),
    h("span", "when", `${moment(run.startedAt)} · ${duration(run.durationMs)}`),
    h("p", "gist", run.error?.detail ?? run.response),
    h(
      "div",
      "traits",
      accepted.map((decision) => h("code", "tool", decision.tool)),
      run.status !== "completed" && runBadge(run),
      run.doubt && badge("Doubted", "warn"),
      setAside > 0 && badge("Thought again"),
      rejected > 0 && badge(`${rejected} rejected`, "bad"),
      run.grounding.status === "replaced" && badge("Claims replaced", "warn"),
      ...run.proposals.map(proposalBadge),
      run.replayOf && badge("Replay"),
      feedback && (feedback.correct ? badge("Marked right", "good") : badge("Marked wrong", "bad")),
      weakest && confidences(weakest),
    ),
  );
}

/** @param {Decision} decision */
function lowerConfidence({ confidence, measuredConfidence }) {
  return Math.min(confidence ?? 1, measuredConfidence ?? 1);
}
