// The conversation. It is made once, so an answer goes on arriving while another view is shown.

import { recheckProposals } from "../cards/proposal.js";
import { ask, json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkReadiness } from "../lib/readiness.js";
import { button, icon } from "../lib/widgets.js";
import { Exchange } from "../run/exchange.js";
/** @import { ProductPage, RunPage } from "../types.js" */

const THREAD = "threadId";
const GENERAL_QUESTIONS = [
  "What is running low?",
  "What is out of stock?",
  "What do I need to order?",
  "How much stock do we have in total?",
];

/** @type {AbortController | null} */
let answering = null;

const suggestions = h("div", { class: "suggestions", role: "group", "aria-label": "Suggestions" });
const welcome = h(
  "div",
  "welcome",
  h("h1", {}, "Ask about your stock"),
  h("p", "muted", "Each answer shows the tool that the model chose, why, and what it found."),
  suggestions,
);
const exchanges = h("div", "exchanges");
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
const restart = button("New conversation", startAfresh, { kind: "quiet", icon: "plus" });
const composer = h("form", { class: "composer", onsubmit: submit }, input, send, stop);
const title = h("h1", "visually-hidden", "Conversation");
const view = h("div", "ask", welcome, title, exchanges, h("div", "dock", restart, composer));

let restored = false;

export function askView() {
  if (!restored) restore();
  restored = true;
  if (!exchanges.firstChild) suggest();
  recheckProposals(exchanges);
  showState();
  requestAnimationFrame(() => exchanges.lastElementChild?.scrollIntoView());
  return view;
}

function showState() {
  welcome.hidden = exchanges.hasChildNodes();
  title.hidden = restart.hidden = !welcome.hidden;
  send.hidden = answering !== null;
  stop.hidden = answering === null;
}

/** Brings back this tab's conversation after a reload. */
async function restore() {
  const threadId = sessionStorage.getItem(THREAD);
  if (!threadId) return;
  /** @type {RunPage | null} */
  const page = await json(`api/runs?${new URLSearchParams({ threadId })}`).catch(() => null);
  if (answering || exchanges.firstChild) return;
  // History that cannot be shown must not shape the next answer.
  if (!page) return sessionStorage.removeItem(THREAD);
  for (const run of page.items.filter((run) => !run.replayOf)) {
    const exchange = new Exchange(run.query, answer);
    exchange.finish(run);
    exchanges.prepend(exchange.element);
  }
  showState();
  exchanges.lastElementChild?.scrollIntoView();
}

/** Suggests questions, some of them about a product that is really there. */
async function suggest() {
  /** @param {string} question */
  const offer = (question) => button(question, () => answer(question));
  fill(suggestions, GENERAL_QUESTIONS.map(offer));
  /** @type {ProductPage | null} */
  const page = await json("api/inventory/products?limit=1").catch(() => null);
  const name = page?.items.at(0)?.name;
  if (!name || suggestions.children.length > GENERAL_QUESTIONS.length) return;
  suggestions.append(offer(`Is ${name} in stock?`), offer(`Show the stock history of ${name}`));
}

function startAfresh() {
  answering?.abort();
  sessionStorage.removeItem(THREAD);
  fill(exchanges);
  suggest();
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
  const exchange = new Exchange(query, answer);
  exchanges.append(exchange.element);
  showState();
  // On a phone, focus would raise the keyboard over the answer.
  if (matchMedia("(pointer: fine)").matches) input.focus();
  scrollTo(0, document.body.scrollHeight);
  try {
    const threadId = sessionStorage.getItem(THREAD) ?? undefined;
    for await (const event of ask({ query, threadId }, signal)) {
      if (event.type === "RUN_STARTED") sessionStorage.setItem(THREAD, event.threadId);
      following(() => exchange.take(event));
    }
  } catch (error) {
    const why = signal.aborted ? "Stopped." : /** @type {Error} */ (error).message;
    following(() => exchange.breakOff(signal.aborted ? "plain" : "bad", why, () => answer(query)));
    if (!signal.aborted) checkReadiness();
  }
  answering = null;
  recheckProposals(exchanges);
  if (document.activeElement === stop) input.focus();
  showState();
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
