import assert from "node:assert/strict";
import { test } from "node:test";
import { advice } from "../../src/http/page/inventory/advice.js";
import { PHONE, assertUsable, chooseFile, openPage, press, shows, visit } from "./support/page.js";
import { TRUSTING } from "./support/service.js";
import { TILL, WORKSHOP } from "./support/stock.js";

async function openTill(t, device) {
  const config = `${TRUSTING}\ninventory.today = "2026-03-16"`;
  const { page, api } = await openPage(t, { config, ...device });
  await api("/api/inventory/imports", WORKSHOP);
  await visit(page, "Inventory");
  await chooseFile(page, "till.csv", TILL);
  const [importer, totals] = ["Import", "Totals"].map((name) => page.getByRole("region", { name }));
  await shows(importer, "looks like dated sales");
  return { page, importer, totals };
}

test("a file refused as stock is imported as sales in one step, and counts once", async (t) => {
  const { page, importer, totals } = await openTill(t, PHONE);
  assert.doesNotMatch(await importer.innerText(), /--\w/);
  await assertUsable(page);
  await press(page, "Import it as sales");
  await shows(importer, "5 new", "13 Mar 2026", "Revenue 54.50", "Refunds 1", "1 unknown product");
  await shows(importer, "The stock would stay as it is.", "Quantity sold", "Amount taken");
  await assertUsable(page);
  await press(page, "Confirm import");
  await shows(importer, "The stock was not changed.", "Imported till.csv as sales");
  await shows(totals, "On hand 1,334");

  await chooseFile(page, "till.csv", TILL);
  await press(page, "Import it as sales");
  await shows(importer, "5 already counted");
  await press(page, "Confirm import");
  await shows(importer, "counted already");
  await press(page, "Tape Measure 5 m");
  await shows(page.getByRole("dialog"), "Sold per day 2", "Days of cover 32");
});

test("sales are taken off the stock when asked, and undone", async (t) => {
  const { page, importer, totals } = await openTill(t);
  await page.getByLabel("This file is").selectOption("sales");
  await shows(importer, "5 new");
  await page.getByLabel("Also take these sales off the stock").check();
  await shows(importer.getByRole("alert"), 'Fill in "Location, where a row has none" with one of');
  await page.getByLabel("Location, where a row has none").fill("Shop");
  await page.keyboard.press("Enter");
  await shows(importer, "The stock of 2 products would change.", "On hand 1,327");
  await press(page, "Confirm import");
  await shows(importer, "taken off the stock of 2 products", "as sales");
  await shows(totals, "On hand 1,327");
  await press(importer.locator(".notice", { hasText: "as sales" }), "Undo");
  await shows(totals, "On hand 1,334");
});

test("a remedy names the page's controls", () => {
  const remedies = {
    "Name it with --map quantity=COLUMN (?map=quantity=COLUMN over HTTP).":
      'Name it with the "On hand" menu.',
    'To change that, use --map quantity="In store".': 'To change that, use the "On hand" menu.',
    "To count it, use --map tracked= --map kind=.":
      'To count it, use "Do not read" for "Tracked" and "Kind".',
    "If so, import it with --kind count or --kind delivery.": 'If so, say so under "This file is".',
    "Use --date-order dmy or --date-order mdy.":
      'Use "Dates are written", under "More fields and formats".',
    'Say so with --rename-location "A=B".': "Say so with the button below.",
    "It is gone. Look it up with GET /api/inventory/products?q=.": "It is gone.",
  };
  for (const [said, shown] of Object.entries(remedies)) assert.equal(advice(said), shown);
  assert.equal(advice("Use --map date=COLUMN.", "sales"), 'Use the "Date of sale" menu.');
});
