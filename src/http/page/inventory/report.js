// What an import would do.

import { h } from "../lib/dom.js";
import { number, plural, words } from "../lib/format.js";
import { bullets, disclosure, notice } from "../lib/widgets.js";
import { summaryFigures } from "./summary.js";
/** @import { FieldChange, ImportReport } from "../types.js" */

/** @param {{ added: number | null, changed: number | null, unchanged?: number, archived: number }} counted */
export function changesOf({ added, changed, unchanged, archived }) {
  const counts = Object.entries({ added, changed, unchanged, archived }).filter(([, n]) => n);
  return (
    counts.map(([what, count]) => `${number(count)} ${what}`).join(", ") || "no change recorded"
  );
}

/** @param {ImportReport} report */
export function drawReport(report) {
  const { rowsRead, rowsImported, skipped, skippedTotal, archived, reconciliation } = report;
  const warnings = report.warnings.slice(report.alerts.length);
  const reasons = (report.mapping ?? []).flatMap(({ field, column, reason }) =>
    reason ? [`${words(field)} is read from "${column}". ${reason}`] : [],
  );
  const rows = `${number(rowsImported)} of ${plural(rowsRead, "row")} can be imported`;
  const skips = skipped.map(({ line, reason }) => `Line ${line}: ${reason}`);
  const gone = report.archivedSample.map(({ sku, name }) => (sku ? `${name} (${sku})` : name));
  return [
    h("p", {}, `${rows}: ${changesOf(report)}. The inventory would then hold:`),
    h("div", "card", summaryFigures(report.totals)),
    reconciliation?.matches &&
      notice("good", `The rows add up to the file's own total, ${number(reconciliation.stated)}.`),
    warnings.length > 0 && notice("warn", warnings.length > 1 ? bullets(warnings) : warnings[0]),
    ...report.changes.map(drawChange),
    sample(`${plural(skippedTotal, "row")} skipped`, skips, skippedTotal),
    sample(`${plural(archived, "product")} not in the file, to be archived`, gone, archived),
    sample("Why these columns were read", reasons, reasons.length),
  ];
}

/** @param {FieldChange} change */
function drawChange({ field, products, samples }) {
  const lines = samples.map(({ product, location, before, after }) => {
    const place = location ? ` at ${location}` : "";
    return `${product.name}${place}: ${before ?? "none"} to ${after ?? "none"}`;
  });
  return sample(`${words(field)} changes for ${plural(products, "product")}`, lines, products);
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
