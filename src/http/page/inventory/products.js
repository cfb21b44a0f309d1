// Browsing and searching the products.

import { STOCK_STATUSES, plainCell, table } from "../cards/table.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { saveCsv } from "../lib/download.js";
import { number, plural, quantity } from "../lib/format.js";
import { action, button, empty, field, filterForm, loader, select } from "../lib/widgets.js";
import { openProduct } from "./dialog.js";
/** @import { Item, ProductPage } from "../types.js" */

const PAGE_SIZE = 50;
const DOWNLOAD_PAGE_SIZE = 500;

const COLUMNS = [
  { key: "name", label: "Product" },
  { key: "sku", label: "SKU" },
  { key: "status", label: "Status" },
  { key: "onHand", label: "On hand", numeric: true },
  { key: "available", label: "Available", numeric: true },
  { key: "reorderPoint", label: "Reorder point", numeric: true },
  { key: "places", label: "Locations" },
];

/** With a row for each location, the file imports again as the stock that it came from. */
const FILE_COLUMNS = [
  ...COLUMNS.filter(({ key }) => key !== "places"),
  { key: "location", label: "Location" },
  { key: "unit", label: "Unit" },
  { key: "bin", label: "Bin" },
  { key: "committed", label: "Committed" },
  { key: "incoming", label: "Incoming" },
  { key: "barcode", label: "Barcode" },
  { key: "sourceId", label: "Source id" },
];

/** @param {() => void} stockChanged */
export function productBrowser(stockChanged) {
  let filters = new URLSearchParams();
  let offset = 0;
  let total = 0;
  const failure = h("div");
  const results = h("div", { tabindex: -1 });

  /** @param {number} by */
  const turnPage = async (by) => {
    offset += by;
    await load();
    results.focus();
  };
  /** @param {Item} item */
  const show = (item) =>
    openProduct(item, stockChanged).addEventListener("close", () => {
      // After a change the list is drawn anew, without the button that had the focus.
      const opener = results.querySelector(`[data-id="${CSS.escape(item.id)}"]`);
      (opener instanceof HTMLElement ? opener : results).focus();
    });
  const load = loader(results, "Loading products…", async () => {
    let page = await fetchPage(filters, offset, PAGE_SIZE);
    // A movement may have taken the last page's only product out of the filter.
    if (page.items.length === 0 && offset > 0)
      page = await fetchPage(filters, (offset = 0), PAGE_SIZE);
    total = page.total;
    if (page.items.length === 0) {
      return filters.size > 0
        ? empty("No product matches", "Try another spelling, a SKU or a barcode.")
        : empty("No products", "Import a stock file to fill this list.");
    }
    const end = offset + page.items.length;
    const pager = h(
      "div",
      "actions",
      offset > 0 && button("Previous", () => turnPage(-PAGE_SIZE)),
      end < total && button("Next", () => turnPage(PAGE_SIZE)),
      action("Download CSV", failure, () => download(filters), { kind: "quiet", icon: "download" }),
    );
    const extent = `${number(offset + 1)}–${number(end)} of ${plural(total, "product")}`;
    const foot = h("div", "card-note heading", h("p", {}, extent), pager);
    return h("div", "card catalogue", productTable(page.items, show), foot);
  });
  const refresh = () => ((offset = 0), load());

  const statuses = [...STOCK_STATUSES].map(([value, [label]]) => [value, label]);
  const form = filterForm(
    async (chosen) => {
      filters = chosen;
      await refresh();
      return `${plural(total, "product")} found.`;
    },
    field("Search", h("input", { type: "search", name: "q", placeholder: "Name, SKU or barcode" })),
    field("Status", select([["", "Any status"], ...statuses], "", { name: "status" })),
  );
  const hint = h("p", "muted", "Open a product to record a delivery, waste, a count or a move.");
  const element = h("section", "stack", h("h2", {}, "Products"), hint, form, results, failure);
  return { element, refresh, reload: load };
}

/**
 * @param {URLSearchParams} filters
 * @param {number} offset
 * @param {number} limit
 * @returns {Promise<ProductPage>}
 */
function fetchPage(filters, offset, limit) {
  return json(`api/inventory/products?${filters}&offset=${offset}&limit=${limit}`);
}

/** @param {Item} item */
function rowOf({ name, sku, status, onHand, available, reorderPoint, unit, locations }) {
  const places = locations.flatMap((place) => place.location ?? []).join(", ") || null;
  return { name, sku, status, onHand, available, reorderPoint, unit, places };
}

/**
 * @param {Item[]} items
 * @param {(item: Item) => void} show
 */
function productTable(items, show) {
  const rows = items.map((item, index) => ({ ...rowOf(item), index }));
  const located = rows.some((row) => row.places);
  const columns = COLUMNS.filter(({ key }) => located || key !== "places");
  return table("Products", columns, rows, (column, row) => {
    const item = items[Number(row.index)];
    if (column.key === "onHand") return quantity(item.onHand, item.unit);
    if (column.key !== "name") return plainCell(column, row);
    return h(
      "button",
      { type: "button", class: "link", "data-id": item.id, onclick: () => show(item) },
      item.name,
    );
  });
}

/**
 * Saves every product that matches, not only the page in view.
 * @param {URLSearchParams} filters
 */
async function download(filters) {
  /** @type {Item[]} */
  const all = [];
  for (;;) {
    const { items, total } = await fetchPage(filters, all.length, DOWNLOAD_PAGE_SIZE);
    all.push(...items);
    if (items.length === 0 || all.length >= total) break;
  }
  saveCsv("products", FILE_COLUMNS, all.flatMap(fileRows));
}

/** @param {Item} item */
function fileRows(item) {
  const codes = { barcode: item.barcodes.join("; "), sourceId: item.sourceId ?? null };
  const shared = { ...rowOf(item), name: item.name === item.sku ? null : item.name, ...codes };
  return item.locations.map((place) => ({ ...shared, ...place, lots: null }));
}
