// Lists as files.

import { h } from "./dom.js";
import { DECIMAL } from "./format.js";
/** @import { Column, Row } from "../types.js" */

// A spreadsheet that splits on semicolons or tabs starts a cell after them too, quoted or not.
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

const CODE_COLUMNS = ["sku", "barcode", "sourceId"];
/** A spreadsheet would turn 00123, a long barcode, 1E5 or MAR-1 into a number or a date. */
const MISREAD_CODE =
  /^(?![1-9]\d{0,10}$)(?=.*\d)[\d .,:/+-]*(e|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)?[\d .,:/+-]*$/i;

/**
 * @param {Row[string]} value
 * @param {string} [key] of its column
 */
function cell(value, key = "") {
  const text = String(value ?? "");
  if (CODE_COLUMNS.includes(key) && MISREAD_CODE.test(text)) return `"=""${text}"""`;
  if (DECIMAL.test(text)) return text;
  return `"${text.replace(FORMULA_START, "'").replaceAll('"', '""')}"`;
}

/**
 * CSV in which no text runs as a formula, and codes stay as they are written.
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
export function csv(columns, rows) {
  const header = columns.map(({ label }) => cell(label));
  const lines = rows.map((row) => columns.map(({ key }) => cell(row[key], key)));
  return [header, ...lines].map((line) => `${line.join(",")}\r\n`).join("");
}

/**
 * @param {string} title
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
export function saveCsv(title, columns, rows) {
  saveCsvText(title, csv(columns, rows));
}

/**
 * @param {string} title
 * @param {string} text
 */
export function saveCsvText(title, text) {
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["list"];
  // Without the byte order mark, Excel does not read the file as UTF-8.
  const file = new Blob(["\uFEFF", text], { type: "text/csv" });
  save(`${name.slice(0, 8).join("-")}.csv`, file);
}

/**
 * @param {string} name
 * @param {Blob} file
 */
export function save(name, file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
