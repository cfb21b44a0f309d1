// Shows the view that the address names, in a frame that fits the service and the key.

import { recheckProposals } from "./cards/proposal.js";
import { about } from "./lib/about.js";
import { byId, fill } from "./lib/dom.js";
import { words } from "./lib/format.js";
import { askForKey, showKeyButton, storedKey } from "./lib/key.js";
import { checkReadiness } from "./lib/readiness.js";
import { askView } from "./views/ask.js";
import { inventoryView } from "./views/inventory.js";
import { qualityView } from "./views/quality.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";

let hasInventory = true;

/** @returns {[string, HTMLElement]} the name of the view's tab, and the view */
function route() {
  const [, name, id, query] = location.hash.match(/^#\/(\w*)\/?([^?]*)\??(.*)/) ?? [];
  const filters = new URLSearchParams(query);
  switch (name) {
    case "runs":
      return [name, id ? runView(id) : runsView(filters)];
    case "inventory":
      return hasInventory ? [name, inventoryView(filters)] : ["ask", askView()];
    case "quality":
      return [name, qualityView()];
    default:
      return ["ask", askView()];
  }
}

function show() {
  const [name, view] = route();
  fill(byId("view"), view);
  document.title = `${words(name)} · Inventory Agent`;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("data-view") === name ? "page" : null;
  }
}

/** Hides what the service does not have, and what the key may not do. */
async function fitToService() {
  // Each view reports its own failure to reach the service.
  const service = await about().catch(() => null);
  if (!service) return;
  hasInventory = service.hasInventory;
  const tab = byId("inventory-tab");
  tab.hidden = !hasInventory;
  if (tab.hidden && tab.ariaCurrent) show();
  document.body.classList.toggle("read-only", !service.mayWrite);
}

/** Marks this entry of the browser's history, and says whether Back or Forward led to it. */
function isReturnVisit() {
  if (history.state?.visited) return true;
  history.replaceState({ ...history.state, visited: true }, "");
  return false;
}

addEventListener("hashchange", () => {
  // On a return, the browser or the view puts the reader back where they were.
  if (!isReturnVisit()) scrollTo(0, 0);
  show();
  byId("view").focus({ preventScroll: true });
});
addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  recheckProposals(document.body);
  checkReadiness();
});
addEventListener("keychange", fitToService);
byId("change-key").onclick = async () => (await askForKey()) && show();

isReturnVisit();
show();
if (storedKey()) showKeyButton();
fitToService();
checkReadiness();
