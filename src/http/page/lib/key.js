// The API key, which lives as long as the tab.

import { byId, h } from "./dom.js";
import { button, field, notice } from "./widgets.js";

const STORED = "apiKey";

/** @type {Promise<boolean> | null} */
let asking = null;

export function storedKey() {
  return sessionStorage.getItem(STORED);
}

/**
 * Asks for a key and says whether one was given. Requests that fail together share one dialog.
 * @param {string} [refusal] why the last key would not do
 */
export function askForKey(refusal) {
  asking ??= showDialog(refusal).finally(() => (asking = null));
  return asking;
}

/**
 * @param {string} [refusal]
 * @returns {Promise<boolean>}
 */
function showDialog(refusal) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "[ -~]*[!-~][ -~]*",
    title: "A key has only unaccented letters, digits and punctuation.",
  });
  const cancel = button("Cancel", () => dialog.close());
  const accept = h("button", { class: "button primary", value: "given" }, "Use this key");
  const form = h(
    "form",
    { method: "dialog", class: "stack" },
    h("h2", { id: "key-title" }, "Enter your API key"),
    h("p", "muted", "Whoever runs this service can give you one. It is kept until the tab closes."),
    refusal && notice("bad", refusal),
    field("API key", input),
    h("div", "actions", accept, cancel),
  );
  const dialog = h("dialog", { "aria-labelledby": "key-title" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const given = dialog.returnValue === "given";
      if (given) sessionStorage.setItem(STORED, input.value.trim());
      dialog.remove();
      offerKeyChange();
      resolve(given);
    });
  });
}

/** Shows the header's way to swap the key, as for one with more rights. */
export function offerKeyChange() {
  const change = byId("change-key");
  change.hidden = !storedKey();
  change.onclick = () => askForKey();
}
