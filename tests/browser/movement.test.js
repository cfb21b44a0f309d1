import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertUsable, openPage, press, shows, visit } from "./support/page.js";
import { TRUSTING } from "./support/service.js";
import { WORKSHOP } from "./support/stock.js";

async function openHammer(t, device) {
  const config = `${TRUSTING}\ninventory.today = "2026-03-16"`;
  const tab = await openPage(t, { config, ...device });
  await tab.api("/api/inventory/imports", WORKSHOP);
  await visit(tab.page, "Inventory");
  await press(tab.page, "Claw Hammer 16 oz");
  const dialog = tab.page.getByRole("dialog");
  const choose = (name, option) =>
    dialog.getByRole("combobox", { name, exact: true }).selectOption(option);
  const enter = async (kind, quantity, location) => {
    await choose("What happened", kind);
    await dialog.getByLabel("Quantity").fill(quantity);
    if (location) await choose("Location", location);
  };
  return { ...tab, dialog, choose, enter };
}

test("a dated delivery is recorded by hand, and reversed", async (t) => {
  const { page, dialog, enter } = await openHammer(t, PHONE);
  await enter("delivery", "12", "Warehouse");
  await dialog.getByLabel("Best before").fill("2026-04-20");
  await dialog.getByLabel("Note").fill("Docket 41");
  await page.keyboard.press("Enter");
  await shows(dialog, "Recorded. Now 25 on hand", "20 Apr 2026: 12", "+12 · Delivery", "Docket 41");
  await shows(page.getByRole("region", { name: "Totals" }), "On hand 1,346");

  await press(dialog, "Reverse");
  await assertUsable(page);
  await press(dialog, "Yes, reverse it");
  await shows(dialog, "Reversed. Now 13 on hand", "-12 · Reversal", "Delivery Reversed");
  assert.equal(await dialog.getByRole("button", { name: "Reverse" }).count(), 0);
});

test("each kind of movement changes its own figure", async (t) => {
  const { dialog, enter, choose } = await openHammer(t);
  const steps = [
    ["sale", "1", "12 on hand, 12 available", "-1 · Sale"],
    ["waste", ".5", "11.5 on hand", "-0.5 · Waste"],
    ["return", "2", "13.5 on hand", "+2 · Return"],
    ["count", "5", "14 on hand", "+0.5 · Count"],
    ["reserve", "3", "14 on hand, 11 available", "+3 committed · Put aside"],
    ["release", "1", "14 on hand, 12 available", "-1 committed · Released"],
    ["order", "6", "Incoming 6", "+6 incoming · Ordered"],
  ];
  for (const [kind, quantity, ...expected] of steps) {
    await enter(kind, quantity, "Shop");
    await press(dialog, "Record");
    await shows(dialog, ...expected);
  }
  await enter("transfer", "10", "Warehouse");
  await choose("Destination", "Somewhere else…");
  await dialog.getByLabel("Name of the destination").fill("Van");
  await press(dialog, "Record");
  await shows(dialog, "Van 10 10", "The stock at Warehouse is below zero.");
});

test("a slip in the form is named by its control", async (t) => {
  const { dialog, enter } = await openHammer(t);
  const slips = [
    [["sale", "1,5"], "no comma"],
    [["sale", "0"], "above zero"],
    [["sale", "1"], 'Choose a place under "Location".'],
    [["reserve", "50", "Shop"], "Only 4 of it is available at Shop."],
  ];
  for (const [entered, message] of slips) {
    await enter(...entered);
    await press(dialog, "Record");
    await shows(dialog.getByRole("alert"), message);
  }
});

test("a movement whose reply was lost is recorded once", async (t) => {
  const { page, dialog, enter } = await openHammer(t);
  const loseReply = async (route) => (await route.fetch(), route.abort());
  await page.route("**/api/inventory/movements", loseReply, { times: 1 });
  await enter("sale", "1", "Shop");
  await press(dialog, "Record");
  await shows(dialog.getByRole("alert"), "does not answer");
  await press(dialog, "Record");
  await shows(dialog, "Now 12 on hand");

  await enter("sale", "1", "Shop");
  await press(dialog, "Record");
  await shows(dialog, "Now 11 on hand");
});
