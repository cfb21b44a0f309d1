// The controls that say what a file is, and how it is written.

import { h } from "../lib/dom.js";
import { field, select } from "../lib/widgets.js";
import { AGAIN, FORMATS, KIND, KINDS } from "./fields.js";
/** @import { Corrections } from "./corrections.js" */

/** @type {Record<string, Record<string, string>>} */
const CHOICES = {
  decimal: { point: "1,234.5", comma: "1.234,5" },
  dateOrder: { dmy: "31/01/2025", mdy: "1/31/2025" },
  encoding: {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European",
    macintosh: "Western European, old Mac",
    "windows-1250": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    ibm866: "Cyrillic (DOS)",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-874": "Thai",
    "windows-1258": "Vietnamese",
    shift_jis: "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    gbk: "Chinese, simplified",
    big5: "Chinese, traditional",
    "euc-kr": "Korean",
  },
};

/**
 * @param {Corrections} corrections
 * @param {{ sheets: string[], sheet: string | null, mayRepeat: boolean }} file
 * @param {() => void} changed
 */
export function fileControls(corrections, { sheets, sheet, mayRepeat }, changed) {
  const { kind, options } = corrections;
  const onchange = () => (corrections.setKind(menu.value), changed());
  const menu = select(Object.entries(KINDS), kind, { name: "kind of file", onchange });
  const pages = sheets.map((name) => [name, name]);
  const chosen = options.get("sheet") || sheet;
  const sales = [
    toggle(corrections, "deduct", "Also take these sales off the stock", changed),
    (mayRepeat || options.has("again")) && toggle(corrections, "again", AGAIN, changed),
  ];
  const location = h("input", {
    type: "text",
    name: "location",
    value: options.get("location"),
    placeholder: "None",
    onchange: () => (corrections.set("location", location.value.trim()), changed()),
  });
  return h(
    "div",
    "filters",
    field(KIND, menu),
    sheets.length > 0 && optionMenu(corrections, "sheet", pages, chosen, changed),
    field(FORMATS.location, location),
    kind === "sales" && h("div", "toggles", sales),
  );
}

/**
 * @param {Corrections} corrections
 * @param {() => void} changed
 */
export function formatMenus(corrections, changed) {
  return /** @type {const} */ (["decimal", "dateOrder", "encoding"]).map((name) => {
    const choices = [["", "Guess"], ...Object.entries(CHOICES[name])];
    return optionMenu(corrections, name, choices, corrections.options.get(name), changed);
  });
}

/**
 * @param {Corrections} corrections
 * @param {keyof typeof FORMATS} name
 * @param {string[][]} choices
 * @param {string | null | undefined} chosen
 * @param {() => void} changed
 */
function optionMenu(corrections, name, choices, chosen, changed) {
  const onchange = () => (corrections.set(name, menu.value), changed());
  const menu = select(choices, chosen, { name, onchange });
  return field(FORMATS[name], menu);
}

/**
 * @param {Corrections} corrections
 * @param {string} name an option that is on or off
 * @param {string} label
 * @param {() => void} changed
 */
export function toggle(corrections, name, label, changed) {
  const box = h("input", {
    type: "checkbox",
    name,
    checked: Boolean(corrections.options.get(name)),
    onchange: () => (corrections.set(name, box.checked ? "true" : ""), changed()),
  });
  return h("label", "toggle", box, label);
}
