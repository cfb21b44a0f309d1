-- More columns to find runs by. Most runs have the defaults, so each index holds only the others.
ALTER TABLE runs ADD COLUMN source TEXT NOT NULL DEFAULT 'query';
-- 1 where the model's draft was replaced by the tools' sentences.
ALTER TABLE runs ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;
-- The id of the run that this one asked again, or empty.
ALTER TABLE runs ADD COLUMN replay_of TEXT NOT NULL DEFAULT '';

-- The patterns only spare the other records from being parsed and written again.
UPDATE runs SET
    source = COALESCE(json(record) ->> 'source', 'query'),
    replaced = CASE json(record) -> 'grounding' ->> 'status' WHEN 'replaced' THEN 1 ELSE 0 END,
    replay_of = COALESCE(json(record) ->> 'replayOf', '')
WHERE record LIKE '%"source":"import"%' OR record LIKE '%"source":"mcp"%'
    OR record LIKE '%"source":"direct"%' OR record LIKE '%"status":"replaced"%'
    OR record LIKE '%"replayOf":"%';

CREATE INDEX runs_by_source ON runs (source, id) WHERE source <> 'query';
CREATE INDEX runs_replaced ON runs (id) WHERE replaced = 1;
CREATE INDEX runs_by_original ON runs (replay_of, id) WHERE replay_of <> '';
