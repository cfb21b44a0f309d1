// A card's rows, and the way to those that it does not hold.

import { h } from "../lib/dom.js";
import { DECIMAL, day, money, number, priceDecimals, unitAfterFigure } from "../lib/format.js";
import { plainCell, table } from "./table.js";
/** @import { List } from "../types.js" */

/**
 * A SKU stands labelled under its name, and a unit under its figure. In columns of their own they
 * push the quantity off a phone's screen, and a SKU such as 14 is then taken for the quantity.
 * A supplier stands under the name too: as the last of many columns it would be out of sight.
 * @param {List} list
 */
export function listRows({ title, columns, rows }) {
  /** @param {string} key */
  const decimalsOf = (key) => priceDecimals(rows.map((row) => String(row[key])));
  const prices = columns.filter((column) => column.money === "price");
  const decimals = new Map(prices.map(({ key }) => [key, decimalsOf(key)]));
  const measured = columns.find(({ numeric }, at) => numeric && columns[at + 1]?.key === "unit");
  const hasSupplier = ["name", "supplier"].every((key) => columns.some((it) => it.key === key));
  const folded = ["sku", hasSupplier && "supplier", measured && "unit"];
  const shown = columns.filter(({ key }) => !folded.includes(key));
  return table(title, shown, rows, (column, row) => {
    const text = String(row[column.key] ?? "");
    if (column.key === "name") {
      const about = [row.sku && row.sku !== text && `SKU ${row.sku}`, hasSupplier && row.supplier];
      return [text, ...about.filter(Boolean).map((line) => h("p", "label", String(line)))];
    }
    const unit = column === measured && unitAfterFigure(String(row.unit ?? ""));
    if (unit) return [number(row[column.key]), h("p", "label", unit)];
    if (column.key === "expiresOn" && text) return day(text);
    if (!column.money || !DECIMAL.test(text)) return plainCell(column, row);
    return money(text, String(row.currency ?? ""), decimals.get(column.key) ?? 2);
  });
}

/**
 * Nothing where the card holds every row, or its download does.
 * @param {List} list
 */
export function restOfList({ rows, total = 0, csv, productsQuery }) {
  if (total <= rows.length || csv) return null;
  if (productsQuery === undefined) {
    return h("p", "card-note", "For the rest, ask for more, or about one supplier or category.");
  }
  const link = h("a", { href: `#/inventory?${productsQuery}` }, "See or download the whole list");
  return h("p", "card-note", link);
}
