// Browsing and searching the products.

import { plainCell, table } from "../cards/table.js";

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, plural, quantity } from "../lib/format.js";
import { action, button, empty, loader, notice } from "../lib/widgets.js";
import { openProduct } from "./dialog.js";
import { downloadProducts } from "./export.js";
import { fetchProducts, filtersIn, productFilters } from "./filters.js";
/** @import { Item } from "../types.js" */
/** @import { Listing } from "./types.js" */

const PAGE_SIZE = 50;

const COLUMNS = [
  { key: "name", label: "Product" },
  { key: "sku", label: "SKU" },
  { key: "status", label: "Status" },
  { key: "onHand", label: "On hand", numeric: true },
  { key: "available", label: "Available", numeric: true },
  { key: "reorderPoint", label: "Reorder point", numeric: true },
  { key: "places", label: "Locations" },
];

export class ProductBrowser {
  #filters = new URLSearchParams();
  #offset = 0;
  #total = 0;
  #form = productFilters(this.#filters, (chosen) => this.#filter(chosen));
  #hint = h(
    "p",
    "muted for-writers",
    "Open a product to record a delivery, waste, a count or a move.",
  );
  #results = h("div", { class: "stack", tabindex: -1 });
  #failure = h("div");
  #stockChanged;
  reload = loader(this.#results, "Loading products…", () => this.#draw());
  element = h(
    "section",
    "stack",
    h("h2", {}, "Products"),
    this.#hint,
    this.#form.element,
    this.#results,
    this.#failure,
  );

  /** @param {() => void} stockChanged */
  constructor(stockChanged) {
    this.#stockChanged = stockChanged;
  }

  /** @param {URLSearchParams} address */
  goTo(address) {
    this.#filters = filtersIn(address);
    this.#offset = Number(address.get("offset")?.match(/^\d{1,9}$/)?.[0] ?? 0);
    const form = productFilters(this.#filters, (chosen) => this.#filter(chosen));
    this.#form.element.replaceWith(form.element);
    this.#form = form;
    fill(this.#failure);
  }

  /** @param {URLSearchParams} filters */
  async #filter(filters) {
    this.#filters = filters;
    this.#moveTo(0);
    await this.reload();
    return `${plural(this.#total, "product")} found.`;
  }

  /** @param {number} by */
  async #turnPage(by) {
    this.#moveTo(Math.max(this.#offset + by, 0));
    await this.reload();
    this.#results.focus({ preventScroll: true });
    this.#results.scrollIntoView();
  }

  /**
   * The address keeps the filters and the page, for a reload, a bookmark and Back.
   * @param {number} offset
   */
  #moveTo(offset) {
    this.#offset = offset;
    const query = new URLSearchParams(this.#filters);
    if (offset > 0) query.set("offset", String(offset));
    const address = `#/inventory${query.size > 0 ? `?${query}` : ""}`;
    if (this.element.isConnected) history.replaceState(history.state, "", address);
  }

  async #draw() {
    const [filters, offset, form] = [this.#filters, this.#offset, this.#form];
    const loading = fetchProducts(filters, offset, PAGE_SIZE);
    /** @type {[{ items: { name: string }[] }, Listing | null]} */
    const [places, found] = await Promise.all([
      json("api/inventory/locations"),
      loading.catch(() => null),
    ]);
    if (filters !== this.#filters || offset !== this.#offset) return null;
    // The menu is filled even if the list failed, since another location may be the way out.
    form.offerLocations(
      places.items.map(({ name }) => name),
      found?.location ?? filters.get("location"),
    );
    let page = await loading;
    // A movement may have taken the last page's only product out of the filter.
    if (page.items.length === 0 && offset > 0) {
      this.#moveTo(0);
      page = await fetchProducts(filters, 0, PAGE_SIZE);
    }
    this.#total = page.total;
    if (page.items.length > 0) return [caveat(page, filters), this.#card(page)];
    if (filters.size === 0) return empty("No products", "Import a stock file to fill this list.");
    const isOnlySearch = filters.has("q") && filters.size === 1;
    const remedy = isOnlySearch
      ? "Try another spelling, a SKU or a barcode."
      : "Try fewer filters.";
    return [page.incomplete && caveat(page, filters), empty("No product matches", remedy)];
  }

  /** @param {Listing} page */
  #card(page) {
    const [offset, { items, total, location }] = [this.#offset, page];
    const end = offset + items.length;
    const download = () => downloadProducts(this.#filters);
    const pager = h(
      "div",
      "actions",
      offset > 0 && button("Previous", () => this.#turnPage(-PAGE_SIZE)),
      end < total && button("Next", () => this.#turnPage(PAGE_SIZE)),
      action("Download CSV", this.#failure, download, { kind: "quiet", icon: "download" }),
    );
    const extent = `${number(offset + 1)}–${number(end)} of ${plural(total, "product")}`;
    /** @param {Item} item */
    const show = (item) =>
      this.#open(item, page).catch((error) => {
        fill(this.#failure, notice("bad", error.message));
        this.#failure.scrollIntoView({ block: "nearest" });
      });
    return h(
      "div",
      "card catalogue",
      location && h("p", "card-note", `The figures are for ${location} only.`),
      productTable(page, show),
      h("div", "card-note heading", h("p", {}, extent), pager),
    );
  }

  /**
   * @param {Item} listed
   * @param {Listing} page
   */
  async #open(listed, { defaultReorderPoint }) {
    fill(this.#failure);
    // The list's figures may be one location's, or no longer be right.
    const search = new URLSearchParams({ q: listed.id });
    const { items } = await fetchProducts(search, 0, PAGE_SIZE);
    const item = items.find(({ id }) => id === listed.id);
    if (!item) {
      this.#stockChanged();
      throw new Error(`${listed.name} is no longer in the stock.`);
    }
    if (document.querySelector("dialog[open]") || !this.element.isConnected) return;
    const dialog = openProduct(item, defaultReorderPoint, this.#stockChanged);
    dialog.addEventListener("close", () => {
      // After a change the list is drawn anew, without the button that had the focus.
      const opener = this.#results.querySelector(`[data-id="${CSS.escape(item.id)}"]`);
      (opener instanceof HTMLElement ? opener : this.#results).focus();
    });
  }
}

/**
 * @param {Listing} page
 * @param {URLSearchParams} filters
 */
function caveat({ correctedTo, incomplete }, filters) {
  const typed = filters.get("q");
  if (correctedTo)
    return notice("plain", `Nothing matches "${typed}". These match "${correctedTo}".`);
  return incomplete && notice("warn", `Too much matches "${typed}" to list it all. Type more.`);
}

/**
 * @param {Listing} page
 * @param {(item: Item) => void} show
 */
function productTable({ items, location, defaultReorderPoint }, show) {
  const rows = items.map(({ sku, status, available, reorderPoint, locations }, index) => {
    const places = locations.flatMap((place) => place.location ?? []).join(", ") || null;
    return { sku, status, available, reorderPoint, places, index };
  });
  const showsPlaces = !location && rows.some((row) => row.places);
  const columns = COLUMNS.filter(({ key }) => showsPlaces || key !== "places");
  return table("Products", columns, rows, (column, row) => {
    const item = items[Number(row.index)];
    if (column.key === "onHand") return quantity(item.onHand, item.unit);
    if (column.key === "reorderPoint" && item.reorderPoint === null && item.available !== null) {
      return h("span", "muted", `${defaultReorderPoint} (default)`);
    }
    if (column.key !== "name") return plainCell(column, row);
    const attributes = { type: "button", class: "link", "data-id": item.id };
    return h("button", { ...attributes, onclick: () => show(item) }, item.name);
  });
}
