// The form above the list of runs. Its fields have the names that `GET /api/runs` takes.

import { about } from "../lib/about.js";
import { toolNames } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { field, filterForm, select } from "../lib/widgets.js";
import { RUN_STATUSES } from "./answer.js";
import { lowConfidence } from "./decision.js";
import { SOURCES } from "./summary.js";

/** One control stands for two filters, so each choice is a piece of the address. */
const MARKS = [
  ["correct=false", "Marked wrong"],
  ["correct=true", "Marked right"],
  ["marked=true", "Marked either way"],
  ["marked=false", "Not marked"],
];

/**
 * Filters that only a link sets. Each shows as a ticked box, so that it can be cleared.
 * @type {Record<string, (value: string) => string>}
 */
const LINKED = {
  threadId: () => "One conversation",
  replayOf: () => "Replays of one run",
  firstTool: (tool) => `First chose ${tool}`,
  expectedTool: (tool) => `Expected ${tool}`,
  runnerUp: (tool) => `Runner-up ${tool}`,
};

/**
 * @param {URLSearchParams} filters
 * @param {Parameters<typeof filterForm>[0]} apply
 */
export function runFilters(filters, apply) {
  /** @type {(name: string, any: string, options: string[][]) => HTMLElement} */
  const choice = (name, any, options) =>
    select([["", any], ...options], filters.get(name), { name });
  /** @type {(name: string, yes: string, no: string) => HTMLElement} */
  const yesOrNo = (name, yes, no) =>
    filters.get(name) === "false"
      ? toggle(name, "false", no, true)
      : toggle(name, "true", yes, filters.has(name));
  const statuses = Object.entries(RUN_STATUSES).map(([value, [label]]) => [value, label]);
  const [mark] = MARKS.find(([piece]) => `&${filters}&`.includes(`&${piece}&`)) ?? [];
  const linked = Object.entries(LINKED).map(([name, label]) => {
    const value = filters.get(name);
    return value && toggle(name, value, label(value), true);
  });
  const sources = choice("source", "Any source", Object.entries(SOURCES));
  about().then(
    ({ hasInventory }) =>
      hasInventory || sources.querySelector("[value=import]:not(:checked)")?.remove(),
    () => {},
  );
  const search = { type: "search", name: "q", value: filters.get("q") };
  return filterForm(
    (chosen) => apply(withMark(chosen)),
    field("Search", h("input", { ...search, placeholder: "Words in a question or answer" })),
    field("Tool", toolChoice(filters.get("tool"))),
    field("Status", choice("status", "Any status", statuses)),
    field("Source", sources),
    field("Mark", select([["", "Any mark"], ...MARKS], mark, { name: "mark" })),
    h(
      "div",
      "toggles",
      confidenceToggle(filters.get("maxConfidence")),
      yesOrNo("rejected", "With a rejected call", "Without a rejected call"),
      yesOrNo("replaced", "Claims replaced", "No claims replaced"),
      linked,
    ),
  );
}

/** @param {URLSearchParams} chosen */
function withMark(chosen) {
  new URLSearchParams(chosen.get("mark") ?? "").forEach((value, name) => chosen.set(name, value));
  chosen.delete("mark");
  return chosen;
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} label
 * @param {boolean} checked
 */
function toggle(name, value, label, checked) {
  return h("label", "toggle", h("input", { type: "checkbox", name, value, checked }), label);
}

/** @param {string | null} tool */
function toolChoice(tool) {
  const tools = select([["", "Any tool"], ...(tool ? [[tool, tool]] : [])], tool, { name: "tool" });
  toolNames().then(
    (names) => tools.append(...names.filter((n) => n !== tool).map((n) => h("option", {}, n))),
    // The list of runs fails in the same way, and says why.
    () => {},
  );
  return tools;
}

/** @param {string | null} given the address's limit, which wins over the service's */
function confidenceToggle(given) {
  /** @param {string} most */
  const upTo = (most) =>
    toggle("maxConfidence", most, `Low confidence (up to ${percent(Number(most))})`, !!given);
  if (given) return upTo(given);
  const placeholder = h("span", { hidden: true });
  lowConfidence().then((low) => low !== null && placeholder.replaceWith(upTo(String(low))));
  return placeholder;
}
