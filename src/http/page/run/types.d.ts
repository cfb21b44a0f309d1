// The JSON of the routes that review runs, as far as the page reads it.

import type { Run } from "../types.js";

export interface Change {
  kind: string;
  before: unknown;
  after: unknown;
  summary: string;
}

export interface Replay {
  run: Run;
  changes: Change[];
  pairs: { before: number | null; after: number | null }[];
}

export interface Calibration {
  count: number;
  auroc: number | null;
  brier: number | null;
  bins: { from: number; to: number; count: number; correct: number }[];
}

export interface Quality {
  runs: number;
  marked: number;
  correct: number;
  sample: { marked: number; unmarked: number };
  stated: Calibration;
  measured: Calibration;
  confusions: { expected: string; chosen: string; count: number }[];
  runnersUp: { chosen: string; runnerUp: string; count: number }[];
}
