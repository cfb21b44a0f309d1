// One stored run, at an address that can be shared.

import { json, post } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { action, badge, disclosure, listing, loader, loading, terms } from "../lib/widgets.js";
import { groundingMark, runBadge, runLink, shortfall } from "../run/answer.js";
import { feedback } from "../run/feedback.js";
import { markdown } from "../run/markdown.js";
import { backToRuns } from "../run/place.js";
import { drawProbe } from "../run/probe.js";
import { currentAnswer, proposalOf } from "../run/proposals.js";
import { replays } from "../run/replays.js";
import { isOutsideCall, runPath, runTitle, sourceBadge, timing } from "../run/summary.js";
import { timeline } from "../run/timeline.js";
/** @import { Grounding, Run } from "../types.js" */

const REFRESH_MS = 1500;

/** @param {string} id */
export function runView(id) {
  const content = h("div", "page");
  loader(content, "Loading the run…", async () => {
    /** @type {Run} */
    const run = await json(runPath(id));
    follow(run, content);
    return drawRun(run);
  })();
  return h("div", "page", backToRuns(), content);
}

/**
 * Keeps `content` up to date for as long as the run is going.
 * @param {Run} shown
 * @param {HTMLElement} content
 */
function follow(shown, content) {
  if (shown.status !== "running") return;
  setTimeout(async () => {
    if (!content.isConnected) return;
    // A service that is restarting will answer a later request.
    const run = await json(runPath(shown.id)).catch(() => shown);
    if (JSON.stringify(run) !== JSON.stringify(shown)) redraw(content, run);
    follow(run, content);
  }, REFRESH_MS);
}

/**
 * Draws a later state of the run, and opens again what the reader had opened.
 * @param {HTMLElement} content
 * @param {Run} run
 */
function redraw(content, run) {
  const before = disclosures(content);
  const [focused] = [...before].find(([, it]) => it.contains(document.activeElement)) ?? [];
  fill(content, ...drawRun(run));
  for (const [key, details] of disclosures(content)) {
    details.open = before.get(key)?.open ?? false;
    if (key === focused) details.querySelector("summary")?.focus({ preventScroll: true });
  }
}

/**
 * Each by its step of the timeline and its title, which stay the same as a run goes on.
 * @param {HTMLElement} content
 */
function disclosures(content) {
  /** @param {HTMLElement} details */
  const key = (details) =>
    `${details.closest("[data-step]")?.getAttribute("data-step")} ${details.firstChild?.textContent}`;
  return new Map([...content.querySelectorAll("details")].map((it) => [key(it), it]));
}

/** @param {Run} run */
function drawRun(run) {
  const isQuestion = run.source === "query";
  const canAskAgain = isQuestion && run.status !== "running";
  const replayed = canAskAgain ? replays(run) : null;
  const probed = h("div");
  const probe = async () => {
    fill(probed, loading("Asking again without each part of the question…"));
    fill(probed, drawProbe(await post(`${runPath(run.id)}/probe`, {})));
    announce("The probe has finished.");
  };
  const hasReason = run.decisions.some((decision) => decision.outcome !== "rejected");
  const actions = h(
    "div",
    "actions",
    replayed?.button,
    canAskAgain && hasReason && action("Test the reason", probed, probe),
    copyLink(),
  );
  const happened = run.turns.length + run.decisions.length > 0;
  // A call's own title holds its arguments, which the timeline shows better.
  const tool = isOutsideCall(run) && run.decisions.at(0)?.tool;
  const title = tool ? `Call to ${tool}` : runTitle(run);
  const setup = isOutsideCall(run)
    ? "The settings and tools at the time"
    : "The model, settings and tools it saw";
  return [
    h("div", "heading", h("div", {}, h("h1", {}, title), particulars(run)), actions),
    run.source === "import" && listing(run.query),
    probed,
    answerPanel(run),
    replayed?.section,
    happened && h("section", "stack", h("h2", {}, "Timeline"), timeline(run)),
    Boolean(run.setup) && disclosure(setup, listing(run.setup)),
  ];
}

/** @param {Run} run */
function particulars(run) {
  const thread = `#/runs?${new URLSearchParams({ threadId: run.threadId })}`;
  const hasThread = run.source === "query" && !run.replayOf;
  return h(
    "p",
    "about",
    runBadge(run),
    sourceBadge(run),
    h("span", {}, timing(run)),
    run.model && h("span", {}, isOutsideCall(run) && "Client: ", run.model),
    h("span", {}, "Run ", h("code", "run-id", run.id)),
    hasThread && h("a", { href: thread }, "Its conversation"),
    run.replayOf && h("a", { href: runLink(run.replayOf) }, "The run that it replays"),
  );
}

function copyLink() {
  // Browsers give no clipboard to a page served over plain HTTP from another machine.
  if (!isSecureContext) return null;
  const outcome = h("span", { class: "muted", role: "status" });
  const copy = async () => {
    await navigator.clipboard.writeText(location.href);
    fill(outcome, "Copied");
  };
  return [action("Copy link", outcome, copy), outcome];
}

/** @param {Run} run */
function answerPanel(run) {
  const { buttons, slot } = feedback(run);
  // An outside client gets the tool's own words, so there was no draft to check.
  const isCall = isOutsideCall(run);
  const checked = !isCall && groundingMark(run);
  const answer = h("div", "stack");
  /** @param {string} text */
  const write = (text) => fill(answer, isCall ? text && h("p", "prose", text) : markdown(text));
  write(currentAnswer(run));
  return h(
    "section",
    "panel stack",
    h("h2", "label", isCall ? "Result" : "Answer"),
    answer,
    run.proposals.map((proposal) => proposalOf(run, proposal, write)),
    shortfall(run),
    run.grounding.status === "replaced" && draft(run.grounding),
    run.status !== "running" && [h("div", "footer", checked, buttons), slot],
  );
}

/** @param {Grounding} grounding */
function draft({ draft, unsupported }) {
  const claims = unsupported.map(({ kind, text }) => badge(`${words(kind)}: ${text}`, "bad"));
  return terms("insight draft", [
    ["Model's draft", draft],
    ["Unsupported", claims],
  ]);
}
