// Shows the view that the address names.

import { recheckProposals } from "./cards/proposal.js";
import { byId, fill } from "./lib/dom.js";
import { words } from "./lib/format.js";
import { offerKeyChange } from "./lib/key.js";
import { checkReadiness } from "./lib/readiness.js";
import { askView } from "./views/ask.js";
import { inventoryView } from "./views/inventory.js";
import { qualityView } from "./views/quality.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";

/** @returns {[string, HTMLElement]} the name of the view's tab, and the view */
function route() {
  const [, name, id, query] = location.hash.match(/^#\/(\w*)\/?([^?]*)\??(.*)/) ?? [];
  const filters = new URLSearchParams(query);
  switch (name) {
    case "runs":
      return [name, id ? runView(id) : runsView(filters)];
    case "inventory":
      return [name, inventoryView(filters)];
    case "quality":
      return [name, qualityView(filters)];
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
addEventListener("visibilitychange", () => document.hidden || recheckProposals(document.body));
isReturnVisit();
show();
offerKeyChange();
checkReadiness();
