// A person's verdict on a run.

import { post, toolNames } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { action, field, notice, select } from "../lib/widgets.js";
/** @import { Feedback, Run } from "../types.js" */

/**
 * Two buttons that store a verdict at once, and a slot where "Wrong" asks what was expected.
 * @param {Run} run
 */
export function feedback(run) {
  const slot = h("div", "feedback-slot");
  let verdict = run.feedback;

  const showVerdict = () => {
    right.ariaPressed = String(verdict?.correct === true);
    wrong.ariaPressed = String(verdict?.correct === false);
  };
  /** @param {Feedback} given */
  const store = async (given) => {
    await post(`api/runs/${encodeURIComponent(run.id)}/feedback`, given);
    verdict = given;
    showVerdict();
    announce(`Marked ${given.correct ? "right" : "wrong"}.`);
  };
  const markRight = async () => {
    if (!verdict?.correct) await store({ correct: true });
  };
  const markWrong = async () => {
    if (verdict?.correct !== false) await store({ correct: false });
    const form = await detailsForm(verdict, async (given) => {
      await store(given);
      fill(slot, remarks(given));
      wrong.focus();
    });
    fill(slot, form);
    form.querySelector("select")?.focus();
  };

  const right = action("Right", slot, markRight, { kind: "quiet", icon: "check" });
  const wrong = action("Wrong", slot, markWrong, { kind: "quiet", icon: "cross" });
  showVerdict();
  fill(slot, verdict && remarks(verdict));
  const about = { class: "verdict", role: "group", "aria-label": "Was this answer right?" };
  return { buttons: h("div", about, right, wrong), slot };
}

/**
 * @param {Feedback | undefined} earlier
 * @param {(given: Feedback) => Promise<void>} store
 */
async function detailsForm(earlier, store) {
  const options = (await toolNames()).map((name) => [name, name]);
  const tool = select([["", "The tool was right"], ...options], earlier?.expectedTool);
  const comment = h("input", { type: "text", value: earlier?.comment, maxlength: 1000 });
  const failure = h("div");
  const given = () => ({
    correct: false,
    expectedTool: tool.value || null,
    comment: comment.value.trim() || null,
  });
  const save = action("Save", failure, () => store(given()), { kind: "primary" });
  save.type = "submit";
  return h(
    "form",
    { class: "feedback-form", onsubmit: (event) => event.preventDefault() },
    h("div", "filters", field("Expected tool", tool), field("Comment", comment), save),
    failure,
  );
}

/** @param {Feedback} verdict */
function remarks({ expectedTool, comment }) {
  if (!expectedTool && !comment) return null;
  return notice(
    "plain",
    expectedTool && h("p", {}, "Expected tool: ", h("code", {}, expectedTool)),
    comment && h("p", {}, comment),
  );
}
