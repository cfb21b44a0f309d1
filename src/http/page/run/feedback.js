// A person's verdict on a run.

import { post, request } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { action, notice } from "../lib/widgets.js";
import { expectationForm } from "./expectation.js";
/** @import { Feedback, Run } from "../types.js" */

/**
 * Buttons that store or remove a verdict at once, and a slot where "Wrong" asks what was expected.
 * @param {Run} run
 */
export function feedback(run) {
  const slot = h("div", "feedback-slot");
  const path = `api/runs/${encodeURIComponent(run.id)}/feedback`;
  let verdict = run.feedback;

  const showVerdict = () => {
    right.ariaPressed = String(verdict?.correct === true);
    wrong.ariaPressed = String(verdict?.correct === false);
    remove.hidden = !verdict;
  };
  /** @param {Feedback} given */
  const store = async (given) => {
    await post(path, given);
    verdict = given;
    showVerdict();
    announce(`Marked ${given.correct ? "right" : "wrong"}.`);
  };
  const markRight = async () => {
    if (!verdict?.correct) await store({ correct: true });
  };
  const markWrong = async () => {
    if (verdict?.correct !== false) await store({ correct: false });
    const form = await expectationForm(run, verdict, async (given) => {
      await store(given);
      fill(slot, remarks(given));
      wrong.focus();
    });
    fill(slot, form);
    form.querySelector("select")?.focus();
  };
  const unmark = async () => {
    await request(path, { method: "DELETE" });
    verdict = undefined;
    right.focus();
    showVerdict();
    announce("The mark is removed.");
  };

  const remove = action("Remove mark", slot, unmark, { kind: "quiet" });
  const right = action("Right", slot, markRight, { kind: "quiet", icon: "check" });
  const wrong = action("Wrong", slot, markWrong, { kind: "quiet", icon: "cross" });
  showVerdict();
  fill(slot, verdict && remarks(verdict));
  const about = { class: "verdict", role: "group", "aria-label": "Was this answer right?" };
  return { buttons: h("div", about, remove, right, wrong), slot };
}

/** @param {Feedback} verdict */
function remarks({ expectedTool, expectedArguments, comment }) {
  if (!expectedTool && !expectedArguments && !comment) return null;
  const taught = expectedArguments && h("code", {}, JSON.stringify(expectedArguments));
  return notice(
    "plain",
    expectedTool && h("p", {}, "Expected tool: ", h("code", {}, expectedTool)),
    taught && h("p", {}, "Taught for similar questions, with ", taught),
    comment && h("p", {}, comment),
  );
}
