// The form that says what a wrong run should have done, and may teach it.

import { tools } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, field, select } from "../lib/widgets.js";
/** @import { Feedback, Property, Run } from "../types.js" */

const INSIGHT = ["reasoningExplanation", "confidence", "contextualNotes"];

/**
 * @param {Run} run
 * @param {Feedback | null} earlier
 * @param {(given: Feedback) => Promise<void>} store
 */
export async function expectationForm(run, earlier, store) {
  const known = await tools();
  const call = run.decisions.find((decision) => decision.outcome !== "rejected");
  const options = known.map(({ name }) => [name, name]);
  const tool = select([["", "The same, or not sure"], ...options], earlier?.expectedTool);
  const comment = h("input", { type: "text", value: earlier?.comment, maxlength: 2000 });
  const teach = h("input", { type: "checkbox", checked: Boolean(earlier?.expectedArguments) });
  const argumentFields = h("div", "filters");
  /** @type {[string, Property, HTMLInputElement | HTMLSelectElement][]} */
  let controls = [];

  const showArguments = () => {
    const chosen = known.find(({ name }) => name === (tool.value || call?.tool));
    const properties = Object.entries((teach.checked && chosen?.parameters.properties) || {});
    const values = Object(earlier?.expectedArguments ?? call?.arguments);
    controls = properties
      .filter(([name]) => !INSIGHT.includes(name))
      .map(([name, property]) => [name, property, control(property, values[name])]);
    fill(
      argumentFields,
      controls.map(([name, , input]) => field(name, input)),
    );
    argumentFields.hidden = controls.length === 0;
  };
  tool.addEventListener("change", showArguments);
  teach.addEventListener("change", showArguments);
  showArguments();

  // The service reads digits as a number where one is wanted.
  const expectedArguments = () =>
    Object.fromEntries(
      controls
        .filter(([, , input]) => input.value.trim())
        .map(([name, { type }, { value }]) => [
          name,
          type === "array" ? value.split(",").map((item) => item.trim()) : value.trim(),
        ]),
    );
  const given = () => ({
    correct: false,
    expectedTool: tool.value || null,
    expectedArguments: teach.checked ? expectedArguments() : undefined,
    comment: comment.value.trim() || null,
  });
  const failure = h("div");
  const save = action("Save", failure, () => store(given()), { kind: "primary" });
  save.type = "submit";
  return h(
    "form",
    { class: "feedback-form", onsubmit: (event) => event.preventDefault() },
    h("div", "filters", field("Expected tool", tool), field("Comment", comment)),
    run.source === "query" &&
      h("div", "toggles", h("label", "toggle", teach, "Teach it for similar questions")),
    argumentFields,
    h("div", "actions", save),
    failure,
  );
}

/**
 * @param {Property} property
 * @param {unknown} value
 */
function control(property, value) {
  const text = [value ?? ""].flat().join(", ");
  if (!property.enum) return h("input", { type: "text", value: text, title: property.description });
  return select([["", "Not given"], ...property.enum.map((choice) => [choice, choice])], text);
}
