// One question in the conversation, drawn as its events arrive.

import { drawCard } from "../cards/card.js";
import { Problem, parseJson } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { button, disclosure, loading, notice } from "../lib/widgets.js";
import { answerParts, groundingMark, runLink, shortfall, unanswered } from "./answer.js";
import { drawDecision } from "./decision.js";
import { doubtNotice, findings } from "./doubt.js";
import { feedback } from "./feedback.js";
import { currentAnswer, proposalOf } from "./proposals.js";
/** @import { Call, Card, Doubt, Placement, Run, StreamEvent } from "../types.js" */

/** @typedef {{ call: Call, argumentText: string, element: HTMLElement }} Step */

export class Exchange {
  /** Empty until the service has taken the question. */
  runId = "";
  /** @type {Map<string, Step>} */
  #steps = new Map();
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  /** @type {Placement[]} */
  #placements = [];
  #text = "";
  /** @type {Doubt | null} */
  #doubt = null;
  #question;
  #ask;
  #thoughts = h("p", "prose muted");
  #thinking = disclosure("The model's thinking, which is not checked", this.#thoughts);
  #chain = h("div", "chain");
  #answer = h("div", "answer");
  #ending = h("div", "ending", loading("Choosing a tool…"));

  /**
   * @param {string} question
   * @param {(query: string) => void} ask asks another question in the same conversation
   */
  constructor(question, ask) {
    this.#question = question;
    this.#ask = ask;
    this.#thinking.hidden = true;
    const parts = [this.#thinking, this.#chain, this.#answer, this.#ending];
    this.element = h("article", "exchange", h("h2", "question", question), parts);
  }

  /** @param {StreamEvent} event */
  take(event) {
    switch (event.type) {
      case "RUN_STARTED":
        this.runId = event.runId;
        break;
      case "REASONING_MESSAGE_CONTENT":
        this.#thinking.hidden = false;
        this.#thoughts.append(event.delta);
        break;
      case "TOOL_CALL_START": {
        const { toolCallId: id, toolCallName: tool, metadata } = event;
        this.#show({ ...metadata, id, tool, arguments: null });
        fill(this.#ending, loading("Looking it up…"));
        announce(`Chose ${tool}.`);
        break;
      }
      case "TOOL_CALL_ARGS":
      case "TOOL_CALL_END":
      case "TOOL_CALL_RESULT":
        this.#advance(event);
        break;
      case "ACTIVITY_SNAPSHOT":
        this.#addCard(event.content.toolCallId, event.content);
        break;
      case "CUSTOM":
        if (event.name === "rejectedCall") this.#show(event.value);
        if (event.name === "doubt") this.#doubt = event.value;
        if (event.name === "cardPlacement") this.#write("", [event.value]);
        break;
      case "TEXT_MESSAGE_CONTENT":
        this.#write(event.delta, []);
        fill(this.#ending, loading("Writing…"));
        break;
      case "RUN_FINISHED":
        this.finish(event.result);
        announce(event.result.response);
        break;
      case "RUN_ERROR":
        throw new Problem(Number(event.code), { detail: event.message });
    }
  }

  /**
   * Draws the stored run, in place of whatever was streamed or drawn before.
   * @param {Run} run
   */
  finish(run) {
    this.runId = run.id;
    /** @param {string} answer */
    const rewrite = (answer) => {
      this.#text = answer;
      this.#layOut();
    };
    for (const decision of run.decisions) {
      this.#show(decision);
      const proposal = run.proposals.find(({ decisionId }) => decisionId === decision.id);
      if (proposal) {
        this.#cards.get(decision.id)?.remove();
        this.#cards.set(decision.id, proposalOf(run, proposal, rewrite));
      } else if (decision.card) this.#addCard(decision.id, decision.card);
    }
    this.#doubt = run.doubt;
    this.#placements = run.placements;
    rewrite(currentAnswer(run));
    if (run.status !== "completed") {
      const again = run.status !== "running" && this.#askAgain();
      return fill(this.#ending, shortfall(run), h("div", "footer", again, this.#link()));
    }
    const { buttons, slot } = feedback(run);
    const link = this.#link(` · ${duration(run.durationMs)}`);
    const doubt = run.doubt && doubtNotice(run.doubt, this.#ask);
    const footer = h("div", "footer", groundingMark(run), link, buttons);
    fill(this.#ending, doubt, shortfall(run), footer, slot);
  }

  /**
   * Ends without an answer, keeping what has arrived.
   * @param {Error} [error] none where the reader stopped it
   */
  breakOff(error) {
    this.#chain.querySelectorAll(".spinner").forEach((spinner) => spinner.remove());
    fill(this.#ending, whyEnded(error), h("div", "footer", this.#askAgain(), this.#link()));
  }

  #askAgain() {
    return button("Ask again", () => this.#ask(this.#question), { kind: "quiet", icon: "replay" });
  }

  #link(suffix = "") {
    return this.runId && h("a", { href: runLink(this.runId) }, `Run details${suffix}`);
  }

  /** @param {Call} call */
  #show(call) {
    const element = drawDecision(call);
    const earlier = this.#steps.get(call.id);
    if (earlier) earlier.element.replaceWith(element);
    else this.#chain.append(element);
    this.#steps.set(call.id, { call, argumentText: "", element });
  }

  /** @param {Extract<StreamEvent, { toolCallId: string }>} event */
  #advance(event) {
    const step = this.#steps.get(event.toolCallId);
    if (!step) return;
    if (event.type === "TOOL_CALL_ARGS") step.argumentText += event.delta;
    if (event.type === "TOOL_CALL_END") {
      this.#show({ ...step.call, arguments: parseJson(step.argumentText || "{}") });
    }
    if (event.type === "TOOL_CALL_RESULT") {
      const { outcome, sentence } = event.metadata;
      const error = outcome === "error" ? sentence : null;
      this.#show({ ...step.call, outcome, error, result: parseJson(event.content) });
      fill(this.#ending, loading("Reading the result…"));
    }
  }

  /**
   * @param {string} id
   * @param {Card} card
   */
  #addCard(id, card) {
    const element = this.#cards.get(id) ?? drawCard(card);
    if (!element) return;
    this.#cards.set(id, element);
    this.#layOut();
  }

  /**
   * @param {string} text
   * @param {Placement[]} placements
   */
  #write(text, placements) {
    this.#text += text;
    this.#placements.push(...placements);
    this.#layOut();
  }

  /** A card stands under its decision unless it has a place in the answer. */
  #layOut() {
    const parts = answerParts(findings(this.#text, this.#doubt), this.#placements, this.#cards);
    for (const [id, card] of this.#cards) {
      const unplaced = !parts.includes(card) && card.parentNode !== this.#chain;
      if (unplaced) this.#steps.get(id)?.element.after(card);
    }
    // A card that stays put keeps its scroll position and the keyboard's focus.
    this.#answer.querySelectorAll(":scope > .prose").forEach((passage) => passage.remove());
    parts.forEach((part, index) => {
      const present = this.#answer.children.item(index);
      if (present !== part) this.#answer.insertBefore(part, present);
    });
  }
}

/** @param {Error} [error] */
function whyEnded(error) {
  if (!error) return notice("plain", "Stopped.");
  const isOutage = error instanceof Problem && error.status >= 500;
  return isOutage ? unanswered(error.message) : notice("bad", error.message);
}
