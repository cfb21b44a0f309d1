// A small shop, and replies about the built-in sample.

import { decide, say } from "./model.js";

export const WORKSHOP = `SKU,Name,Category,Supplier,Location,Quantity,Reorder point,Cost
HT-100,Claw Hammer 16 oz,Hand tools,Forge Supply,Shop,4,20,8.40
HT-100,Claw Hammer 16 oz,Hand tools,Forge Supply,Warehouse,9,20,8.40
HT-210,Tape Measure 5 m,Hand tools,Forge Supply,Shop,64,15,3.15
FX-040,Wood Screws 4x40,Fixings,Boltworks,Warehouse,1250,300,0.04
FX-310,Wall Plugs 6 mm,Fixings,Boltworks,Shop,0,100,0.02
PT-005,Masking Tape,Paint,Colour Trade,Shop,7,24,1.10
`;

export const MARKUP = "<img src=x onerror=alert()><b>bold</b>";

export const TILL = `Date,SKU,Item,Qty,Net Sales
2026-03-13,HT-210,Tape Measure 5 m,4,24.00
2026-03-14,HT-210,Tape Measure 5 m,3,18.00
2026-03-14,HT-100,Claw Hammer 16 oz,1,15.50
2026-03-15,HT-210,Tape Measure 5 m,-1,-6.00
2026-03-15,ZZ-1,Gift wrap,2,3.00
`;

/** A reply that proposes a change. The tool's own sentence is the answer. */
export function proposing(kind, productId, quantity, more, insight) {
  return decide("proposeStockChange", { kind, productId, quantity, ...more }, insight);
}

export const MOUSE_ANSWER = "Wireless Mouse (PRD002) is Low Stock, with 4 left.";

export function aboutMouse(insight) {
  return [decide("getProductStockStatus", { productId: "PRD002" }, insight), say(MOUSE_ANSWER)];
}

export function aboutLowStock(insight) {
  const answer = say("Wireless Mouse is running low.");
  return [decide("listProducts", { status: "low_stock" }, insight), answer];
}
