// The controls that correct how a file is read.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { disclosure, field, select } from "../lib/widgets.js";
/** @import { Layout } from "../types.js" */

const ALWAYS_SHOWN = ["sku", "name", "onHand"];

/** What the user has said about a file. Whatever is left unsaid, the service guesses. */
export class Corrections {
  /** @type {Map<string, string[]>} a field's columns; an empty name leaves the field unread */
  columns = new Map();
  /** @type {Map<string, string>} */
  options = new Map();

  /** @type {string[]} each OLD=NEW */
  renames = [];

  /** @param {{ field: string, column: string }[]} entries several for one field are its locations */
  accept(entries) {
    for (const { field } of entries) {
      const own = entries.filter((entry) => entry.field === field);
      this.columns.set(
        field,
        own.map((entry) => entry.column),
      );
    }
  }

  /** @param {string[]} map the entries that the service remembered, as FIELD=COLUMN */
  recall(map) {
    const split = map.map((entry) => entry.split(/=(.*)/s));
    this.accept(split.map(([field, column]) => ({ field, column })));
    // From here on this is the whole truth, also where the user takes every entry back.
    if (map.length > 0) this.options.set("forgetMapping", "true");
  }

  query() {
    const query = new URLSearchParams([...this.options].filter(([, value]) => value));
    for (const [name, columns] of this.columns) {
      for (const column of columns) query.append("map", `${name}=${column}`);
    }
    for (const rename of this.renames) query.append("renameLocation", rename);
    return query;
  }
}

/**
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
export function kindControl({ options }, changed) {
  const kinds = [
    ["", "All of the stock, at its locations"],
    ["count", "A count of some products"],
    ["delivery", "A delivery, to be added"],
  ];
  const onchange = () => (options.set("kind", menu.value), changed());
  const menu = select(kinds, options.get("kind"), { name: "kind of file", onchange });
  return h("div", "filters", field("This file is", menu));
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
    const all = corrections.columns.get(name) ?? [];
    const chosen = all.length === 1 ? all[0] : undefined;
    const guessed = guess(name).join(", ") || (layout?.mapping ? "Not found" : "Guess");
    const columns = ["", ...headers];
    const options = [
      ["guess", chosen === undefined ? guessed : "Guess again"],
      ...columns.map((column, index) => [String(index), index ? column : "Do not read"]),
    ];
    const onchange = () => {
      if (menu.value === "guess") corrections.columns.delete(name);
      else corrections.columns.set(name, [columns[Number(menu.value)]]);
      changed();
    };
    const value = chosen === undefined ? "guess" : String(columns.indexOf(chosen));
    const menu = select(options, value, { name: `column of ${name}`, onchange });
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
  /** @type {(name: string, placeholder: string) => HTMLElement} */
  const text = (name, placeholder) =>
    h("input", { type: "text", name, value: options.get(name), placeholder, onchange });
  return [
    field("Numbers are written", menu("decimal", { point: "1,234.5", comma: "1.234,5" })),
    field("Dates are written", menu("dateOrder", { dmy: "31/01/2025", mdy: "1/31/2025" })),
    field("Workbook sheet", text("sheet", "Guess")),
    field("Text encoding", text("encoding", "Guess")),
    field("Location, where a row has none", text("location", "None")),
  ];
}
