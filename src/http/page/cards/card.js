// Draws a tool's result from its card.

import { h } from "../lib/dom.js";
import { disclosure } from "../lib/widgets.js";
import { listHead } from "./head.js";
import { history } from "./history.js";
import { listRows, restOfList } from "./list.js";
import { supplierOrders } from "./order.js";
import { product } from "./product.js";
import { proposed } from "./proposal.js";
import { figures } from "./table.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Card, TableCard, TotalsCard } from "../types.js" */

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
    case "proposal":
      return proposed(card);
    default:
      return null;
  }
}

/** @param {TableCard} card */
function list(card) {
  const { rows, note, orders = [], empty } = card;
  const none = card.type === "order" ? "Nothing needs ordering." : "No product matches.";
  const isFormula = card.type === "order";
  return [
    listHead(card),
    rows.length > 0 ? listRows(card) : h("p", "card-body muted", empty ?? none),
    restOfList(card),
    orders.length > 0 && supplierOrders(orders),
    note &&
      h("div", "card-note", isFormula ? disclosure("How the amounts are worked out", note) : note),
  ];
}

/** @param {TotalsCard} card */
function totals(card) {
  const breakdown = card.rows.length > 0 && listRows(card);
  return [listHead(card), figures(card.figures), breakdown, restOfList(card)];
}
