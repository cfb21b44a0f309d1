// The Markdown that models write, as elements. Whatever is not plainly a mark stays as it was
// written, since a star or a dash may be part of a name or a figure. Nothing becomes a link.

import { table } from "../cards/table.js";
import { h } from "../lib/dom.js";
/** @import { Leaf } from "../lib/dom.js" */

const FENCED = /^```.*\n([^]*?)\n```[ \t]*$/m;
const TABLE = /^(\|.*\| *\n\|[ :|-]*-[ :|-]*\| *(?:\n\|.*\| *)*)$/m;
const MARKED =
  /(`[^`\n]+`|(?<![\w*])\*\*[^\s*](?:[^*\n]*[^\s*])?\*\*(?![\w*])|(?<![\w*])\*\p{L}(?:[^*\n]*[^\s*])?\*(?![\w*]))/u;

/**
 * Passages, tables and listings, each with the class `prose`.
 * @param {string} text
 * @returns {HTMLElement[]}
 */
export function markdown(text) {
  /** @param {string} rest */
  const unfenced = (rest) => splitAt(rest, TABLE, grid, passage).flat();
  return splitAt(text, FENCED, listing, unfenced).flat();
}

/**
 * Draws what the pattern's one group matches in one way, and the text between in another.
 * @template T
 * @param {string} text
 * @param {RegExp} pattern
 * @param {(match: string) => T} drawMatch
 * @param {(rest: string) => T} drawRest
 */
function splitAt(text, pattern, drawMatch, drawRest) {
  return text.split(pattern).map((part, index) => (index % 2 ? drawMatch : drawRest)(part));
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
function listing(text) {
  return [h("pre", { class: "prose", tabindex: 0 }, text)];
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
function passage(text) {
  const lines = text
    .trim()
    .replace(/^( *)[-*] +(?=\S)/gm, "$1• ")
    .replace(/^#{1,6} +(.+)$/gm, (_, title) =>
      title.includes("*") ? title : `**${title.trim()}**`,
    );
  return lines ? [h("p", "prose", inline(lines))] : [];
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
function grid(text) {
  const lines = text.split("\n").map((line) => line.trim().slice(1, -1).split("|"));
  const [labels, , ...rows] = lines.map((cells) => cells.map((cell) => cell.trim()));
  // A name with a bar in it would put figures under the wrong headings.
  if (rows.some((cells) => cells.length !== labels.length)) return passage(text);
  const columns = labels.map((label, at) => ({ key: `${at}`, label: label.replaceAll("**", "") }));
  const records = rows.map((cells) => Object.fromEntries(cells.entries()));
  const drawn = table("Table in the answer", columns, records, ({ key }, row) =>
    inline(String(row[key])),
  );
  return [h("div", "prose panel", drawn)];
}

/** @param {string} text */
function inline(text) {
  /** @type {(marked: string) => Leaf} */
  const draw = (marked) => {
    if (marked.startsWith("`")) return h("code", {}, marked.slice(1, -1));
    if (marked.startsWith("**")) return h("strong", {}, marked.slice(2, -2));
    return h("em", {}, marked.slice(1, -1));
  };
  return splitAt(text, MARKED, draw, (plain) => plain);
}
