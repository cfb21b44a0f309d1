// The conversation. It is made once, so an answer goes on arriving while another view is shown.

import { recheckProposals } from "../cards/proposal.js";
import { Problem, ask } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkReadiness } from "../lib/readiness.js";
import { button, icon, loading, notice } from "../lib/widgets.js";
import { Conversation } from "../run/conversation.js";
import { welcomeScreen } from "./welcome.js";
/** @import { Exchange } from "../run/exchange.js" */

/** @type {AbortController | null} */
let answering = null;

const conversation = new Conversation(answer);
const welcome = welcomeScreen(answer);
const status = h("div", "ask-status");
const input = h("textarea", {
  rows: 1,
  placeholder: "Ask a question",
  "aria-label": "Question",
  enterkeyhint: "send",
  onkeydown: (event) => {
    const { key, shiftKey, isComposing } = /** @type {KeyboardEvent} */ (event);
    if (key === "Enter" && !shiftKey && !isComposing) submit(event);
    if (key === "Escape") answering?.abort();
  },
});
const send = h("button", { class: "button primary round", "aria-label": "Ask" }, icon("send"));
const stop = button("Stop", () => (answering?.abort(), input.focus()), { icon: "stop" });
// It takes the place of Send, so that the second half of a double click does not land on Stop.
const busy = h("span", "round", h("span", "spinner"));
const restart = button("New conversation", startAfresh, { kind: "quiet", icon: "plus" });
const composer = h("form", { class: "composer", onsubmit: submit }, input, stop, send, busy);
const title = h("h1", "visually-hidden", "Conversation");
const dock = h("div", "dock", status, restart, composer);
const view = h("div", "ask", welcome.element, title, conversation.element, dock);

for (const type of ["visibilitychange", "focus"]) {
  addEventListener(type, () => {
    // Before a question is sent this is done again, and a failure is shown then.
    if (document.hidden || !view.isConnected || !conversation.isLoaded) return;
    conversation.catchUp().catch(() => {});
  });
}

export function askView() {
  if (!conversation.isLoaded) restore();
  else if (conversation.isEmpty) welcome.refresh();
  recheckProposals(conversation.element);
  showState();
  requestAnimationFrame(() => conversation.latest?.element.scrollIntoView());
  return view;
}

function showState() {
  welcome.element.hidden = !conversation.isEmpty;
  title.hidden = restart.hidden = conversation.element.hidden = conversation.isEmpty;
  send.hidden = answering !== null;
  stop.hidden = busy.hidden = answering === null;
}

/** Brings back this tab's conversation after a reload. A failure keeps it for another try. */
async function restore() {
  fill(status, loading("Loading the conversation…"));
  try {
    await conversation.catchUp();
    fill(status);
    if (conversation.isEmpty) welcome.refresh();
    showState();
    conversation.latest?.element.scrollIntoView();
  } catch (error) {
    const why = `The conversation is kept, but could not be loaded. ${/** @type {Error} */ (error).message}`;
    const failure = notice("bad", h("p", {}, why), button("Try again", restore));
    fill(status, !conversation.isLoaded && failure);
  }
}

function startAfresh() {
  answering?.abort();
  conversation.startAfresh();
  fill(status);
  welcome.refresh();
  showState();
  input.focus();
}

/** @param {Event} event */
function submit(event) {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || answering) return;
  input.value = "";
  answer(question);
}

/** @param {string} query */
async function answer(query) {
  if (answering) return;
  answering = new AbortController();
  const { signal } = answering;
  const exchange = conversation.add(query);
  fill(status);
  showState();
  // On a phone, focus would raise the keyboard over the answer.
  if (matchMedia("(pointer: fine)").matches) input.focus();
  scrollTo(0, document.body.scrollHeight);
  try {
    // Every earlier question that will shape the answer has to be on screen first.
    await Promise.race([conversation.catchUp(), aborted(signal)]);
    if (view.isConnected) scrollTo(0, document.body.scrollHeight);
    for await (const event of ask({ query, threadId: conversation.threadId }, signal)) {
      if (event.type === "RUN_STARTED") conversation.started(exchange, event);
      following(() => exchange.take(event));
    }
  } catch (error) {
    if (signal.aborted) following(() => exchange.breakOff());
    else following(() => showFailure(exchange, query, /** @type {Error} */ (error)));
  }
  answering = null;
  checkReadiness();
  recheckProposals(conversation.element);
  if (document.activeElement === stop) input.focus();
  showState();
}

/** @param {AbortSignal} signal */
function aborted(signal) {
  return new Promise((resolve) => signal.addEventListener("abort", resolve));
}

/**
 * @param {Exchange} exchange
 * @param {string} query
 * @param {Error} error
 */
function showFailure(exchange, query, error) {
  const isTooLong = error instanceof Problem && error.status === 413;
  // Asking the same again would not help, so it goes back into the box to be shortened.
  if (isTooLong) input.value = `${query}\n${input.value}`.trim();
  if (!isTooLong || exchange.runId) return exchange.breakOff(error);
  conversation.remove(exchange);
  fill(status, notice("bad", "That question is too long. Shorten it and send it again."));
}

/**
 * Keeps the newest words in sight, unless the reader has scrolled away from them.
 * @param {() => void} change
 */
function following(change) {
  const atEnd = view.isConnected && scrollY + innerHeight > document.body.scrollHeight - 80;
  change();
  if (atEnd) scrollTo(0, document.body.scrollHeight);
}
