//! A stored question asked again, beside the run that first answered it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::changes::{self, Change};
use super::pairing::{self, Pair};
use crate::app::{App, AskError, Question};
use crate::runs::Run;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Replay {
    pub run: Run,
    /// Empty where nothing differs. Causes come before their effects.
    pub changes: Vec<Change>,
    /// Every decision of both runs, each beside the one that it is compared with.
    pub pairs: Vec<Pair>,
}

impl Replay {
    /// Asks again, with today's settings and stock. `old` must have its setup.
    pub async fn of(old: &Run, app: &Arc<App>) -> Result<Self, AskError> {
        let question = Question::replaying(&app.origin(old).await?)?;
        let mut run = Arc::unwrap_or_clone(app.ask(question).await?);
        run.setup = app.runs.get(&run.id).await?.and_then(|stored| stored.setup);
        Ok(Self::compare(old, run))
    }

    /// Both runs must have their setups.
    pub fn compare(old: &Run, run: Run) -> Self {
        let pairs = pairing::between(&old.decisions, &run.decisions);
        Self { changes: changes::between(old, &run, &pairs), pairs, run }
    }
}
