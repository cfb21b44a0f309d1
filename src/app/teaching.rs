//! Turns marks into examples, which every process on the same database uses from its next question.

use std::time::Instant;

use serde_json::json;
use tokio::sync::Mutex;

use super::App;
use super::equipping::Equipped;
use crate::agent::Agent;
use crate::db::{self, DbError};
use crate::runs::{Feedback, LessonsVersion, Run};
use crate::text::printable;

#[derive(Debug, thiserror::Error)]
pub enum MarkError {
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Database(#[from] DbError),
}

/// When the lessons were last compared with the database's, and the version that the agent has.
#[derive(Default)]
pub struct Learning(Mutex<(Option<Instant>, LessonsVersion)>);

impl App {
    /// Replaces the run's mark. With expected arguments, the run also joins the examples.
    pub async fn mark(&self, run: &Run, feedback: &Feedback) -> Result<(), MarkError> {
        let mut lesson = None;
        if let Some(arguments) = &feedback.expected_arguments {
            let unfit = "Only a question that was put to the agent can teach it. Leave out expectedArguments.";
            run.require_question().map_err(|_| MarkError::Unfit(unfit.to_owned()))?;
            let own_tool = run.accepted().next().map(|call| &call.tool);
            let tool = feedback.expected_tool.as_ref().or(own_tool).ok_or_else(|| {
                MarkError::Unfit("The run called no tool, so give expectedTool too.".to_owned())
            })?;
            let history = self.history_of(run).await?;
            let taught =
                self.agent().lesson(run, &history, tool, arguments).await.map_err(|fault| {
                    MarkError::Unfit(format!("expectedArguments do not fit {tool}. {fault}"))
                })?;
            lesson = Some(json!(taught));
        }
        self.runs.save_feedback(&run.id, feedback, lesson.as_ref()).await?;
        Ok(())
    }

    /// The runs before it in its thread. A replay has the history of the run that it asked again.
    pub async fn history_of(&self, run: &Run) -> Result<Vec<Run>, DbError> {
        let first = self.origin(run).await?;
        self.runs.history(&first.thread_id, &first.id, self.config.agent.history_turns).await
    }

    /// The run in whose thread the question was first asked.
    pub async fn origin(&self, run: &Run) -> Result<Run, DbError> {
        let first = match &run.replay_of {
            Some(id) => self.runs.get(id).await?,
            None => None,
        };
        Ok(first.unwrap_or_else(|| run.clone()))
    }

    /// Gives the agent every lesson that was stored before now. Questions that wait here together share one query.
    pub(super) async fn learn(&self, equipped: &Equipped) {
        let asked_at = Instant::now();
        let (checked_at, version) = &mut *equipped.learning.0.lock().await;
        if checked_at.is_some_and(|checked_at| checked_at > asked_at) {
            return;
        }
        let begun_at = Instant::now();
        if let Err(error) = db::within(db::PATIENCE, self.catch_up(&equipped.agent, version)).await
        {
            tracing::warn!("Cannot read what marks have taught: {}", printable(&error.to_string()));
        }
        *checked_at = Some(begun_at);
    }

    async fn catch_up(&self, agent: &Agent, version: &mut LessonsVersion) -> Result<(), DbError> {
        let latest = self.runs.lessons_version().await?;
        if latest != *version {
            let stored = self.runs.lessons().await?;
            agent
                .teach(stored.iter().map(|it| serde_json::from_str(it)).collect::<Result<_, _>>()?);
            *version = latest;
        }
        Ok(())
    }
}
