// The title of a list, and its download.

import { spreadsheetText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { saveCsv, saveCsvText } from "../lib/download.js";
import { number } from "../lib/format.js";
import { action } from "../lib/widgets.js";
import { MOST_ROWS_UNSCROLLED } from "./table.js";
/** @import { List } from "../types.js" */

const CURRENCY = { key: "currency", label: "Currency" };

/** @param {List} list */
export function listHead({ title, total, columns, rows, csv }) {
  const partial = total !== undefined && total > rows.length;
  // That a table scrolls is easy to miss, so its length is said.
  const count = rows.length > MOST_ROWS_UNSCROLLED && `${number(rows.length)} rows`;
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
