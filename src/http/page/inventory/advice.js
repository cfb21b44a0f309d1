// The service's remedies name flags and routes. On the page they name its controls.

import { FORMATS, KIND, MORE, fieldLabel } from "./fields.js";

/** @type {Record<string, string>} */
const ALIASES = { quantity: "onHand", date: "updated" };

/** @type {[RegExp, string][]} */
const PHRASES = [
  [/ \(\?[^()]* over HTTP\)/g, ""],
  [/ (Look it up with )?GET \/api\/\S+( lists them\.)?$/, ""],
  [/, or give its number if the file has no header/, ""],
  [/Sales are for --kind .*/, `If it lists goods that came in, say so under "${KIND}".`],
  [/(import it with|Add) --kind \w+( or --kind \w+)?/g, `say so under "${KIND}"`],
  [/--kind \w+/g, `"${KIND}"`],
  [/--rename-location ".*"/, "the button below"],
  [/--decimal \w+( or --decimal \w+)?/g, `"${FORMATS.decimal}", under "${MORE}"`],
  [/--date-order \w+( or --date-order \w+)?/g, `"${FORMATS.dateOrder}", under "${MORE}"`],
  [/--sheet ("[^"]*"|\w+)/g, `"${FORMATS.sheet}", under "${MORE}"`],
  [/add --encoding (\S+?)\./g, `enter $1 as "${FORMATS.encoding}", under "${MORE}".`],
  [/--encoding/g, `"${FORMATS.encoding}", under "${MORE}"`],
  [/Add --location/g, `Fill in "${FORMATS.location}"`],
  [/--location/g, `"${FORMATS.location}"`],
  [/`(quantity|location|note)`/g, "the $1"],
];

/**
 * @param {string} message
 * @param {string} [kind] of file
 */
export function advice(message, kind) {
  /** @param {string} field */
  const menu = (field) => `"${fieldLabel(ALIASES[field] ?? field, kind)}"`;
  return PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), message)
    .replace(/--map (\w+)=("[^"]*"|\w+)/g, (_, field) => `the ${menu(field)} menu`)
    .replace(/--map \w+=( --map \w+=)*/g, (entries) => {
      const fields = entries.match(/\w+(?==)/g) ?? [];
      return `"Do not read" for ${fields.map(menu).join(" and ")}`;
    })
    .replace(/^the /, "The ");
}
