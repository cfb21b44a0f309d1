-- Each import writes a whole new generation of the stock beside the live one, in small
-- transactions. Changing this one row makes it live, and changing it back undoes it.
CREATE TABLE stock_state (
    id INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL,
    -- Counts writes. Raising it is also the lock that makes writers take turns.
    revision INTEGER NOT NULL
);

CREATE TABLE stock_imports (
    generation INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    -- The generation that it replaces.
    base INTEGER NOT NULL,
    -- building, applied, undone or abandoned.
    state TEXT NOT NULL,
    -- Whether its items are kept, doomed or gone.
    contents TEXT NOT NULL,
    -- Unix seconds: the last sign of life while building, then the moment it went live.
    touched_at INTEGER NOT NULL,
    -- The latest movement since, or 0.
    moved_at INTEGER NOT NULL,
    archived INTEGER NOT NULL
);

-- An item is one JSON record with exact decimals; the other columns only filter and sort.
-- An item at several locations is followed by one row, without a record, for each.
CREATE TABLE stock_items (
    -- The generation, the item's position in it and the row's number within the item.
    slot INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL,
    code TEXT NOT NULL,
    place TEXT NOT NULL,
    -- 0 archived, 1 untracked, 2 discontinued, 3 active.
    standing INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    available REAL NOT NULL,
    -- Available plus incoming.
    projected REAL NOT NULL,
    -- Negative where the default applies.
    reorder_point REAL NOT NULL,
    cost_value REAL NOT NULL,
    price_value REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX stock_items_by_code ON stock_items (generation, code);

-- The search index. A row packs many terms, since a row per word would take longer than the import.
CREATE TABLE stock_terms (
    generation INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    segment INTEGER NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (generation, bucket, segment)
);

-- Totals are added up in exact decimals as items are written, so reading them scans nothing.
CREATE TABLE stock_totals (
    generation INTEGER NOT NULL,
    dimension TEXT NOT NULL,
    place TEXT NOT NULL,
    label TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (generation, dimension, place, label)
);

-- An entry counts once its generation is applied, and is then never changed or deleted.
CREATE TABLE stock_ledger (
    generation INTEGER NOT NULL,
    item INTEGER NOT NULL,
    -- 0 for the import's own net changes.
    revision INTEGER NOT NULL,
    location TEXT NOT NULL,
    kind TEXT NOT NULL,
    recorded_at INTEGER NOT NULL,
    change TEXT NOT NULL,
    -- The item's total afterwards.
    on_hand TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (generation, item, revision, location)
) WITHOUT ROWID;
CREATE INDEX stock_ledger_movements ON stock_ledger (revision) WHERE revision > 0;

-- What each idempotency key asked for, and was told.
CREATE TABLE stock_receipts (
    id TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    reply TEXT NOT NULL
);
