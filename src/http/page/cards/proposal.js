// A change to the stock, or a call of an outside tool, that waits for a person, and what became of it.

import { Problem, json } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { moment, number, plural, quantity, words } from "../lib/format.js";
import { action, badge, notice } from "../lib/widgets.js";
import { awaitingReply, callOutcome, isUnderWay, proposedCall } from "./call.js";
/** @import { Tone } from "../lib/widgets.js" */
/** @import { Proposal, ProposedChange } from "../types.js" */

export const PROPOSALS = "api/proposals";

/** A longer wait overflows `setTimeout`, which then fires at once. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;
const POLL_MS = 1500;

/** @type {Record<Proposal["status"], [string, Tone]>} */
const STATUSES = {
  pending: ["Waiting for approval", "warn"],
  approved: ["Approved", "good"],
  rejected: ["Rejected", "plain"],
  expired: ["Expired", "plain"],
};

/**
 * A green "Approved" would pass for success, which an approved call need not have had.
 * @param {Pick<Proposal, "status" | "outcome">} proposal
 * @returns {[string, Tone]}
 */
function standing({ status, outcome }) {
  if (isUnderWay(outcome)) return ["Approved, under way", "plain"];
  if (outcome?.status === "error") return ["Approved, but failed", "bad"];
  if (outcome?.status === "unknown") return ["Approved, no reply", "warn"];
  return STATUSES[status];
}

/** @param {Pick<Proposal, "status" | "outcome">} proposal */
export function proposalBadge(proposal) {
  return badge(...standing(proposal));
}

/**
 * What is proposed. It has no status until its run has ended.
 * @param {Pick<Proposal, "summary" | "changes"> & Partial<Proposal>} proposal
 */
export function proposed({ summary, changes, status, call, outcome }) {
  const [isCall, isApproved] = [changes.length === 0, status === "approved"];
  const done = isCall ? "Call sent" : "Change made";
  const title = isApproved ? done : `Proposed ${isCall ? "call" : "change"}`;
  // A long list scrolls, so the title says how much is being approved.
  const count = changes.length > 1 ? ` (${plural(changes.length, "line")})` : "";
  const state = status ? proposalBadge({ status, outcome }) : badge("Nothing changed");
  const about = { class: "moves", tabindex: 0, "aria-label": "Before and after" };
  return [
    h("div", "card-head", h("h3", {}, title, count), state),
    call ? proposedCall(call) : h("p", "card-body muted", summary),
    !isCall && h("ul", about, changes.flatMap(bothEnds).map(move)),
  ];
}

/**
 * A transfer changes a figure at two places.
 * @param {ProposedChange} change
 */
function bothEnds(change) {
  const { toLocation: location, toBefore: before, toAfter: after } = change;
  return before && after ? [change, { ...change, location, before, after }] : [change];
}

/** @param {ProposedChange} change */
function move({ name, sku, location, figure, before, after, unit }) {
  const where = [sku && sku !== name && `SKU ${sku}`, location].filter(Boolean).join(" · ");
  const isShort = Number(after) < 0;
  const figures = h(
    "p",
    "shift",
    h("span", "muted", number(before)),
    h("span", { class: "muted", "aria-hidden": "true" }, " → "),
    h("span", "visually-hidden", " to "),
    h("strong", { class: isShort && "bad" }, quantity(after, unit)),
  );
  return h(
    "li",
    {},
    h("div", {}, h("strong", {}, name), h("p", "label", where)),
    h("div", "numeric", figures, h("p", "label", words(figure), isShort && ", below zero")),
  );
}

/**
 * A proposal with its buttons, which keeps up with its status.
 * @param {Proposal} first
 * @param {(proposal: Proposal) => void} [settled] hears when it stops waiting
 */
export function liveProposal(first, settled) {
  const path = `${PROPOSALS}/${encodeURIComponent(first.id)}`;
  const element = h("div", { class: "card", "data-card": "proposal", tabindex: -1 });
  const failure = h("div");
  let shown = first;

  /** @param {Proposal} proposal */
  const draw = (proposal) => {
    shown = proposal;
    element.dataset.status = proposal.status;
    const ending = proposal.status === "pending" ? [choices, readOnly, failure] : verdict(proposal);
    fill(element, proposed(proposal), h("div", "card-foot stack", ending));
    if (isUnderWay(proposal.outcome)) awaitReply();
  };
  // It goes on behind another view, and ends with the service's own wait.
  const awaitReply = async () => {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    /** @type {Proposal} */
    const latest = await json(path).catch(() => shown);
    if (isUnderWay(latest.outcome)) awaitReply();
    else redraw(latest);
  };
  /** @param {Proposal} proposal */
  const redraw = (proposal) => {
    const hadFocus = element.contains(document.activeElement);
    draw(proposal);
    if (hadFocus) element.focus({ preventScroll: true });
    announce(`${standing(proposal)[0]}: ${proposal.summary}`);
    settled?.(proposal);
  };
  /** @param {Proposal} proposal */
  const update = (proposal) => {
    // A slow reply must not bring the buttons back.
    if (proposal.status !== "pending" && shown.status === "pending") redraw(proposal);
  };
  // Where the service does not answer, the buttons stay, and pressing one says so.
  const recheck = () => json(path).then(update, () => {});
  /** @param {string} verb */
  const decide = (verb) => async () => {
    if (first.call && verb === "approve") fill(failure, awaitingReply());
    try {
      update(await json(`${path}/${verb}`, { method: "POST" }));
    } catch (error) {
      // It may have been decided elsewhere, or by this request if only its reply was lost.
      if (!(error instanceof Problem) || error.status === 409) await recheck();
      throw error;
    }
  };
  const choices = h(
    "div",
    "actions for-writers",
    action("Approve", failure, decide("approve"), { kind: "primary" }),
    action("Reject", failure, decide("reject")),
    h("p", "label", `Nothing changes until you approve. It expires ${moment(first.expiresAt)}.`),
  );
  const readOnly = h(
    "p",
    "label for-readers",
    'Your key may only ask and read. To approve or reject, press "Change key" at the top.',
  );

  draw(first);
  if (first.status === "pending") {
    element.addEventListener("recheck", recheck);
    const wait = Math.min(Date.parse(first.expiresAt) - Date.now() + 1000, LONGEST_WAIT_MS);
    if (wait > 0) setTimeout(() => element.isConnected && recheck(), wait);
  }
  return element;
}

/** @param {Proposal} proposal */
function verdict({ status, detail, outcome }) {
  if (outcome) return callOutcome(outcome);
  if (status === "approved") return notice("good", "The change is recorded, with these figures.");
  if (status === "rejected") return notice("plain", "Nothing was changed.");
  return notice("warn", h("p", {}, "Nothing was changed."), detail && h("p", {}, detail));
}

/**
 * Catches up with what was decided in another view, tab or terminal.
 * @param {Element} within
 */
export function recheckProposals(within) {
  for (const card of within.querySelectorAll("[data-card=proposal][data-status=pending]")) {
    card.dispatchEvent(new Event("recheck"));
  }
}
