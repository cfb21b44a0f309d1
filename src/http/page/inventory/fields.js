// What the importer's controls are called.

import { words } from "../lib/format.js";

export const KIND = "This file is";
export const MORE = "More fields and formats";
export const AGAIN = "Count days that look like a repeat";
export const UNREAD = "Do not read";

/** @type {Record<string, string>} */
export const KINDS = {
  stock: "All of the stock, at its locations",
  count: "A count of some products",
  delivery: "A delivery, to be added",
  sales: "Sales, from a till or a web shop",
};

/** The controls for formats, by the option that each sets. */
export const FORMATS = {
  decimal: "Numbers are written",
  dateOrder: "Dates are written",
  sheet: "Workbook sheet",
  encoding: "Text encoding",
  location: "Location, where a row has none",
};

/** @type {Record<string, string>} */
const LABELS = {
  expiresOn: "Best before",
  leadDays: "Lead time in days",
  revenue: "Amount taken",
  receipt: "Receipt number",
};

/** @type {Record<string, string>} */
const SALES_LABELS = {
  onHand: "Quantity sold",
  updated: "Date of sale",
  time: "Time of sale",
  price: "Price of one",
  kind: "Sale or refund",
  active: "Status of sale",
};

const ONLY_SALES = ["revenue", "receipt", "time"];
const ALSO_SALES = ["sku", "name", "barcode", "currency", "unit", "location"];

/**
 * @param {string} field
 * @param {string | undefined} kind of file
 */
export function fieldLabel(field, kind) {
  return (kind === "sales" && SALES_LABELS[field]) || LABELS[field] || words(field);
}

/**
 * Whether a field means anything in this kind of file.
 * @param {string} field
 * @param {string | undefined} kind
 */
export function belongs(field, kind) {
  if (ONLY_SALES.includes(field)) return kind === "sales";
  if (kind !== "sales") return true;
  return field in SALES_LABELS || ALSO_SALES.includes(field) || field.startsWith("option");
}
