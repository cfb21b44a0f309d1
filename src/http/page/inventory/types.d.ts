// The JSON that only the Inventory view reads.

import type { ImportReport, Layout, ProductPage } from "../types.js";

/** An option of the import that a message points to. */
export interface Remedy {
  option: string;
  values: string[];
}

export type MessageParts = (string | Remedy)[];

export interface Outline extends Layout {
  hasHeader: boolean;
  firstRow: string[];
  sheet: string | null;
  sheets: string[];
}

export interface Report extends ImportReport, Outline {
  source: { name: string; sheet: string | null; encoding: string | null };
  warningParts: MessageParts[];
}

export interface Listing extends ProductPage {
  location: string | null;
  correctedTo: string | null;
  incomplete: boolean;
  defaultReorderPoint: string;
}
