// What an import would do.

import { h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { bullets, disclosure, notice } from "../lib/widgets.js";
import { summaryFigures } from "./summary.js";
/** @import { ImportReport } from "../types.js" */

/** @param {ImportReport} report */
export function changesOf({ added, changed, unchanged, archived }) {
  const counts = Object.entries({ added, changed, unchanged, archived }).filter(([, n]) => n > 0);
  return counts.map(([what, count]) => `${number(count)} ${what}`).join(", ") || "no products";
}

/** @param {ImportReport} report */
export function drawReport(report) {
  const { rowsRead, rowsImported, warnings, skipped, skippedTotal, archived } = report;
  const rows = `${number(rowsImported)} of ${plural(rowsRead, "row")} can be imported`;
  const skips = skipped.map(({ line, reason }) => `Line ${line}: ${reason}`);
  const gone = report.archivedSample.map(({ sku, name }) => (sku ? `${name} (${sku})` : name));
  return [
    h("p", {}, `${rows}: ${changesOf(report)}. The inventory would then hold:`),
    h("div", "card", summaryFigures(report.totals)),
    warnings.length > 0 && notice("warn", warnings.length > 1 ? bullets(warnings) : warnings[0]),
    sample(`${plural(skippedTotal, "row")} skipped`, skips, skippedTotal),
    sample(`${plural(archived, "product")} not in the file, to be archived`, gone, archived),
  ];
}

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {number} total
 */
function sample(title, lines, total) {
  const rest = total > lines.length ? [`and ${number(total - lines.length)} more`] : [];
  return total > 0 && disclosure(title, bullets([...lines, ...rest]));
}
