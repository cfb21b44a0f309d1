// A run's proposals, and its answer as they are decided.

import { liveProposal } from "../cards/proposal.js";
/** @import { Proposal, Run } from "../types.js" */

/**
 * The response, without its words about any proposal that has stopped waiting. They say that
 * nothing has happened yet, while the proposal's card says what did.
 * @param {Run} run
 */
export function currentAnswer({ response, decisions, proposals }) {
  const settled = proposals.filter(({ status }) => status !== "pending");
  return decisions
    .filter(({ id }) => settled.some(({ decisionId }) => decisionId === id))
    .reduce((text, { sentence }) => text.replace(sentence ?? "", ""), response);
}

/**
 * A card for one of a run's proposals, which keeps the run up to date.
 * @param {Run} run
 * @param {Proposal} proposal
 * @param {(answer: string) => void} rewrite is given the answer once the proposal stops waiting
 */
export function proposalOf(run, proposal, rewrite) {
  return liveProposal(proposal, (settled) => {
    Object.assign(proposal, settled);
    rewrite(currentAnswer(run));
  });
}
