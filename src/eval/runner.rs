//! Asks a suite's questions through the whole app, on a database that is then thrown away.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;

use super::compare::Comparison;
use super::judge::CaseResult;
use super::scores::Scores;
use super::suite::{Case, Catalogue, Split, Suite};
use crate::app::{AnyError, App, Question};
use crate::config::Config;
use crate::db::{Database, DbError};
use crate::runs::{FailureKind, Run, new_id};
use crate::text::shorten;

pub(super) const BUILT_IN_CATALOGUE: &str = include_str!("../../config/eval/catalogue.csv");

pub struct Evaluation {
    app: Arc<App>,
    example_reasons: Vec<String>,
    _folder: TempDir,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub model: String,
    pub scores: Scores,
    pub by_split: BTreeMap<String, Scores>,
    pub by_kind: BTreeMap<String, Scores>,
    pub comparison: Option<Comparison>,
    /// The model, settings and tool definitions that every case saw.
    pub setup: Option<Value>,
    pub cases: Vec<CaseResult>,
}

impl Evaluation {
    /// Loads the suite's stock, and finds the mistakes that would otherwise end a long run.
    pub async fn prepare(mut config: Config, suite: &Suite) -> Result<Self, AnyError> {
        let folder = TempDir::new()?;
        let scratch = folder.path().join("eval.db");
        if suite.catalogue == Catalogue::CurrentStock {
            copy_database(&config.database_url()?, &scratch).await?;
        }
        config.database = Some(format!("sqlite://{}", scratch.display()));
        let app = App::open(config).await?;
        for case in &suite.cases {
            check(case, &app).map_err(|fault| {
                format!("In the case \"{}\": {fault}", shorten(&case.question, 60))
            })?;
        }
        load_stock(&app, suite, folder.path()).await?;

        let Config { tools, decline, .. } = &app.config;
        let examples = tools.values().flat_map(|guide| &guide.examples).chain(&decline.examples);
        let reasons = examples.filter_map(|it| it.call.get("reasoningExplanation")?.as_str());
        let example_reasons = reasons.map(str::to_owned).collect();
        Ok(Self { app, example_reasons, _folder: folder })
    }

    /// So that the first case's time is not the time to load the model.
    pub async fn warm_up(&self) -> Result<(), AnyError> {
        self.app.agent.check_model().await?;
        let patience = Duration::from_secs(self.app.config.agent.timeout_seconds.into());
        let late =
            "The model did not load in time. Use a smaller one, or raise agent.timeout_seconds.";
        Ok(tokio::time::timeout(patience, self.app.agent.warm_up()).await.map_err(|_| late)??)
    }

    pub async fn run(&self, case: Case) -> Result<CaseResult, AnyError> {
        let thread = new_id();
        for question in &case.earlier {
            self.ask(question, &thread).await?;
        }
        let run = self.ask(&case.question, &thread).await?;
        Ok(CaseResult::judge(case, run, &self.example_reasons))
    }

    /// A server that is down says nothing about the model, so it is an error and not a score.
    async fn ask(&self, question: &str, thread: &str) -> Result<Run, AnyError> {
        let run = self.app.ask(Question::new(question, Some(thread.to_owned()))?).await?;
        match &run.error {
            Some(failure) if failure.kind == FailureKind::Unavailable => {
                Err(failure.detail.as_str().into())
            }
            _ => Ok(Arc::unwrap_or_clone(run)),
        }
    }

    pub async fn report(
        &self,
        cases: Vec<CaseResult>,
        earlier: Option<&[CaseResult]>,
    ) -> Result<Report, DbError> {
        let stored = match cases.first() {
            Some(first) => self.app.runs.get(&first.run.id).await?,
            None => None,
        };
        Ok(Report {
            model: self.app.config.model.name.clone(),
            scores: Scores::of(&Vec::from_iter(&cases)),
            by_split: grouped(
                &cases,
                |it| if it.split == Some(Split::Test) { "test" } else { "dev" },
            ),
            by_kind: grouped(&cases, |it| it.kind.split('/').next().unwrap_or_default()),
            comparison: earlier.map(|earlier| Comparison::between(earlier, &cases)),
            setup: stored.and_then(|run| run.setup),
            cases,
        })
    }
}

fn grouped(results: &[CaseResult], group_of: fn(&Case) -> &str) -> BTreeMap<String, Scores> {
    let mut groups: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    for result in results {
        groups.entry(group_of(&result.case)).or_default().push(result);
    }
    groups.into_iter().map(|(name, group)| (name.to_owned(), Scores::of(&group))).collect()
}

fn check(case: &Case, app: &App) -> Result<(), AnyError> {
    for question in case.earlier.iter().chain([&case.question]) {
        Question::new(question, None)?;
    }
    Ok(case.tools.iter().try_for_each(|tool| super::require_tool(app, tool))?)
}

async fn copy_database(url: &str, copy: &Path) -> Result<(), AnyError> {
    if !url.starts_with("sqlite:") {
        return Err("The suite names no catalogue, and only a SQLite database can be copied. \
            Give a stock file with --catalogue FILE."
            .into());
    }
    let database = Database::open(url).await?;
    let query = sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned());
    query.execute(database.reader()).await.map_err(DbError::from)?;
    Ok(())
}

async fn load_stock(app: &App, suite: &Suite, folder: &Path) -> Result<(), AnyError> {
    let file = match &suite.catalogue {
        Catalogue::CurrentStock => None,
        Catalogue::File(path) => Some(path.clone()),
        Catalogue::BuiltIn => {
            let path = folder.join("catalogue.csv");
            std::fs::write(&path, BUILT_IN_CATALOGUE)?;
            Some(path)
        }
    };
    if let Some(file) = &file {
        // After a second import, "what changed" is the movements and not the whole catalogue.
        for _ in 0..if suite.movements.is_empty() { 1 } else { 2 } {
            let imported = app.importer.import_path(file).await;
            imported.map_err(|error| format!("In the catalogue {}: {error}", file.display()))?;
        }
    }
    for movement in &suite.movements {
        let recorded = app.inventory.record(movement.clone(), None).await;
        recorded.map_err(|error| format!("In the movement of {}: {error}", movement.product))?;
    }
    Ok(())
}
