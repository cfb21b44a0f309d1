// Rows and figures, for cards and views alike.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { badge } from "../lib/widgets.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Tone } from "../lib/widgets.js" */
/** @import { Column, Figure, Row } from "../types.js" */

/** A longer table scrolls. A few hidden rows would be missed, so a shorter one is shown whole. */
export const MOST_ROWS_UNSCROLLED = 10;

/** @type {Map<string, [string, Tone]>} */
export const STOCK_STATUSES = new Map([
  ["in_stock", ["In Stock", "good"]],
  ["low_stock", ["Low Stock", "warn"]],
  ["out_of_stock", ["Out of Stock", "bad"]],
  ["untracked", ["Untracked", "plain"]],
]);

/** @param {string} status by its code or its label */
export function stockBadge(status) {
  const known = STOCK_STATUSES.get(status.toLowerCase().replaceAll(" ", "_"));
  return known ? badge(...known) : badge(status);
}

/**
 * @param {Column} column
 * @param {Row} row
 * @returns {Child}
 */
export function plainCell(column, row) {
  const value = row[column.key];
  if (column.key === "status" && value) return stockBadge(String(value));
  return column.numeric ? number(value) : String(value ?? "—");
}

/**
 * A table that scrolls by itself, also by keyboard, where it does not fit.
 * @param {string} label
 * @param {Column[]} columns
 * @param {Row[]} rows
 * @param {typeof plainCell} [cell]
 */
export function table(label, columns, rows, cell = plainCell) {
  /** @param {Column} column */
  const about = (column) => ({ class: column.numeric && "numeric", "data-key": column.key });
  const head = columns.map((column) => h("th", { scope: "col", ...about(column) }, column.label));
  const body = rows.map((row) => {
    const cells = columns.map((column) => h("td", about(column), cell(column, row)));
    return h("tr", {}, cells);
  });
  const isLong = rows.length > MOST_ROWS_UNSCROLLED;
  return h(
    "div",
    {
      class: isLong ? "scroller long" : "scroller",
      tabindex: 0,
      role: "group",
      "aria-label": label,
    },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
  );
}

/** @param {Figure[]} list */
export function figures(list) {
  const tiles = list.map(({ label, value, note }) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, number(value)), note && h("dd", "note", note)),
  );
  return h("dl", "figures", tiles);
}
