import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertUsable,
  chooseFile,
  downloaded,
  lists,
  openPage,
  press,
  shows,
  visit,
} from "./support/page.js";
import { until } from "./support/service.js";
import { WORKSHOP } from "./support/stock.js";

const names = (page) => page.locator(".catalogue .link");
const totals = (page) => page.getByRole("region", { name: "Totals" });
const importer = (page) => page.getByRole("region", { name: "Import" });

test("a dropped file is checked, confirmed and undone", async (t) => {
  const { page, api } = await openPage(t);
  await visit(page, "Inventory");
  await shows(totals(page), "Products 4", "On hand 63", "sample products");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "workshop.csv"));
    return transfer;
  }, WORKSHOP);
  await page.locator(".dropzone").dispatchEvent("drop", { dataTransfer });
  await shows(importer(page), "6 of 6 rows", "5 added", "Products 5", "On hand 1,334");
  assert.equal((await api("/api/inventory/summary")).products, 4);

  await press(page, "Confirm import");
  await shows(totals(page), "Products 5", "On hand 1,334");
  await shows(names(page), "Claw Hammer 16 oz");
  assert.doesNotMatch(await totals(page).innerText(), /sample/);

  await page.reload();
  await press(page, "Undo");
  await shows(totals(page), "Products 4", "On hand 63");
  await shows(importer(page), "was undone.");
});

test("a column that was not recognised, or was guessed wrong, can be mapped", async (t) => {
  const { page } = await openPage(t);
  await visit(page, "Inventory");
  await chooseFile(
    page,
    "count.csv",
    "SKU,Name,Mon,Tue,Alias\nA1,Bolt,3,30,Pin\nA2,Nut,4,40,Cap\n",
  );
  await shows(importer(page).getByRole("alert"), "quantity");
  assert.equal(await page.getByText("Confirm import").count(), 0);

  const menu = (name) => importer(page).getByRole("combobox", { name, exact: true });
  await menu("On hand").selectOption("Mon");
  await shows(importer(page).locator(".figures"), "On hand 7");
  await menu("On hand").selectOption("Tue");
  await shows(importer(page).locator(".figures"), "On hand 70");
  const checked = page.waitForResponse(/Alias/);
  await menu("Name").selectOption("Alias");
  await checked;
  await press(page, "Confirm import");
  await shows(totals(page), "On hand 70");
  await lists(names(page), ["Pin", "Cap"]);
});

test("undo is refused, with the reason, once stock has moved", async (t) => {
  const { page, api } = await openPage(t);
  await visit(page, "Inventory");
  await chooseFile(page, "workshop.csv", WORKSHOP);
  await press(page, "Confirm import");
  await shows(importer(page), "Imported workshop.csv");
  await api("/api/inventory/movements", `{"product":"HT-210","kind":"sale","quantity":"1"}`);
  await press(page, "Undo");
  await shows(importer(page).getByRole("alert"), "changed");
});

test("products are paged, searched, filtered and downloaded in full", async (t) => {
  const { page, api } = await openPage(t);
  const rows = Array.from({ length: 620 }, (_, n) => `P${1000 + n},Part ${1000 + n},${n}`);
  await api("/api/inventory/imports", ["SKU,Name,Quantity", ...rows].join("\n"));
  await visit(page, "Inventory");
  await press(page, "Next");
  await shows(page.locator(".catalogue"), "51–100 of 620 products", "Part 1050");
  const lines = (await downloaded(page, "Download CSV")).trim().split("\r\n");
  assert.equal(new Set(lines).size, 621);

  await page.getByLabel("Status").selectOption("Out of Stock");
  await lists(names(page), ["Part 1000"]);
  await page.getByLabel("Status").selectOption("Any status");
  await page.getByRole("searchbox").fill("P1617");
  await lists(names(page), ["Part 1617"]);
  await press(page, "Part 1617");
  await shows(page.getByRole("dialog"), "617 available");
});

test("a suggested column is accepted in one step, and is remembered", async (t) => {
  const { page } = await openPage(t);
  await visit(page, "Inventory");
  await chooseFile(page, "a.csv", "SKU,Name,Mon\nA1,Bolt,3\nA2,Nut,4\n");
  await shows(importer(page), 'On hand from "Mon"', "only column of figures");
  await press(page, "Use these columns");
  await press(page, "Confirm import");
  await shows(totals(page), "On hand 7");

  await chooseFile(page, "b.csv", "SKU,Name,Mon\nA1,Bolt,5\nA2,Nut,4\n");
  await shows(importer(page), "On hand changes for 1 product", "On hand 9");
  await assertUsable(page);
});

test("a file that would remove most of a location is asked about, and can be a delivery", async (t) => {
  const { page, api } = await openPage(t);
  await api("/api/inventory/imports", WORKSHOP);
  await visit(page, "Inventory");
  await chooseFile(page, "note.csv", "SKU,Location,Qty\nPT-005,Shop,12\n");
  await press(page, "Confirm import");
  await shows(importer(page).getByRole("alert"), "3 of the 4 lines at Shop", "tick its box");
  await assertUsable(page);

  await page.getByLabel("This file is").selectOption("delivery");
  await shows(importer(page).locator(".figures"), "On hand 1,346");
  const sale = `{"product":"PT-005","kind":"sale","quantity":"1"}`;
  await api("/api/inventory/movements", sale);
  await press(page, "Confirm import");
  await shows(importer(page), "The stock has moved", "On hand 1,345");
  await press(page, "Confirm import");
  await shows(importer(page), "Imported note.csv as a delivery");
  await shows(totals(page), "Products 5", "On hand 1,345");
});

test("a renamed location is said to be one by a button", async (t) => {
  const { page, api } = await openPage(t);
  await api("/api/inventory/imports", "SKU,Location,Qty\nA,Shop,14\n");
  await visit(page, "Inventory");
  await chooseFile(page, "new.csv", "SKU,Location,Qty\nA,Main Shop,14\n");
  await shows(importer(page), "doubled", "On hand 28");
  await press(page, "It is the same place, renamed");
  await shows(importer(page).locator(".figures"), "On hand 14");
});

test("the downloaded products import again with no change", async (t) => {
  const { page, api } = await openPage(t);
  const twins =
    "ID,Token,Name,Location,Qty,Committed,On order,Bin\n1,k1,Cap,Van,5,2,9,B1\n2,k2,Cap,Van,,,,\n";
  const coded =
    "SKU,Barcode,Name,Location,Qty,Cost,Price\n00123,05060100000001,Tea,Hut,2,£1.10,£3\n00123,05060100000001,Tea,Loft,5,£1.35,£3\n";
  for (const file of [WORKSHOP, twins, coded]) await api("/api/inventory/imports", file);
  await visit(page, "Inventory");
  const report = await api("/api/inventory/imports", await downloaded(page, "Download CSV"));
  assert.deepEqual([report.changes, report.unchanged, report.alerts], [[], 8, []]);
});

test("a location's figures are listed, sorted and downloaded, and a product opens whole", async (t) => {
  const { page, api } = await openPage(t);
  await api("/api/inventory/imports", WORKSHOP);
  await visit(page, "Inventory");
  await page.getByRole("combobox", { name: "Location" }).selectOption("Warehouse");
  await page.getByLabel("Sort by").selectOption("Least stock");
  await lists(names(page), ["Claw Hammer 16 oz", "Wood Screws 4x40"]);
  await shows(page.locator(".catalogue"), "for Warehouse only", "Low Stock 9 9 20");
  const [, ...lines] = (await downloaded(page, "Download CSV")).trim().split("\r\n");
  assert.equal(lines.length, 2);
  assert.match(lines[0], /,9,9,20,"Warehouse",.*"Forge Supply",8\.4,/);
  await assertUsable(page);
  await press(page, "Claw Hammer 16 oz");
  await shows(page.getByRole("dialog"), "13 available");
});

test("the address keeps the filters and the page", async (t) => {
  const { page, api } = await openPage(t);
  const rows = Array.from({ length: 120 }, (_, n) => `${n + 1},Part ${n + 1},Cold Store,${n}`);
  await api("/api/inventory/imports", ["SKU,Name,Location,Quantity", ...rows].join("\n"));
  await page.goto("/#/inventory?location=cold&below=110&status=unheard-of");
  const list = page.locator(".catalogue");
  await shows(list, "1–50 of 110 products", "5 (default)");
  assert.equal(await page.getByRole("combobox", { name: "Location" }).inputValue(), "Cold Store");
  await page.getByRole("searchbox").fill("part");
  await page.waitForURL(/q=part/);
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await press(page, "Next");
  await shows(list, "51–100 of 110 products");
  await until(() => isInView(names(page).first()));

  await page.reload();
  await shows(list, "51–100 of 110 products", "Part 51");
  await visit(page, "Runs");
  await page.goBack();
  await shows(list, "51–100 of 110 products");
  assert.equal(await page.getByRole("searchbox").inputValue(), "part");

  await list.getByRole("button", { name: "Next" }).scrollIntoViewIfNeeded();
  await chooseFile(page, "workshop.csv", WORKSHOP);
  await until(() => isInView(page.getByRole("heading", { name: "Check workshop.csv" })));
});

test("a search takes parts of words, and says when it corrected one", async (t) => {
  const { page, api } = await openPage(t);
  const long = "Espresso Tamper " + "W".repeat(120);
  await api("/api/inventory/imports", `SKU,Name,Qty\nSK-13337,${long},1\nT1,Chai,2\n`);
  await visit(page, "Inventory");
  await page.getByRole("searchbox").fill("cha");
  await lists(names(page), ["Chai"]);
  await page.getByRole("searchbox").fill("expreso tamper");
  await shows(
    page.getByRole("main"),
    'Nothing matches "expreso tamper". These match "espresso tamper".',
  );
  const [name, sku] = await Promise.all(
    [names(page), page.locator("td[data-key=sku]")].map((it) => it.boundingBox()),
  );
  assert.ok(name.x + name.width <= sku.x, "a long name stays in its column");
});

test("a read-only key is offered nothing that changes the stock", async (t) => {
  const { page, api } = await openPage(t);
  await api("/api/inventory/imports", WORKSHOP);
  await api("/api/inventory/movements", `{"product":"HT-210","kind":"sale","quantity":"1"}`);
  await api("/api/inventory/imports?kind=count", "SKU,Location,Qty\nPT-005,Shop,3\n");
  const readOnly = { json: { ...(await api("/api/about")), mayWrite: false } };
  await page.route("**/api/about", (route) => route.fulfill(readOnly));
  await page.goto("/#/inventory");
  await page.reload();
  await shows(importer(page), "as a count");
  await press(page, "Tape Measure 5 m");
  await shows(page.getByRole("dialog"), "-1 · Sale");
  await page.locator("body.read-only").waitFor();
  assert.doesNotMatch(
    await page.locator("body").innerText(),
    /Choose a stock file|Undo|Record|Reverse/i,
  );
});

function isInView(locator) {
  return locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
}
