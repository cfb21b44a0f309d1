// What can be done with each supplier's draft order.

import { json, spreadsheetText, text } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { saveCsvText } from "../lib/download.js";
import { plural, sum } from "../lib/format.js";
import { action, listing, notice } from "../lib/widgets.js";
import { liveProposal } from "./proposal.js";
/** @import { DraftOrder, SupplierOrder } from "../types.js" */

const DRAFT = "api/inventory/orders/draft";
const NOTHING_DUE = "Nothing on this order is needed any more. It may have been marked as ordered.";

/** @typedef {{ csv: string, message: string, extent: string }} OrderTexts */

/** @param {SupplierOrder[]} orders */
export function supplierOrders(orders) {
  return h("div", "orders", orders.map(supplierOrder));
}

/** @param {SupplierOrder} order */
function supplierOrder({ supplier, lines, total, query }) {
  const name = supplier ?? "No supplier";
  const search = new URLSearchParams({ supplier: query.supplier, q: query.q ?? "" });
  const [said, proposal] = [h("div", { role: "status" }), h("div")];
  /** @type {OrderTexts | null} Kept to send later, since marking it as ordered removes the draft. */
  let ordered = null;

  const download = async () => {
    const { csv, extent } = ordered ?? (await fetchOrder(search));
    saveCsvText(`order ${name}`, csv);
    fill(said, notice("good", `Saved ${extent}.`));
  };
  const copy = async () => {
    const { message, extent } = ordered ?? (await fetchOrder(search));
    try {
      await navigator.clipboard.writeText(message);
      fill(said, notice("good", `Copied ${extent}.`));
    } catch {
      // As on a page served over plain HTTP from another machine.
      const shown = listing(message);
      fill(said, h("p", "label", "This browser will not copy for you. Copy it from here."), shown);
      getSelection()?.selectAllChildren(shown);
    }
  };
  const propose = async () => {
    const sent = await fetchOrder(search);
    const made = await json(`${DRAFT}/proposal?${search}`, { method: "POST" });
    const card = liveProposal(made, ({ status }) => {
      if (status === "approved") ordered = sent;
      else mark.hidden = false;
    });
    fill(proposal, card);
    card.focus();
    mark.hidden = true;
  };

  const mark = action("Mark as ordered", said, propose, { kind: "quiet", icon: "check" });
  mark.classList.add("for-writers");
  const buttons = h(
    "div",
    "actions",
    action("Download CSV", said, download, { kind: "quiet", icon: "download" }),
    action("Copy as text", said, copy, { kind: "quiet", icon: "copy" }),
    mark,
  );
  const size = [plural(lines, "line"), total].filter(Boolean).join(" · ");
  const head = h(
    "div",
    "heading",
    h("div", {}, h("strong", {}, name), h("p", "label", size)),
    buttons,
  );
  return h("div", { class: "stack", role: "group", "aria-label": name }, head, said, proposal);
}

/**
 * Fetches the order afresh. The stock may have moved since the card, so `extent` gives its size.
 * @param {URLSearchParams} search
 * @returns {Promise<OrderTexts>}
 */
async function fetchOrder(search) {
  const path = `${DRAFT}?${search}`;
  const [draft, csv, message] = await Promise.all([
    json(path, { headers: { Accept: "application/json" } }),
    spreadsheetText(path),
    text(path, "text/plain"),
  ]);
  /** @type {DraftOrder | undefined} */
  const order = draft.orders.at(0);
  if (!order) throw new Error(NOTHING_DUE);
  const { lines, total, currency, uncosted } = order;
  const cost = total ? `, ${sum(total, currency)} at cost` : "";
  const rest = total && uncosted > 0 ? ` without the ${uncosted} that have none` : "";
  return { csv, message, extent: `the order of ${plural(lines.length, "line")}${cost}${rest}` };
}
