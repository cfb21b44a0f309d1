// A run beside its replay.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { badge, notice } from "../lib/widgets.js";
import { runLink, shortfall } from "./answer.js";
import { drawDecision } from "./decision.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Replay, Run } from "../types.js" */

/**
 * @param {Run} before
 * @param {Replay} replay
 */
export function comparison(before, { run: after, changes }) {
  const differences = changes.map(({ kind, summary }) =>
    h("li", {}, badge(words(kind), "warn"), h("span", {}, summary)),
  );
  const length = Math.max(before.decisions.length, after.decisions.length);
  const decisions = Array.from({ length }, (_, index) =>
    pair(`decision ${index + 1}`, [before, after], (run) => {
      const decision = run.decisions.at(index);
      return decision ? drawDecision(decision) : h("p", "muted", "None was made.");
    }),
  );
  const answers = pair("answer", [before, after], (run) => [
    run.response && h("p", "prose", run.response),
    shortfall(run),
  ]);
  return h(
    "section",
    "panel stack comparison",
    h("div", "heading", h("h2", {}, "Replay"), h("a", { href: runLink(after.id) }, "The new run")),
    changes.length > 0 ? h("ul", "changes", differences) : notice("good", "Nothing changed."),
    decisions,
    answers,
  );
}

/**
 * @param {string} subject
 * @param {[Run, Run]} runs
 * @param {(run: Run) => Child} draw
 */
function pair(subject, runs, draw) {
  const sides = runs.map((run, side) =>
    h("div", "stack", h("h3", "label", `${side ? "New" : "Old"} ${subject}`), draw(run)),
  );
  return h("div", "pair", sides);
}
