// The controls that say which column holds which field.

import { h } from "../lib/dom.js";
import { disclosure, field, select } from "../lib/widgets.js";
import { MORE, UNREAD, belongs, fieldLabel } from "./fields.js";
import { formatMenus, toggle } from "./formats.js";
/** @import { Corrections } from "./corrections.js" */
/** @import { Outline } from "./types.js" */

const ALWAYS_SHOWN = ["sku", "name", "onHand"];
const SHOWN_FOR_SALES = ["updated", "revenue"];
const BY_LOCATION = "The quantities are in several columns, one for each location";

/**
 * @param {Outline | undefined} outline missing where the file could not be read as a table
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
export function mappingControls(outline, corrections, changed) {
  const formats = formatMenus(corrections, changed);
  if (!outline) return [disclosure(MORE, h("div", "mapping", formats))];
  const { kind } = corrections;
  /** @param {string} name */
  const inUse = (name) =>
    ALWAYS_SHOWN.includes(name) ||
    (kind === "sales" && SHOWN_FOR_SALES.includes(name)) ||
    corrections.columns.has(name) ||
    readFrom(outline, name).length > 0;
  /** @param {string} name */
  const menu = (name) => columnMenu(name, outline, corrections, changed);
  const spare = outline.fields.filter((name) => !inUse(name) && belongs(name, kind)).map(menu);
  const mayLackHeader = outline.hasHeader || corrections.options.has("noHeader");
  const noHeader = toggle(corrections, "noHeader", "The first row is a product", changed);
  return [
    h("h3", "label", "The column read for each field"),
    !outline.hasHeader && h("p", "muted", "The file has no header, so every row is a product."),
    h("div", "mapping", outline.fields.filter(inUse).map(menu)),
    mayLackHeader && h("div", "toggles", noHeader),
    kind !== "sales" && outline.hasHeader && locationColumns(outline, corrections, changed),
    disclosure(MORE, h("div", "mapping", formats, spare)),
  ];
}

/**
 * @param {Outline} outline
 * @param {string} name of a field
 */
function readFrom({ mapping = [] }, name) {
  return mapping.filter((entry) => entry.field === name).map((entry) => entry.column);
}

/**
 * Each column as `map` takes it, and as it is shown. One that has no header of its own goes by
 * its number, and shows its first cell.
 * @param {Outline} outline
 */
function columnsOf({ headers, hasHeader, firstRow }) {
  return headers.map((header, index) => {
    const number = String(index + 1);
    const isShared = headers.indexOf(header) !== headers.lastIndexOf(header);
    if (hasHeader && header !== number && !isShared) return { value: header, label: header };
    const name = isShared ? `${header}, column ${number}` : `Column ${number}`;
    return { value: number, label: firstRow[index] ? `${name} (${firstRow[index]})` : name };
  });
}

/**
 * @param {Outline} outline
 * @param {string} column as `map` takes it
 */
export function columnLabel(outline, column) {
  return columnsOf(outline).find(({ value }) => value === column)?.label ?? column;
}

/**
 * @param {string} name of a field
 * @param {Outline} outline
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function columnMenu(name, outline, corrections, changed) {
  const columns = [{ value: "", label: UNREAD }, ...columnsOf(outline)];
  const given = corrections.columns.get(name) ?? [];
  const chosen = given.length === 1 ? columns.findIndex(({ value }) => value === given[0]) : -1;
  const read = given.length > 0 ? given : readFrom(outline, name);
  const labels = read.map((column) => columnLabel(outline, column)).join(", ");
  const options = [
    ["guess", chosen >= 0 ? "Guess again" : labels || (outline.mapping ? "Not found" : "Guess")],
    ...columns.map(({ label }, index) => [String(index), label]),
  ];
  const onchange = () => {
    if (menu.value === "guess") corrections.columns.delete(name);
    else corrections.columns.set(name, [columns[Number(menu.value)].value]);
    changed();
  };
  const attributes = { name: `column of ${name}`, onchange };
  const menu = select(options, chosen >= 0 ? String(chosen) : "guess", attributes);
  return field(fieldLabel(name, corrections.kind), menu);
}

/**
 * A box for each column whose header can name a location.
 * @param {Outline} outline
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function locationColumns(outline, corrections, changed) {
  const read = corrections.columns.get("onHand") ?? readFrom(outline, "onHand");
  const others = (outline.mapping ?? []).filter(({ field }) => field !== "onHand");
  const isFree = (/** @type {string} */ name) =>
    read.includes(name) || others.every(({ column }) => column !== name);
  const named = columnsOf(outline).filter(({ value, label }) => value === label && isFree(value));
  const onchange = () => {
    const ticked = named.filter((_, index) => boxes[index].checked).map(({ value }) => value);
    if (ticked.length > 0) corrections.columns.set("onHand", ticked);
    else corrections.columns.delete("onHand");
    changed();
  };
  const boxes = named.map(({ value }) =>
    h("input", { type: "checkbox", name: `at ${value}`, checked: read.includes(value), onchange }),
  );
  const toggles = boxes.map((box, index) => h("label", "toggle", box, named[index].label));
  const about = { class: "toggles", role: "group", "aria-label": BY_LOCATION };
  const details = disclosure(BY_LOCATION, h("div", about, toggles));
  details.open = read.length > 1;
  return named.length > 1 && details;
}
