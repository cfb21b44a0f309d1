// The stock itself. It is made once, so a file half checked waits while another view is shown.

import { Importer } from "../inventory/importer.js";
import { ProductBrowser } from "../inventory/products.js";
import { summaryFigures } from "../inventory/summary.js";
import { IMPORTS } from "../inventory/upload.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { heading, loader, notice } from "../lib/widgets.js";
import { pendingProposals } from "../run/pending.js";

const SAMPLE =
  "These are sample products, not your stock. The first stock file that is imported replaces them.";

/** The totals and the imports as they were last drawn. */
let drawn = "";

const totals = h("section", { class: "stack", "aria-label": "Totals" });
const loadTotals = loader(totals, "Loading the totals…", async () => {
  const state = await fetchState();
  drawn = JSON.stringify(state);
  const [summary] = state;
  const isSample = summary.freshness.importId === null;
  return [isSample && notice("warn", SAMPLE), h("div", "card", summaryFigures(summary))];
});
const products = new ProductBrowser(stockChanged);
const pending = pendingProposals(({ status }) => status === "approved" && stockChanged());
const importer = new Importer(refresh);
const title = heading("Inventory", "The stock that every answer is drawn from.");
const view = h("div", "page", title, totals, pending.element, importer.element, products.element);

// The whole window takes the drop: on a near miss the browser would leave the page for the file.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!view.isConnected || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    importer.element.classList.toggle("dragging", type === "dragover");
    const file = event.dataTransfer.files.item(0);
    if (type === "drop" && file) importer.open(file);
  });
}
addEventListener("focus", catchUp);
addEventListener("visibilitychange", catchUp);

function fetchState() {
  return Promise.all([json("api/inventory/summary"), json(IMPORTS)]);
}

/** Shows what was done in another tab or a terminal. With no news it leaves the view alone. */
async function catchUp() {
  if (document.hidden || !view.isConnected || !drawn) return;
  const state = await fetchState().catch(() => null);
  if (state && JSON.stringify(state) !== drawn) refresh();
}

/** Leaves the proposals as they are, so one that was just approved still says so. */
function stockChanged() {
  importer.refresh();
  return Promise.all([loadTotals(), products.reload()]);
}

function refresh() {
  return Promise.all([pending.refresh(), stockChanged()]);
}

/** @param {URLSearchParams} address the filters and the page of the list */
export function inventoryView(address) {
  products.goTo(address);
  refresh().then(() => {
    // A link to a list should show the list, unless the reader has gone on already.
    if (address.size > 0 && view.isConnected && scrollY === 0) products.element.scrollIntoView();
  });
  return view;
}
