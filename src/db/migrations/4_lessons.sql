-- What a mark teaches, as JSON. Each lesson gets a new id, by which a process sees that they changed.
ALTER TABLE feedback ADD COLUMN lesson TEXT;
ALTER TABLE feedback ADD COLUMN lesson_id TEXT;
CREATE INDEX feedback_lessons ON feedback (lesson_id) WHERE lesson_id IS NOT NULL;
