// The imports that have been made, from any tab or terminal, and undoing the latest.

import { json, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { action, bullets, disclosure, loader, notice } from "../lib/widgets.js";
import { changesOf } from "./report.js";
import { IMPORTS } from "./upload.js";
/** @import { PastImport } from "../types.js" */

/** @param {(source: string) => void} undone is given the name of the file */
export function importHistory(undone) {
  const [list, failure] = [h("div", "stack"), h("div", "stack")];
  /** @param {PastImport} item */
  const undoButton = ({ id, source }) => {
    const undo = async () => {
      await request(`${IMPORTS}/${encodeURIComponent(id)}`, { method: "DELETE" }).catch((error) => {
        // A refusal means that the list is out of date.
        load();
        throw error;
      });
      undone(source);
    };
    return h("div", "for-writers", action("Undo", failure, undo, { icon: "replay" }));
  };
  const load = loader(list, "Loading the imports…", async () => {
    /** @type {PastImport[]} */
    const items = (await json(IMPORTS)).items;
    const standing = items.filter((item) => !item.undone);
    // Sales are undone apart from stock, so each has its own latest.
    const newest = [true, false].map((ofSales) =>
      standing.find((item) => (item.kind === "sales") === ofSales),
    );
    const latest = standing.filter((item) => newest.includes(item));
    const all = bullets(items.map((item) => `${describe(item)}${item.undone ? " Undone." : ""}`));
    return [
      ...latest.map((item) => drawLatest(item, item.canUndo && undoButton(item))),
      items.length > 0 && disclosure("All imports", all),
    ];
  });
  return { elements: [failure, list], refresh: () => (fill(failure), load()) };
}

/** @param {PastImport} item */
function describe(item) {
  const kind = { stock: "", sales: " as sales" }[item.kind] ?? ` as a ${item.kind}`;
  return `Imported ${item.source}${kind} on ${moment(item.importedAt)} (${changesOf(item)}).`;
}

/**
 * @param {PastImport} item
 * @param {HTMLElement | false} undo
 */
function drawLatest(item, undo) {
  const limit = item.canUndo ? "" : ` It cannot be undone, because ${item.obstacle}.`;
  return notice("plain", h("div", "heading", h("p", {}, describe(item), limit), undo));
}
