// The title of a list, and its download.

import { spreadsheetText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { saveCsv, saveCsvText } from "../lib/download.js";
import { number } from "../lib/format.js";
import { action } from "../lib/widgets.js";
/** @import { List } from "../types.js" */

/** A longer table scrolls, which is easy to miss, so its length is said. */
const ROWS_IN_SIGHT = 4;
const CURRENCY = { key: "currency", label: "Currency" };

/** @param {List} list */
export function listHead({ title, total, columns, rows, csv }) {
  const partial = total !== undefined && total > rows.length;
  const count = rows.length > ROWS_IN_SIGHT && `${number(rows.length)} rows`;
  const extent = partial ? `Showing ${number(rows.length)} of ${number(total)}` : count;
  // The request carries the key, so it goes to this service only.
  const whole = csv?.match(/^\/?(api\/.*)/)?.[1];
  const hasCurrency = columns.some((column) => column.money) && rows.some((row) => row.currency);
  const save = async () =>
    whole
      ? saveCsvText(title, await spreadsheetText(whole))
      : saveCsv(title, hasCurrency ? [...columns, CURRENCY] : columns, rows);
  const share = whole ? `all ${number(total)}` : `these ${rows.length}`;
  const failure = h("div", "card-body");
  const label = partial ? `CSV of ${share}` : "CSV";
  const download = action(label, failure, save, { kind: "quiet", icon: "download" });
  download.ariaLabel = `Download ${label}: ${title}`;
  const name = h("div", {}, h("h3", {}, title), extent && h("p", "muted", extent));
  return h("div", {}, h("div", "card-head", name, rows.length > 0 && download), failure);
}
