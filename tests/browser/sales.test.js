import assert from "node:assert/strict";
import { test } from "node:test";
import { inWords } from "../../src/http/page/inventory/remedies.js";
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
  await shows(
    importer.getByRole("alert"),
    '(Shop, Warehouse) with the "Location, where a row has none" box.',
  );
  await page.getByLabel("Location, where a row has none").fill("Shop");
  await page.keyboard.press("Enter");
  await shows(importer, "The stock of 2 products would change.", "On hand 1,327");
  await press(page, "Confirm import");
  await shows(importer, "taken off the stock of 2 products", "as sales");
  await shows(totals, "On hand 1,327");
  await press(importer.locator(".notice", { hasText: "as sales" }), "Undo");
  await shows(importer, "The import of till.csv was undone.");
  await shows(totals, "On hand 1,334");
});

test("sales that look like another till's can be counted all the same", async (t) => {
  const { page, api } = await openPage(t, {
    config: `${TRUSTING}\ninventory.today = "2026-03-16"`,
  });
  await api("/api/inventory/imports", WORKSHOP);
  await api("/api/inventory/imports?kind=sales&location=Web", TILL);
  await visit(page, "Inventory");
  await chooseFile(page, "till.csv", TILL);
  await press(page, "Import it as sales");
  const importer = page.getByRole("region", { name: "Import" });
  await shows(importer, 'use the "Count days that look like a repeat" box');
  await page.getByLabel("Count days that look like a repeat").check();
  await shows(importer, "can be imported: 5 new");
});

test("a remedy names the page's controls, and the rest of a message stays as it is", () => {
  const remedies = [
    ["map", ['quantity="In store"'], 'the "On hand" menu'],
    ["map", ["tracked=", "kind="], '"Do not read" for "Tracked" and "Kind"'],
    ["kind", ["count"], '"A count of some products" under "This file is"'],
    ["dateOrder", ["dmy", "mdy"], '"Dates are written", under "More fields and formats"'],
    ["encoding", [], '"Text encoding", under "More fields and formats"'],
    ["sheet", ["NAME"], 'the "Workbook sheet" menu'],
  ];
  for (const [option, values, control] of remedies) {
    assert.equal(inWords(['"--kind x": ', { option, values }]), `"--kind x": ${control}`);
  }
  const date = { option: "map", values: ["date=COLUMN"] };
  assert.equal(inWords([date], "sales"), 'the "Date of sale" menu');
});
