// A service with no inventory, in front of an MCP server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { reply, startMcp } from "./support/mcp.js";
import { decide, gate } from "./support/model.js";
import { PHONE, askOnPage, assertUsable, lists, openPage } from "./support/page.js";
import { press, shows, visit } from "./support/page.js";
import { TRUSTING, until } from "./support/service.js";
import { MARKUP } from "./support/stock.js";

const INSIGHT = { reasoningExplanation: "Ada should know.", confidence: 0.7, contextualNotes: [] };

async function openGateway(t, { seconds = 60, ...device } = {}) {
  const mcp = await startMcp(t);
  const server = `mcp.servers.notes = { url = "${mcp.url}", timeout_seconds = ${seconds} }`;
  const config = `${TRUSTING}\ninventory.enabled = false\n${server}`;
  const tab = await openPage(t, { config, ...device });
  await until(async () => (await tab.api("/api/tools")).some(({ name }) => name === "send_note"));
  const propose = async () => {
    tab.model.script(decide("send_note", { to: "Ada" }));
    const exchange = await askOnPage(tab.page, "Send Ada a note");
    await shows(exchange, "Waiting for approval");
    return exchange;
  };
  return { ...tab, mcp, propose, card: tab.page.locator("[data-card=proposal]").last() };
}

test("without an inventory, the page says nothing about stock", async (t) => {
  const { page } = await openGateway(t);
  for (const address of ["/#/", "/#/inventory"]) {
    await page.goto(address);
    await page.reload();
    await shows(page.getByRole("main"), "Ask a question", "send_note");
    assert.doesNotMatch(await page.getByRole("main").innerText(), /stock|order|decline/i);
    await lists(page.getByRole("navigation").getByRole("link"), ["Ask", "Runs", "Quality"]);
  }
  for (const view of ["Runs", "Quality"]) {
    await visit(page, view);
    await page.reload({ waitUntil: "networkidle" });
    await assertUsable(page);
    assert.doesNotMatch(await page.getByRole("main").innerText(), /stock|import/i);
  }
});

test("another program's call waits under Runs, and is shown as it will be sent", async (t) => {
  const { page, api, mcp, card } = await openGateway(t, PHONE);
  const text = `${"A long note. ".repeat(150)}${MARKUP}`;
  const fields = JSON.stringify({ to: "ada\u202e", id: "LONG_ID", text, ...INSIGHT });
  await api("/api/tools/send_note", fields.replace('"LONG_ID"', "9007199254740993"));
  await visit(page, "Runs");
  await shows(
    card,
    "Proposed call",
    "send_note, on notes",
    text,
    "ada\\u{202e}",
    "9007199254740993",
  );
  await assertUsable(page);
  assert.equal(mcp.calls.length, 0);

  mcp.script(reply("Sent to Ada."));
  await press(card, "Approve");
  await shows(card, "Call sent", "The tool ran.", "Sent to Ada.");
  await lists(page.locator(".runs .badge"), ["Direct call", "Approved"]);
  assert.match(mcp.calls[0], /9007199254740993/);

  await page.locator(".runs a").click();
  await shows(
    page.getByRole("main"),
    "Call to send_note",
    "Direct call",
    "Sent to Ada.",
    "Ada should know.",
  );
  assert.doesNotMatch(await page.getByRole("main").innerText(), /Replay|Test the|model|not run/);
  await assertUsable(page);
});

test("an approved call that failed, or got no reply, does not look like a success", async (t) => {
  const { page, mcp, propose, card } = await openGateway(t, { seconds: 2 });
  mcp.script(reply("No such person.", true), gate());
  for (const words of [
    ["Approved, but failed", "The tool reported a failure.", "No such person."],
    ["Approved, no reply", "may or may not have been carried out", "will not be sent again"],
  ]) {
    await press(await propose(), "Approve");
    await shows(card, "Call sent", ...words);
    await lists(card.locator("button, .good"), []);
  }
  await card.getByText("The cause").click();
  await shows(card, "gave no reply in 2 s");
  await visit(page, "Runs");
  await lists(page.locator(".runs .badge"), ["Approved, no reply", "Approved, but failed"]);
});

test("a call that is under way is not called unanswered, and its reply arrives", async (t) => {
  const { page, mcp, propose, card } = await openGateway(t);
  const held = gate();
  mcp.script(held.then(() => reply("Sent to Ada.")));
  await press(await propose(), "Approve");
  await shows(card, "Waiting for the tool's reply");
  await until(() => mcp.calls.length === 1);
  await page.reload();
  await shows(card, "Approved, under way", "Waiting for the tool's reply");
  held.open();
  await shows(card, "The tool ran.", "Sent to Ada.");
  assert.equal(mcp.calls.length, 1);
});
