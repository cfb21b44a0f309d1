import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, say } from "./support/model.js";
import { PHONE, askOnPage, assertUsable, lists, openPage, press, shows } from "./support/page.js";
import { WORKSHOP, aboutMouse } from "./support/stock.js";

const DIRECT = { AGENT_ANSWERS: "direct" };
const TICK = ".mark.good";

test("an ambiguous name offers its candidates as buttons", async (t) => {
  const { page, model, api } = await openPage(t, { env: DIRECT, ...PHONE });
  await api("/api/inventory/imports", WORKSHOP);
  model.script(decide("getProductStockStatus", { productId: "tape" }));
  const exchange = await askOnPage(page, "how much tape have we got");
  const readings = exchange.getByRole("group", { name: "Other readings" });
  await shows(readings, "Masking Tape", "Tape Measure 5 m");
  await lists(exchange.locator(".decision .badge"), ["Needs more detail"]);
  await assertUsable(page);

  model.script(decide("getProductStockStatus", { productId: "Masking Tape" }));
  await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
  await readings.getByRole("button", { name: "Masking Tape" }).click();
  await shows(page.locator(".exchange").nth(1), "Masking Tape (PT-005)", "7 left");
});

test("a doubted answer says how it was read, and has no tick", async (t) => {
  const { page, model } = await openPage(t, { config: "doubt.signals = true" });
  const misread = decide("getInventorySummary", {});
  model.script(misread, misread, say("There are 4 products."));
  const doubted = await askOnPage(page, "how many wireless mouse have we got");
  await shows(doubted, "There are 4 products.", "I am not sure that I understood.");
  await shows(doubted.getByRole("group", { name: "Other readings" }), "wireless mouse");

  model.script(...aboutMouse());
  const sure = await askOnPage(page, "how many PRD002 have we got");
  await sure.locator(TICK).waitFor();
  assert.equal(await doubted.locator(TICK).count(), 0);
});

test("a mark teaches, and can be removed", async (t) => {
  const { page, api, ask } = await openPage(t, { env: DIRECT });
  const declined = () => decide("decline", { cause: "off_topic" });
  const run = await ask("whats on the naughty step", declined(), declined());
  await page.goto(`/#/runs/${run.id}`);
  await press(page, "Wrong");
  await page.getByLabel("Expected tool").selectOption("listProducts");
  await page.getByLabel("Teach it for similar questions").check();
  await page.getByRole("combobox", { name: "status" }).selectOption("negative");
  await assertUsable(page);
  await press(page, "Save");
  await shows(page.getByRole("main"), 'Taught for similar questions, with {"status":"negative"}');

  await press(page, "Remove mark");
  await lists(page.getByRole("button", { pressed: true }), []);
  assert.equal((await api(`/api/runs/${run.id}`)).feedback ?? null, null);
});

test("a probe marks the words that the choice rested on", async (t) => {
  const { page, model, ask } = await openPage(t, { env: DIRECT });
  const update = decide("getLastStockUpdate", { productId: "PRD002" });
  const run = await ask("PRD002 updated", update);
  await page.goto(`/#/runs/${run.id}`);
  model.script(update, update, aboutMouse()[0]);
  await press(page, "Test the reason");
  await lists(page.locator(".probe mark"), ["updated"]);
  await assertUsable(page);
});
