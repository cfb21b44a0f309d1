// What this service has, and what the present key may do with it.

import { json } from "./api.js";

/** @typedef {{hasInventory: boolean, mayWrite: boolean, lowConfidence: number}} About */

/**
 * Asked each time, since the key can change.
 * @returns {Promise<About>}
 */
export function about() {
  return json("api/about");
}
