// The page with a key, by keyboard, on a phone and in the dark.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decide, say } from "./support/model.js";
import { PHONE, askOnPage, assertUsable, chooseFile, enterKey, openPage } from "./support/page.js";
import { press, shows, visit } from "./support/page.js";
import { MOUSE_ANSWER, WORKSHOP, aboutLowStock, aboutMouse } from "./support/stock.js";

const [FULL_KEY, READ_KEY] = ["full-key-of-this-test", "read-key-of-this-test"];

test("a key is asked for, kept for the tab, and swapped for one with more rights", async (t) => {
  const { page, model } = await openPage(t, {
    env: { AGENT_API_KEYS: `${FULL_KEY},${READ_KEY}:read` },
  });
  const mistype = async () => {
    await page.getByLabel("API key", { exact: true }).fill("mistyped");
    await press(page, "Use this key");
    await shows(page.getByRole("dialog"), "That key was not accepted.");
  };
  await mistype();
  await enterKey(page, READ_KEY);
  await press(page, "Change key");
  await mistype();
  await press(page, "Cancel");
  await page.reload();
  model.script(...aboutMouse());
  await shows(await askOnPage(page, "PRD002?"), MOUSE_ANSWER);

  const refusal = await page.evaluate(async () => {
    const { request } = await import("./page/lib/api.js");
    return request("api/inventory/movements", { method: "POST" }).catch((error) => error.message);
  });
  assert.match(refusal, /^Your key may only ask and read.*"Change key"/);

  await visit(page, "Inventory");
  await press(page, "Change key");
  await enterKey(page, FULL_KEY);
  await page.getByText("Choose a stock file").waitFor();
  await chooseFile(page, "workshop.csv", WORKSHOP);
  await press(page, "Confirm import");
  await shows(page.getByRole("main"), "Imported workshop.csv");
  assert.equal(await page.evaluate(() => localStorage.length + document.cookie.length), 0);
});

test("a question is asked, heard and followed to its run by keyboard alone", async (t) => {
  const { page, model } = await openPage(t);
  const reach = async (key, text) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let presses = 0; !(await focused()).startsWith(text); presses++) {
      assert.ok(presses < 20, `${key} never reaches ${text}`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press("Enter");
  };
  model.script(...aboutLowStock());
  await shows(page.locator(".suggestions"), "What is running low?");
  await reach("Tab", "What is running low?");
  await shows(page.locator("[aria-live]"), "Wireless Mouse is running low.");
  await reach("Shift+Tab", "Run details");
  await shows(page.getByRole("main"), "Timeline");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "MAIN");
});

const devices = {
  "a desktop in light": { colorScheme: "light" },
  "a phone in the dark": { colorScheme: "dark", ...PHONE },
};

for (const [name, device] of Object.entries(devices)) {
  test(`every view fits and passes the accessibility rules on ${name}`, async (t) => {
    const { page, model } = await openPage(t, device);
    await assertUsable(page);

    await visit(page, "Inventory");
    await chooseFile(page, "workshop.csv", WORKSHOP);
    await shows(page.getByRole("main"), "Confirm import");
    await assertUsable(page);
    await press(page, "Confirm import");
    await shows(page.getByRole("main"), "Imported");

    await visit(page, "Ask");
    const replies = [
      decide("getProductStockStatus", { productId: "HT-100" }, { moreLookups: true }),
      decide("getStockHistory", { productId: "HT-100" }, { moreLookups: true, confidence: 0.4 }),
      decide("getReorderSuggestions", {}),
      say("Order 987 of them."),
    ];
    model.script(...replies, ...replies);
    await askOnPage(page, `What about the hammer? ${"unbroken".repeat(20)}`);
    await press(page, "Wrong");
    await shows(page.getByRole("main"), "Expected tool");
    await assertUsable(page);

    await visit(page, "Runs");
    await shows(page.getByRole("main"), "Marked wrong");
    await assertUsable(page);
    await page.locator(".runs a").click();
    await press(page, "Replay");
    await shows(page.getByRole("main"), "New answer");
    await assertUsable(page);

    await visit(page, "Quality");
    await shows(page.getByRole("main"), "Brier score");
    await assertUsable(page);
  });
}
