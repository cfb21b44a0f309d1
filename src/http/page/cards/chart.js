// Stock over time. It is drawn in steps, because stock holds still between movements.

import { h, svg } from "../lib/dom.js";
import { day, number, quantity } from "../lib/format.js";
import { kindLabel } from "./entry.js";
/** @import { HistoryCard, Point } from "../types.js" */

/** The last level runs on to the edge, since it still holds. */
const LAST_POINT_AT = 94;

/** @param {Point} point */
const dayOf = ({ date, at }) => day(date ?? at);

/** @param {HistoryCard} card */
export function chart({ points: all, unit }) {
  const points = all.filter((point) => point.onHand !== null);
  if (points.length === 0) return null;
  const [first, last] = [points[0], points[points.length - 1]];
  const levels = points.map((point) => Number(point.onHand));
  const [low, high] = [Math.min(0, ...levels), Math.max(0, ...levels)];
  /** @param {number} level */
  const y = (level) => 100 - (100 * (level - low)) / (high - low || 1);
  // Even steps: on a true time scale, a busy day after a quiet month would be one stroke.
  /** @param {number} index */
  const x = (index) => (LAST_POINT_AT * index) / (points.length - 1 || 1);

  const steps = levels.map((level, index) => `H${x(index)}V${y(level)}`).join("");
  const line = `M0 ${y(levels[0])}${steps}H100`;
  const shape = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("path", { class: "area", d: `${line}V${y(0)}H0z` }),
    svg("path", { class: "line", d: line }),
  );
  const rules = [...new Set([low, high])].flatMap((level) => [
    svg("line", { x1: 0, x2: "100%", y1: `${y(level)}%`, y2: `${y(level)}%` }),
    svg("text", { x: 0, y: `${y(level)}%`, dx: -10, dy: 4 }, number(level)),
  ]);
  const dots = points.map((point, index) => {
    const tip = `${dayOf(point)}: ${kindLabel(point.kind)}, ${quantity(point.onHand, unit)} on hand`;
    const centre = { cx: `${x(index)}%`, cy: `${y(levels[index])}%`, r: 4 };
    return svg("circle", centre, svg("title", {}, tip));
  });
  const label =
    `On hand went from ${number(first.onHand)} on ${dayOf(first)} ` +
    `to ${quantity(last.onHand, unit)} on ${dayOf(last)}.`;
  const axis = [dayOf(first), "one step per change", dayOf(last)];
  return h(
    "div",
    "chart",
    svg("svg", { role: "img", "aria-label": label }, rules, shape, dots),
    h("div", "axis", ...axis.map((text) => h("span", {}, text))),
  );
}
