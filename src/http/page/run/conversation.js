// The questions of this tab's thread. The model is told the stored thread, so the screen follows it.

import { Problem, json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/widgets.js";
import { Exchange } from "./exchange.js";
/** @import { Run, RunPage } from "../types.js" */

const THREAD = "threadId";
const PAGE_SIZE = 50;
/** Another tab has seldom added more, and each run comes with its cards. */
const CATCH_UP_SIZE = 3;
const POLL_MS = 2000;

export class Conversation {
  /** @type {Exchange[]} oldest first */
  #exchanges = [];
  /** False after a reload, until the thread's latest questions have arrived. */
  #isLoaded = !this.threadId;
  #list = h("div");
  #earlier = h("div", "earlier");
  #ask;

  /** @param {(query: string) => void} ask */
  constructor(ask) {
    this.#ask = ask;
    this.element = h("div", "exchanges", this.#earlier, this.#list);
  }

  get threadId() {
    return sessionStorage.getItem(THREAD) ?? undefined;
  }

  get isLoaded() {
    return this.#isLoaded;
  }

  get isEmpty() {
    return this.#exchanges.length === 0 && this.#isLoaded;
  }

  get latest() {
    return this.#exchanges.at(-1);
  }

  startAfresh() {
    sessionStorage.removeItem(THREAD);
    [this.#exchanges, this.#isLoaded] = [[], true];
    fill(this.#list);
    fill(this.#earlier);
  }

  /** @param {string} question one that is about to be sent */
  add(question) {
    return this.#insert(new Exchange(question, this.#ask), this.#exchanges.length);
  }

  /** @param {Exchange} exchange */
  remove(exchange) {
    this.#exchanges = this.#exchanges.filter((other) => other !== exchange);
    exchange.element.remove();
  }

  /**
   * Takes note that the service has begun to answer.
   * @param {Exchange} exchange
   * @param {{ threadId: string, runId: string }} run
   */
  started(exchange, { threadId, runId }) {
    sessionStorage.setItem(THREAD, threadId);
    // Catching up may have found the run before its stream arrived.
    const copy = this.#find(runId);
    if (copy && copy !== exchange) this.remove(copy);
  }

  /** Shows the questions that were asked before a reload, or in another tab. */
  async catchUp() {
    if (!this.#isLoaded) return this.#loadPage("");
    const known = new Set(this.#exchanges.map((exchange) => exchange.runId));
    /** @type {string | null} */
    let cursor = "";
    while (cursor !== null) {
      const page = await this.#fetch(cursor, CATCH_UP_SIZE);
      page?.items.forEach((run) => this.#show(run));
      cursor = page && !page.items.some((run) => known.has(run.id)) ? page.next : null;
    }
  }

  /** @param {string} cursor */
  async #loadPage(cursor) {
    const page = await this.#fetch(cursor, PAGE_SIZE);
    if (!page) return;
    page.items.forEach((run) => this.#show(run));
    this.#isLoaded = true;
    const [{ next }, failure] = [page, h("div")];
    const more = next && action("Show earlier questions", failure, () => this.#loadPage(next));
    fill(this.#earlier, more, more && failure);
  }

  /**
   * @param {string} cursor
   * @param {number} limit
   * @returns {Promise<RunPage | null>} null without a thread, or if it was left meanwhile
   */
  async #fetch(cursor, limit) {
    const { threadId } = this;
    if (!threadId) return null;
    const query = new URLSearchParams({ threadId, source: "query", limit: `${limit}` });
    if (cursor) query.set("cursor", cursor);
    const page = await json(`api/runs?${query}`);
    return threadId === this.threadId ? page : null;
  }

  /** @param {Run} run */
  #show(run) {
    if (run.replayOf || this.#find(run.id)) return;
    const exchange = new Exchange(run.query, this.#ask);
    exchange.finish(run);
    // Ids sort by time. A last question without one is still being sent, so it stays last.
    const next = this.#exchanges.findIndex(
      (other) => other.runId > run.id || (!other.runId && other === this.latest),
    );
    this.#insert(exchange, next < 0 ? this.#exchanges.length : next);
    if (run.status === "running") this.#awaitEnd(exchange);
  }

  /**
   * A run may be going on in another tab, or its service may have died. Either way it will end.
   * @param {Exchange} exchange
   */
  async #awaitEnd(exchange) {
    while (this.#exchanges.includes(exchange)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      try {
        const run = await json(`api/runs/${encodeURIComponent(exchange.runId)}`);
        if (run.status !== "running") return exchange.finish(run);
      } catch (error) {
        // An outage passes, but a refusal would only be repeated.
        if (error instanceof Problem && error.status < 500) {
          return exchange.breakOff(error);
        }
      }
    }
  }

  /** @param {string} runId */
  #find(runId) {
    return this.#exchanges.find((exchange) => exchange.runId === runId);
  }

  /**
   * @param {Exchange} exchange
   * @param {number} index
   */
  #insert(exchange, index) {
    this.#list.insertBefore(exchange.element, this.#exchanges[index]?.element ?? null);
    this.#exchanges.splice(index, 0, exchange);
    return exchange;
  }
}
