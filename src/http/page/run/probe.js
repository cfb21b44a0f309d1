// Which words of a question its first decision rested on.

import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { terms } from "../lib/widgets.js";
import { table } from "../cards/table.js";
/** @import { Choice, Probe } from "../types.js" */

/** @param {Probe} probe */
export function drawProbe({ tool, reasoningExplanation, whole, words, summary }) {
  const columns = [
    { key: "leftOut", label: "Left out" },
    { key: "tool", label: "Tool chosen" },
    { key: "probability", label: `Probability of ${tool}` },
  ];
  /**
   * @param {string} leftOut
   * @param {Choice} choice
   */
  const row = (leftOut, { tool, probability }) => ({
    leftOut,
    tool,
    probability: probability === null ? null : percent(probability),
  });
  const rows = [row("(nothing)", whole), ...words.map((part) => row(part.text, part))];
  const parts = words.map((part) => h(part.changesTheTool ? "mark" : "span", {}, part.text));
  return h(
    "section",
    "panel stack probe",
    h("h2", "label", "What the choice rested on"),
    terms("insight", [
      ["Question", parts],
      ["Stated reason", reasoningExplanation],
    ]),
    h("p", {}, summary),
    table("The question without each part", columns, rows),
  );
}
