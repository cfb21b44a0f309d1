// Asks a running service some questions in one conversation, and saves a picture of the page.
// For each question it prints when the first card and the answer's first word reached the screen.
// Without questions it takes the README's picture: a proposal on the sample stock, left unapproved.

import { parseArgs } from "node:util";
import { launchChromium } from "./support/chromium.js";

const USAGE = "Usage: node screenshot.js [--dark] [--width PIXELS] URL [QUESTION...] OUTPUT.png";
const README_QUESTION = "binned 3 wireless mice";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dark: { type: "boolean" }, width: { type: "string", default: "1000" } },
});
const [url, ...given] = positionals;
const path = given.pop();
const questions = given.length > 0 ? given : [README_QUESTION];
if (!path?.endsWith(".png")) {
  console.error(USAGE);
  process.exit(2);
}

/** Runs in the page: asks, and times each part by the first frame that holds it. */
async function timeAnswer() {
  const parts = { "first card": ".card", "first word": ".answer .prose", finished: ".footer" };
  const seconds = {};
  const start = performance.now();
  document.querySelector(".composer").requestSubmit();
  const exchange = document.querySelector(".exchange:last-child");
  while (!("finished" in seconds)) {
    await new Promise(requestAnimationFrame);
    const now = (performance.now() - start) / 1000;
    for (const [part, selector] of Object.entries(parts)) {
      if (exchange.querySelector(selector)) seconds[part] ??= now;
    }
  }
  const times = Object.keys(parts).map((part) =>
    part in seconds ? `${part} at ${seconds[part].toFixed(2)} s` : `no ${part}`,
  );
  const said = [...exchange.querySelectorAll(".answer .prose, .ending .notice")];
  return { times: times.join(", "), said: said.map((part) => part.textContent).join(" ") };
}

const browser = await launchChromium();
try {
  const width = Number(values.width);
  const page = await browser.newPage({
    viewport: { width, height: 600 },
    deviceScaleFactor: 2,
    colorScheme: values.dark ? "dark" : "light",
    // A spinner would take processor time from a model on the same machine.
    reducedMotion: "reduce",
  });
  await page.goto(url);
  for (const question of questions) {
    await page.getByLabel("Question").fill(question);
    const { times, said } = await page.evaluate(timeAnswer);
    console.log(`${question}\n  ${said}\n  ${times}`);
  }
  const approve = page.getByRole("button", { name: "Approve" });
  if (given.length === 0 && (await approve.count()) === 0) {
    throw new Error("The answer has no proposal. Use a new database, which has the sample stock.");
  }
  await page.getByLabel("Question").blur();
  const height = await page.evaluate(() => document.documentElement.scrollHeight);
  await page.setViewportSize({ width, height });
  await page.screenshot({ path });
} finally {
  await browser.close();
}
