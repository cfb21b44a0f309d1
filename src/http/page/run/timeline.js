// A stored run's chain of decisions, and where its time went.

import { drawCard } from "../cards/card.js";
import { h, sized } from "../lib/dom.js";
import { duration, number, percent } from "../lib/format.js";
import { bullets, disclosure, listing, terms } from "../lib/widgets.js";
import { drawDecision } from "./decision.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Decision, Run, Turn } from "../types.js" */

/**
 * The model's turns and the calls that they made, in the order in which they happened.
 * @param {Run} run
 */
export function timeline({ turns, decisions, durationMs, proposals }) {
  // A run that has not ended has no duration yet.
  const ends = [...turns, ...decisions].map((span) => span.startMs + span.durationMs);
  const whole = Math.max(durationMs, ...ends);
  // A proposal stands with the answer, where its status is live.
  const proposing = new Set(proposals.map((proposal) => proposal.decisionId));
  const calls = decisions.map((call) => (proposing.has(call.id) ? { ...call, card: null } : call));
  const entries = [
    ...turns.map((turn) => ({ span: turn, kind: "model", content: modelTurn(turn) })),
    ...calls.map((call) => ({ span: call, kind: call.outcome, content: toolCall(call) })),
  ].sort((a, b) => a.span.startMs - b.span.startMs);
  const items = entries.map(({ span, kind, content }) => {
    const shares = { from: span.startMs / whole, share: span.durationMs / whole };
    const clock = h("span", "clock", `${(span.startMs / 1000).toFixed(2)} s`);
    const [label, ...rest] = content;
    const head = h("div", "span-head", h("span", {}, label), sized(h("span", "span"), shares));
    return h(
      "li",
      { "data-kind": kind, "data-step": span.startMs },
      clock,
      h("div", "stack", head, ...rest),
    );
  });
  return h("ol", "timeline", items);
}

/**
 * @param {Turn} turn
 * @returns {Child[]}
 */
function modelTurn({ durationMs, inputTokens, outputTokens, thinking }) {
  const tokens = `${number(inputTokens)} tokens in, ${number(outputTokens)} out`;
  return [
    [h("strong", {}, "Model"), ` · ${duration(durationMs)} · ${tokens}`],
    thinking && disclosure("Its thinking, which is not checked", h("p", "prose muted", thinking)),
  ];
}

/**
 * @param {Decision} decision
 * @returns {Child[]}
 */
function toolCall(decision) {
  const ran = decision.outcome !== "rejected";
  // Only a tool that returned has a sentence, and a time.
  const took = decision.sentence === null ? "did not finish" : duration(decision.durationMs);
  const record = terms("record", [
    ["The call as written", listing(decision.rawCall)],
    ["The tool said", decision.sentence],
    ["The tool returned", decision.result !== null && listing(decision.result)],
  ]);
  return [
    [h("strong", {}, "Decision"), ` · ${ran ? took : "did not run"}`],
    drawDecision(decision),
    decision.card && drawCard(decision.card),
    examples(decision),
    disclosure(ran ? "Raw call and result" : "Raw call", record),
  ];
}

/** @param {Decision} decision */
function examples({ examplesShown = [] }) {
  const lines = examplesShown.map(
    ({ question, tool, source, similarity }) =>
      `“${question}” went to ${tool} (${source}, ${percent(similarity)} alike)`,
  );
  return lines.length > 0 && disclosure("The examples it was shown", bullets(lines));
}
