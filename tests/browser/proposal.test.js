import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, say } from "./support/model.js";
import { PHONE, askOnPage, assertUsable, downloaded, enterKey, openPage } from "./support/page.js";
import { press, shows, visit } from "./support/page.js";
import { MOUSE_ANSWER, WORKSHOP, aboutMouse, proposing } from "./support/stock.js";

const WAITS = "Nothing changes until it is approved.";
const card = (scope) => scope.locator("[data-card=proposal]");
const onHand = async (api, q) => (await api(`/api/inventory/products?q=${q}`)).items[0].onHand;

async function binMice({ page, model }, insight) {
  model.script(proposing("waste", "PRD002", 3, {}, insight));
  const exchange = await askOnPage(page, "binned 3 wireless mice");
  await shows(card(exchange), "Waiting for approval");
  return exchange;
}

test("a proposal waits while questions go on, and changes the stock once approved", async (t) => {
  const tab = await openPage(t, PHONE);
  const { page, model, api } = tab;
  const exchange = await binMice(tab);
  await shows(card(exchange), "Wireless Mouse", "4 → to 1", "On hand");
  assert.equal(await card(exchange).count(), 1);
  assert.equal(await exchange.locator(".spinner, .mark.good").count(), 0);
  await assertUsable(page);

  model.script(...aboutMouse());
  await shows(await askOnPage(page, "PRD002?"), MOUSE_ANSWER);
  assert.equal(await onHand(api, "PRD002"), "4");
  await shows(exchange, WAITS);
  await press(exchange, "Approve");
  await shows(card(exchange), "Change made", "Approved");
  assert.equal(await page.getByRole("main").getByText(WAITS).count(), 0);
  assert.equal(await onHand(api, "PRD002"), "1");
  assert.equal(await card(exchange).getByRole("button").count(), 0);

  await page.reload();
  await shows(card(page), "Approved");
  assert.equal(await page.getByRole("main").getByText(WAITS).count(), 0);
  await visit(page, "Runs");
  await shows(page.locator(".runs"), "Write off 3 Wireless Mouse");
  assert.equal(await page.getByRole("main").getByText(WAITS).count(), 0);
});

test("an approval whose reply was lost shows that it was made", async (t) => {
  const tab = await openPage(t);
  await tab.page.route("**/approve", (route) => route.fetch().then(() => route.abort()));
  await press(await binMice(tab), "Approve");
  await shows(card(tab.page), "Change made");
});

test("a proposal is rejected on its run's page, and the conversation catches up", async (t) => {
  const tab = await openPage(t);
  const { page, api } = tab;
  await (await binMice(tab)).getByRole("link", { name: "Run details" }).click();
  await shows(page.getByRole("main"), "Timeline", WAITS);
  await press(page, "Reject");
  await shows(card(page), "Rejected", "Nothing was changed.");
  assert.doesNotMatch(await page.locator(".panel").innerText(), /until it is approved/);
  await visit(page, "Ask");
  await shows(page.locator(".exchange .card"), "Rejected");
  assert.equal(await onHand(api, "PRD002"), "4");
});

test("a proposal from elsewhere waits in the Inventory view", async (t) => {
  const { page, api, ask } = await openPage(t);
  await api("/api/inventory/imports", WORKSHOP);
  const places = { location: "Warehouse", toLocation: "Shop" };
  await ask("move 6 HT-100 from Warehouse to Shop", proposing("transfer", "HT-100", 6, places));
  await ask("binned 4 HT-210", proposing("waste", "HT-210", 4));
  await visit(page, "Inventory");
  await shows(card(page), "Warehouse 9 → to 3", "Shop 4 → to 10");
  await assertUsable(page);
  await press(card(page).filter({ hasText: "Tape Measure" }), "Approve");
  await shows(page.getByRole("region", { name: "Totals" }), "On hand 1,330");
});

test("a count whose stock has moved is shown as expired, with the reason", async (t) => {
  const { page, model, api } = await openPage(t);
  model.script(proposing("count", "PRD002", 9));
  const exchange = await askOnPage(page, "i counted 9 wireless mice");
  await shows(exchange, "Waiting for approval", "Run details");
  await api("/api/inventory/movements", `{"product":"PRD002","kind":"sale","quantity":"1"}`);
  await press(exchange, "Approve");
  await shows(card(exchange), "Expired", "Nothing was changed.", "has moved since");
  assert.equal(await onHand(api, "PRD002"), "3");
});

test("a key that may only read is told how to approve", async (t) => {
  const [full, read] = ["full-key-of-this-test", "read-key-of-this-test"];
  const tab = await openPage(t, { env: { AGENT_API_KEYS: `${full},${read}:read` } });
  const { page } = tab;
  await enterKey(page, read);
  await binMice(tab);
  await shows(card(page), "Waiting for approval", "may only ask and read", '"Change key"');
  assert.equal(await card(page).getByRole("button").count(), 0);
  await press(page, "Change key");
  await enterKey(page, full);
  await press(page, "Approve");
  await shows(card(page), "Approved");
});

test("a history says why stock changed, and that putting aside did not change it", async (t) => {
  const tab = await openPage(t);
  const { page, model, api } = tab;
  await press(await binMice(tab, { reasoningExplanation: "They threw some away." }), "Approve");
  await shows(card(page), "Approved");
  const aside = { product: "PRD002", kind: "reserve", quantity: "1", note: "For Ada" };
  await api("/api/inventory/movements", JSON.stringify(aside));
  model.script(decide("getStockHistory", { productId: "PRD002" }), say("Here it is."));
  const history = (await askOnPage(page, "history of PRD002")).locator("[data-card=history]");
  await shows(history, "Put aside +1 committed 1 For Ada", "Waste -3 1", "They threw some away.");
  assert.equal(await history.locator("circle").count(), 2);
  assert.match(await downloaded(history, /CSV/), /"Change in committed".*"Stated reason"/);
  await history.getByRole("link", { name: "Run details" }).click();
  await shows(page.locator("h1"), "binned 3 wireless mice");
});
