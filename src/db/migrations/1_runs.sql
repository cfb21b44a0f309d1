-- A run is one JSON record; the other columns exist to find it. Ids sort by time.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT NOT NULL,
    -- The names of the tools called, each between commas.
    tools TEXT NOT NULL,
    min_confidence REAL NOT NULL,
    rejected INTEGER NOT NULL,
    -- The question and the answer, folded for search.
    search TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX runs_by_thread ON runs (thread_id, id);
CREATE INDEX runs_not_completed ON runs (status, id) WHERE status <> 'completed';
CREATE INDEX runs_rejected ON runs (id) WHERE rejected = 1;
-- A filter names every key that it accepts, and merges the newest runs of each.
CREATE INDEX runs_by_tools ON runs (tools, id);
CREATE INDEX runs_by_confidence ON runs ((ROUND(min_confidence * 100)), id);

-- A process owns its running runs for as long as it renews its lease (Unix milliseconds).
CREATE TABLE leases (
    owner TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL
);

-- The model, settings and tool definitions that runs saw, stored once under their hash.
CREATE TABLE setups (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE feedback (
    run_id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);
