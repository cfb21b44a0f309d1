// The list of products as a file, which imports again as the stock that it came from.

import { saveCsv } from "../lib/download.js";
import { fetchProducts } from "./filters.js";
/** @import { Item, Row } from "../types.js" */

const PAGE_SIZE = 1000;

const COLUMNS = Object.entries({
  name: "Product",
  sku: "SKU",
  status: "Status",
  onHand: "On hand",
  available: "Available",
  reorderPoint: "Reorder point",
  location: "Location",
  unit: "Unit",
  bin: "Bin",
  committed: "Committed",
  incoming: "Incoming",
  barcode: "Barcode",
  sourceId: "Source id",
  category: "Category",
  supplier: "Supplier",
  cost: "Cost",
  price: "Price",
  currency: "Currency",
}).map(([key, label]) => ({ key, label }));

/**
 * Saves every product that matches, not only the page in view.
 * @param {URLSearchParams} filters
 */
export async function downloadProducts(filters) {
  /** @type {Item[]} */
  const all = [];
  let page;
  do {
    page = await fetchProducts(filters, all.length, PAGE_SIZE);
    all.push(...page.items);
  } while (page.items.length > 0 && all.length < page.total);
  const columns = columnsFor(all);
  const { location } = page;
  saveCsv(
    `products ${location ?? ""}`,
    columns,
    all.flatMap((item) => rowsOf(item, location)),
  );
}

/**
 * Leaves out a column that an import would misread.
 * @param {Item[]} items
 */
function columnsFor(items) {
  const currencies = new Set(items.map((item) => item.currency));
  /** @type {Record<string, boolean>} */
  const misleads = {
    // A row has one currency, so a cost in another would be read as the price's.
    cost: items.some((item) => item.cost && item.costCurrency !== item.currency),
    // A file's only currency is taken to be that of all its rows.
    currency: currencies.size === 2 && currencies.has(null),
  };
  return COLUMNS.filter(({ key }) => !misleads[key]);
}

/**
 * One row for each of the product's locations, or for the one that the list is of.
 * @param {Item} item
 * @param {string | null} only
 * @returns {Row[]}
 */
function rowsOf(item, only) {
  const { sku, status, unit, sourceId, category, supplier, cost, price, currency } = item;
  const shared = { sku, status, unit, sourceId, category, supplier, cost, price, currency };
  const names = { name: item.name === sku ? null : item.name, barcode: item.barcodes.join("; ") };
  if (!only) return item.locations.map((place) => ({ ...shared, ...names, ...place, lots: null }));
  // The item's own figures are then that location's.
  const { onHand, available, committed, incoming, reorderPoint } = item;
  const bin = item.locations.find(
    ({ location }) => location?.toLowerCase() === only.toLowerCase(),
  )?.bin;
  return [
    {
      ...shared,
      ...names,
      onHand,
      available,
      committed,
      incoming,
      reorderPoint,
      location: only,
      bin,
    },
  ];
}
