// Imports that are interrupted or overtaken, and files that need more than a guess.

import assert from "node:assert/strict";
import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { assertUsable, chooseFile, openPage, press, shows, visit } from "./support/page.js";
import { WORKSHOP } from "./support/stock.js";

const VAN = "SKU,Name,Location,Qty\nV1,Rope,Van,5\n";

async function openInventory(t) {
  const tab = await openPage(t);
  await visit(tab.page, "Inventory");
  const [importer, totals] = ["Import", "Totals"].map((name) =>
    tab.page.getByRole("region", { name }),
  );
  await shows(importer, "Choose a stock file");
  const menu = (name) => importer.getByRole("combobox", { name, exact: true });
  return { ...tab, importer, totals, menu };
}

/** Confirms the import, and gives its request, held back on its way to the service. */
async function confirmAndHold(page) {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route(/confirm=/, hold, { times: 1 });
  await press(page, "Confirm import");
  return held;
}

test("a stopped import changes nothing, and can be confirmed again", async (t) => {
  const { page, api, importer, totals } = await openInventory(t);
  await chooseFile(page, "workshop.csv", WORKSHOP);
  await confirmAndHold(page);
  await importer.getByRole("progressbar").waitFor();
  await assertUsable(page);
  await press(page, "Stop");
  await shows(importer, "The import was stopped, and nothing was changed.");
  assert.equal((await api("/api/inventory/summary")).products, 4);
  await press(page, "Confirm import");
  await shows(totals, "Products 5");
});

test("an import that is stopped too late says so, and can be undone", async (t) => {
  const { page, api, importer, totals } = await openInventory(t);
  await chooseFile(page, "workshop.csv", WORKSHOP);
  const { search } = new URL((await confirmAndHold(page)).request().url());
  // The service gets the request, and the page no reply.
  await api(`/api/inventory/imports${search}&name=workshop.csv`, WORKSHOP);
  await press(page, "Stop");
  await shows(importer, "It was too late to stop", "Imported workshop.csv");
  await press(page, "Undo");
  await shows(totals, "Products 4");
});

test("a file that is chosen during an import is checked after it", async (t) => {
  const { page, importer } = await openInventory(t);
  await chooseFile(page, "workshop.csv", WORKSHOP);
  const held = await confirmAndHold(page);
  await chooseFile(page, "van.csv", VAN);
  await shows(importer, "van.csv will be checked once this import has ended.");
  await held.continue();
  await shows(importer, "The file was imported.", "Check van.csv", "Products 6");
});

test("a file is checked anew when someone else has imported since", async (t) => {
  const { page, api, importer } = await openInventory(t);
  await chooseFile(page, "workshop.csv", WORKSHOP);
  await shows(importer, "Products 5");
  await api("/api/inventory/imports?name=van.csv", VAN);
  await press(page, "Confirm import");
  await shows(importer, "nothing was imported", "Products 6", "Imported van.csv");
  assert.equal((await api("/api/inventory/summary")).products, 1);
});

test("an older tab catches up, and never undoes an import that it did not name", async (t) => {
  const { page, api, importer, totals } = await openInventory(t);
  await api("/api/inventory/imports?name=workshop.csv", WORKSHOP);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await shows(importer, "Imported workshop.csv");
  await shows(totals, "Products 5");
  await api("/api/inventory/imports?name=van.csv", VAN);
  await press(page, "Undo");
  await shows(importer, "it is not the latest", "Imported van.csv");
  assert.equal((await api("/api/inventory/summary")).products, 6);
});

test("a file that is saved again after its check is asked for again, with its corrections", async (t) => {
  const { page, importer, menu } = await openInventory(t);
  const folder = await mkdtemp(join(tmpdir(), "inventory-file-"));
  t.after(() => rm(folder, { recursive: true }));
  const path = join(folder, "count.csv");
  await writeFile(path, "SKU,Name,Mon,Tue\nA1,Bolt,3,30\n");
  await utimes(path, new Date("2026-03-01"), new Date("2026-03-01"));
  await page.getByLabel("Choose a stock file").setInputFiles(path);
  await menu("On hand").selectOption("Tue");
  await shows(importer, "On hand 30");

  await writeFile(path, "SKU,Name,Mon,Tue\nA1,Bolt,3,45\n");
  await press(page, "Confirm import");
  await shows(importer, "count.csv has been saved again");
  await page.getByLabel("Choose a stock file").setInputFiles(path);
  await shows(importer, "On hand 45");
});

test("several columns are chosen as one location each, and twins by their numbers", async (t) => {
  const { page, api, importer, totals, menu } = await openInventory(t);
  await chooseFile(page, "twins.csv", "SKU,Name,Qty,Qty\nA1,Bolt,3,30\n");
  await menu("On hand").selectOption("Qty, column 4 (30)");
  await shows(importer, "On hand 30");

  await chooseFile(page, "sites.csv", "SKU,Name,Leeds,York\nA1,Bolt,3,30\nA2,Nut,4,40\n");
  await shows(importer, "Check sites.csv");
  await importer.getByText("one for each location").click();
  await importer.getByRole("checkbox", { name: "Leeds" }).check();
  await shows(importer, "On hand 7");
  await importer.getByRole("checkbox", { name: "York" }).check();
  await shows(importer, "On hand 77");
  await assertUsable(page);
  await press(page, "Confirm import");
  await shows(totals, "On hand 77");
  const { items } = await api("/api/inventory/locations");
  assert.deepEqual(
    items.map(({ name }) => name),
    ["Leeds", "York"],
  );
});

test("a file with no header keeps its first row", async (t) => {
  const { page, importer, menu } = await openInventory(t);
  await chooseFile(page, "plain.csv", "Bolt,3\nNut,4\n");
  await shows(importer, "The file has no header");
  await menu("On hand").selectOption("Column 2 (3)");
  await shows(importer, "2 of 2 rows", "On hand 7");

  // This first row has no figure, so it passes for a header.
  await chooseFile(page, "gap.csv", "Bolt,steel,\nNut,brass,4\nPin,iron,5\n");
  await shows(importer, "Check gap.csv");
  await page.getByLabel("The first row is a product").check();
  await menu("Name").selectOption("Column 1 (Bolt)");
  await shows(importer, "Guess again");
  await menu("On hand").selectOption("Column 3");
  await shows(importer, "3 of 3 rows", "On hand 9");
});

test("the encoding is chosen from a menu, and a workbook's sheet is named", async (t) => {
  const { page, importer, menu } = await openInventory(t);
  await chooseFile(page, "old.csv", Buffer.from("Name,Qty\nCaf\x8e,3\n", "latin1"));
  await importer.getByText("More fields and formats", { exact: true }).click();
  await menu("Text encoding").selectOption("Western European, old Mac");
  await press(page, "Confirm import");
  await shows(page.locator(".catalogue"), "Café");

  const workbook = resolve(import.meta.dirname, "../fixtures/import/legacy.xls");
  await page.getByLabel("Choose a stock file").setInputFiles(workbook);
  const sheet = await menu("Workbook sheet").inputValue();
  await shows(importer, `rows in the sheet "${sheet}" can be imported`);
  assert.doesNotMatch(await importer.innerText(), /--\w/);
});
