// What people's marks say about the model's confidence and its choice of tools.

import { figures, table } from "../cards/table.js";
import { json, request } from "../lib/api.js";
import { h, sized } from "../lib/dom.js";
import { save } from "../lib/download.js";
import { number, percent, plural } from "../lib/format.js";
import { action, empty, heading, loader, terms } from "../lib/widgets.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Calibration, Quality } from "../run/types.js" */
/** @import { Column, Row } from "../types.js" */

/** The filter of the Runs view that stands for each column of a table of tools. */
const FILTERS = { chosen: "firstTool", expected: "expectedTool", runnerUp: "runnerUp" };

export function qualityView() {
  const content = h("div", "page");
  const failure = h("div");
  const exportCases = async () => {
    const response = await request("api/feedback/cases");
    save("marked-runs.toml", await response.blob());
  };
  const download = action("Download eval cases", failure, exportCases, { icon: "download" });
  download.hidden = true;
  loader(content, "Loading the figures…", async () => {
    /** @type {Quality} */
    const quality = await json("api/quality");
    download.hidden = quality.marked === 0;
    return drawQuality(quality);
  })();
  const lead = "Whether confidence predicts a right answer, and which tools get confused.";
  return h("div", "page", heading("Quality", lead, download), failure, content);
}

/** @param {Quality} quality */
function drawQuality({ runs, marked, correct, sample, stated, measured, confusions, runnersUp }) {
  const share = marked > 0 ? `${percent(correct / marked)} of those marked` : null;
  const counts = figures([
    { label: "Runs", value: runs },
    { label: "Marked", value: marked },
    { label: "Right", value: correct, note: share },
    { label: "Wrong", value: marked - correct },
  ]);
  const isPartial = sample.marked + sample.unmarked < runs;
  const scope = h(
    "p",
    "card-note",
    "Only questions count here, not the other sources under Runs. ",
    isPartial &&
      `The figures below are from the latest ${number(sample.marked)} marked and ${number(sample.unmarked)} unmarked runs. `,
    marked > correct && h("a", { href: runsLink({ correct: "false" }) }, "See the wrong runs"),
  );
  const link = h("a", { href: "#/runs" }, "Mark some runs right or wrong");
  const calibrations = [
    calibration("Stated confidence", "The number that the model wrote.", stated),
    calibration("Measured confidence", "The tool's probability, from the tokens.", measured),
  ];
  const confused = pairs(
    ["Tools confused", "From runs marked wrong with an expected tool."],
    [
      { key: "expected", label: "Expected" },
      { key: "chosen", label: "Chosen" },
    ],
    confusions,
    { correct: "false" },
  );
  const close = pairs(
    ["Runners-up", "The tool that came second, with a probability of 1% or more."],
    [
      { key: "chosen", label: "Chosen" },
      { key: "runnerUp", label: "Runner-up" },
    ],
    runnersUp,
  );
  return [
    h("div", "card", counts, scope),
    marked > 0
      ? h("div", "pair", calibrations)
      : empty("No run is marked yet", link, " to see how far confidence can be trusted."),
    h("div", "pair", confused, close),
  ];
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {...Child} content
 */
function section(title, lead, ...content) {
  const head = h("div", "card-head", h("div", {}, h("h2", {}, title), h("p", "muted", lead)));
  return h("section", "card", head, ...content);
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {Calibration} calibration
 */
function calibration(title, lead, { count, auroc, brier, bins }) {
  if (count === 0) return section(title, lead, h("p", "card-body muted", "No marked run has one."));
  const rows = bins.map(({ from, to, count, correct }) => {
    const gauge = h("span", { class: `gauge ${count ? "" : "unused"}`, "aria-hidden": "true" });
    return h(
      "li",
      {},
      h("span", {}, `${Math.round(from * 100)}–${percent(to)}`),
      sized(gauge, { share: correct / count, mark: (from + to) / 2 }),
      count ? h("span", {}, `${correct} of ${count} right`) : h("span", "muted", "no runs"),
    );
  });
  const scores = terms("details", [
    ["AUROC (1 is best, 0.5 is chance)", auroc?.toFixed(2) ?? "Needs a right and a wrong run"],
    ["Brier score (0 is best)", brier?.toFixed(2)],
  ]);
  const key = `First decisions of ${plural(count, "marked run")}. Ideally a bar ends at its tick.`;
  const body = h("div", "card-body stack", scores, h("ol", "bins", rows));
  return section(title, lead, body, h("p", "card-note", key));
}

/**
 * @param {[string, string]} words a title and a lead
 * @param {Column[]} tools
 * @param {Row[]} rows
 * @param {Record<string, string>} [filters] what all of the rows' runs have in common
 */
function pairs([title, lead], tools, rows, filters) {
  if (rows.length === 0) return section(title, lead, h("p", "card-body muted", "None so far."));
  const columns = [...tools, { key: "count", label: "Seen in", numeric: true }];
  const listed = table(title, columns, rows, ({ key }, row) => {
    if (key !== "count") return String(row[key]);
    const named = Object.entries(FILTERS).filter(([column]) => column in row);
    const own = Object.fromEntries(named.map(([column, filter]) => [filter, String(row[column])]));
    return h("a", { href: runsLink({ ...filters, ...own }) }, plural(Number(row.count), "run"));
  });
  return section(title, lead, listed);
}

/** @param {Record<string, string>} filters */
function runsLink(filters) {
  return `#/runs?${new URLSearchParams({ source: "query", ...filters })}`;
}
