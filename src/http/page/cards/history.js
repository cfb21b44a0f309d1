// A product's latest changes, as a chart and a table.

import { h } from "../lib/dom.js";
import { day } from "../lib/format.js";
import { chart } from "./chart.js";
import { entryCause, entryChange, entryKind, otherFigureChange } from "./entry.js";
import { listHead } from "./head.js";
import { plainCell, table } from "./table.js";
/** @import { Column, HistoryCard, Point } from "../types.js" */

/** @type {(Column & { key: keyof Point })[]} */
const COLUMNS = [
  { key: "date", label: "Date" },
  { key: "kind", label: "Kind" },
  { key: "change", label: "Change", numeric: true },
  { key: "onHand", label: "Total on hand", numeric: true },
  { key: "location", label: "Location" },
  { key: "note", label: "Note" },
];

/** @type {typeof COLUMNS} Further columns for the download, where a cell holds one value. */
const FILE_COLUMNS = [
  { key: "at", label: "Time (UTC)" },
  { key: "committedChange", label: "Change in committed" },
  { key: "incomingChange", label: "Change in incoming" },
  { key: "reason", label: "Stated reason" },
  { key: "reversed", label: "Reversed" },
];

/** @param {HistoryCard} card */
export function history(card) {
  const { title, total } = card;
  // The cards of older runs have only the time.
  const points = card.points.map((point) => ({ ...point, date: point.date ?? point.at }));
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
    chart({ ...card, points: points.filter((point) => !otherFigureChange(point)) }),
    rows.length > 0 ? table(title, columns, rows, cell) : none,
    rows.some((row) => row.location) &&
      h(
        "p",
        "card-note",
        "A change is at its location. The total and the chart are for all locations.",
      ),
    rows.some(otherFigureChange) &&
      h("p", "card-note", "Putting aside, releasing and ordering do not change what is on hand."),
  ];
}

/** @type {typeof plainCell} */
function cell(column, row) {
  const entry = /** @type {Point} */ (row);
  switch (column.key) {
    case "date":
      return day(String(entry.date));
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
