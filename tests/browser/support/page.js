// A browser tab on a new service, and what tests do with it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import axe from "axe-core";
import { launchChromium } from "./chromium.js";
import { PATIENCE_MS, startService, until } from "./service.js";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const browser = await launchChromium();
after(() => browser.close());

/** A script error, a missing file, a breach of the policy or a foreign request fails the test. */
export async function openPage(t, { env, config, ...device } = {}) {
  let context = null;
  // Hooks run in this order, and a tab that outlived its service would report failed requests.
  t.after(() => context?.close());
  const service = await startService(t, env, config);
  context = await browser.newContext({ baseURL: service.url, ...device });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== service.url) faults.push(request.url());
  });
  page.on("console", (message) => {
    const refusal = /\/(api\/|readyz)/.test(message.location().url);
    if (message.type() === "error" && !refusal) faults.push(message.text());
  });
  t.after(() => assert.deepEqual(faults, []));
  await page.goto("/");
  return { page, ...service };
}

export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

export function visit(page, name) {
  return page.getByRole("navigation").getByRole("link", { name }).click();
}

/** Gives the dialog a key that the service accepts. */
export async function enterKey(page, key) {
  await page.getByLabel("API key", { exact: true }).fill(key);
  await press(page, "Use this key");
  await page.locator("dialog").waitFor({ state: "detached" });
}

/** Types a question, and gives the exchange that it starts. */
export async function askOnPage(page, question) {
  await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
  const earlier = await page.locator(".exchange").count();
  await page.getByLabel("Question").fill(question);
  await page.keyboard.press("Enter");
  return page.locator(".exchange").nth(earlier);
}

export function chooseFile(page, name, text) {
  const file = { name, mimeType: "text/csv", buffer: Buffer.from(text) };
  return page.getByLabel("Choose a stock file").setInputFiles(file);
}

export async function downloaded(scope, name) {
  const button = scope.getByRole("button", { name });
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return readFile(await download.path(), "utf8");
}

/** Waits until the visible text of what `locator` finds holds each of `expected`. */
export async function shows(locator, ...expected) {
  let text;
  const missing = () => expected.filter((part) => !text.includes(part));
  await until(async () => {
    text = (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ");
    return missing().length === 0;
  }).catch(() => assert.fail(`${JSON.stringify(missing())} is not in: ${text}`));
}

/** Waits until `locator` finds exactly the elements with these texts. */
export async function lists(locator, expected) {
  const found = () => locator.allTextContents();
  await until(async () => String(await found()) === String(expected)).catch(() => {});
  assert.deepEqual(await found(), expected);
}

/** Checks what is on screen against axe's accessibility rules, and that nothing sticks out. */
export async function assertUsable(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true], .loading"));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  assert.deepEqual(found, []);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `the page is ${width} pixels wide`);
}
