// The imports that have been made, from any tab or terminal, and undoing the latest.

import { json, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { action, bullets, disclosure, loader, notice } from "../lib/widgets.js";
import { changesOf } from "./report.js";
/** @import { PastImport } from "../types.js" */

export const IMPORTS = "api/inventory/imports";

/** @param {() => void} undone */
export function importHistory(undone) {
  const element = h("div", "stack");
  const refresh = loader(element, "Loading the imports…", async () => {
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
      ...latest.map((item) => drawLatest(item, undone)),
      items.length > 0 && disclosure("All imports", all),
    ];
  });
  return { element, refresh };
}

/** @param {PastImport} item */
function describe(item) {
  const kind = { stock: "", sales: " as sales" }[item.kind] ?? ` as a ${item.kind}`;
  return `Imported ${item.source}${kind} on ${moment(item.importedAt)} (${changesOf(item)}).`;
}

/**
 * @param {PastImport} item
 * @param {() => void} undone
 */
function drawLatest(item, undone) {
  const failure = h("div");
  const undo = async () => {
    await request(`${IMPORTS}/${encodeURIComponent(item.id)}`, { method: "DELETE" });
    undone();
  };
  const limit = item.canUndo ? "" : ` It cannot be undone, because ${item.obstacle}.`;
  const control = item.canUndo && action("Undo", failure, undo, { icon: "replay" });
  const said = h("div", "heading", h("p", {}, describe(item), limit), control);
  return h("div", "stack", notice("plain", said), failure);
}
