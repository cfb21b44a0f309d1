-- stock, count or delivery.
ALTER TABLE stock_imports ADD COLUMN kind TEXT NOT NULL DEFAULT 'stock';
-- Of the file's rows, by which a delivery that is sent twice is noticed.
ALTER TABLE stock_imports ADD COLUMN digest TEXT NOT NULL DEFAULT '';
-- Negative where they were not recorded.
ALTER TABLE stock_imports ADD COLUMN added INTEGER NOT NULL DEFAULT -1;
ALTER TABLE stock_imports ADD COLUMN changed INTEGER NOT NULL DEFAULT -1;
-- 0 while its rows have no currencies and its labels no accents. Opening the inventory mends those.
ALTER TABLE stock_imports ADD COLUMN rekeyed INTEGER NOT NULL DEFAULT 0;

-- A hash of each currency, which keeps amounts in different ones apart in a sort.
ALTER TABLE stock_items ADD COLUMN cost_currency INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stock_items ADD COLUMN price_currency INTEGER NOT NULL DEFAULT 0;

-- An archived item stays in the generation that archived it. The next import moves it here, so that
-- it is not copied again. Of an item's rows, the one from the latest applied generation holds.
CREATE TABLE stock_archive (
    -- The generation that wrote the row, and the row's number in it.
    slot INTEGER PRIMARY KEY,
    generation INTEGER NOT NULL,
    item INTEGER NOT NULL,
    -- Hashes that find it when a file lists it again, or 0.
    sku INTEGER NOT NULL,
    source INTEGER NOT NULL,
    name INTEGER NOT NULL,
    -- The words of its name, and its barcodes, between spaces.
    words TEXT NOT NULL,
    -- Empty where the item came back.
    record TEXT NOT NULL
);
CREATE INDEX stock_archive_by_item ON stock_archive (item);
CREATE INDEX stock_archive_by_sku ON stock_archive (sku) WHERE sku <> 0;
CREATE INDEX stock_archive_by_source ON stock_archive (source) WHERE source <> 0;
CREATE INDEX stock_archive_by_name ON stock_archive (name) WHERE name <> 0;

-- The columns that someone confirmed for files with certain headers.
CREATE TABLE import_mappings (
    headers TEXT PRIMARY KEY,
    -- The import that confirmed them. Undoing it withdraws them.
    import TEXT NOT NULL,
    confirmed_at INTEGER NOT NULL,
    record TEXT NOT NULL
);
