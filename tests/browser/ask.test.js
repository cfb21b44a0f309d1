import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, gate, say } from "./support/model.js";
import { askOnPage, downloaded, lists, openPage, press, shows, visit } from "./support/page.js";
import { until } from "./support/service.js";
import { MOUSE_ANSWER, WORKSHOP, aboutLowStock, aboutMouse } from "./support/stock.js";

test("the decision and its card are on screen before the answer's first word", async (t) => {
  const { page, model } = await openPage(t);
  const [firstWord, lastWords] = [gate(), gate()];
  const [decision] = aboutMouse({
    reasoningExplanation: "They ask about one product.",
    contextualNotes: ["Product ID: PRD002"],
    odds: { getProductStockStatus: 0.7, listProducts: 0.3 },
  });
  model.script(decision, say(firstWord, `${MOUSE_ANSWER} Its reorder`, lastWords, " point is 20."));

  const exchange = await askOnPage(page, "How is PRD002 doing?");
  await shows(exchange.locator(".card"), "Wireless Mouse", "Low Stock", "Reorder point 20");
  await shows(
    exchange.locator(".decision"),
    "getProductStockStatus productId: PRD002",
    "Stated reason They ask about one product.",
    "90% stated 70% measured",
    "Runners-up listProducts 30%",
    "Notes Product ID: PRD002",
  );
  await lists(exchange.locator(".answer p"), []);

  firstWord.open();
  await lists(exchange.locator(".answer p"), [MOUSE_ANSWER]);
  lastWords.open();
  await shows(exchange, `${MOUSE_ANSWER} Its reorder point is 20.`, "Checked against the results");
});

test("a marker puts its card inside the answer, and a card without one still shows", async (t) => {
  const { page, model, api } = await openPage(t);
  // 𠮷 is one code point, and two of a JavaScript string's units.
  const stock = "SKU,Name,Quantity\nPRD001,Laptop,42\nPRD004,𠮷𠮷 Monitor,17";
  await api("/api/inventory/imports", stock);
  model.script(
    decide("getProductStockStatus", { productId: "PRD001" }, { moreLookups: true }),
    decide("getProductStockStatus", { productId: "PRD004" }),
    say("𠮷𠮷 Monitor has 17 in stock. [[ca", "rd:2]] Laptop has 42 in stock."),
  );
  const exchange = await askOnPage(page, "Laptops and monitors?");
  await shows(exchange, "Checked against the results");
  await lists(exchange.locator(".chain .card h3"), ["Laptop"]);
  const answer = ["𠮷𠮷 Monitor has 17 in stock.", "𠮷𠮷 Monitor", "Laptop has 42 in stock."];
  await lists(exchange.locator(".answer :is(.prose, h3)"), answer);
});

test("each kind of card is drawn from its result", async (t) => {
  const { page, model, api } = await openPage(t);
  await api("/api/inventory/imports", WORKSHOP);
  await api("/api/inventory/movements", `{"product":"HT-210","kind":"sale","quantity":"6"}`);
  const cardFor = async (tool, args) => {
    model.script(decide(tool, args), say("Here it is."));
    return (await askOnPage(page, "Show me")).locator(".card");
  };

  const product = await cardFor("getProductStockStatus", { productId: "HT-100" });
  await shows(product, "Claw Hammer 16 oz", "13 available", "Shop 4 4", "Warehouse 9 9");
  await shows(await cardFor("listProducts", { status: "out_of_stock" }), "Wall Plugs 6 mm");
  await shows(await cardFor("getInventorySummary", {}), "1,328");
  await shows(await cardFor("getReorderSuggestions", {}), "Masking Tape", "Colour Trade");
  assert.match(
    await downloaded(page.locator("[data-card=order]"), "Download CSV: To order"),
    /"Masking Tape"/,
  );
  const history = await cardFor("getStockHistory", { productId: "HT-210" });
  await shows(history, "Sale -6 58");
  assert.match(await history.getByRole("img").getAttribute("aria-label"), /from 64 .* to 58 /);
});

test("a conversation goes on, survives a reload, and can be left", async (t) => {
  const { page, model } = await openPage(t);
  model.script(...aboutLowStock(), ...aboutMouse(), ...aboutMouse());
  const lastPrompt = () => JSON.stringify(model.requests.at(-2).messages.slice(1));

  await press(page, "What is running low?");
  await shows(page.locator(".exchange"), "Checked against the results");
  await page.reload();
  await shows(page.locator(".exchange"), "Wireless Mouse is running low.");
  await shows(await askOnPage(page, "How many of those?"), MOUSE_ANSWER);
  assert.match(lastPrompt(), /Wireless Mouse is running low\./);

  await press(page, "New conversation");
  await shows(await askOnPage(page, "And PRD002?"), MOUSE_ANSWER);
  await lists(page.locator(".question"), ["And PRD002?"]);
  assert.doesNotMatch(lastPrompt(), /How many of those/);
});

test("an answer goes on arriving behind another view", async (t) => {
  const { page, model } = await openPage(t);
  const writing = gate();
  model.script(aboutMouse()[0], say(writing, MOUSE_ANSWER));
  const exchange = await askOnPage(page, "PRD002?");
  await shows(exchange, "Reorder point 20");
  await visit(page, "Inventory");
  writing.open();
  await visit(page, "Ask");
  await shows(exchange, MOUSE_ANSWER);
});

test("stop keeps what has arrived and cancels the run", async (t) => {
  const { page, model, api } = await openPage(t);
  model.script(aboutMouse()[0], say(gate()));
  const exchange = await askOnPage(page, "PRD002?");
  await until(() => model.requests.length === 2);
  await shows(exchange, "Reorder point 20");
  await press(page, "Stop");
  await shows(exchange, "Stopped.", "Reorder point 20");
  await until(async () => (await api("/api/runs")).items[0].status === "cancelled");
});

test("a rejected call and a failed tool each say why", async (t) => {
  const { page, model, api } = await openPage(t);
  model.script(
    decide("getProductStockStatus", { productId: "ZZ9" }, { reasoningExplanation: "" }),
    decide("getProductStockStatus", { productId: "ZZ9" }),
    say("There is no such product."),
    say("There is no such product."),
  );
  const exchange = await askOnPage(page, "ZZ9?");
  await shows(exchange, "Run details");
  const [rejected, failed] = (await api("/api/runs")).items[0].decisions;
  await shows(exchange.locator(".decision").nth(0), "Rejected", rejected.error);
  await shows(exchange.locator(".decision").nth(1), "Tool error", failed.error);
});

test("with the model server down, the page says what to do, and then recovers", async (t) => {
  const { page, model } = await openPage(t);
  model.stop();
  const exchange = await askOnPage(page, "PRD002?");
  const remedy = ["For whoever runs this service:", "ollama serve"];
  await shows(exchange.getByRole("alert"), "The service could not answer.", ...remedy);
  await shows(page.getByRole("banner"), "Not ready", "Questions may be slow or fail", ...remedy);
  await page.reload();
  await shows(exchange.getByRole("alert"), "The service could not answer.", ...remedy);

  await model.restart();
  await lists(page.locator("#readiness"), ["Ready"]);
  model.script(...aboutMouse());
  await press(exchange, "Ask again");
  await shows(page.locator(".answer"), MOUSE_ANSWER);
});
