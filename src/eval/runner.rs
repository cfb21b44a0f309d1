//! Asks a suite's questions through the whole app, on a database that is then thrown away.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use super::judge::CaseResult;
use super::suite::{Case, Catalogue, Suite};
use crate::app::{AnyError, App, NO_INVENTORY, Question};
use crate::config::Config;
use crate::db::{Database, DbError};
use crate::import::{ImportOptions, file_name};
use crate::inventory::ImportKind;
use crate::runs::{FailureKind, Run, new_id};

pub(super) const BUILT_IN_CATALOGUE: &str = include_str!("../../config/eval/catalogue.csv");
pub(super) const HELD_OUT_CATALOGUE: &str = include_str!("../../config/eval/test-catalogue.csv");

pub struct Evaluation {
    app: Arc<App>,
    example_reasons: Vec<String>,
    _folder: TempDir,
}

impl Evaluation {
    /// Loads the suite's stock, and finds the mistakes that would otherwise end a long run.
    pub async fn prepare(mut config: Config, suite: &Suite) -> Result<Self, AnyError> {
        let folder = TempDir::new()?;
        let scratch = folder.path().join("eval.db");
        if suite.catalogue == Catalogue::CurrentStock && config.has_inventory {
            copy_database(&config.database_url()?, &scratch).await?;
        }
        config.database = Some(format!("sqlite://{}", scratch.display()));
        config.inventory.today = suite.today.or(config.inventory.today);
        let app = App::open_with_servers(config).await?;
        for case in &suite.cases {
            check(case, &app).map_err(|fault| format!("In case {}: {fault}", case.number))?;
        }
        load_stock(&app, suite, folder.path()).await?;

        let agent = app.agent();
        let reasons = agent
            .standing_examples()
            .filter_map(|it| Some(it.insight.fields().values().next()?.as_str()?.to_owned()));
        let example_reasons = reasons.collect();
        Ok(Self { app, example_reasons, _folder: folder })
    }

    /// So that the first case's time is not the time to load the model.
    pub async fn warm_up(&self) -> Result<(), AnyError> {
        self.app.agent().check_model().await?;
        let patience = Duration::from_secs(self.app.config.agent.timeout_seconds.into());
        let late =
            "The model did not load in time. Use a smaller one, or raise agent.timeout_seconds.";
        Ok(tokio::time::timeout(patience, self.app.agent().warm_up()).await.map_err(|_| late)??)
    }

    pub async fn run(&self, case: Case) -> Result<CaseResult, AnyError> {
        let thread = new_id();
        for question in &case.earlier {
            self.ask(question, &thread).await?;
        }
        let run = self.ask(&case.question, &thread).await?;
        Ok(CaseResult::judge(case, run, &self.example_reasons))
    }

    pub async fn close(self) {
        self.app.close_servers().await;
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

    /// The model, settings and tool definitions that one of this evaluation's cases saw.
    pub async fn setup_of(&self, result: &CaseResult) -> Result<Option<Value>, DbError> {
        Ok(self.app.runs.get(&result.run.id).await?.and_then(|run| run.setup))
    }
}

fn check(case: &Case, app: &App) -> Result<(), AnyError> {
    for question in case.earlier.iter().chain([&case.question]) {
        Question::new(question, None)?;
    }
    Ok(case.tools.iter().try_for_each(|tool| super::require_tool(app, tool))?)
}

/// Without the marks, which would teach the model the answers to a suite exported from them.
pub(super) async fn copy_database(url: &str, copy: &Path) -> Result<(), AnyError> {
    if !url.starts_with("sqlite:") {
        return Err("The suite names no catalogue, and only a SQLite database can be copied. \
            Give a stock file with --catalogue FILE."
            .into());
    }
    let database = Database::open(url).await?;
    let query = sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned());
    query.execute(database.reader()).await.map_err(DbError::from)?;
    let copy = Database::open(&format!("sqlite://{}", copy.display())).await?;
    sqlx::query("DELETE FROM feedback").execute(copy.writer()).await.map_err(DbError::from)?;
    Ok(())
}

async fn load_stock(app: &App, suite: &Suite, folder: &Path) -> Result<(), AnyError> {
    let shop = || app.shop.as_ref().ok_or(NO_INVENTORY);
    let written = |text: &str| {
        let path = folder.join("catalogue.csv");
        std::fs::write(&path, text).map(|()| path)
    };
    let file = match &suite.catalogue {
        Catalogue::CurrentStock => None,
        Catalogue::File(path) => Some(path.clone()),
        Catalogue::BuiltIn => Some(written(BUILT_IN_CATALOGUE)?),
        Catalogue::HeldOut => Some(written(HELD_OUT_CATALOGUE)?),
    };
    if let Some(file) = &file {
        // With movements, "what changed" is those and not the whole catalogue.
        let options =
            ImportOptions { is_baseline: !suite.movements.is_empty(), ..Default::default() };
        let imported = shop()?.importer.import(file, &file_name(file), options, |_, _| {}).await;
        imported.map_err(|error| format!("In the catalogue {}: {error}", file.display()))?;
    }
    if let Some(file) = &suite.sales {
        let options = ImportOptions { kind: ImportKind::Sales, ..Default::default() };
        let imported = shop()?.importer.import(file, &file_name(file), options, |_, _| {}).await;
        imported.map_err(|error| format!("In the sales {}: {error}", file.display()))?;
    }
    for movement in &suite.movements {
        let recorded = shop()?.inventory.record(movement.clone(), None).await;
        recorded.map_err(|error| format!("In the movement of {}: {error}", movement.product))?;
    }
    Ok(())
}
