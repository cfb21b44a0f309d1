//! Saving and finding runs.

mod filter;

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use sqlx::AssertSqlSafe;

use super::writer::{Writer, search_key};
use super::{Run, RunSource, RunStatus, lease, new_id, retention};
use crate::db::{self, Database, DbError};
pub use filter::RunFilter;

pub(super) const DEFAULT_PAGE: u32 = 50;
pub(super) const LARGEST_PAGE: u32 = 200;
/// Bounds the time that one page takes, where few of the runs that SQL finds turn out to match.
pub(super) const MOST_READ_FOR_A_PAGE: usize = 2000;
const PING_TIMEOUT: Duration = Duration::from_secs(2);

const SELECT: &str = "SELECT status, record,
    COALESCE((SELECT record FROM feedback WHERE run_id = runs.id), 'null') FROM runs";

type Row = (String, String, String);

#[derive(Clone)]
pub struct RunStore {
    pub(super) database: Database,
    writer: Writer,
    health: lease::Health,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RunPage {
    pub items: Vec<Run>,
    /// Pass it as `cursor` for older runs. Null on the last page; an earlier one may be short.
    pub next: Option<String>,
}

/// How many runs of questions are stored.
#[derive(Debug, Clone, Copy)]
pub struct QuestionCounts {
    pub runs: usize,
    pub marked: usize,
    pub correct: usize,
}

impl RunStore {
    /// Opens the store as a new owner of runs, and marks those whose owner has died.
    pub async fn open(database: Database) -> Result<Self, DbError> {
        let owner = new_id();
        let health = lease::hold(database.clone(), owner.clone()).await?;
        Ok(Self { writer: Writer::start(database.clone(), owner), database, health })
    }

    /// Whether the database answers now, and could be written a moment ago.
    pub async fn check(&self) -> Result<(), DbError> {
        let ping = sqlx::query("SELECT 1 FROM leases LIMIT 1").execute(self.database.reader());
        db::within(PING_TIMEOUT, ping).await?;
        Ok(self.health.borrow().clone()?)
    }

    /// From now on, deletes runs once they are this old.
    pub fn keep_for(&self, days: u16) {
        tokio::spawn(retention::enforce(self.database.clone(), days));
    }

    /// Stores a run's progress within a moment, without waiting for it.
    pub fn save_progress(&self, run: &Run) {
        self.writer.write_soon(Arc::new(run.clone()));
    }

    /// Returns once the run would survive the death of this process.
    pub async fn save(&self, run: Arc<Run>) -> Result<(), DbError> {
        self.writer.write(run).await
    }

    pub async fn save_setup(&self, id: &str, setup: &Value) -> Result<(), DbError> {
        sqlx::query("INSERT INTO setups (id, record) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING")
            .bind(id)
            .bind(setup.to_string())
            .execute(self.database.writer())
            .await?;
        Ok(())
    }

    /// One run, with its setup.
    pub async fn get(&self, id: &str) -> Result<Option<Run>, DbError> {
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} WHERE id = $1")));
        let Some(row) = query.bind(search_key(id)).fetch_optional(self.database.reader()).await?
        else {
            return Ok(None);
        };
        let mut run = decode(row)?;
        self.refresh_proposals(std::slice::from_mut(&mut run)).await?;
        let setup: Option<String> = sqlx::query_scalar("SELECT record FROM setups WHERE id = $1")
            .bind(run.setup_id.as_str())
            .fetch_optional(self.database.reader())
            .await?;
        run.setup = setup.as_deref().map(serde_json::from_str).transpose()?;
        Ok(Some(run))
    }

    /// Runs that match, newest first.
    pub async fn list(&self, filter: &RunFilter) -> Result<RunPage, DbError> {
        self.page(filter, |run| filter.accepts(run)).await
    }

    /// The latest turns of a thread before the run `before`, oldest first.
    ///
    /// A run that ended early counts once a tool has returned, because the asker has seen its card.
    /// The tools' sentences then stand for its answer.
    pub async fn history(
        &self,
        thread: &str,
        before: &str,
        most: u32,
    ) -> Result<Vec<Run>, DbError> {
        let filter = RunFilter {
            thread_id: Some(thread.to_owned()),
            source: Some(RunSource::Query),
            cursor: Some(before.to_owned()),
            limit: Some(most),
            ..RunFilter::default()
        };
        let is_turn = |run: &Run| run.status == RunStatus::Completed || !sentences(run).is_empty();
        let page = db::within(db::PATIENCE, self.page(&filter, is_turn)).await?;
        let mut turns: Vec<_> = page.items.into_iter().take(most as usize).rev().collect();
        for run in turns.iter_mut().filter(|run| run.status != RunStatus::Completed) {
            run.response = sentences(run).join(" ");
        }
        Ok(turns)
    }

    pub async fn count_questions(&self) -> Result<QuestionCounts, DbError> {
        // Subtracting lets the first count read only indexes.
        let sql = format!(
            "SELECT (SELECT COUNT(*) FROM runs) - (SELECT COUNT(*) FROM runs WHERE source <> 'query'),
            (SELECT COUNT(*) FROM runs WHERE source = 'query' AND id IN (SELECT run_id FROM feedback)),
            (SELECT COUNT(*) FROM runs WHERE source = 'query' AND {})",
            filter::marked_as(true)
        );
        let counts: (i64, i64, i64) =
            sqlx::query_as(AssertSqlSafe(sql)).fetch_one(self.database.reader()).await?;
        let [runs, marked, correct] = <[i64; 3]>::from(counts).map(|count| count as usize);
        Ok(QuestionCounts { runs, marked, correct })
    }

    /// A page of the runs that meet the filter's SQL condition and that `keep` accepts.
    async fn page(
        &self,
        filter: &RunFilter,
        keep: impl Fn(&Run) -> bool,
    ) -> Result<RunPage, DbError> {
        let limit = filter.limit.unwrap_or(DEFAULT_PAGE).clamp(1, LARGEST_PAGE) as usize;
        let (mut rest, mut items, mut read) = (filter.clone(), Vec::new(), 0);
        // One run more than the page holds shows that there is another page.
        let mut wanted = limit + 1;
        let next = loop {
            let batch = self.candidates(&rest, wanted).await?;
            let is_last = batch.len() < wanted;
            read += batch.len();
            rest.cursor = batch.last().map(|run| run.id.clone());
            items.extend(batch.into_iter().filter(&keep));
            if items.len() > limit {
                items.truncate(limit);
                break items.last().map(|run| run.id.clone());
            }
            if is_last || read >= MOST_READ_FOR_A_PAGE {
                break rest.cursor.filter(|_| !is_last);
            }
            wanted = (wanted * 2).min(LARGEST_PAGE as usize);
        };
        self.refresh_proposals(&mut items).await?;
        Ok(RunPage { items, next })
    }

    async fn candidates(&self, filter: &RunFilter, most: usize) -> Result<Vec<Run>, DbError> {
        let (condition, values) = filter.condition();
        let ids = format!("SELECT id FROM runs WHERE {condition} ORDER BY id DESC LIMIT {most}");
        let sql = format!("{SELECT} WHERE id IN ({ids}) ORDER BY id DESC");
        let query = sqlx::query_as::<_, Row>(AssertSqlSafe(sql));
        let query = values.into_iter().fold(query, |query, value| query.bind(value));
        query.fetch_all(self.database.reader()).await?.into_iter().map(decode).collect()
    }
}

fn sentences(run: &Run) -> Vec<&str> {
    run.accepted().filter_map(|call| call.sentence.as_deref()).collect()
}

fn decode((status, record, feedback): Row) -> Result<Run, DbError> {
    let mut run: Run = serde_json::from_str(&record)?;
    // The status comes from its column, since a process that died could not update the record.
    run.status = serde_json::from_value(Value::String(status))?;
    run.feedback = serde_json::from_str(&feedback)?;
    Ok(run)
}
