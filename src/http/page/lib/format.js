// Values as people read them.

export const DECIMAL = /^-?\d+(\.\d+)?$/;

/**
 * Groups a decimal's digits. It never passes through a float, so every digit stays.
 * Answers are in English, so figures are too: "1.000" beside "1,000" would read as another number.
 * @param {string | number | boolean | null | undefined} value
 */
export function number(value) {
  const text = String(value ?? "—");
  if (!DECIMAL.test(text)) return text;
  return text.replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"));
}

/**
 * @param {string | null} value
 * @param {string | null} unit
 */
export function quantity(value, unit) {
  return unit && value !== null ? `${number(value)} ${unit}` : number(value);
}

/** @param {string} change */
export function signed(change) {
  return `${Number(change) > 0 ? "+" : ""}${number(change)}`;
}

/**
 * @param {string} amount
 * @param {string | null} currency as the stock file wrote it, such as "£" or "ARS"
 */
export function money(amount, currency) {
  const gap = /\p{L}$/u.test(currency ?? "") ? " " : "";
  return `${currency ?? ""}${gap}${number(amount).replace(/\.\d$/, "$&0")}`;
}

/**
 * A total of money, to two decimals. Given text, `Intl` rounds it exactly.
 * @param {string} amount
 * @param {string | null} currency
 */
export function sum(amount, currency) {
  const format = new Intl.NumberFormat("en", { maximumFractionDigits: 2, useGrouping: false });
  return money(format.format(/** @type {`${number}`} */ (amount)), currency);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 1000 ? `${Math.max(Math.round(ms), 1)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {string} iso a date, or a time whose day is wanted as the tools' sentences give it */
export function day(iso) {
  return new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
}

/** @param {string} iso */
export function moment(iso) {
  return new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} name such as `reorder_point` or `reorderPoint` */
export function words(name) {
  const spaced = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return (spaced.charAt(0).toUpperCase() + spaced.slice(1)).replace("Sku", "SKU");
}
