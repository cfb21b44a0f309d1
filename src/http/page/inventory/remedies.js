// The service's messages point to options of the import. Here each is named by its control.

import { AGAIN, FORMATS, KIND, KINDS, MORE, UNREAD, fieldLabel } from "./fields.js";
/** @import { MessageParts, Remedy } from "./types.js" */

/** @type {Record<string, string>} The other names that `map` takes for a field. */
const ALIASES = { quantity: "onHand", date: "updated" };

/**
 * @param {MessageParts} parts
 * @param {string | undefined} kind of file
 */
export function inWords(parts, kind) {
  return parts.map((part) => (typeof part === "string" ? part : control(part, kind))).join("");
}

/**
 * @param {MessageParts} parts
 * @param {string} option
 */
export function remedyIn(parts, option) {
  return parts.filter((part) => typeof part !== "string").find((part) => part.option === option);
}

/**
 * @param {Remedy} remedy
 * @param {string | undefined} kind
 */
function control({ option, values }, kind) {
  switch (option) {
    case "map": {
      const fields = values.map((entry) => entry.split("=")[0]);
      const menus = fields.map((field) => `"${fieldLabel(ALIASES[field] ?? field, kind)}"`);
      const isUnread = values[0] === `${fields[0]}=`;
      return isUnread ? `"${UNREAD}" for ${menus.join(" and ")}` : `the ${menus[0]} menu`;
    }
    case "kind":
      return `${values.map((value) => `"${KINDS[value]}"`).join(" or ")} under "${KIND}"`;
    case "renameLocation":
      return "the button below";
    case "again":
      return `the "${AGAIN}" box`;
    case "location":
      return `the "${FORMATS.location}" box`;
    case "sheet":
      return `the "${FORMATS.sheet}" menu`;
    default:
      return `"${FORMATS[/** @type {keyof typeof FORMATS} */ (option)]}", under "${MORE}"`;
  }
}
