// A product's latest changes, as a chart and a table.

import { h } from "../lib/dom.js";
import { day } from "../lib/format.js";
import { chart } from "./chart.js";
import { entryCause, entryChange, entryKind, promised } from "./entry.js";
import { listHead } from "./head.js";
import { plainCell, table } from "./table.js";
/** @import { Column, HistoryCard, Point } from "../types.js" */

/** @type {(Column & { key: keyof Point })[]} */
const COLUMNS = [
  { key: "at", label: "Date" },
  { key: "kind", label: "Kind" },
  { key: "change", label: "Change", numeric: true },
  { key: "onHand", label: "On hand", numeric: true },
  { key: "location", label: "Location" },
  { key: "note", label: "Note" },
];

/** @type {typeof COLUMNS} What the table says within its cells has columns in the file. */
const FILE_COLUMNS = [
  { key: "committedChange", label: "Change in committed" },
  { key: "incomingChange", label: "Change in incoming" },
  { key: "reason", label: "Stated reason" },
  { key: "reversed", label: "Reversed" },
];

/** @param {HistoryCard} card */
export function history(card) {
  const { title, total, points } = card;
  const rows = points.toReversed();
  const columns = COLUMNS.filter(({ key }) =>
    rows.some((row) => row[key] || (key === "note" && row.runId)),
  );
  const further = FILE_COLUMNS.filter(({ key }) =>
    rows.some((row) => row[key] && row[key] !== "0"),
  );
  const none = h("p", "card-body muted", "No changes are recorded.");
  return [
    listHead({ title, total, columns: [...columns, ...further], rows }),
    chart({ ...card, points: points.filter((point) => !promised(point)) }),
    rows.length > 0 ? table(title, columns, rows, cell) : none,
    rows.some(promised) &&
      h("p", "card-note", "Putting aside, releasing and ordering do not change what is on hand."),
  ];
}

/** @type {typeof plainCell} */
function cell(column, row) {
  const entry = /** @type {Point} */ (row);
  switch (column.key) {
    case "at":
      return day(entry.at);
    case "kind":
      return entryKind(entry);
    case "change":
      return entryChange(entry);
    case "note":
      return entryCause(entry);
    default:
      return plainCell(column, row);
  }
}
