// Lists that leave the page: draft orders and count sheets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, say } from "./support/model.js";
import { PHONE, askOnPage, assertUsable, downloaded, enterKey, openPage } from "./support/page.js";
import { press, shows } from "./support/page.js";
import { WORKSHOP } from "./support/stock.js";

async function openOrder(t, device) {
  const tab = await openPage(t, device);
  await tab.api("/api/inventory/imports", WORKSHOP);
  tab.model.script(decide("getReorderSuggestions", {}), say("Here it is."));
  await shows(await askOnPage(tab.page, "What do I need to order?"), "Run details");
  return { ...tab, order: tab.page.getByRole("group", { name: "Forge Supply", exact: true }) };
}

test("a supplier's order is copied, marked as ordered, and can still be sent", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page, api, order } = await openOrder(t, { permissions, ...PHONE });
  await shows(order, "1 line", "58.8");
  await press(order, "Copy as text");
  await shows(order, "Copied the order of 1 line, 58.80 at cost.");
  const message = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(message, /^Order for Forge Supply\n- 7 x Claw Hammer/);

  const incoming = async () => (await api("/api/inventory/products?q=HT-100")).items[0].incoming;
  await press(order, "Mark as ordered");
  await shows(order, "Waiting for approval", "0 → to 7", "Incoming");
  assert.equal(await incoming(), null);
  await assertUsable(page);
  await press(order, "Approve");
  await shows(order, "Approved");
  assert.equal(await incoming(), "7");

  const file = await downloaded(order, "Download CSV");
  assert.match(file, /Claw Hammer 16 oz"?,"?7\b/);
  assert.doesNotMatch(file, /Wall Plugs/);
});

test("without a clipboard the order is shown, and one that is no longer due says so", async (t) => {
  const { page, api, order } = await openOrder(t);
  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await press(order, "Copy as text");
  await shows(order.locator("pre"), "7 x Claw Hammer");

  const delivery = { product: "HT-100", kind: "delivery", quantity: "50", location: "Shop" };
  await api("/api/inventory/movements", JSON.stringify(delivery));
  await press(order, "Download CSV");
  await shows(order.getByRole("alert"), "Nothing on this order is needed any more.");
});

test("a count sheet is downloaded whole, with the key", async (t) => {
  const key = "full-key-of-this-test";
  const { page, model, url } = await openPage(t, { env: { AGENT_API_KEYS: key } });
  const rows = Array.from({ length: 600 }, (_, n) => `00${1000 + n},Part ${1000 + n},Shop,${n}`);
  const body = ["SKU,Name,Location,Quantity", ...rows].join("\n");
  const headers = { Authorization: `Bearer ${key}` };
  await fetch(`${url}/api/inventory/imports`, { method: "POST", headers, body });
  await enterKey(page, key);

  model.script(
    decide("getWorklist", { list: "count_sheet", location: "Shop" }),
    say("Here it is."),
  );
  const file = await downloaded(
    await askOnPage(page, "count sheet for the Shop"),
    /CSV of all 600/,
  );
  assert.equal(file.match(/Part \d+/g).length, 600);
  assert.ok(file.includes('"=""001000"""'));
});
