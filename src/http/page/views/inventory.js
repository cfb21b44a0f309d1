// The stock itself. It is made once, so a file half checked waits while another view is shown.

import { Importer } from "../inventory/importer.js";
import { pendingProposals } from "../inventory/pending.js";
import { productBrowser } from "../inventory/products.js";
import { summaryFigures } from "../inventory/summary.js";
import { json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { heading, loader } from "../lib/widgets.js";

const totals = h("section", { "aria-label": "Totals" });
const loadTotals = loader(totals, "Loading the totals…", async () =>
  h("div", "card", summaryFigures(await json("api/inventory/summary"))),
);
const products = productBrowser(moved);
const pending = pendingProposals(moved);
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

/** After one movement, the reader keeps their place. */
function moved() {
  loadTotals();
  importer.refresh();
  products.reload();
}

function refresh() {
  loadTotals();
  pending.refresh();
  importer.refresh();
  products.refresh();
}

export function inventoryView() {
  refresh();
  return view;
}
