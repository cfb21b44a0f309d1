// A person's mark on a run. Others can change it too, so the stored mark is read before each change.

import { json, post, request } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { action, button, notice } from "../lib/widgets.js";
import { expectationForm } from "./expectation.js";
import { markBadge, runPath } from "./summary.js";
/** @import { Feedback, Run } from "../types.js" */

const RECHECK = "recheck";
const CHANGED_MEANWHILE =
  "Someone changed this mark while the form was open. It is shown above. " +
  "Press Save again to replace it with yours.";

for (const event of ["hashchange", "focus"]) {
  // The delay lets a new view take its place first.
  addEventListener(event, () => setTimeout(recheckMarks));
}

/**
 * Buttons that store or remove a mark, and a slot for its details and for what they ask.
 * @param {Run} run
 */
export function feedback(run) {
  const { buttons, slot } = new Marking(run);
  return { buttons, slot };
}

class Marking {
  #run;
  #path;
  /** @type {Feedback | null} */
  #mark = null;
  /** Counts what was shown, so that a slow look at the stored mark cannot undo a later change. */
  #version = 0;
  #details = h("div");
  #dialogue = h("div", "for-writers");
  #badge = h("span", "for-readers");
  #remove = action("Remove mark", this.#dialogue, () => this.#unmark(), { kind: "quiet" });
  #right = this.#verdictButton("Right", true);
  #wrong = this.#verdictButton("Wrong", false);
  #controls = h(
    "div",
    { class: "verdict for-writers", role: "group", "aria-label": "Was this answer right?" },
    [this.#remove, this.#right, this.#wrong],
  );
  buttons = h("div", "verdict", this.#badge, this.#controls);
  slot = h("div", "feedback-slot stack", this.#details, this.#dialogue);

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
    this.#path = `${runPath(run.id)}/feedback`;
    this.#show(run.feedback ?? null);
    // A failure here can wait: a press of a button would report it.
    this.#controls.addEventListener(RECHECK, () => this.#readStored().catch(() => {}));
  }

  /**
   * @param {string} label
   * @param {boolean} correct
   */
  #verdictButton(label, correct) {
    const icon = correct ? "check" : "cross";
    return action(label, this.#dialogue, () => this.#choose(correct), { kind: "quiet", icon });
  }

  /** @param {Feedback | null} mark */
  #show(mark) {
    this.#mark = mark;
    this.#right.ariaPressed = String(mark?.correct === true);
    this.#wrong.ariaPressed = String(mark?.correct === false);
    this.#remove.hidden = !mark;
    fill(this.#badge, markBadge(mark));
    fill(this.#details, mark && details(mark));
  }

  /** @returns {Promise<Feedback | null>} */
  async #readStored() {
    const version = this.#version;
    const stored = await json(this.#path);
    if (version === this.#version && !isSame(stored, this.#mark)) this.#show(stored);
    return stored;
  }

  /** @param {Feedback | null} mark null removes it */
  async #store(mark) {
    if (mark) mark = (await post(this.#path, mark)).feedback;
    else await request(this.#path, { method: "DELETE" });
    this.#version++;
    this.#show(mark);
    announce(mark ? `Marked ${verdict(mark.correct)}.` : "The mark is removed.");
  }

  /** @param {boolean} correct */
  async #choose(correct) {
    const stored = await this.#readStored();
    if (stored?.correct !== correct) {
      if (stored && hasDetails(stored)) return this.#askBeforeErasing(stored, correct);
      await this.#store({ correct });
    }
    if (!correct) await this.#askWhatWasExpected();
  }

  /**
   * @param {Feedback} stored
   * @param {boolean} correct
   */
  #askBeforeErasing(stored, correct) {
    const pressed = correct ? this.#right : this.#wrong;
    const erase = async () => {
      pressed.focus();
      if (isSame(stored, await this.#readStored())) await this.#store({ correct });
      await this.#choose(correct);
    };
    const keep = button("Keep them", () => (fill(this.#dialogue), pressed.focus()));
    const replace = action(`Erase and mark ${verdict(correct)}`, this.#dialogue, erase);
    const warning = `Marking it ${verdict(correct)} erases the details above.`;
    fill(this.#dialogue, notice("warn", h("p", {}, warning), h("div", "actions", keep, replace)));
    announce(warning);
    keep.focus();
  }

  async #askWhatWasExpected() {
    let known = this.#mark;
    const form = await expectationForm(this.#run, known, async (given) => {
      const stored = await this.#readStored();
      const isUnseen = stored && !isSame(stored, known);
      known = stored;
      if (isUnseen) throw new Error(CHANGED_MEANWHILE);
      await this.#store(given);
      fill(this.#dialogue);
      this.#wrong.focus();
    });
    fill(this.#dialogue, form);
    form.querySelector("select")?.focus();
  }

  async #unmark() {
    const removed = await this.#readStored();
    await this.#store(null);
    this.#right.focus();
    if (!removed || !hasDetails(removed)) return;
    const restore = async () => {
      this.#right.focus();
      if (await this.#readStored()) throw new Error("The run has been marked again since.");
      await this.#store(removed);
    };
    const undo = action("Put it back", this.#dialogue, restore);
    fill(
      this.#dialogue,
      notice("plain", h("p", {}, "The mark and its details are removed."), undo),
    );
  }
}

function recheckMarks() {
  for (const controls of document.querySelectorAll(".verdict[role=group]")) {
    controls.dispatchEvent(new Event(RECHECK));
  }
}

/**
 * @param {Feedback | null} one
 * @param {Feedback | null} other both as the service wrote them
 */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {boolean} correct */
function verdict(correct) {
  return correct ? "right" : "wrong";
}

/** @param {Feedback} mark */
function hasDetails({ expectedTool, expectedArguments, comment }) {
  return Boolean(expectedTool || expectedArguments || comment);
}

/** @param {Feedback} mark */
function details(mark) {
  if (!hasDetails(mark)) return null;
  const { expectedTool, expectedArguments, comment } = mark;
  const taught = expectedArguments && h("code", {}, JSON.stringify(expectedArguments));
  return notice(
    "plain",
    expectedTool && h("p", {}, "Expected tool: ", h("code", {}, expectedTool)),
    taught && h("p", {}, "Taught for similar questions, with ", taught),
    comment && h("p", {}, comment),
  );
}
