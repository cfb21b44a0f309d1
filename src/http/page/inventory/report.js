// What an import would do.

import { figures } from "../cards/table.js";
import { h } from "../lib/dom.js";
import { day, number, plural, sum } from "../lib/format.js";
import { bullets, disclosure, notice } from "../lib/widgets.js";
import { fieldLabel } from "./fields.js";
import { columnLabel } from "./mapping.js";
import { inWords } from "./remedies.js";
import { summaryFigures } from "./summary.js";
/** @import { FieldChange, ImportReport, SalesOutcome } from "../types.js" */
/** @import { Report } from "./types.js" */

/** @param {{ kind: string, added: number | null, changed: number | null, unchanged?: number, archived: number }} counted */
export function changesOf({ kind, added, changed, unchanged, archived }) {
  const all =
    kind === "sales"
      ? { new: added, "replacing earlier ones": changed, "already counted": unchanged }
      : { added, changed, unchanged, archived };
  const counts = Object.entries(all).filter(([, n]) => n);
  return (
    counts.map(([what, count]) => `${number(count)} ${what}`).join(", ") || "no change recorded"
  );
}

/** @param {Report} report */
export function drawReport(report) {
  const { rowsRead, rowsImported, skipped, skippedTotal, archived, reconciliation } = report;
  const { kind, sales } = report;
  const warnings = report.warningParts
    .slice(report.alerts.length)
    .map((parts) => inWords(parts, kind));
  const reasons = (report.mapping ?? []).flatMap(({ field, column, reason }) =>
    reason
      ? [`${fieldLabel(field, kind)} is read from "${columnLabel(report, column)}". ${reason}`]
      : [],
  );
  const sheet = report.sheet ? ` in the sheet "${report.sheet}"` : "";
  const rows = `${number(rowsImported)} of ${plural(rowsRead, "row")}${sheet} can be imported`;
  const skips = skipped.map(({ line, reason }) => `Line ${line}: ${reason}`);
  const gone = report.archivedSample.map(({ sku, name }) => (sku ? `${name} (${sku})` : name));
  const lead = sales ? "The file holds:" : "The inventory would then hold:";
  return [
    h("p", {}, `${rows}: ${changesOf(report)}. ${lead}`),
    h("div", "card", sales ? salesFigures(sales) : summaryFigures(report.totals)),
    ...(sales ? effect(sales, report) : []),
    reconciliation?.matches &&
      notice("good", `The rows add up to the file's own total, ${number(reconciliation.stated)}.`),
    warnings.length > 0 && notice("warn", warnings.length > 1 ? bullets(warnings) : warnings[0]),
    sales && unknownProducts(sales),
    ...report.changes.map(drawChange),
    sample(`${plural(skippedTotal, "row")} skipped`, skips, skippedTotal),
    sample(`${plural(archived, "product")} not in the file, to be archived`, gone, archived),
    sample("Why these columns were read", reasons, reasons.length),
  ];
}

/** @param {SalesOutcome} sales */
function salesFigures({ from, to, revenue, currency, refunds }) {
  return figures([
    { label: "First day", value: day(from) },
    { label: "Last day", value: day(to) },
    {
      label: "Revenue",
      value: revenue && sum(revenue, currency),
      note: refunds ? "after refunds" : null,
    },
    { label: "Refunds", value: refunds },
  ]);
}

/**
 * @param {SalesOutcome} sales
 * @param {ImportReport} report
 */
function effect({ deducted }, { totals }) {
  if (deducted === 0) return [h("p", {}, "The stock would stay as it is.")];
  const changes = `The stock of ${plural(deducted, "product")} would change.`;
  return [
    h("p", {}, `${changes} The inventory would then hold:`),
    h("div", "card", summaryFigures(totals)),
  ];
}

/** @param {SalesOutcome} sales */
function unknownProducts({ unknownProducts: all, unknownTotal }) {
  const lines = all.map(({ line, product, reason }) => `${product}, line ${line}: ${reason}`);
  return sample(plural(unknownTotal, "unknown product"), lines, unknownTotal);
}

/** @param {FieldChange} change */
function drawChange({ field, products, samples }) {
  const lines = samples.map(({ product, location, before, after }) => {
    const place = location ? ` at ${location}` : "";
    return `${product.name}${place}: ${before ?? "none"} to ${after ?? "none"}`;
  });
  return sample(
    `${fieldLabel(field, "stock")} changes for ${plural(products, "product")}`,
    lines,
    products,
  );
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
