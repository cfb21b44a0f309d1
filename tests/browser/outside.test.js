// A service with outside tools. The browser stands in for the routes that differ.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertUsable, lists, openPage, press, shows } from "./support/page.js";
import { MARKUP, proposing } from "./support/stock.js";

test("without an inventory, the page says nothing about stock", async (t) => {
  const { page } = await openPage(t);
  const about = { hasInventory: false, mayWrite: true, lowConfidence: 0.5 };
  const tools = [{ name: "get_current_time" }, { name: "decline" }];
  await page.route("**/api/about", (route) => route.fulfill({ json: about }));
  await page.route("**/api/tools", (route) => route.fulfill({ json: tools }));
  await page.route("**/api/inventory/**", (route) => route.fulfill({ status: 404, json: {} }));
  for (const address of ["/#/", "/#/inventory"]) {
    await page.goto(address);
    await page.reload();
    await shows(page.getByRole("main"), "Ask a question", "Its tools: get_current_time");
    assert.doesNotMatch(await page.getByRole("main").innerText(), /stock|order|decline/i);
    await lists(page.getByRole("navigation").getByRole("link"), ["Ask", "Runs", "Quality"]);
  }
});

test("an outside tool's call is shown in full, and then its outcome", async (t) => {
  const { page, ask } = await openPage(t, PHONE);
  const run = await ask("binned 3 wireless mice", proposing("waste", "PRD002", 3));
  const text = `${"A long note. ".repeat(150)}${MARKUP}`;
  const call = { tool: "send_note", arguments: { to: "ada\u202e", id: "LONG_ID", text } };
  const proposal = { ...run.proposals[0], summary: "Call send_note.", changes: [], call };
  const fulfil = (route, reply) =>
    route.fulfill({ body: JSON.stringify(reply).replace('"LONG_ID"', "9007199254740993") });
  const items = [{ ...run, proposals: [proposal] }];
  await page.route(/api\/runs\?threadId/, (route) => fulfil(route, { items, next: null }));
  await page.evaluate((id) => sessionStorage.setItem("threadId", id), run.threadId);
  const card = page.locator("[data-card=proposal]");

  for (const [status, sentence, ...words] of [
    ["ok", "Sent to Ada.", "The tool ran.", "Sent to Ada."],
    ["error", "No such person.", "The tool reported a failure.", "No such person."],
    ["unknown", "", "may or may not have been carried out", "will not be sent again"],
  ]) {
    const approved = {
      ...proposal,
      status: "approved",
      outcome: { status, sentence, result: null },
    };
    await page.route("**/approve", (route) => fulfil(route, approved));
    await page.reload();
    await shows(card, "Proposed call", "Tool: send_note", text, "ada\\u{202e}", "9007199254740993");
    await lists(card.getByRole("button"), ["Approve", "Reject"]);
    await press(card, "Approve");
    await shows(card, "Call sent", ...words);
    await lists(card.getByRole("button"), []);
  }
  await assertUsable(page);
});
