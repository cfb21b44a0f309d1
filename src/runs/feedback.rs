//! Marks on runs, and the lessons that some of them teach.

use serde_json::Value;

use super::writer::search_key;
use super::{Feedback, RunStore, new_id};
use crate::db::DbError;

/// Bounds the memory of the example bank. Older lessons wait until newer ones are removed.
const MOST_LESSONS: u32 = 5000;

/// It differs after any lesson is added, replaced or removed.
pub type LessonsVersion = (i64, String);

impl RunStore {
    /// Replaces a run's mark. False where there is no such run.
    pub async fn save_feedback(
        &self,
        id: &str,
        feedback: &Feedback,
        lesson: Option<&Value>,
    ) -> Result<bool, DbError> {
        // Empty texts stand for null, whose type PostgreSQL could not tell.
        let sql = "INSERT INTO feedback (run_id, record, lesson, lesson_id)
            SELECT id, $2, NULLIF($3, ''), NULLIF($4, '') FROM runs WHERE id = $1
            ON CONFLICT (run_id) DO UPDATE
            SET record = excluded.record, lesson = excluded.lesson, lesson_id = excluded.lesson_id";
        let (lesson, lesson_id) = lesson.map(|it| (it.to_string(), new_id())).unwrap_or_default();
        let query = sqlx::query(sql).bind(search_key(id)).bind(serde_json::to_string(feedback)?);
        let saved = query.bind(lesson).bind(lesson_id).execute(self.database.writer()).await?;
        Ok(saved.rows_affected() > 0)
    }

    /// A run's mark, without the cost of reading the run. `None` where there is no such run.
    pub async fn feedback(&self, id: &str) -> Result<Option<Option<Feedback>>, DbError> {
        let sql = "SELECT COALESCE((SELECT record FROM feedback WHERE run_id = runs.id), 'null')
            FROM runs WHERE id = $1";
        let query = sqlx::query_scalar(sql).bind(search_key(id));
        let record: Option<String> = query.fetch_optional(self.database.reader()).await?;
        Ok(record.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn remove_feedback(&self, id: &str) -> Result<(), DbError> {
        let query = sqlx::query("DELETE FROM feedback WHERE run_id = $1").bind(search_key(id));
        query.execute(self.database.writer()).await?;
        Ok(())
    }

    pub async fn lessons_version(&self) -> Result<LessonsVersion, DbError> {
        let sql = "SELECT COUNT(*), COALESCE(MAX(lesson_id), '') FROM feedback WHERE lesson_id IS NOT NULL";
        Ok(sqlx::query_as(sql).fetch_one(self.database.reader()).await?)
    }

    /// As JSON, the latest first.
    pub async fn lessons(&self) -> Result<Vec<String>, DbError> {
        let sql = "SELECT lesson FROM feedback WHERE lesson_id IS NOT NULL ORDER BY lesson_id DESC LIMIT $1";
        let query = sqlx::query_scalar(sql).bind(i64::from(MOST_LESSONS));
        Ok(query.fetch_all(self.database.reader()).await?)
    }
}
