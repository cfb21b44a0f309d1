// One product, opened from the list: its card, recording a movement, and its latest ones.

import { product } from "../cards/product.js";
import { fill, h } from "../lib/dom.js";
import { quantity } from "../lib/format.js";
import { button, notice } from "../lib/widgets.js";
import { movementList } from "./movements.js";
import { movementForm } from "./record.js";
/** @import { Item } from "../types.js" */

/**
 * @param {Item} first
 * @param {string} defaultReorderPoint
 * @param {() => void} stockChanged
 */
export function openProduct(first, defaultReorderPoint, stockChanged) {
  const [card, form] = [h("div"), h("div")];
  const said = h("div", { role: "status", tabindex: -1 });

  /** @param {Item} item */
  const draw = (item) => {
    fill(card, product({ ...item, reorderPoint: item.reorderPoint ?? defaultReorderPoint }));
    fill(
      form,
      movementForm(item, said, (after) => changed("Recorded.", after)),
    );
    movements.refresh();
  };
  /** @type {(done: string, item: Item | undefined) => void} */
  const changed = (done, item) => {
    draw(item ?? first);
    fill(said, item ? standing(done, item) : notice("good", done));
    said.focus();
    stockChanged();
  };
  const movements = movementList(first.id, (after) => changed("Reversed.", after));

  const close = button("Close", () => dialog.close(), { kind: "quiet", icon: "cross" });
  // A link to a run changes the view, which the dialog would cover.
  const leave = () => dialog.close();
  const onclose = () => (removeEventListener("hashchange", leave), dialog.remove());
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": first.name, onclose },
    h("div", "dialog-bar", close),
    card,
    h("div", "card-foot stack for-writers", h("h3", {}, "Record a movement"), form, said),
    h("div", "card-foot stack", h("h3", {}, "Latest movements"), movements.element),
  );
  addEventListener("hashchange", leave);
  draw(first);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} done
 * @param {Item} item
 */
function standing(done, { onHand, available, unit, locations }) {
  const now = `${done} Now ${quantity(onHand, unit)} on hand, ${quantity(available, unit)} available.`;
  const short = locations.find((place) => Number(place.onHand) < 0);
  if (!short) return notice("good", now);
  const at = short.location ? ` at ${short.location}` : "";
  return notice("warn", `${now} The stock${at} is below zero. Count it, or reverse a mistake.`);
}
