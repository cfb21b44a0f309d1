// What an empty conversation shows: what can be asked of this service.

import { about } from "../lib/about.js";
import { json, toolNames } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, notice } from "../lib/widgets.js";
/** @import { ProductPage } from "../types.js" */

const STOCK_QUESTIONS = [
  "What is running low?",
  "What is out of stock?",
  "What do I need to order?",
  "How much stock do we have in total?",
];

/** @param {(question: string) => void} ask */
export function welcomeScreen(ask) {
  const [title, hints] = [h("h1", {}, "Ask a question"), h("div")];
  const lead = "Each answer shows the tool that the model chose, why, and what it found.";
  const element = h("div", "welcome", title, h("p", "muted", lead), hints);

  /** Some of the questions are about a product that is really there. */
  const suggestions = async () => {
    /** @type {ProductPage | null} */
    const page = await json("api/inventory/products?limit=1").catch(() => null);
    const name = page?.items.at(0)?.name;
    const particular = name ? [`Is ${name} in stock?`, `Show the stock history of ${name}`] : [];
    const buttons = [...STOCK_QUESTIONS, ...particular].map((text) =>
      button(text, () => ask(text)),
    );
    return h("div", { class: "suggestions", role: "group", "aria-label": "Suggestions" }, buttons);
  };
  const refresh = async () => {
    try {
      const { hasInventory } = await about();
      const content = await (hasInventory ? suggestions() : toolList());
      title.textContent = hasInventory ? "Ask about your stock" : "Ask a question";
      fill(hints, content);
    } catch (error) {
      fill(hints, notice("warn", /** @type {Error} */ (error).message));
    }
  };
  return { element, refresh };
}

async function toolList() {
  const names = (await toolNames()).filter((name) => name !== "decline");
  return h("p", "label", `Its tools: ${names.join(", ") || "none"}`);
}
