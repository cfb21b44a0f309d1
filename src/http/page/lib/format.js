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
 * The unit as it follows a figure. "3 each" would read as a rate, so that one is left out.
 * @param {string | null} unit
 */
export function unitAfterFigure(unit) {
  return unit && !/^(each|ea\.?)$/i.test(unit) ? ` ${unit}` : "";
}

/**
 * @param {string | null} value
 * @param {string | null} unit
 */
export function quantity(value, unit) {
  return number(value) + (value === null ? "" : unitAfterFigure(unit));
}

/** @param {string} change */
export function signed(change) {
  return `${Number(change) > 0 ? "+" : ""}${number(change)}`;
}

/**
 * How many decimals some prices need: two, or up to four for fractions of a cent.
 * @param {string[]} prices
 */
export function priceDecimals(prices) {
  const needed = prices.map((price) => price.match(/\.(\d*[1-9])/)?.[1].length ?? 0);
  return Math.min(Math.max(2, ...needed), 4);
}

/**
 * Given text, `Intl` rounds it exactly.
 * @param {string} amount
 * @param {string | null} currency as the stock file wrote it, such as "£" or "ARS"
 */
export function money(amount, currency, decimals = priceDecimals([amount])) {
  const gap = /\p{L}$/u.test(currency ?? "") ? " " : "";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const rounded = new Intl.NumberFormat("en", digits).format(/** @type {`${number}`} */ (amount));
  return rounded.replace(/^-?/, (sign) => `${sign}${currency ?? ""}${gap}`);
}

/**
 * A total of money, to two decimals.
 * @param {string} amount
 * @param {string | null} currency
 */
export function sum(amount, currency) {
  return money(amount, currency, 2);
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

/** @param {string} iso a date, which no time zone may shift, or a time */
export function day(iso) {
  const timeZone = iso.includes("T") ? undefined : "UTC";
  return new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone });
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
