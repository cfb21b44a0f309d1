// The filters of the list of products. They have the same names in the address and in the API.

import { STOCK_STATUSES } from "../cards/table.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, filterForm, select } from "../lib/widgets.js";
/** @import { Listing } from "./types.js" */

const STATUSES = [
  ["", "Any status"],
  ...[...STOCK_STATUSES].map(([value, [label]]) => [value, label]),
  ["negative", "Below zero"],
  ["on_order", "On order"],
  ["changed", "Changed by the last import, or since"],
];
const SORTS = [
  ["", "SKU"],
  ["most", "Most stock"],
  ["least", "Least stock"],
  ["value", "Highest value"],
];

/**
 * @param {URLSearchParams} filters
 * @param {number} offset
 * @param {number} limit
 * @returns {Promise<Listing>}
 */
export function fetchProducts(filters, offset, limit) {
  return json(`api/inventory/products?${filters}&partial=true&offset=${offset}&limit=${limit}`);
}

/**
 * Leaves out whatever the form could not show.
 * @param {URLSearchParams} address
 */
export function filtersIn(address) {
  /** @param {string[][]} choices */
  const among = (choices) => (/** @type {string} */ value) =>
    choices.some(([known]) => known === value);
  /** @type {Record<string, (value: string) => boolean>} */
  const tests = {
    q: Boolean,
    status: among(STATUSES),
    location: Boolean,
    below: (value) => /^-?\d{1,13}(\.\d{1,9})?$/.test(value),
    sort: among(SORTS),
  };
  const entries = Object.keys(tests).map((name) => [name, address.get(name)?.trim() ?? ""]);
  return new URLSearchParams(entries.filter(([name, value]) => value && tests[name](value)));
}

/**
 * @param {URLSearchParams} filters
 * @param {(filters: URLSearchParams) => Promise<string>} apply gives what to announce
 */
export function productFilters(filters, apply) {
  /** @type {(name: string, choices: string[][]) => HTMLSelectElement} */
  const menu = (name, choices) => select(choices, filters.get(name) ?? "", { name });
  const search = { type: "search", name: "q", placeholder: "Name, SKU or barcode" };
  const places = menu("location", []);
  const placeField = field("Location", places);
  const below = { type: "number", step: "any", name: "below", value: filters.get("below") };

  /**
   * @param {string[]} names
   * @param {string | null} chosen
   */
  const offerLocations = (names, chosen) => {
    const all = chosen && !names.includes(chosen) ? [chosen, ...names] : names;
    const values = ["", ...all];
    // Replacing the options would close the menu under someone who is choosing.
    if (JSON.stringify(values) === JSON.stringify([...places.options].map(({ value }) => value)))
      return;
    places.replaceChildren(
      ...values.map((value) => h("option", { value }, value || "All locations")),
    );
    places.value = chosen ?? "";
    placeField.hidden = all.length === 0;
  };
  offerLocations([], filters.get("location"));

  const element = filterForm(
    (chosen) => apply(filtersIn(chosen)),
    field("Search", h("input", { ...search, value: filters.get("q") })),
    field("Status", menu("status", STATUSES)),
    placeField,
    // Only a link from an answer sets this.
    filters.has("below") && field("Available under", h("input", below)),
    field("Sort by", menu("sort", SORTS)),
  );
  return { element, offerLocations };
}
