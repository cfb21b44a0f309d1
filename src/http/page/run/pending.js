// The proposals that wait for a person, from any conversation, tab or terminal.

import { PROPOSALS, liveProposal } from "../cards/proposal.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { loader } from "../lib/widgets.js";
import { runLink } from "./answer.js";
/** @import { Proposal } from "../types.js" */

/** @param {(proposal: Proposal) => void} settled hears when one stops waiting */
export function pendingProposals(settled) {
  const element = h("div");
  /** @param {Proposal} proposal */
  const draw = (proposal) =>
    h(
      "div",
      "waiting",
      liveProposal(proposal, settled),
      proposal.runId && h("a", { class: "small", href: runLink(proposal.runId) }, "Run details"),
    );
  const refresh = loader(element, "Looking for proposals…", async () => {
    /** @type {Proposal[]} */
    const items = (await json(`${PROPOSALS}?status=pending`)).items;
    const about = { class: "stack", "aria-label": "Proposed changes" };
    return (
      items.length > 0 && h("section", about, h("h2", {}, "Proposed changes"), items.map(draw))
    );
  });
  return { element, refresh };
}
