//! Writes runs in batches: SQLite pays by the statement, and many runs end at the same moment.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use sqlx::AssertSqlSafe;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::{GroundingStatus, Outcome, Run, RunSource, RunStatus};
use crate::db::{self, Database, DbError};
use crate::text;

/// A run's progress waits this long for a newer state, so a quick run is written only once.
const PROGRESS_DELAY: Duration = Duration::from_millis(50);
/// A state that could not be written is tried again, or its run would stay `running` after an outage.
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// Bounds the memory that a long outage takes.
const MOST_RETRIED: usize = 2000;
const ROWS_PER_STATEMENT: usize = 32;
const COLUMNS: usize = 12;
/// Above any real confidence, for a run that has no decision.
const NO_CONFIDENCE: f64 = 2.0;

type Receipt = oneshot::Sender<Result<(), Arc<DbError>>>;

#[derive(Clone)]
pub struct Writer {
    // Unbounded, but each run sends a few states and then waits for its last one to be written.
    queue: mpsc::UnboundedSender<Pending>,
}

struct Pending {
    run: Arc<Run>,
    due: Instant,
    receipt: Option<Receipt>,
}

impl Writer {
    pub fn start(database: Database, owner: String) -> Self {
        let (queue, inbox) = mpsc::unbounded_channel();
        tokio::spawn(write_until_closed(database, owner, inbox));
        Self { queue }
    }

    pub fn write_soon(&self, run: Arc<Run>) {
        let due = Instant::now() + PROGRESS_DELAY;
        // The writer only stops with the runtime.
        let _ = self.queue.send(Pending { run, due, receipt: None });
    }

    pub async fn write(&self, run: Arc<Run>) -> Result<(), DbError> {
        let (receipt, written) = oneshot::channel();
        let _ = self.queue.send(Pending { run, due: Instant::now(), receipt: Some(receipt) });
        let outcome = written.await.map_err(|_| sqlx::Error::PoolClosed)?;
        Ok(outcome?)
    }
}

async fn write_until_closed(
    database: Database,
    owner: String,
    mut inbox: mpsc::UnboundedReceiver<Pending>,
) {
    let mut pending: BTreeMap<String, Pending> = BTreeMap::new();
    let mut arrived = Vec::new();
    loop {
        let next_due = pending.values().map(|entry| entry.due).min();
        tokio::select! {
            count = inbox.recv_many(&mut arrived, 4096) => if count == 0 { return },
            () = tokio::time::sleep_until(next_due.unwrap_or_else(Instant::now)), if next_due.is_some() => {}
        }
        for mut entry in arrived.drain(..) {
            if let Some(older) = pending.remove(&entry.run.id) {
                entry.due = entry.due.min(older.due);
                entry.receipt = entry.receipt.or(older.receipt);
            }
            pending.insert(entry.run.id.clone(), entry);
        }
        let now = Instant::now();
        let mut due: Vec<_> = pending.extract_if(.., |_, entry| entry.due <= now).collect();
        // After one failure the rest fail with it, rather than each batch waiting in its turn.
        let mut outcome = Ok(());
        for batch in due.chunks_mut(ROWS_PER_STATEMENT) {
            if outcome.is_ok() {
                let runs: Vec<&Run> = batch.iter().map(|(_, entry)| &*entry.run).collect();
                let write = upsert(&database, &owner, &runs);
                outcome = db::within(db::PATIENCE, write).await.map_err(Arc::new);
            }
            for (id, entry) in batch {
                if let Some(receipt) = entry.receipt.take() {
                    let _ = receipt.send(outcome.clone());
                } else if outcome.is_err() && pending.len() < MOST_RETRIED {
                    let (run, due) = (Arc::clone(&entry.run), Instant::now() + RETRY_DELAY);
                    pending.insert(id.clone(), Pending { run, due, receipt: None });
                }
            }
        }
        if let Err(error) = outcome {
            tracing::error!("Cannot store runs: {}", text::printable(&error.to_string()));
        }
    }
}

async fn upsert(database: &Database, owner: &str, runs: &[&Run]) -> Result<(), DbError> {
    let sql = format!(
        "INSERT INTO runs (id, thread_id, status, owner, tools, min_confidence, rejected, search, record,
         source, replaced, replay_of)
         VALUES {} ON CONFLICT (id) DO UPDATE SET status = excluded.status, tools = excluded.tools,
         min_confidence = excluded.min_confidence, rejected = excluded.rejected,
         search = excluded.search, record = excluded.record, replaced = excluded.replaced",
        database.value_rows(runs.len(), COLUMNS)
    );
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for run in runs {
        let tools: Vec<_> = run.decisions.iter().map(|d| search_key(&d.tool)).collect();
        let confidences = run.decisions.iter().flat_map(|d| [d.confidence, d.measured_confidence]);
        let rejected = run.decisions.iter().any(|d| d.outcome == Outcome::Rejected);
        query = query
            .bind(run.id.as_str())
            .bind(run.thread_id.as_str())
            .bind(run.status.as_str())
            .bind(owner)
            .bind(format!(",{},", tools.join(",")))
            .bind(confidences.flatten().fold(NO_CONFIDENCE, f64::min))
            .bind(i64::from(rejected))
            .bind(searched_text(run))
            .bind(serde_json::to_string(run)?)
            .bind(source_key(run.source))
            .bind(i64::from(run.grounding.status == GroundingStatus::Replaced))
            .bind(run.replay_of.as_deref().unwrap_or_default());
    }
    let completed = runs.iter().filter(|run| run.status == RunStatus::Completed);
    let offered: Vec<_> =
        completed.flat_map(|run| &run.proposals).filter(|it| it.intent.is_some()).collect();
    if offered.is_empty() {
        return Ok(query.execute(database.writer()).await.map(drop)?);
    }
    // Together, so that no crash leaves a proposal without its answer, or the other way round.
    let mut tx = database.begin_write().await?;
    query.execute(&mut *tx).await?;
    for proposal in offered {
        proposal.insert(&mut tx).await?;
    }
    Ok(tx.commit().await?)
}

/// The source as the record spells it.
pub fn source_key(source: RunSource) -> &'static str {
    match source {
        RunSource::Query => "query",
        RunSource::Import => "import",
        RunSource::Mcp => "mcp",
        RunSource::Direct => "direct",
    }
}

pub fn searched_text(run: &Run) -> String {
    search_key(&format!("{}\n{}", run.query, run.response))
}

/// Text as it is searched. PostgreSQL cannot store a NUL.
pub fn search_key(text: &str) -> String {
    text::fold(text).replace('\0', " ")
}
