// The controls that correct how a file is read.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { disclosure, field, select } from "../lib/widgets.js";
/** @import { Layout } from "../types.js" */

const ALWAYS_SHOWN = ["sku", "name", "onHand"];

/** What the user has said about a file. Whatever is left unsaid, the service guesses. */
export class Corrections {
  /** @type {Map<string, string>} a column by field, which is empty to leave the field unread */
  columns = new Map();
  /** @type {Map<string, string>} */
  options = new Map();

  query() {
    const map = [...this.columns].map(([name, column]) => ["map", `${name}=${column}`]);
    return new URLSearchParams([...map, ...[...this.options].filter(([, value]) => value)]);
  }
}

/**
 * @param {Layout | undefined} layout missing where the file gave no header
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
export function mappingControls(layout, corrections, changed) {
  const { headers = [], fields = [], mapping = [] } = layout ?? {};
  /** @param {string} name */
  const guess = (name) => mapping.filter((m) => m.field === name).map((m) => m.column);
  /** @param {string} name */
  const control = (name) => {
    const chosen = corrections.columns.get(name);
    const guessed = guess(name).join(", ") || (layout?.mapping ? "Not found" : "Guess");
    const columns = ["", ...headers];
    const options = [
      ["guess", chosen === undefined ? guessed : "Guess again"],
      ...columns.map((column, index) => [String(index), index ? column : "Do not read"]),
    ];
    const onchange = () => {
      if (menu.value === "guess") corrections.columns.delete(name);
      else corrections.columns.set(name, columns[Number(menu.value)]);
      changed();
    };
    const value = chosen === undefined ? "guess" : String(columns.indexOf(chosen));
    const menu = select(options, value, { name, onchange });
    return field(words(name), menu);
  };
  /** @param {string} name */
  const inUse = (name) =>
    ALWAYS_SHOWN.includes(name) || corrections.columns.has(name) || guess(name).length > 0;
  const spare = fields.filter((name) => !inUse(name)).map(control);
  const shown = [...fields.filter(inUse).map(control)];
  return [
    shown.length > 0 && h("div", "mapping", shown),
    disclosure(
      "More fields and formats",
      h("div", "mapping", formats(corrections, changed), spare),
    ),
  ];
}

/**
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
function formats({ options }, changed) {
  /** @param {Event} event */
  const onchange = (event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    options.set(name, value);
    changed();
  };
  /** @type {(name: string, labels: Record<string, string>) => HTMLElement} */
  const menu = (name, labels) =>
    select([["", "Guess"], ...Object.entries(labels)], options.get(name), { name, onchange });
  const sheet = { type: "text", name: "sheet", value: options.get("sheet"), onchange };
  return [
    field("Numbers are written", menu("decimal", { point: "1,234.5", comma: "1.234,5" })),
    field("Dates are written", menu("dateOrder", { dmy: "31/01/2025", mdy: "1/31/2025" })),
    field("Workbook sheet", h("input", { ...sheet, placeholder: "Guess" })),
  ];
}
