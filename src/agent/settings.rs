//! The agent's tables in the config file. `config/defaults.toml` explains each key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::call_keys::CallKeys;
use crate::tool::Example;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    /// Where it is not set, the config chooses by provider.
    pub tool_mode: Option<ToolMode>,
    pub answers: Answers,
    pub narrow_arguments: bool,
    pub check_arguments: bool,
    pub check_answers: bool,
    pub max_steps: usize,
    pub max_retries: usize,
    pub max_reply_tokens: u32,
    pub max_run_tokens: u32,
    pub timeout_seconds: u32,
    pub low_confidence: f64,
    pub history_turns: u32,
    pub most_mcp_tools: usize,
}

impl AgentSettings {
    pub fn tool_mode(&self) -> ToolMode {
        self.tool_mode.unwrap_or(ToolMode::Constrained)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "service", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum ToolMode {
    /// A grammar makes the model explain each call
    Constrained,
    /// The server's own tool calling
    Native,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "service", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Answers {
    /// The model writes the answer, which is checked against the results
    Model,
    /// The tools' own sentences are the answer
    Direct,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PromptSettings {
    pub role: String,
    pub rules: String,
    pub native_rules: String,
    pub answer_request: String,
    pub card_rule: String,
    pub second_look: String,
    pub marked_reason: String,
    pub reason_pattern: Option<String>,
    pub examples_as_turns: bool,
    pub earlier_answer_length: usize,
    #[serde(default)]
    pub keys: CallKeys,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExampleSettings {
    /// The questions of the examples that are in the system prompt.
    pub fixed: Vec<String>,
    pub shown: usize,
    pub shown_in_doubt: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeclineSettings {
    pub description: String,
    #[serde(default)]
    pub called: Vec<String>,
    /// The reply where the model names no cause, or one that is not listed.
    pub reply: String,
    /// The reply for each cause.
    pub causes: BTreeMap<String, String>,
    #[serde(default)]
    pub examples: Vec<Example>,
}
