// Asks a running service some questions in one conversation, and saves a picture of the page.
// For each question it prints when the first card and the answer's first word reached the screen.

import { parseArgs } from "node:util";
import { launchChromium } from "./support/chromium.js";

const USAGE = "Usage: node screenshot.js [--dark] [--width PIXELS] URL QUESTION... OUTPUT.png";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dark: { type: "boolean" }, width: { type: "string", default: "1000" } },
});
const [url, ...questions] = positionals;
const path = questions.pop();
if (questions.length === 0) {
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
  await page.getByLabel("Question").blur();
  const height = await page.evaluate(() => document.documentElement.scrollHeight);
  await page.setViewportSize({ width, height });
  await page.screenshot({ path });
} finally {
  await browser.close();
}
