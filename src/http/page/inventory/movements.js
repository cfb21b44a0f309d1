// A product's latest movements, and reversing one.

import { entryCause, entryChange, entryKind } from "../cards/entry.js";
import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { action, button, loader, notice } from "../lib/widgets.js";

import { MOVEMENTS } from "./record.js";
/** @import { Item, Point } from "../types.js" */

const MOST_SHOWN = 20;

/** An import of sales is undone whole, from the list of imports. */
const IRREVERSIBLE = ["reversal", "sales_file"];

/** @type {Record<string, string>} */
const REACH = {
  order: " All the products that were marked as ordered with it are taken back too.",
  transfer: " The stock goes back to where it came from.",
};

/**
 * @param {string} id the product's
 * @param {(item: Item | undefined) => void} reversed
 */
export function movementList(id, reversed) {
  const element = h("div", "stack");
  /** @param {Item[]} products */
  const done = (products) => reversed(products.find((item) => item.id === id));
  const refresh = loader(element, "Loading the movements…", async () => {
    /** @type {{ items: Point[], total: number }} */
    const { items, total } = await json(`${MOVEMENTS}?${new URLSearchParams({ product: id })}`);
    if (total === 0) return h("p", "muted", "No movements are recorded.");
    const lines = items.slice(0, MOST_SHOWN).map((entry) => drawEntry(entry, done));
    return [
      h("ul", "entries", lines),
      total > lines.length && h("p", "label", `The latest ${lines.length} of ${number(total)}.`),
    ];
  });
  return { element, refresh };
}

/**
 * @param {Point} entry
 * @param {(products: Item[]) => void} reversed
 */
function drawEntry(entry, reversed) {
  const { id, kind, at, location } = entry;
  const [question, failure] = [h("div"), h("div")];
  const reverse = async () => {
    const path = `${MOVEMENTS}/${encodeURIComponent(String(id))}/reverse`;
    const reversal = await json(path, { method: "POST" });
    reversed(reversal.products);
  };
  const ask = () => {
    const keep = button("Keep it", () => (fill(question), fill(failure), offer.focus()));
    const choices = h("div", "actions", action("Yes, reverse it", failure, reverse), keep);
    const words = `This records the opposite, and both stay in the history.${REACH[kind] ?? ""}`;
    fill(question, notice("plain", h("div", "stack", h("p", {}, words), choices)));
    keep.focus();
  };
  const offer = button("Reverse", ask, { kind: "quiet", icon: "replay" });
  offer.classList.add("for-writers");
  const canReverse = Boolean(id) && !entry.reversed && !IRREVERSIBLE.includes(kind);
  const what = h(
    "div",
    {},
    h("p", {}, h("strong", {}, entryChange(entry)), " · ", entryKind(entry)),
    h("p", "label", [moment(at), location].filter(Boolean).join(" · ")),
    entryCause(entry),
  );
  return h("li", "stack", h("div", "entry", what, canReverse && offer), question, failure);
}
