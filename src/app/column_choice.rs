//! Asks the model about a file's columns, by a call that is explained and stored like any other.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::equipping::Equipped;
use super::{AnyError, App, Question};
use crate::agent::{Agent, Answers};
use crate::config::{Config, Sources};
use crate::explain::{InsightShape, StatedReason};
use crate::import::{Field, Suggestion, SuggestionSource, Unsettled};
use crate::runs::Outcome;
use crate::text::{printable, shorten};
use crate::tool::{Example, Tool, ToolError, ToolGuide, ToolOutput, Toolbox};

const WORDS: &str = include_str!("../../config/column-choice.toml");
/// An import never needs a model, so it does not wait long to learn that there is none.
const CHECK_PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_WAIT_SECONDS: u32 = 120;
const LONGEST_HEADER: usize = 60;

#[derive(Deserialize)]
struct Words {
    role: String,
    rules: String,
    description: String,
    decline: String,
    examples: Vec<Example>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Choice {
    /// The header of the quantity in stock.
    quantity: Option<String>,
    /// The header of the products' names.
    name: Option<String>,
}

const ARGUMENTS: [(&str, Field); 2] = [("quantity", Field::OnHand), ("name", Field::Name)];

/// It holds the columns that each open field could be.
struct ChooseColumns(Vec<(Field, Vec<String>)>);

impl ChooseColumns {
    fn offered(&self, field: Field) -> Option<&Vec<String>> {
        self.0.iter().find(|(open, _)| *open == field).map(|(_, columns)| columns)
    }
}

impl Tool for ChooseColumns {
    const NAME: &'static str = "chooseColumns";
    type Args = Choice;

    async fn call(&self, choice: Choice) -> Result<ToolOutput, ToolError> {
        let mut said = Vec::new();
        for ((argument, field), column) in
            ARGUMENTS.into_iter().zip([&choice.quantity, &choice.name])
        {
            let (Some(column), Some(offered)) = (column, self.offered(field)) else { continue };
            if !offered.contains(column) {
                return Err(ToolError::refused(format!(
                    "The {argument} is none of: {}.",
                    offered.join(", ")
                )));
            }
            said.push(format!("\"{column}\" as the {argument}"));
        }
        if said.is_empty() {
            return Err(ToolError::refused("No column was chosen."));
        }
        Ok(ToolOutput::new(
            &choice,
            format!("Suggested {}, for a person to accept.", said.join(" and ")),
        ))
    }
}

impl App {
    /// Puts the model's choice in the place of what the values suggest. Without an answer, that stands.
    pub async fn suggest_columns(self: &Arc<Self>, unsettled: &mut Unsettled) {
        if unsettled.choices.is_empty() {
            return;
        }
        match self.choose_columns(unsettled).await {
            Ok(chosen) => {
                let stands = |it: &Suggestion| {
                    chosen.iter().all(|new| new.field != it.field && new.column != it.column)
                };
                unsettled.suggestions.retain(stands);
                unsettled.suggestions.extend(chosen);
            }
            Err(error) => tracing::info!(
                "The model was not asked about the columns: {}",
                printable(&error.to_string())
            ),
        }
    }

    async fn choose_columns(
        self: &Arc<Self>,
        unsettled: &Unsettled,
    ) -> Result<Vec<Suggestion>, AnyError> {
        tokio::time::timeout(CHECK_PATIENCE, self.agent().check_model()).await??;
        let agent = self.column_agent(unsettled).await?;
        let line = |(header, values): &(String, Vec<String>)| {
            format!("\"{}\": {}", shorten(header, LONGEST_HEADER), values.join(", "))
        };
        let excerpt: Vec<_> = unsettled.excerpt.iter().map(line).collect();
        let run = self.ask(Question::for_import(excerpt.join("\n"), agent)).await?;
        let call = run
            .accepted()
            .find(|call| call.tool == ChooseColumns::NAME && call.outcome == Outcome::Ok);
        let suggestion = |(argument, field): (&str, Field)| {
            let call = call.filter(|_| unsettled.choices.iter().any(|(open, _)| *open == field))?;
            Some(Suggestion {
                field,
                column: call.arguments[argument].as_str()?.to_owned(),
                reason: call.reasoning_explanation.clone()?,
                source: SuggestionSource::Model,
                run_id: Some(run.id.clone()),
            })
        };
        Ok(ARGUMENTS.into_iter().filter_map(suggestion).collect())
    }

    /// An agent whose one tool offers this file's columns.
    async fn column_agent(&self, unsettled: &Unsettled) -> Result<Equipped, AnyError> {
        let Words { role, rules, description, decline, examples } = toml::from_str(WORDS)?;
        let tool = ChooseColumns(unsettled.choices.clone());
        let offered = ARGUMENTS.map(|(argument, field)| (argument, tool.offered(field).cloned()));
        let toolbox =
            Toolbox::new().with(tool, ToolGuide { examples, ..ToolGuide::new(description) });
        let mut config = Config::general(Sources::default())?;
        let Config { profile, model, agent, prompt, .. } = self.config.clone();
        (config.profile, config.model, config.agent, config.prompt) =
            (profile, model, agent, prompt);
        config.doubt.signals = false;
        (config.prompt.role, config.prompt.rules, config.decline.description) =
            (role, rules, decline);
        config.prompt.reason_pattern = None;
        config.agent.answers = Answers::Direct;
        config.agent.timeout_seconds = config.agent.timeout_seconds.min(LONGEST_WAIT_SECONDS);
        let insight = InsightShape::of::<StatedReason>();
        let mut agent = Agent::new(config.agent_parts(None)?, toolbox, insight)?;
        for (argument, columns) in
            offered.into_iter().filter_map(|(it, columns)| Some((it, columns?)))
        {
            agent.require_one_of(ChooseColumns::NAME, argument, &columns);
        }
        Ok(Equipped::new(agent, &config, &self.runs).await?)
    }
}
