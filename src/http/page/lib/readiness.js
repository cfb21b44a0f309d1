// Whether the service can answer, and what to do where it cannot.

import { request } from "./api.js";
import { byId, fill } from "./dom.js";
import { notice } from "./widgets.js";

const RECHECK_MS = { ready: 10_000, notReady: 3000 };

let timer = 0;

/** Asks the service, and keeps asking for as long as the tab is in sight. */
export async function checkReadiness() {
  /** @type {string} */
  const trouble = await request("readyz").then(
    () => "",
    (error) => error.message,
  );
  const [mark, banner] = [byId("readiness"), byId("banner")];
  mark.className = `badge ${trouble ? "warn" : "good"}`;
  mark.textContent = trouble ? "Not ready" : "Ready";
  // A screen reader would say the same words again at every check.
  if (banner.textContent !== trouble) fill(banner, trouble && notice("warn", trouble));
  clearTimeout(timer);
  const wait = trouble ? RECHECK_MS.notReady : RECHECK_MS.ready;
  if (!document.hidden) timer = setTimeout(checkReadiness, wait);
}
