// A card says what its figures are of, and agrees with its answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decide } from "./support/model.js";
import { PHONE, askOnPage, downloaded, lists, openPage, shows } from "./support/page.js";
import { TRUSTING } from "./support/service.js";
import { WORKSHOP } from "./support/stock.js";

/** Gives a tab on this stock, whose `call` asks a question that one tool answers. */
async function openShop(t, stock, { env, ...options } = {}) {
  const tab = await openPage(t, { env: { AGENT_ANSWERS: "direct", ...env }, ...options });
  await tab.api("/api/inventory/imports", stock);
  const call = async (tool, args) => {
    tab.model.script(decide(tool, args));
    const exchange = await askOnPage(tab.page, "Show me");
    await shows(exchange, "Run details");
    return { exchange, card: exchange.locator(".card") };
  };
  return { ...tab, call };
}

test("a card names the location or the search that its figures are for", async (t) => {
  const { call } = await openShop(t, WORKSHOP);
  const status = async (productId, location) =>
    (await call("getProductStockStatus", { productId, location, needed: 100 })).card;

  const absent = await status("FX-040", "Shop");
  await shows(absent, "None at Shop", "Not enough at Shop for 100.", "its other locations");
  assert.doesNotMatch(await absent.innerText(), /In Stock|1,250 available/);
  await shows(await status("HT-100", "Shop"), "4 available at Shop", "Not enough at Shop for 100.");
  await shows(await status("HT-100"), "13 available at all locations", "Not enough for 100.");

  const order = await call("getReorderSuggestions", { search: "screws" });
  await shows(order.card, 'Nothing matching "screws" needs ordering.');
  const history = await call("getStockHistory", { productId: "HT-100" });
  await shows(history.card, "Total on hand", "are for all locations");
});

// At any hour, one of these has another date than UTC, and the browser is in the other.
for (const [service, browser] of [
  ["EAST-14", "Etc/GMT+12"],
  ["WEST+12", "Etc/GMT-14"],
]) {
  test(`a history has the dates of its answer in the time zone ${service}`, async (t) => {
    const config = `${TRUSTING}\ninventory.today = "2026-03-10"`;
    const { call } = await openShop(t, WORKSHOP, {
      env: { TZ: service },
      timezoneId: browser,
      config,
    });
    const { exchange, card } = await call("getStockHistory", { productId: "HT-210" });
    await shows(exchange.locator(".answer"), "10 March 2026");
    await lists(card.locator("td[data-key=date]"), ["10 Mar 2026"]);
    await shows(card.locator(".axis"), "10 Mar 2026 one step per change 10 Mar 2026");
    assert.match(await downloaded(card, /CSV/), /\n"2026-03-10",/);
  });
}

test("the rest of a long order or list can be reached", async (t) => {
  const rows = Array.from({ length: 520 }, (_, n) => `P${1000 + n},Part ${1000 + n},0,5`);
  const stock = ["SKU,Name,Quantity,Reorder point", ...rows, "Z1,Spare,9,5"].join("\n");
  const { page, call } = await openShop(t, stock);
  const order = (await call("getReorderSuggestions", {})).card;
  await shows(order, "Showing 500 of 520");
  assert.equal((await downloaded(order, /CSV of all 520/)).match(/Part \d+/g).length, 520);

  const list = (await call("listProducts", { status: "out_of_stock" })).card;
  await list.getByRole("link", { name: "See or download the whole list" }).click();
  await shows(page.locator(".catalogue"), "of 520 products");
});

const NUMBERED = `SKU,Name,Category,Quantity,Unit,Reorder point,Cost
1,Chai with a rather long name on its label,1,39,each,50,£18
14,Tofu,7,35,kg,50,£0.125
`;

test("on a phone a list shows its quantity, and a SKU is not taken for one", async (t) => {
  const { page, call } = await openShop(t, NUMBERED, PHONE);
  for (const [tool, args, key] of [
    ["listProducts", { status: "low_stock" }, "available"],
    ["listProducts", { sort: "value" }, "value"],
    ["getReorderSuggestions", {}, "order"],
    ["getWorklist", { list: "count_sheet" }, "expected"],
  ]) {
    const { card } = await call(tool, args);
    await shows(card, "Tofu SKU 14");
    const { x, width } = await card.locator(`td[data-key=${key}]`).first().boundingBox();
    assert.ok(x + width < page.viewportSize().width - 16, `${key} is off screen`);
  }
  await lists(page.locator("td[data-key=expected]"), ["39", "35 kg"]);
  const { exchange } = await call("getProductStockStatus", { productId: "chai" });
  await shows(exchange, "SKU 1 · Category: 1", "39 available", "39 left", "Cost £18.00");
});

test("money has its currency, and the same decimals down a column", async (t) => {
  const { call } = await openShop(t, NUMBERED);
  const { card } = await call("getReorderSuggestions", {});
  await lists(card.locator("td[data-key=cost]"), ["£0.125", "£18.000"]);
  await lists(card.locator("td[data-key=amount]"), ["£1.88", "£198.00"]);
  assert.match(await downloaded(card, "Download CSV: To order"), /"Currency"\r\n.*,1\.875,.*"£"/);
});

test("a short list is shown whole, and a top five is titled as one", async (t) => {
  const rows = Array.from({ length: 12 }, (_, n) => `P${n},Part ${n},${n + 1},2`);
  const { call } = await openShop(t, ["SKU,Name,Quantity,Cost", ...rows].join("\n"), PHONE);
  const hidesRows = (card) =>
    card.locator(".scroller").evaluate((it) => it.scrollHeight > it.clientHeight);
  const top = (await call("listProducts", { sort: "value", limit: 5 })).card;
  await shows(top.locator("h3"), "The 5 products with the highest value");
  assert.equal(await hidesRows((await call("listProducts", { limit: 10 })).card), false);
  const long = (await call("listProducts", { limit: 12 })).card;
  assert.equal(await hidesRows(long), true);
  await shows(long, "12 rows");
});

test("an order names each line's supplier in sight, and keeps its formula folded", async (t) => {
  const { call } = await openShop(t, WORKSHOP, PHONE);
  const { card } = await call("getReorderSuggestions", {});
  await shows(card.locator("td[data-key=name]"), "Wall Plugs 6 mm SKU FX-310 Boltworks");
  assert.doesNotMatch(await card.innerText(), /Order = /);
  await card.getByText("How the amounts are worked out").click();
  await shows(card, "Order = ");
  assert.match(await downloaded(card, "Download CSV: To order"), /"Supplier"/);
});
