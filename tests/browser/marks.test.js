// Marks that two people, or two tabs, work on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { askOnPage, enterKey, lists, openPage, press, shows, visit } from "./support/page.js";
import { MOUSE_ANSWER, aboutMouse } from "./support/stock.js";

const DETAILED = { correct: false, expectedTool: "listProducts", comment: "Wanted the list." };

/** A run's page, and a way to mark the run from elsewhere. */
async function openRun(t) {
  const { page, api, ask } = await openPage(t);
  const { id } = await ask("PRD002?", ...aboutMouse());
  await page.goto(`/#/runs/${id}`);
  await page.getByRole("button", { name: "Wrong" }).waitFor();
  const path = `/api/runs/${id}/feedback`;
  const markElsewhere = (mark) => api(path, JSON.stringify(mark));
  return { page, main: page.getByRole("main"), markElsewhere, stored: () => api(path) };
}

test("Right asks before it erases a mark's details", async (t) => {
  const { page, main, markElsewhere, stored } = await openRun(t);
  await markElsewhere(DETAILED);
  await press(page, "Right");
  await shows(main, DETAILED.comment, "erases the details");
  await press(page, "Keep them");
  assert.deepEqual(await stored(), DETAILED);

  await press(page, "Right");
  await press(page, "Erase and mark right");
  await lists(page.getByRole("button", { pressed: true }), ["Right"]);
  assert.deepEqual(await stored(), { correct: true, expectedTool: null, comment: null });
});

test("a page that was opened earlier does not overwrite a mark that it has not shown", async (t) => {
  const { page, main, markElsewhere, stored } = await openRun(t);
  await markElsewhere(DETAILED);
  await press(page, "Wrong");
  assert.equal(await page.getByLabel("Comment").inputValue(), DETAILED.comment);
  assert.deepEqual(await stored(), DETAILED);

  await page.getByLabel("Comment").fill("Mine.");
  await markElsewhere({ ...DETAILED, comment: "Theirs." });
  await press(page, "Save");
  await shows(main, "Theirs.", "Press Save again");
  assert.equal((await stored()).comment, "Theirs.");
  await press(page, "Save");
  await shows(main, "Mine.");
  assert.equal((await stored()).comment, "Mine.");
});

test("a removed mark can be put back", async (t) => {
  const { page, main, markElsewhere, stored } = await openRun(t);
  await markElsewhere(DETAILED);
  await page.reload();
  await press(page, "Remove mark");
  await shows(main, "are removed");
  assert.equal(await stored(), null);
  await press(page, "Put it back");
  await shows(main, DETAILED.comment);
  assert.deepEqual(await stored(), DETAILED);
});

test("the conversation shows a mark that was changed in another view", async (t) => {
  const { page, model } = await openPage(t);
  const pressed = page.getByRole("button", { pressed: true });
  model.script(...aboutMouse());
  await askOnPage(page, "PRD002?");
  await press(page, "Right");
  await lists(pressed, ["Right"]);
  await page.getByRole("link", { name: "Run details" }).click();
  await shows(page.getByRole("main"), "Timeline");
  await press(page, "Wrong");
  await lists(pressed, ["Wrong"]);
  await visit(page, "Ask");
  await page.locator(".exchange").waitFor();
  await lists(pressed, ["Wrong"]);
});

test("a key that only reads sees a mark, and no buttons to change it", async (t) => {
  const { page, url, model } = await openPage(t, { env: { AGENT_API_KEYS: "boss,staff:read" } });
  const asBoss = (path, body) =>
    fetch(url + path, { method: "POST", body, headers: { Authorization: "Bearer boss" } });
  model.script(...aboutMouse());
  const id = (await asBoss("/api/inventory/query", "PRD002?")).headers.get("x-run-id");
  await asBoss(`/api/runs/${id}/feedback`, JSON.stringify(DETAILED));
  await enterKey(page, "staff");
  await page.goto(`/#/runs/${id}`);
  await shows(page.getByRole("main"), MOUSE_ANSWER, "Marked wrong", DETAILED.comment);
  assert.equal(await page.getByRole("button", { name: /Right|Wrong|Remove mark/ }).count(), 0);
});
