// One stored run, at an address that can be shared.

import { liveProposal } from "../cards/proposal.js";
import { json, post } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { duration, moment, words } from "../lib/format.js";
import { action, badge, disclosure, icon, listing } from "../lib/widgets.js";
import { loader, loading, terms } from "../lib/widgets.js";
import { groundingMark, runBadge, runLink, shortfall } from "../run/answer.js";
import { comparison } from "../run/comparison.js";
import { feedback } from "../run/feedback.js";
import { drawProbe } from "../run/probe.js";
import { timeline } from "../run/timeline.js";
/** @import { Grounding, Run } from "../types.js" */

const REFRESH_MS = 1500;

/** @param {string} id */
export function runView(id) {
  const content = h("div", "page");
  const load = loader(content, "Loading the run…", async () => {
    /** @type {Run} */
    const run = await json(`api/runs/${encodeURIComponent(id)}`);
    if (run.status === "running") setTimeout(() => content.isConnected && load(), REFRESH_MS);
    return drawRun(run);
  });
  load();
  return h("div", "page", h("a", { class: "back", href: "#/runs" }, icon("back"), "Runs"), content);
}

/** @param {Run} run */
function drawRun(run) {
  const replayed = h("div");
  const replay = async () => {
    fill(replayed, loading("Asking again, with today's settings and stock…"));
    const outcome = await post(`api/runs/${encodeURIComponent(run.id)}/replay`, {});
    fill(replayed, comparison(run, outcome));
    announce("The replay has finished.");
  };
  const probed = h("div");
  const probe = async () => {
    fill(probed, loading("Asking again without each part of the question…"));
    fill(probed, drawProbe(await post(`api/runs/${encodeURIComponent(run.id)}/probe`, {})));
    announce("The probe has finished.");
  };
  const isQuestion = run.source === "query";
  const hasReason = run.decisions.some((decision) => decision.outcome !== "rejected");
  const thread = `#/runs?${new URLSearchParams({ threadId: run.threadId })}`;
  const about = h(
    "p",
    "about",
    runBadge(run),
    [moment(run.startedAt), duration(run.durationMs), run.model].map((t) => h("span", {}, t)),
    h("a", { href: thread }, "Its conversation"),
    run.replayOf && h("a", { href: runLink(run.replayOf) }, "The run that it replays"),
  );
  const actions = h(
    "div",
    "actions",
    isQuestion && action("Replay", replayed, replay, { icon: "replay" }),
    isQuestion && hasReason && action("Test the reason", probed, probe),
    copyLink(),
  );
  const title = isQuestion ? run.query : "Which columns does this file have?";
  const happened = run.turns.length + run.decisions.length > 0;
  return [
    h("div", "heading", h("div", {}, h("h1", {}, title), about), actions),
    !isQuestion && listing(run.query),
    replayed,
    probed,
    answerPanel(run),
    happened && h("section", "stack", h("h2", {}, "Timeline"), timeline(run)),
    Boolean(run.setup) && disclosure("The model, settings and tools it saw", listing(run.setup)),
  ];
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
  return h(
    "section",
    "panel stack",
    h("h2", "label", "Answer"),
    run.response && h("p", "prose", run.response),
    run.proposals.map((proposal) => liveProposal(proposal)),
    shortfall(run),
    run.grounding.status === "replaced" && draft(run.grounding),
    run.status !== "running" && [h("div", "footer", groundingMark(run), buttons), slot],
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
