// One product: its stock against its reorder point, and where it is.

import { h, sized } from "../lib/dom.js";
import { day, money, number, quantity, unitAfterFigure } from "../lib/format.js";
import { badge, notice, terms } from "../lib/widgets.js";
import { plainCell, stockBadge, table } from "./table.js";
/** @import { Item } from "../types.js" */

/** @param {Item} item */
export function product(item) {
  const about = [
    item.sku && item.sku !== item.name && `SKU ${item.sku}`,
    item.category && `Category: ${item.category}`,
    item.discontinued && "Discontinued",
    item.archived && "No longer in the stock file",
  ].filter(Boolean);
  const name = h("div", {}, h("h3", {}, item.name), h("p", "muted", about.join(" · ")));
  const status = item.notStockedAt ? badge("Not stocked there", "bad") : stockBadge(item.status);
  const stock = item.notStockedAt ? absence(item) : [level(item), sufficiency(item)];
  return h(
    "div",
    "product",
    h("div", "card-head", name, status),
    h("div", "card-body stack", stock, details(item)),
    places(item),
  );
}

/**
 * The location asked about does not have it, so the item's figures must not pass for its stock.
 * @param {Item} item
 */
function absence(item) {
  return [
    h("div", "level", h("p", {}, h("strong", {}, "None"), ` at ${item.notStockedAt}`)),
    sufficiency(item),
    h("p", "muted", "The figures below are for its other locations."),
  ];
}

/** @param {Item} item */
function level({ available, reorderPoint, unit, status, location, locations }) {
  const overall = locations.length > 1 ? " at all locations" : "";
  const where = location ? ` at ${location}` : overall;
  if (available === null)
    return h("p", "muted", `The stock file gives no quantity for it${where}.`);
  const point = reorderPoint === null ? null : Number(reorderPoint);
  const scale = Math.max(Number(available), (point ?? 0) * 1.5) * 1.1;
  const figure = h("strong", {}, number(available));
  const amount = h("p", {}, figure, `${unitAfterFigure(unit)} available${where}`);
  if (point === null) return h("div", "level", amount);
  const gauge = h("div", { class: "gauge", "data-status": status, "aria-hidden": "true" });
  const key = h("p", "gauge-key", `Reorder point ${number(reorderPoint)}`);
  const shares = { share: Number(available) / scale, mark: point / scale };
  return sized(h("div", "level", amount, gauge, key), shares);
}

/** @param {Item} item */
function sufficiency({ needed, enough, unit, location, notStockedAt }) {
  if (!needed || typeof enough !== "boolean") return null;
  const place = location ?? notStockedAt;
  const at = place ? ` at ${place}` : "";
  const verdict = `${enough ? "Enough" : "Not enough"}${at} for ${quantity(needed, unit)}.`;
  return notice(enough ? "good" : "warn", verdict);
}

/** @param {Item} item */
function details(item) {
  /** @param {string | null | undefined} value */
  const amount = (value) => value && quantity(value, item.unit);
  const overall = item.location && item.locations.length > 1 ? ", all locations" : "";
  return terms("details", [
    ["On hand", amount(item.onHand)],
    ["Committed", amount(item.committed)],
    ["Incoming", amount(item.incoming)],
    ["Best before", item.expiresOn && day(item.expiresOn)],
    [`Sold per day${overall}`, amount(item.soldPerDay)],
    [`Days of cover${overall}`, item.daysOfCover && number(item.daysOfCover)],
    ["Cost", item.cost && money(item.cost, item.costCurrency ?? item.currency)],
    ["Price", item.price && money(item.price, item.currency)],
    ["Supplier", item.supplier],
    ["Case size", amount(item.caseSize)],
    ["Lead time in days", item.leadDays && number(item.leadDays)],
    ["Last updated", item.lastUpdated && day(item.lastUpdated)],
    ...Object.entries(item.attributes ?? {}),
  ]);
}

/** @param {Item} item */
function places({ name, unit, locations }) {
  const isDated = locations.some((place) => place.lots?.length);
  if (!isDated && !locations.some((place) => place.location || place.bin)) return null;
  const columns = [
    { key: "location", label: "Location" },
    ...(locations.some((place) => place.bin) ? [{ key: "bin", label: "Bin" }] : []),
    { key: "onHand", label: "On hand", numeric: true },
    { key: "available", label: "Available", numeric: true },
    ...(isDated ? [{ key: "lots", label: "Best before" }] : []),
  ];
  const rows = locations.map((place, index) => ({ ...place, lots: index }));
  return table(`${name} by location`, columns, rows, (column, row) => {
    if (column.key !== "lots") return plainCell(column, row);
    const { lots = [] } = locations[Number(row.lots)];
    const lines = lots.map((lot) => `${day(lot.expiresOn)}: ${quantity(lot.quantity, unit)}`);
    return lines.length > 0 ? lines.map((line) => h("p", {}, line)) : "—";
  });
}
