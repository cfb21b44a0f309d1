-- A text search reads this instead of the records, which are twenty times its size.
-- PostgreSQL's index entries cannot be as long as a question.
-- SQLite only.
CREATE INDEX runs_search ON runs (id, search);
