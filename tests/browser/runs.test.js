import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, say } from "./support/model.js";
import { downloaded, lists, openPage, press, shows, visit } from "./support/page.js";
import { MOUSE_ANSWER, aboutLowStock, aboutMouse } from "./support/stock.js";

test("runs are searched and filtered, at an address that can be shared", async (t) => {
  const { page, ask } = await openPage(t);
  await visit(page, "Runs");
  await shows(page.getByRole("main"), "No runs yet");
  await ask("sure", ...aboutMouse());
  await ask("doubtful", ...aboutLowStock({ odds: { listProducts: 0.45, decline: 0.4 } }));
  await ask("retried", aboutMouse({ reasoningExplanation: "" })[0], ...aboutMouse());
  await ask("broken");
  await page.reload();
  const questions = page.locator(".runs a");
  await lists(questions, ["broken", "retried", "doubtful", "sure"]);

  await page.getByLabel("Low confidence").check();
  await lists(questions, ["doubtful"]);
  await page.getByLabel("Low confidence").uncheck();
  await page.getByLabel("With a rejected call").check();
  await lists(questions, ["retried"]);
  await page.getByLabel("With a rejected call").uncheck();
  await page.getByRole("combobox", { name: "Status" }).selectOption("Failed");
  await lists(questions, ["broken"]);
  await page.getByRole("combobox", { name: "Status" }).selectOption("Any status");
  await page.getByRole("combobox", { name: "Tool" }).selectOption("getProductStockStatus");
  await lists(questions, ["retried", "sure"]);
  await page.getByRole("searchbox").fill("sure");
  await lists(questions, ["sure"]);

  await page.reload();
  await lists(questions, ["sure"]);
  await page.getByRole("searchbox").fill("nothing like it");
  await shows(page.getByRole("main"), "No run matches");
});

test("older runs come a page at a time", async (t) => {
  const { page, ask } = await openPage(t);
  const asked = Array.from({ length: 27 }, (_, index) => `question ${index}`);
  for (const question of asked) await ask(question, ...aboutMouse());
  await visit(page, "Runs");
  await press(page, "Show older runs");
  await lists(page.locator(".runs a"), asked.toReversed());
  assert.equal(await page.getByText("Show older runs").isVisible(), false);
});

test("a run's link shows its chain in order, and the draft that was replaced", async (t) => {
  const { page, ask } = await openPage(t);
  const run = await ask(
    "How many of what is low?",
    decide("listProducts", { status: "low_stock" }, { moreLookups: true }),
    aboutMouse()[0],
    say("Wireless Mouse has 73 left."),
  );
  await page.goto(`/#/runs/${run.id}`);
  await lists(page.locator("h1"), [run.query]);
  const steps = ["Model", "Decision", "Model", "Decision", "Model"];
  await lists(page.locator(".span-head strong"), steps);
  await lists(page.locator(".timeline .tool"), ["listProducts", "getProductStockStatus"]);
  await lists(page.locator(".panel .prose"), [run.response]);
  await shows(page.locator(".draft"), "Wireless Mouse has 73 left.", "Quantity: 73");

  await page.goto("/#/runs/no-such-run");
  await shows(page.getByRole("alert"), "There is no such run.");
});

test("a replay sets the old decision beside the new one", async (t) => {
  const { page, model, ask } = await openPage(t);
  const run = await ask("Is the mouse low?", ...aboutLowStock());
  await page.goto(`/#/runs/${run.id}`);
  model.script(...aboutMouse());
  await press(page, "Replay");
  await lists(page.locator(".comparison .tool"), ["listProducts", "getProductStockStatus"]);
  await lists(page.locator(".comparison .prose"), [run.response, MOUSE_ANSWER]);
  await shows(page.locator(".changes"), "listProducts", "getProductStockStatus");
});

test("marks are stored, add up under Quality, and export as cases", async (t) => {
  const { page, api, ask } = await openPage(t);
  const right = await ask("PRD002?", ...aboutMouse());
  const odds = { listProducts: 0.6, getProductStockStatus: 0.4 };
  const wrong = await ask("Is the mouse low?", ...aboutLowStock({ odds }));
  await visit(page, "Quality");
  await shows(page.getByRole("main"), "No run is marked yet");

  await page.goto(`/#/runs/${right.id}`);
  await press(page, "Right");
  await lists(page.getByRole("button", { pressed: true }), ["Right"]);
  await page.goto(`/#/runs/${wrong.id}`);
  await shows(page.locator("h1"), wrong.query);
  await press(page, "Wrong");
  await page.getByLabel("Expected tool").selectOption("getProductStockStatus");
  await page.getByLabel("Comment").fill("One product, not a list.");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("main"), "Expected tool: getProductStockStatus");
  assert.deepEqual((await api(`/api/runs/${wrong.id}`)).feedback, {
    correct: false,
    expectedTool: "getProductStockStatus",
    comment: "One product, not a list.",
  });

  await visit(page, "Quality");
  const card = (title) => page.locator(".card", { has: page.getByText(title, { exact: true }) });
  await shows(page.locator(".figures"), "Marked 2", "Right 1", "Wrong 1");
  await shows(card("Stated confidence"), "chance) 0.50", "1 of 2 right");
  await shows(card("Measured confidence"), "chance) 1.00", "0 of 1 right", "1 of 1 right");
  await shows(card("Tools confused"), "getProductStockStatus listProducts 1");
  assert.match(await downloaded(page, "Download eval cases"), /Is the mouse low\?/);
});
