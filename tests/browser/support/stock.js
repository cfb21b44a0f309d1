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

export const MOUSE_ANSWER = "Wireless Mouse (PRD002) is Low Stock, with 4 left.";

export function aboutMouse(insight) {
  return [decide("getProductStockStatus", { productId: "PRD002" }, insight), say(MOUSE_ANSWER)];
}

export function aboutLowStock(insight) {
  const answer = say("Wireless Mouse is running low.");
  return [decide("listProducts", { status: "low_stock" }, insight), answer];
}
