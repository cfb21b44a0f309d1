import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, gate, say } from "./support/model.js";
import { TRUSTING, until } from "./support/service.js";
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

  await page.getByRole("link", { name: "The new run" }).click();
  await shows(page.getByRole("main"), "The run that it replays", "New answer");
  await page.goBack();
  await shows(page.getByRole("main"), run.id, "The new run", "New answer");

  await press(page, "Replay");
  await shows(page.locator(".comparison"), "from completed to failed", "Other replays");
});

test("a replay outlasts a reload, and pairs the calls that ran", async (t) => {
  const { page, model, ask } = await openPage(t);
  const unsure = { odds: { getProductStockStatus: 0.27, listProducts: 0.7, decline: 0.004 } };
  const unexplained = aboutMouse({ reasoningExplanation: "" })[0];
  const run = await ask("PRD002?", unexplained, ...aboutMouse(unsure));
  await page.goto(`/#/runs/${run.id}`);
  await lists(page.locator(".runner-up code"), ["listProducts"]);
  const held = gate();
  model.script(aboutMouse()[0], say(held, MOUSE_ANSWER));
  await press(page, "Replay");
  await until(() => model.requests.length === 5);
  await page.reload();
  await shows(page.getByRole("main"), "Asking again");
  held.open();
  await shows(page.locator(".changes"), "that is rejected", "went from 27% to 100%");
  const rows = page.locator(".comparison > .pair");
  await shows(rows.nth(0), "Rejected", "No such call was made.");
  await shows(rows.nth(1), "27% measured", "100% measured");
});

test("a run that is going shows no time, and keeps open what was opened", async (t) => {
  const { page, api, ask } = await openPage(t);
  const held = gate();
  const answered = ask("PRD002?", aboutMouse()[0], say(held, MOUSE_ANSWER));
  await until(async () => (await api("/api/runs")).items[0]?.decisions[0]?.sentence);
  await visit(page, "Runs");
  await shows(page.locator(".runs"), "Running");
  assert.doesNotMatch(await page.locator(".when").innerText(), /ms/);
  await page.locator(".runs a").click();
  await page.getByText("Raw call and result").click();
  assert.doesNotMatch(await page.locator(".about").innerText(), / ms/);
  held.open();
  await answered;
  await shows(page.getByRole("main"), "Completed", "The tool returned");
});

test("a call from another program shows its source, and cannot be asked again", async (t) => {
  const { page, ask } = await openPage(t);
  const run = await ask("PRD002?", ...aboutMouse());
  const call = { ...run, source: "mcp", model: "", turns: [], response: "2 *3* 4" };
  await page.route(`**/api/runs/${run.id}`, (route) => route.fulfill({ json: call }));
  await page.goto(`/#/runs/${run.id}`);
  await shows(page.getByRole("main"), "MCP client", "Result 2 *3* 4");
  await press(page, "Wrong");
  await shows(page.getByRole("main"), "Expected tool");
  assert.doesNotMatch(await page.getByRole("main").innerText(), /Replay|Test the|Teach|Checked/);
});

test("coming back from a run keeps the filter and the place in the list", async (t) => {
  const { page, ask } = await openPage(t);
  for (let index = 0; index < 28; index++) await ask(`question ${index}`, ...aboutMouse());
  await ask("another", ...aboutMouse());
  await page.goto("/#/runs?q=question");
  await press(page, "Show older runs");
  const link = page.getByRole("link", { name: "question 1", exact: true });
  await link.scrollIntoViewIfNeeded();
  const { y } = await link.boundingBox();
  for (const goBack of [() => page.goBack(), () => page.locator(".back").click()]) {
    await link.click();
    await shows(page.getByRole("main"), "Timeline");
    await goBack();
    await lists(page.locator(".runs a:focus"), ["question 1"]);
    assert.equal(await page.locator(".runs a").count(), 28);
    assert.ok(Math.abs((await link.boundingBox()).y - y) < 2);
  }
});

test("the filters show what the address and the service's settings say", async (t) => {
  const config = `${TRUSTING}\nagent.low_confidence = 0.8`;
  const { page, api, ask } = await openPage(t, { config });
  const marked = await ask("marked", ...aboutMouse());
  await api(`/api/runs/${marked.id}/feedback`, `{"correct": false}`);
  await ask("fairly sure", ...aboutMouse({ confidence: 0.7 }));
  await ask("replaced", aboutMouse()[0], say("Wireless Mouse has 73 left."));
  const questions = page.locator(".runs a");

  await page.goto("/#/runs?marked=false&rejected=false");
  await lists(questions, ["replaced", "fairly sure"]);
  await lists(page.locator("[name=mark] :checked"), ["Not marked"]);
  assert.ok(await page.getByLabel("Without a rejected call").isChecked());
  await page.getByLabel("Low confidence (up to 80%)").check();
  await lists(questions, ["fairly sure"]);
  await lists(page.locator(".confidence.low"), ["70% stated"]);
  await page.getByLabel("Low confidence").uncheck();
  await page.getByLabel("Claims replaced").check();
  await lists(questions, ["replaced"]);
  await page.getByLabel("Claims replaced").uncheck();
  await page.getByRole("combobox", { name: "Mark" }).selectOption("Marked wrong");
  await lists(questions, ["marked"]);
  await page.getByRole("combobox", { name: "Source" }).selectOption("MCP client");
  await shows(page.getByRole("main"), "No run matches");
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

  await ask("What is low?", ...aboutLowStock());
  for (const title of ["Tools confused", "Runners-up"]) {
    await card(title).getByRole("link", { name: "1 run" }).click();
    await lists(page.locator(".runs a"), [wrong.query]);
    await page.goBack();
  }
  assert.match(await downloaded(page, "Download eval cases"), /Is the mouse low\?/);
});
