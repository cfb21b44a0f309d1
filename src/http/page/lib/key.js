// The API key, which lives as long as the tab.

import { byId, fill, h } from "./dom.js";
import { button, field, notice } from "./widgets.js";

const STORED = "apiKey";

/** @type {Promise<boolean> | null} */
let asking = null;

export function storedKey() {
  return sessionStorage.getItem(STORED);
}

/** The name of the header's button for the key. */
export function keyButtonName() {
  return storedKey() ? "Change key" : "Enter key";
}

export function showKeyButton() {
  byId("change-key").textContent = keyButtonName();
  byId("change-key").hidden = false;
}

/**
 * What the service lets a key do.
 * @param {string} key
 * @returns {Promise<"write" | "read" | "refused" | "unknown">}
 */
export async function rightsOf(key) {
  try {
    const response = await fetch("api/about", { headers: { Authorization: `Bearer ${key}` } });
    if (!response.ok) return response.status === 401 ? "refused" : "unknown";
    return (await response.json()).mayWrite ? "write" : "read";
  } catch {
    return "unknown";
  }
}

/**
 * Asks for a key and says whether one was accepted, which also fires `keychange` on the window.
 * Requests that fail together share one dialog.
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
  const failure = h("div", {}, refusal && notice("bad", refusal));
  /**
   * The key is tried first, so that a mistyped one cannot replace one that works.
   * @param {Event} event
   */
  const onsubmit = async (event) => {
    event.preventDefault();
    const key = input.value.trim();
    const rights = await rightsOf(key);
    if (!dialog.open) return;
    if (rights === "refused") {
      fill(failure, notice("bad", "That key was not accepted. Check it and enter it again."));
    } else if (rights === "unknown") {
      fill(
        failure,
        notice("bad", "The service does not answer, so the key is unchecked. Try again."),
      );
    } else {
      sessionStorage.setItem(STORED, key);
      dialog.close("accepted");
    }
  };
  const cancel = button("Cancel", () => dialog.close());
  const form = h(
    "form",
    { class: "stack", onsubmit },
    h("h2", { id: "key-title" }, "Enter your API key"),
    h("p", "muted", "Whoever runs this service can give you one. It is kept until the tab closes."),
    failure,
    field("API key", input),
    h("div", "actions", h("button", "button primary", "Use this key"), cancel),
  );
  const dialog = h("dialog", { "aria-labelledby": "key-title" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const isAccepted = dialog.returnValue === "accepted";
      dialog.remove();
      showKeyButton();
      if (isAccepted) dispatchEvent(new Event("keychange"));
      resolve(isAccepted);
    });
  });
}
