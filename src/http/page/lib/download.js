// Lists as files.

import { h } from "./dom.js";
import { DECIMAL } from "./format.js";
/** @import { Column, Row } from "../types.js" */

// A spreadsheet that splits on semicolons or tabs starts a cell after them too, quoted or not.
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** @param {Row[string]} value */
function cell(value) {
  const text = String(value ?? "");
  if (DECIMAL.test(text)) return text;
  return `"${text.replace(FORMULA_START, "'").replaceAll('"', '""')}"`;
}

/**
 * CSV in which no cell is a formula.
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
export function csv(columns, rows) {
  const header = columns.map((column) => column.label);
  const lines = [header, ...rows.map((row) => columns.map((column) => row[column.key]))];
  return lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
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
