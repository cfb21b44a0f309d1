// The JSON that the service sends, as far as the page reads it. Decimals are strings.

export interface Item {
  id: string;
  sourceId?: string | null;
  sku: string | null;
  name: string;
  barcodes: string[];
  status: string;
  onHand: string | null;
  available: string | null;
  committed: string | null;
  incoming: string | null;
  reorderPoint: string | null;
  unit: string | null;
  category: string | null;
  supplier: string | null;
  cost: string | null;
  price: string | null;
  currency: string | null;
  /** The optional fields are missing from the cards of older runs. */
  costCurrency?: string | null;
  attributes?: Record<string, string>;
  caseSize?: string | null;
  leadDays?: string | null;
  expiresOn?: string | null;
  soldPerDay?: string | null;
  daysOfCover?: string | null;
  discontinued: boolean;
  archived: boolean;
  lastUpdated: string | null;
  locations: Place[];
  /** The location that the figures are for, if not all. */
  location?: string;
  /** The location asked about, where it does not have the product. */
  notStockedAt?: string;
  needed?: string | null;
  enough?: boolean | null;
}

export type Place = {
  location: string | null;
  bin: string | null;
  onHand: string | null;
  available: string | null;
  committed?: string | null;
  incoming?: string | null;
  reorderPoint?: string | null;
  lots?: { expiresOn: string; quantity: string }[];
};

export interface Column {
  key: string;
  label: string;
  numeric?: boolean;
  /** Its cells are money, in their row's `currency`. */
  money?: "price" | "total";
}

export type Row = Record<string, string | number | boolean | null | undefined>;

export interface Figure {
  label: string;
  value: string | number | null;
  note?: string | null;
}

export interface ProductCard {
  type: "product";
  products: Item[];
}

export interface List {
  title: string;
  columns: Column[];
  rows: Row[];
  total?: number;
  csv?: string | null;
  productsQuery?: string;
}

export interface TableCard extends List {
  type: "table" | "order";
  note: string | null;
  empty?: string;
  orders?: SupplierOrder[];
}

export interface SupplierOrder {
  supplier: string | null;
  lines: number;
  total: string | null;
  query: { supplier: string; q: string | null };
}

export interface DraftOrder {
  lines: unknown[];
  total: string | null;
  currency: string | null;
  uncosted: number;
}

export interface ProposedChange {
  sku: string | null;
  name: string;
  unit: string | null;
  location: string | null;
  figure: string;
  before: string;
  after: string;
  toLocation: string | null;
  toBefore: string | null;
  toAfter: string | null;
}

export interface ProposalCard {
  type: "proposal";
  summary: string;
  changes: ProposedChange[];
}

export interface Proposal extends Omit<ProposalCard, "type"> {
  id: string;
  runId: string | null;
  decisionId: string | null;
  status: "pending" | "approved" | "rejected" | "expired";
  expiresAt: string;
  detail: string | null;
  /** These two are for an outside tool, whose proposal has no changes. */
  call?: ProposedCall | null;
  outcome?: CallOutcome | null;
}

export interface ProposedCall {
  tool: string;
  server: string;
  arguments: unknown;
}

export interface CallOutcome {
  status: "ok" | "error" | "unknown";
  sentence: string;
  result: unknown;
  /** While the call is under way: when the wait for its reply ends. */
  awaitedUntil?: string;
}

export interface TotalsCard extends List {
  type: "totals";
  figures: Figure[];
}

export type Point = {
  at: string;
  kind: string;
  change: string | null;
  onHand: string | null;
  location: string | null;
  note: string | null;
  /** These are missing from the cards of older runs. */
  id?: string | null;
  date?: string;
  committedChange?: string;
  incomingChange?: string;
  runId?: string | null;
  reason?: string | null;
  reversed?: boolean;
};

export interface HistoryCard {
  type: "history";
  title: string;
  unit: string | null;
  points: Point[];
  total: number;
  shown: number;
}

export type Card = ProductCard | TableCard | TotalsCard | HistoryCard | ProposalCard;

export interface Insight {
  reasoningExplanation: string | null;
  confidence: number | null;
  contextualNotes: string[];
  measuredConfidence: number | null;
  alternatives: { tool: string; probability: number; shared: boolean }[];
  examplesShown: { question: string; source: string; tool: string; similarity: number }[];
  signals: { kind: string; detail: string }[];
  repairs: string[];
  unsupportedInReason: string[];
}

/** A decision as far as a stream has told it: until its tool returns, it has no outcome. */
export interface Call extends Partial<Insight> {
  id: string;
  tool: string;
  arguments: unknown;
  outcome?: "ok" | "error" | "rejected";
  error?: string | null;
  result?: unknown;
}

export interface Decision extends Call {
  result: unknown;
  sentence: string | null;
  card: Card | null;
  rawCall: string;
  startMs: number;
  durationMs: number;
}

export interface Placement {
  decisionId: string;
  offset: number;
}

export interface Grounding {
  status: "verified" | "replaced" | "unchecked";
  unsupported: { kind: string; text: string }[];
  draft: string | null;
}

export interface Doubt {
  message: string;
  options: { label: string; query: string }[];
}

export interface Choice {
  tool: string | null;
  probability: number | null;
}

export interface Probe {
  tool: string;
  reasoningExplanation: string;
  whole: Choice;
  words: (Choice & { text: string; changesTheTool: boolean })[];
  summary: string;
}

export interface Property {
  type?: string;
  enum?: string[];
  description?: string;
}

export interface Tool {
  name: string;
  parameters: { properties: Record<string, Property> };
}

export interface Feedback {
  correct: boolean;
  expectedTool?: string | null;
  expectedArguments?: Record<string, unknown>;
  comment?: string | null;
}

export interface Turn {
  startMs: number;
  durationMs: number;
  inputTokens: number;
  outputTokens: number;
  thinking: string | null;
}

export interface Run {
  id: string;
  source: string;
  threadId: string;
  status: "running" | "completed" | "failed" | "cancelled" | "interrupted";
  model: string;
  query: string;
  response: string;
  decisions: Decision[];
  proposals: Proposal[];
  grounding: Grounding;
  doubt: Doubt | null;
  placements: Placement[];
  limit: string | null;
  error: { kind: string; detail: string } | null;
  startedAt: string;
  durationMs: number;
  turns: Turn[];
  replayOf: string | null;
  setup?: unknown;
  feedback?: Feedback;
}

export interface RunPage {
  items: Run[];
  next: string | null;
}

export type StreamEvent =
  | { type: "RUN_STARTED"; threadId: string; runId: string }
  | { type: "REASONING_MESSAGE_CONTENT"; delta: string }
  | { type: "TOOL_CALL_START"; toolCallId: string; toolCallName: string; metadata: Insight }
  | { type: "TOOL_CALL_ARGS"; toolCallId: string; delta: string }
  | { type: "TOOL_CALL_END"; toolCallId: string }
  | {
      type: "TOOL_CALL_RESULT";
      toolCallId: string;
      content: string;
      metadata: { outcome: "ok" | "error"; sentence: string | null };
    }
  | { type: "ACTIVITY_SNAPSHOT"; content: Card & { toolCallId: string } }
  | { type: "CUSTOM"; name: "rejectedCall"; value: Decision }
  | { type: "CUSTOM"; name: "doubt"; value: Doubt }
  | { type: "CUSTOM"; name: "cardPlacement"; value: Placement }
  | { type: "TEXT_MESSAGE_CONTENT"; delta: string }
  | { type: "RUN_FINISHED"; result: Run }
  | { type: "RUN_ERROR"; message: string; code: string };

export interface Summary {
  products: number;
  inStock: number;
  lowStock: number;
  outOfStock: number;
  untracked: number;
  onHand: { unit: string | null; quantity: string }[];
  value: {
    basis: string;
    currency: string | null;
    amount: string;
    covered: number;
    stocked: number;
  }[];
}

export interface ProductPage {
  items: Item[];
  total: number;
}

/** How a file's columns were read. A refusal for a missing column carries this much too. */
export interface Layout {
  headers: string[];
  fields: string[];
  mapping?: { field: string; column: string; reason?: string }[];
}

export interface Suggestion {
  field: string;
  column: string;
  reason: string;
  runId?: string;
}

export interface FieldChange {
  field: string;
  products: number;
  samples: {
    product: { name: string };
    location: string | null;
    before: string | null;
    after: string | null;
  }[];
}

export interface PastImport {
  id: string;
  source: string;
  kind: string;
  importedAt: string;
  undone: boolean;
  added: number | null;
  changed: number | null;
  archived: number;
  canUndo: boolean;
  obstacle: string | null;
}

export interface SalesOutcome {
  from: string;
  to: string;
  revenue: string | null;
  currency: string | null;
  refunds: number;
  unknownProducts: { line: number; product: string; reason: string }[];
  unknownTotal: number;
  deducted: number;
}

export interface ImportReport extends Layout {
  kind: string;
  sales?: SalesOutcome;
  id: string | null;
  check: string;
  source: { sheet: string | null };
  rememberedMap: string[];
  reconciliation: { line: number; stated: string; matches: boolean } | null;
  alerts: { kind: string; message: string; renameLocation?: string }[];
  changes: FieldChange[];
  rowsRead: number;
  rowsImported: number;
  skipped: { line: number; reason: string }[];
  skippedTotal: number;
  warnings: string[];
  totals: Summary;
  added: number;
  changed: number;
  unchanged: number;
  archived: number;
  archivedSample: { sku: string | null; name: string }[];
}
