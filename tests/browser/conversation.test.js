// The conversation on screen is the one that the model is told, and nothing loses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, gate, say } from "./support/model.js";
import { askOnPage, enterKey, lists, openPage, press, shows } from "./support/page.js";
import { until } from "./support/service.js";
import { MOUSE_ANSWER, aboutLowStock, aboutMouse } from "./support/stock.js";

const HISTORY = /\/api\/runs\?threadId/;
const questions = (page) => page.locator(".question");
const threadOf = (page) => page.evaluate(() => sessionStorage.getItem("threadId"));

async function askFirst({ page, model }) {
  model.script(...aboutLowStock());
  await shows(await askOnPage(page, "What is low?"), "Run details");
}

test("a double click on Send asks once, and does not stop the answer", async (t) => {
  const { page, model } = await openPage(t);
  const writing = gate();
  model.script(aboutMouse()[0], say(writing, MOUSE_ANSWER));
  await page.getByLabel("Question").fill("PRD002?");
  await page.getByRole("button", { name: "Ask", exact: true }).dblclick();
  await shows(page.locator(".card"), "Wireless Mouse");
  writing.open();
  await shows(page.locator(".exchange"), MOUSE_ANSWER);
  await lists(questions(page), ["PRD002?"]);
});

test("a stopped answer whose card is on screen is what a follow-up refers to", async (t) => {
  const tab = await openPage(t);
  const { page, model } = tab;
  await askFirst(tab);
  model.script(decide("getProductStockStatus", { productId: "PRD004" }), say(gate()));
  await shows(await askOnPage(page, "And the screens?"), "Monitor");
  await until(() => model.requests.length === 4);
  await press(page, "Stop");
  model.script(decide("getLastStockUpdate", { productId: "PRD004" }), say("Here it is."));
  await shows(await askOnPage(page, "When was it updated?"), "Run details");
  assert.match(
    JSON.stringify(model.requests[4].messages.slice(1)),
    /the screens.*Monitor \(PRD004\)/,
  );
});

test("a conversation that fails to load is kept, and no question goes ahead of it", async (t) => {
  const tab = await openPage(t);
  const { page, model } = tab;
  await askFirst(tab);
  await page.route(HISTORY, (route) => route.abort());
  await page.reload();
  await shows(page.getByRole("alert"), "The conversation is kept, but could not be loaded.");
  await page.unroute(HISTORY);
  await press(page, "Try again");
  await lists(questions(page), ["What is low?"]);

  await page.route(HISTORY, (route) => route.abort());
  await page.reload();
  const exchange = await askOnPage(page, "And PRD002?");
  await shows(exchange, "Ask again");
  assert.equal(model.requests.length, 2);
  await page.unroute(HISTORY);
  model.script(...aboutMouse());
  await press(page, "Ask again");
  await shows(page.getByRole("main"), "Wireless Mouse is running low.", MOUSE_ANSWER);
});

test("cancelling the key prompt keeps the conversation", async (t) => {
  const key = "full-key-of-this-test";
  const tab = await openPage(t, { env: { AGENT_API_KEYS: key } });
  const { page } = tab;
  await enterKey(page, key);
  await askFirst(tab);
  await page.evaluate(() => sessionStorage.removeItem("apiKey"));
  await page.reload({ waitUntil: "networkidle" });
  await press(page, "Cancel");
  await shows(page.getByRole("alert"), 'This service needs a key. Press "Enter key" at the top.');
  await press(page, "Enter key");
  await enterKey(page, key);
  await lists(questions(page), ["What is low?"]);
});

test("a question waits for the earlier ones, also for those of another tab", async (t) => {
  const tab = await openPage(t);
  const { page, model, api } = tab;
  await askFirst(tab);
  const loading = gate();
  await page.route(HISTORY, (route) => loading.then(() => route.continue()));
  await page.reload();
  model.script(...aboutMouse());
  await shows(await askOnPage(page, "How many?"), "How many?");
  assert.equal(model.requests.length, 2);
  loading.open();
  await shows(page.getByRole("main"), MOUSE_ANSWER);
  await lists(questions(page), ["What is low?", "How many?"]);

  const elsewhere = ["one", "two", "three", "four"].map((word) => `Elsewhere ${word}`);
  for (const query of elsewhere) {
    model.script(...aboutMouse());
    await api("/api/inventory/query", JSON.stringify({ query, threadId: await threadOf(page) }));
  }
  model.script(...aboutMouse());
  await askOnPage(page, "And now?");
  await lists(questions(page), ["What is low?", "How many?", ...elsewhere, "And now?"]);
});

test("the first questions of a long conversation can be shown", async (t) => {
  const { page, model, api } = await openPage(t, { env: { AGENT_ANSWERS: "direct" } });
  const asked = Array.from({ length: 52 }, (_, n) => `PRD002, time ${n}?`);
  for (const query of asked) {
    model.script(aboutMouse()[0]);
    await api("/api/inventory/query", JSON.stringify({ query, threadId: "long" }));
  }
  await page.evaluate(() => sessionStorage.setItem("threadId", "long"));
  await page.reload();
  await lists(questions(page), asked.slice(2));
  await press(page, "Show earlier questions");
  await lists(questions(page), asked);
  await lists(page.locator(".earlier button"), []);
});

test("a run whose service died stops showing as going on, and can be asked again", async (t) => {
  const { page, model, api, crashAndRestart } = await openPage(t);
  model.script(aboutMouse()[0], say(gate()));
  await shows(await askOnPage(page, "PRD002?"), "Reorder point 20");
  const status = async () => (await api("/api/runs")).items[0]?.status;
  await until(async () => model.requests.length === 2 && (await status()) === "running");
  await crashAndRestart();
  await page.reload();
  await lists(questions(page), ["PRD002?"]);

  // The dead process's lease has to lapse first.
  await until(async () => (await status()) === "interrupted", 60_000);
  await shows(page.locator(".exchange"), "The service stopped before the answer was finished.");
  await page.reload();
  model.script(...aboutMouse());
  await press(page, "Ask again");
  await shows(page.locator(".answer"), MOUSE_ANSWER);
});

test("a question that is too long stays in the box", async (t) => {
  const { page } = await openPage(t);
  const question = "How many laptops? ".repeat(500).trim();
  await askOnPage(page, question);
  await shows(page.getByRole("alert"), "That question is too long.");
  assert.equal(await page.getByLabel("Question").inputValue(), question);
  await lists(questions(page), []);
});

test("the badge notices by itself that the model has gone", async (t) => {
  const { page, model } = await openPage(t);
  await page.clock.install();
  await page.reload();
  await lists(page.locator("#readiness"), ["Ready"]);
  model.stop();
  await until(async () => {
    await page.clock.runFor(10_000);
    return (await page.locator("#readiness").textContent()) === "Not ready";
  });
});
