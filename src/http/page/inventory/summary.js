// The totals of an inventory, or of what an import would make it.

import { figures } from "../cards/table.js";
import { number, quantity, sum } from "../lib/format.js";
/** @import { Figure, Summary } from "../types.js" */

/** @param {Summary} summary */
export function summaryFigures({ products, lowStock, outOfStock, untracked, onHand, value }) {
  // Metres are never added to pieces, so each further unit is named by itself.
  const [main, ...others] = onHand.map((total) => quantity(total.quantity, total.unit));
  const further = others.length > 0 ? `and ${others.join(", ")}` : null;
  /** @type {Figure[]} */
  const valuations = value.map(({ basis, currency, amount, covered, stocked }) => ({
    label: `Value at ${basis}`,
    value: sum(amount, currency),
    note: covered < stocked ? `${number(covered)} of ${number(stocked)} stocked products` : null,
  }));
  return figures([
    { label: "Products", value: products, note: untracked ? `${number(untracked)} untracked` : "" },
    { label: "On hand", value: main ?? 0, note: further },
    { label: "Low stock", value: lowStock },
    { label: "Out of stock", value: outOfStock },
    ...valuations,
  ]);
}
