//! Saving and finding runs.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::AssertSqlSafe;

use super::writer::{Writer, search_key};
use super::{Run, RunStatus, lease, new_id, retention};
use crate::db::{self, Database, DbError};

pub(super) const DEFAULT_PAGE: u32 = 50;
pub(super) const LARGEST_PAGE: u32 = 200;
const PING_TIMEOUT: Duration = Duration::from_secs(2);

const SELECT: &str = "SELECT status, record,
    COALESCE((SELECT record FROM feedback WHERE run_id = runs.id), 'null') FROM runs";

/// Hops along the index from each distinct list of tools to the next, without reading the runs between.
const WITH_TOOL: &str = "tools IN (WITH RECURSIVE lists (list) AS (
        SELECT MIN(tools) FROM runs UNION ALL
        SELECT (SELECT MIN(tools) FROM runs WHERE tools > list) FROM lists WHERE list IS NOT NULL
    ) SELECT list FROM lists WHERE list LIKE ? ESCAPE '!')";

type Row = (String, String, String);

#[derive(Clone)]
pub struct RunStore {
    pub(super) database: Database,
    writer: Writer,
    health: lease::Health,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunFilter {
    /// Runs that called this tool.
    pub tool: Option<String>,
    pub status: Option<RunStatus>,
    pub thread_id: Option<String>,
    /// Runs with a decision whose stated or measured confidence is at most this.
    pub max_confidence: Option<f64>,
    /// Text in the question or the answer.
    pub q: Option<String>,
    /// Runs with, or without, a rejected call.
    pub rejected: Option<bool>,
    /// Runs with, or without, feedback.
    pub marked: Option<bool>,
    /// The `next` of the page before.
    #[serde(alias = "next")]
    pub cursor: Option<String>,
    /// Runs on a page: 50 unless set, and 200 at most.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RunPage {
    pub items: Vec<Run>,
    /// Pass it as `cursor` for older runs. Null on the last page.
    pub next: Option<String>,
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
        let limit = filter.limit.unwrap_or(DEFAULT_PAGE).clamp(1, LARGEST_PAGE) as usize;
        let (conditions, values) = conditions(filter);
        let page =
            format!("SELECT id FROM runs WHERE {conditions} ORDER BY id DESC LIMIT {}", limit + 1);
        let sql = format!("{SELECT} WHERE id IN ({page}) ORDER BY id DESC");
        let mut query = sqlx::query_as::<_, Row>(AssertSqlSafe(sql));
        for value in values {
            query = query.bind(value);
        }
        let rows = query.fetch_all(self.database.reader()).await?;
        let more = rows.len() > limit;
        let mut items: Vec<Run> =
            rows.into_iter().take(limit).map(decode).collect::<Result<_, _>>()?;
        self.refresh_proposals(&mut items).await?;
        let next = items.last().filter(|_| more).map(|run| run.id.clone());
        Ok(RunPage { items, next })
    }

    /// The latest answered runs of a thread before the run `before`, oldest first.
    pub async fn history(
        &self,
        thread: &str,
        before: &str,
        most: u32,
    ) -> Result<Vec<Run>, DbError> {
        let filter = RunFilter {
            thread_id: Some(thread.to_owned()),
            status: Some(RunStatus::Completed),
            cursor: Some(before.to_owned()),
            limit: Some(most),
            ..RunFilter::default()
        };
        let page = db::within(db::PATIENCE, self.list(&filter)).await?;
        Ok(page.items.into_iter().take(most as usize).rev().collect())
    }
}

/// The SQL condition for a filter, and the texts to bind to it.
fn conditions(filter: &RunFilter) -> (String, Vec<String>) {
    let containing = |text: &str| {
        let literal = search_key(text).replace('!', "!!").replace('%', "!%").replace('_', "!_");
        format!("%{literal}%")
    };
    let storable = |text: &str| text.replace('\0', " ");
    let bound = [
        (WITH_TOOL, given(&filter.tool).map(|t| containing(&format!(",{t},")))),
        ("search LIKE ? ESCAPE '!'", given(&filter.q).map(containing)),
        ("thread_id = ?", given(&filter.thread_id).map(storable)),
        ("id < ?", given(&filter.cursor).map(storable)),
    ];
    let (mut clauses, mut values) = (vec!["TRUE".to_owned()], Vec::new());
    for (clause, value) in bound {
        if let Some(value) = value {
            values.push(value);
            clauses.push(clause.replace('?', &format!("${}", values.len())));
        }
    }
    clauses.extend(filter.status.map(|status| match status {
        RunStatus::Completed => "status = 'completed'".to_owned(),
        other => format!("status <> 'completed' AND status = '{}'", other.as_str()),
    }));
    clauses.extend(filter.max_confidence.map(|most| match most {
        0.0.. => at_most_confident(most.clamp(1e-12, 1.0)),
        _ => "FALSE".to_owned(),
    }));
    clauses.extend(filter.rejected.map(|rejected| format!("rejected = {}", u8::from(rejected))));
    clauses.extend(filter.marked.map(|marked| {
        format!("id {} (SELECT run_id FROM feedback)", if marked { "IN" } else { "NOT IN" })
    }));
    (clauses.join(" AND "), values)
}

/// The whole percentages are for the index; the comparison decides.
fn at_most_confident(most: f64) -> String {
    let percentages: Vec<_> = (0..=(most * 100.0).round() as u8).map(|p| p.to_string()).collect();
    format!(
        "ROUND(min_confidence * 100) IN ({}) AND min_confidence <= {most:e}",
        percentages.join(",")
    )
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

fn decode((status, record, feedback): Row) -> Result<Run, DbError> {
    let mut run: Run = serde_json::from_str(&record)?;
    // An interrupted run's owner never got to say so in the record.
    run.status = serde_json::from_value(Value::String(status))?;
    run.feedback = serde_json::from_str(&feedback)?;
    Ok(run)
}
