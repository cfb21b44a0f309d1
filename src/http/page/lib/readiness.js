// Whether the service can answer, and what to do where it cannot.

import { Problem, request } from "./api.js";
import { byId, fill } from "./dom.js";
import { notice, outage } from "./widgets.js";

const RECHECK_MS = { ready: 10_000, notReady: 3000 };

let timer = 0;

/** Asks the service, and keeps asking for as long as the tab is in sight. */
export async function checkReadiness() {
  const trouble = await request("readyz").then(() => null, warning);
  const [mark, banner] = [byId("readiness"), byId("banner")];
  mark.className = `badge ${trouble ? "warn" : "good"}`;
  mark.textContent = trouble ? "Not ready" : "Ready";
  // A screen reader would say the same words again at every check.
  if (banner.textContent !== (trouble?.textContent ?? "")) fill(banner, trouble);
  clearTimeout(timer);
  const wait = trouble ? RECHECK_MS.notReady : RECHECK_MS.ready;
  if (!document.hidden) timer = setTimeout(checkReadiness, wait);
}

/** @param {Error} error */
function warning(error) {
  if (!(error instanceof Problem)) return notice("warn", error.message);
  return outage("warn", "Questions may be slow or fail just now.", error.message);
}
