//! Saving and finding proposals. Each leaves `pending` once, by a conditional write.

use std::collections::HashMap;

use chrono::Utc;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::proposal::OF_AN_UNFINISHED_RUN;
use super::store::{DEFAULT_PAGE, LARGEST_PAGE};
use super::writer::search_key;
use super::{Intent, Proposal, ProposalStatus, Run, RunStatus, RunStore};
use crate::db::DbError;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProposalFilter {
    pub status: Option<ProposalStatus>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
    /// Proposals on a page: 50 unless set, and 200 at most.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ProposalPage {
    /// Newest first.
    pub items: Vec<Proposal>,
    /// Pass it as `cursor` for older proposals. Null on the last page.
    pub next: Option<String>,
}

impl RunStore {
    /// For one that no run made. A run's own are saved with it.
    pub async fn save_proposal(&self, proposal: &Proposal) -> Result<(), DbError> {
        proposal.insert(&mut *self.database.writer().acquire().await?).await
    }

    pub async fn proposal(&self, id: &str) -> Result<Option<Proposal>, DbError> {
        let query = sqlx::query_scalar("SELECT record FROM proposals WHERE id = $1");
        let record = query.bind(search_key(id)).fetch_optional(self.database.reader()).await?;
        record.map(decode).transpose()
    }

    pub async fn proposals(&self, filter: &ProposalFilter) -> Result<ProposalPage, DbError> {
        let limit = filter.limit.unwrap_or(DEFAULT_PAGE).clamp(1, LARGEST_PAGE) as usize;
        let now = Utc::now().timestamp();
        let status = match filter.status {
            None => "TRUE".to_owned(),
            Some(ProposalStatus::Pending) => format!("status = 'pending' AND expires_at > {now}"),
            Some(ProposalStatus::Expired) => {
                format!("(status = 'expired' OR status = 'pending' AND expires_at <= {now})")
            }
            Some(other) => format!("status = '{}'", other.as_str()),
        };
        // Ids are hexadecimal, so all of them sort before this.
        let cursor = filter.cursor.as_deref().filter(|it| !it.is_empty()).unwrap_or("g");
        let sql = format!(
            "SELECT record FROM proposals WHERE {status} AND id < $1 ORDER BY id DESC LIMIT {}",
            limit + 1
        );
        let query = sqlx::query_scalar(AssertSqlSafe(sql)).bind(search_key(cursor));
        let rows: Vec<String> = query.fetch_all(self.database.reader()).await?;
        let more = rows.len() > limit;
        let items: Vec<_> = rows.into_iter().take(limit).map(decode).collect::<Result<_, _>>()?;
        let next = items.last().filter(|_| more).map(|proposal| proposal.id.clone());
        Ok(ProposalPage { items, next })
    }

    /// Replaces a pending proposal with its final state. False if it was no longer pending.
    pub async fn close_proposal(&self, closed: &Proposal) -> Result<bool, DbError> {
        let mut connection = self.database.writer().acquire().await?;
        Ok(closed.leave_pending(&mut connection).await?.is_some())
    }

    pub async fn rewrite_proposal(&self, proposal: &Proposal) -> Result<(), DbError> {
        proposal.rewrite(&mut *self.database.writer().acquire().await?).await
    }

    /// A run's record has its proposals as they were when it was written.
    pub(super) async fn refresh_proposals(&self, runs: &mut [Run]) -> Result<(), DbError> {
        for run in runs.iter_mut().filter(|run| run.status == RunStatus::Running) {
            run.proposals.clear();
        }
        let all = runs.iter_mut().flat_map(|run| &mut run.proposals);
        let stale: Vec<_> = all.filter(|proposal| proposal.is_pending()).collect();
        if stale.is_empty() {
            return Ok(());
        }
        let ids = self.database.value_rows(1, stale.len());
        let sql = format!("SELECT id, record FROM proposals WHERE id IN {ids}");
        let query = sqlx::query_as(AssertSqlSafe(sql));
        let query = stale.iter().fold(query, |query, proposal| query.bind(proposal.id.clone()));
        let rows: Vec<(String, String)> = query.fetch_all(self.database.reader()).await?;
        let mut records: HashMap<_, _> = rows.into_iter().collect();
        for proposal in stale {
            match records.remove(&proposal.id) {
                Some(record) => *proposal = decode(record)?,
                None => proposal.expire(OF_AN_UNFINISHED_RUN),
            }
        }
        Ok(())
    }
}

impl Proposal {
    pub(super) async fn insert(&self, db: &mut AnyConnection) -> Result<(), DbError> {
        let sql = "INSERT INTO proposals (id, status, expires_at, record, plan)
                   VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO NOTHING";
        sqlx::query(sql)
            .bind(self.id.as_str())
            .bind(self.status.as_str())
            .bind(self.expires_at.timestamp())
            .bind(serde_json::to_string(self)?)
            .bind(serde_json::to_string(&self.intent)?)
            .execute(db)
            .await?;
        Ok(())
    }

    /// Stores this state in place of the pending one. If several callers race, only one gets the
    /// intent.
    pub async fn leave_pending(&self, db: &mut AnyConnection) -> Result<Option<Intent>, DbError> {
        let sql = "UPDATE proposals SET status = $1, record = $2
                   WHERE id = $3 AND status = 'pending' AND expires_at > $4 RETURNING plan";
        // Read to its end, since SQLite commits a lone statement only then.
        let intents: Vec<String> = sqlx::query_scalar(sql)
            .bind(self.status.as_str())
            .bind(serde_json::to_string(self)?)
            .bind(self.id.as_str())
            .bind(Utc::now().timestamp())
            .fetch_all(db)
            .await?;
        Ok(intents.first().map(|intent| serde_json::from_str(intent)).transpose()?)
    }

    /// Adds what was done, once it has left `pending`.
    pub async fn rewrite(&self, db: &mut AnyConnection) -> Result<(), DbError> {
        let query = sqlx::query("UPDATE proposals SET record = $1 WHERE id = $2");
        query.bind(serde_json::to_string(self)?).bind(self.id.as_str()).execute(db).await?;
        Ok(())
    }
}

fn decode(record: String) -> Result<Proposal, DbError> {
    let mut proposal: Proposal = serde_json::from_str(&record)?;
    proposal.notice_expiry();
    Ok(proposal)
}
