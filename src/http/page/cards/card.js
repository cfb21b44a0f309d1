// Draws a tool's result from its card.

import { h } from "../lib/dom.js";
import { saveCsv } from "../lib/download.js";
import { day, number, words } from "../lib/format.js";
import { button } from "../lib/widgets.js";
import { chart } from "./chart.js";
import { product } from "./product.js";
import { figures, plainCell, table } from "./table.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Card, Column, HistoryCard, Row, TableCard, TotalsCard } from "../types.js" */

/** @param {Card} card */
export function drawCard(card) {
  const content = contentOf(card);
  return content && h("div", { class: "card", "data-card": card.type }, ...content);
}

/**
 * @param {Card} card
 * @returns {Child[] | null} nothing for a kind of card that the page does not know
 */
function contentOf(card) {
  switch (card.type) {
    case "product":
      return card.products.map(product);
    case "table":
    case "order":
      return list(card);
    case "totals":
      return totals(card);
    case "history":
      return history(card);
    default:
      return null;
  }
}

/**
 * @param {{ title: string, total?: number, columns: Column[], rows: Row[] }} list
 */
function head({ title, total, columns, rows }) {
  const partial = total !== undefined && total > rows.length;
  const extent = partial && `Showing ${number(rows.length)} of ${number(total)}`;
  const download = button(
    partial ? `CSV of these ${rows.length}` : "CSV",
    () => saveCsv(title, columns, rows),
    { kind: "quiet", icon: "download" },
  );
  download.ariaLabel = `Download ${download.textContent}: ${title}`;
  const name = h("div", {}, h("h3", {}, title), extent && h("p", "muted", extent));
  return h("div", "card-head", name, rows.length > 0 && download);
}

/** @param {TableCard} card */
function list(card) {
  const { title, columns, rows, note } = card;
  const none = card.type === "order" ? "Nothing needs ordering." : "No product matches.";
  return [
    head(card),
    rows.length > 0 ? table(title, columns, rows) : h("p", "card-body muted", none),
    note && h("p", "card-note", note),
  ];
}

/** @param {TotalsCard} card */
function totals(card) {
  const { title, columns, rows } = card;
  return [head(card), figures(card.figures), rows.length > 0 && table(title, columns, rows)];
}

/** @param {HistoryCard} card */
function history(card) {
  const { title, total, points } = card;
  const columns = [
    { key: "at", label: "Date" },
    { key: "kind", label: "Kind" },
    { key: "change", label: "Change", numeric: true },
    { key: "onHand", label: "On hand", numeric: true },
    ...(points.some((point) => point.location) ? [{ key: "location", label: "Location" }] : []),
    ...(points.some((point) => point.note) ? [{ key: "note", label: "Note" }] : []),
  ];
  const rows = points.toReversed();
  const none = h("p", "card-body muted", "No changes are recorded.");
  return [
    head({ title, total, columns, rows }),
    chart(card),
    rows.length > 0 ? table(title, columns, rows, historyCell) : none,
  ];
}

/** @type {typeof plainCell} */
function historyCell(column, row) {
  if (column.key === "at") return day(String(row.at));
  if (column.key === "kind") return words(String(row.kind));
  if (column.key === "change" && Number(row.change) > 0) return `+${number(row.change)}`;
  return plainCell(column, row);
}
