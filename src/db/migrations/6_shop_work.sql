-- JSON: what else a movement changed, the cost and price of the time, and the run that proposed it.
ALTER TABLE stock_ledger ADD COLUMN detail TEXT NOT NULL DEFAULT '';
CREATE INDEX stock_ledger_by_kind ON stock_ledger (kind, recorded_at) WHERE revision > 0;
CREATE INDEX stock_ledger_by_item ON stock_ledger (item, recorded_at) WHERE revision > 0;

-- The movements that a later one has reversed.
CREATE TABLE stock_reversals (revision INTEGER PRIMARY KEY);

-- The latest write to the imported sales, by which a process knows that its sums of them are stale.
ALTER TABLE stock_state ADD COLUMN sales_revision INTEGER NOT NULL DEFAULT 0;

-- Days are counted from the first of January of the year 1.
CREATE TABLE sales_imports (
    -- Also that of its ledger entries, where it took its sales off the stock.
    revision INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    -- applied or undone.
    state TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    currency TEXT NOT NULL,
    added INTEGER NOT NULL,
    changed INTEGER NOT NULL
);

-- What one import added to one day. A row packs every product, so that a year is read quickly.
CREATE TABLE sales_days (
    day INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    -- A hash of the file's headers and the lines' location: one till, or one web shop.
    channel INTEGER NOT NULL,
    -- Four whole numbers for each product: see sales/packed.rs.
    totals TEXT NOT NULL,
    -- What the lines are known again by, so that they count once: see sales/counting.
    marks TEXT NOT NULL,
    PRIMARY KEY (day, revision, channel)
);

CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    -- pending, approved, rejected or expired. One that is pending past its time has expired.
    status TEXT NOT NULL,
    -- Unix seconds.
    expires_at INTEGER NOT NULL,
    record TEXT NOT NULL,
    -- JSON: what approving it does.
    plan TEXT NOT NULL
);
CREATE INDEX proposals_by_status ON proposals (status, id);
