// Text from users, files and models stays text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { csv } from "../../src/http/page/lib/download.js";
import { money, number, sum } from "../../src/http/page/lib/format.js";
import { decide, say } from "./support/model.js";
import { askOnPage, chooseFile, downloaded, lists, openPage } from "./support/page.js";
import { press, shows, visit } from "./support/page.js";
import { MARKUP, proposing } from "./support/stock.js";

test("markup in a file, a question, a model's reply or a comment stays text", async (t) => {
  const { page, model } = await openPage(t);
  const staysText = async (...selectors) => {
    for (const selector of selectors) await shows(page.locator(selector), MARKUP);
    assert.equal(await page.locator("main :is(img, b)").count(), 0);
  };

  await visit(page, "Inventory");
  await chooseFile(page, "a.csv", `SKU,Name,Quantity,${MARKUP}\nA1,${MARKUP},3,x\n`);
  await staysText(".mapping");
  await press(page, "Confirm import");
  await staysText(".catalogue");

  await visit(page, "Ask");
  await staysText(".suggestions");
  const insight = { reasoningExplanation: MARKUP, contextualNotes: [MARKUP] };
  model.script(decide("getProductStockStatus", { productId: MARKUP }, insight), say(MARKUP));
  await askOnPage(page, MARKUP);
  await staysText(".question", ".argument", ".insight", ".tag", ".card h3", ".answer");
  await press(page, "Wrong");
  await page.getByLabel("Comment").fill(MARKUP);
  await press(page, "Save");
  await staysText(".feedback-slot");

  await visit(page, "Runs");
  await staysText(".runs a", ".gist");
  await page.locator(".runs a").click();
  await staysText("h1", ".panel .prose", ".timeline .card", ".feedback-slot");
});

test("markup in a proposal, an order, a movement or a file of sales stays text", async (t) => {
  const { page, model, api } = await openPage(t);
  const staysText = async (...selectors) => {
    for (const selector of selectors) await shows(page.locator(selector), MARKUP);
    assert.equal(await page.locator(":is(main, dialog) :is(img, b)").count(), 0);
  };
  const row = `A1,${MARKUP},${MARKUP},${MARKUP},3,9`;
  await api(
    "/api/inventory/imports",
    `SKU,Name,Supplier,Location,Quantity,Reorder point\n${row}\n`,
  );

  model.script(proposing("waste", "A1", 1, {}, { reasoningExplanation: MARKUP }));
  await press(await askOnPage(page, `binned 1 A1 ${MARKUP}`), "Approve");
  await shows(page.locator(".card"), "Approved");
  await staysText(".moves strong", ".moves .label", ".card > .card-body");
  model.script(decide("getReorderSuggestions", {}), say("Here it is."));
  await press(await askOnPage(page, "What do I order?"), "Mark as ordered");
  await staysText(".orders .heading", ".orders .moves");

  await visit(page, "Inventory");
  await chooseFile(page, "till.csv", `Date,Item,Qty,Net Sales\n2025-03-13,x ${MARKUP} y z,1,2\n`);
  await page.getByLabel("This file is").selectOption("sales");
  await staysText(".waiting", ".importer .notice.warn");
  await page.locator(".catalogue .link").click();
  await staysText(".entries", "dialog select");
});

test("the policy allows nothing inline, and no string to be parsed as markup", async (t) => {
  const { page, url } = await openPage(t);
  const { headers } = await fetch(url);
  assert.match(headers.get("content-security-policy"), /^default-src 'none'/);
  assert.doesNotMatch(headers.get("content-security-policy"), /unsafe|\*|data:|https?:/);
  assert.equal(headers.get("x-content-type-options"), "nosniff");

  // The breach is logged, which the test's own tab would count as a fault.
  const tab = await page.context().newPage();
  await tab.goto("/");
  await assert.rejects(
    tab.evaluate(() => (document.body.innerHTML = "<b>bold</b>")),
    /TrustedHTML/,
  );
});

test("a card's download holds no formula", async (t) => {
  const { page, model, api } = await openPage(t);
  await api("/api/inventory/imports", "SKU,Name,Quantity\n@A1,=SUM(A:A),-3\n");
  model.script(decide("listProducts", {}), say("Here it is."));
  const file = await downloaded(await askOnPage(page, "List everything"), /CSV/);
  for (const cell of [`"'@A1"`, `"'=SUM(A:A)"`, ",-3"]) assert.ok(file.includes(cell), file);
});

test("no cell starts a formula, whichever separator a spreadsheet splits on", () => {
  const cells = {
    "=1+1": `"'=1+1"`,
    "+1": `"'+1"`,
    "-1+1": `"'-1+1"`,
    " =1": `"' =1"`,
    "\t=1": `"'\t'=1"`,
    "＝1": `"'＝1"`,
    "a;=1": `"a;'=1"`,
    'a "b", c-d': `"a ""b"", c-d"`,
    "-3.50": "-3.50",
  };
  for (const [value, cell] of Object.entries(cells)) {
    assert.equal(csv([{ key: "v", label: "@v" }], [{ v: value }]), `"'@v"\r\n${cell}\r\n`);
  }
});

test("figures keep every digit", () => {
  assert.equal(number("-12345678901234567890.1250"), "-12,345,678,901,234,567,890.1250");
  assert.equal(number("-0.5"), "-0.5");
  assert.equal(number(null), "—");
});

test("a total of money is rounded exactly", () => {
  assert.equal(sum("1.005", "£"), "£1.01");
  assert.equal(sum("12345678901234567.499", null), "12,345,678,901,234,567.50");
});

test("a price has two decimals, or up to four for fractions of a cent", () => {
  const prices = ["3", "3.5", "0.125", "-0.33333333"].map((price) => money(price, "€"));
  assert.deepEqual(prices, ["€3.00", "€3.50", "€0.125", "-€0.3333"]);
});

test("a code that a spreadsheet would turn into a number is written as text", () => {
  const written = (sku) => csv([{ key: "sku", label: "SKU" }], [{ sku }]).split("\r\n")[1];
  for (const sku of ["00123", "5060100000001", "1E5", "MAR-1"]) {
    assert.equal(written(sku), `"=""${sku}"""`);
  }
  assert.deepEqual(["14", "A-1", '1"&A1'].map(written), ["14", '"A-1"', '"1""&A1"']);
});

test("Markdown is drawn, and stars and dashes in names and figures stay", async (t) => {
  const { page } = await openPage(t);
  const text = [
    "## Stock",
    "- **Laptop**: *plenty* of `PRD001`",
    "-3 of 2*4*8 timber, and A_B_C",
    "| Name | Left |\n|---|--:|\n| **Mouse** | 4 |",
    "```json\n{ **a** }\n```",
    `[a link](https://example.com) ${MARKUP}`,
  ];
  await page.evaluate(async (text) => {
    const { answerParts } = await import("./page/run/answer.js");
    document.querySelector("nav").replaceChildren(...answerParts(text, [], new Map()));
  }, text.join("\n"));
  const drawn = page.locator("nav");
  await shows(drawn, "Stock • Laptop: plenty of PRD001 -3 of 2*4*8 timber, and A_B_C", text[5]);
  await lists(drawn.locator("strong"), ["Stock", "Laptop", "Mouse"]);
  await lists(drawn.locator("th, td, pre"), ["Name", "Left", "Mouse", "4", "{ **a** }"]);
  await lists(drawn.locator("a, img"), []);
});
