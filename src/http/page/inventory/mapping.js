// The controls that correct how a file is read.

import { h } from "../lib/dom.js";
import { disclosure, field, select } from "../lib/widgets.js";
import { FORMATS, KIND, MORE, belongs, fieldLabel } from "./fields.js";
/** @import { Layout } from "../types.js" */

const ALWAYS_SHOWN = ["sku", "name", "onHand"];
const SHOWN_FOR_SALES = ["updated", "revenue"];

/** @type {Record<string, Record<string, string> | undefined>} The other formats are typed. */
const FORMAT_CHOICES = {
  decimal: { point: "1,234.5", comma: "1.234,5" },
  dateOrder: { dmy: "31/01/2025", mdy: "1/31/2025" },
};

/** What the user has said about a file. Whatever is left unsaid, the service guesses. */
export class Corrections {
  /** @type {Map<string, string[]>} a field's columns; an empty name leaves the field unread */
  columns = new Map();
  /** @type {Map<string, string>} */
  options = new Map();

  /** @type {string[]} each OLD=NEW */
  renames = [];

  get kind() {
    return this.options.get("kind");
  }

  /** @param {string} kind */
  setKind(kind) {
    // The columns of sales mean other things than those of stock.
    if ((kind === "sales") !== (this.kind === "sales")) {
      this.columns.clear();
      this.renames = [];
      for (const option of ["forgetMapping", "deduct", "location"]) this.options.delete(option);
    }
    this.options.set("kind", kind);
  }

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
export function kindControl(corrections, changed) {
  const { options, kind } = corrections;
  const kinds = [
    ["", "All of the stock, at its locations"],
    ["count", "A count of some products"],
    ["delivery", "A delivery, to be added"],
    ["sales", "Sales, from a till or a web shop"],
  ];
  const onchange = () => (corrections.setKind(menu.value), changed());
  const menu = select(kinds, kind, { name: "kind of file", onchange });
  const deduct = h("input", {
    type: "checkbox",
    name: "deduct",
    checked: Boolean(options.get("deduct")),
    onchange: () => (options.set("deduct", deduct.checked ? "true" : ""), changed()),
  });
  const toggle = h("label", "toggle", deduct, "Also take these sales off the stock");
  return h(
    "div",
    "filters",
    field(KIND, menu),
    formatControl(corrections, "location", changed),
    kind === "sales" && h("div", "toggles", toggle),
  );
}

/**
 * @param {Layout | undefined} layout missing where the file gave no header
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
export function mappingControls(layout, corrections, changed) {
  const { headers = [], fields = [], mapping = [] } = layout ?? {};
  const { kind } = corrections;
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
    return field(fieldLabel(name, kind), menu);
  };
  /** @param {string} name */
  const inUse = (name) =>
    ALWAYS_SHOWN.includes(name) ||
    (kind === "sales" && SHOWN_FOR_SALES.includes(name)) ||
    corrections.columns.has(name) ||
    guess(name).length > 0;
  const spare = fields.filter((name) => !inUse(name) && belongs(name, kind)).map(control);
  const shown = fields.filter(inUse).map(control);
  const formats = /** @type {const} */ (["decimal", "dateOrder", "sheet", "encoding"]).map((name) =>
    formatControl(corrections, name, changed),
  );
  return [
    shown.length > 0 && h("div", "mapping", shown),
    disclosure(MORE, h("div", "mapping", formats, spare)),
  ];
}

/**
 * @param {Corrections} corrections
 * @param {keyof typeof FORMATS} name
 * @param {() => void} changed
 */
function formatControl({ options }, name, changed) {
  const onchange = () => (options.set(name, control.value), changed());
  const [value, choices] = [options.get(name), FORMAT_CHOICES[name]];
  const placeholder = name === "location" ? "None" : "Guess";
  const control = choices
    ? select([["", "Guess"], ...Object.entries(choices)], value, { name, onchange })
    : h("input", { type: "text", name, value, placeholder, onchange });
  return field(FORMATS[name], control);
}
