//! The loop that takes a question through the model and the tools to a checked answer.

mod answer;
mod decline;
mod dispatch;
mod grammar;
mod grounding;
mod markers;
mod narrowing;
mod probability;
mod prompt;
mod reply;
mod session;
mod settings;
mod text_calls;
mod turn;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use futures_util::TryStreamExt;
use serde_json::{Value, json};

pub(crate) use decline::DECLINE;
pub(crate) use grounding::GroundingSettings;
pub(crate) use settings::{AgentSettings, Answers, DeclineSettings, PromptSettings, ToolMode};

use crate::explain::{Augmenter, Insight, SetupError};
use crate::model::{ChatModel, ChatRequest, Encoded, Message, ModelError, ToolDefinition};
use crate::runs::{Decision, Placement, Run};
use crate::tool::{Lexicon, Toolbox};
use grounding::Vocabulary;
use narrowing::Supplies;
use probability::Spellings;
use prompt::Prompt;
use session::Session;

const MOST_GRAMMARS_KEPT: usize = 32;

/// Answers questions with a model and a set of tools, and records why each tool was called.
pub struct Agent {
    model: Arc<dyn ChatModel>,
    model_name: String,
    augmenter: Augmenter,
    spellings: Spellings,
    prompt: Prompt,
    settings: AgentSettings,
    vocabulary: Vocabulary,
    lexicon: Option<Arc<dyn Lexicon>>,
    /// Most questions need one of a few.
    narrowed_grammars: Mutex<HashMap<Supplies, Arc<Encoded<Value>>>>,
}

/// Everything that an agent is built from, apart from its tools.
pub(crate) struct AgentParts {
    pub model: Arc<dyn ChatModel>,
    pub model_name: String,
    pub context_size: u32,
    pub settings: AgentSettings,
    pub prompt: PromptSettings,
    pub decline: DeclineSettings,
    pub grounding: GroundingSettings,
    pub lexicon: Option<Arc<dyn Lexicon>>,
}

/// What happens in a run, as it happens. Every output is drawn from these.
#[derive(Debug, Clone)]
pub(crate) enum Event {
    Thinking(String),
    /// Accepted, and about to run: its outcome is not known yet.
    Decided(Box<Decision>),
    /// Its tool has returned, or it was rejected.
    Settled(Box<Decision>),
    Text(String),
    CardPlaced(Placement),
}

#[async_trait]
pub(crate) trait Observer: Send {
    /// `run` already holds what the event tells.
    async fn notice(&mut self, event: Event, run: &Run);
}

struct Unobserved;

#[async_trait]
impl Observer for Unobserved {
    async fn notice(&mut self, _: Event, _: &Run) {}
}

impl Agent {
    pub(crate) fn new<I: Insight>(parts: AgentParts, toolbox: Toolbox) -> Result<Self, SetupError> {
        let augmenter = Augmenter::new::<I>(decline::add_to(toolbox, parts.decline))?;
        let tools = augmenter.tools.iter().map(|tool| &tool.entry);
        Ok(Self {
            spellings: Spellings::of(tools.map(|tool| (tool.name, tool.guide.called.as_slice()))),
            prompt: Prompt::new(&augmenter, parts.prompt, &parts.settings, parts.context_size),
            model: parts.model,
            model_name: parts.model_name,
            augmenter,
            settings: parts.settings,
            vocabulary: Vocabulary::new(&parts.grounding),
            lexicon: parts.lexicon,
            narrowed_grammars: Mutex::default(),
        })
    }

    /// Answers one question. Each decision is logged through `tracing` before its tool runs.
    pub async fn ask(&self, question: &str) -> Run {
        let mut run = Run::begin(question.to_owned(), None);
        crate::explain::log::question(&run);
        self.answer(&mut run, &[], &mut Unobserved, std::future::pending()).await;
        crate::explain::log::ending(&run);
        run
    }

    /// Takes `run` to its end, unless `cancelled` comes first. `history` is oldest first.
    pub(crate) async fn answer(
        &self,
        run: &mut Run,
        history: &[Run],
        observer: &mut dyn Observer,
        cancelled: impl Future<Output = ()>,
    ) {
        run.model.clone_from(&self.model_name);
        Session::new(self, run, history, observer).run(cancelled).await;
    }

    /// The grammar of a run's first call, where it differs from question to question.
    async fn narrowed_grammar(
        &self,
        question: &str,
        history: &[Run],
    ) -> Option<Arc<Encoded<Value>>> {
        let applies =
            self.settings.narrow_arguments && self.settings.tool_mode() == ToolMode::Constrained;
        let lexicon = self.lexicon.as_deref().filter(|_| applies)?;
        let supplies = Supplies::of(question, history, lexicon).await;
        let mut kept = self.narrowed_grammars.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() > MOST_GRAMMARS_KEPT {
            kept.clear();
        }
        let build = |supplies: &Supplies| Arc::new(grammar::of(&self.augmenter, Some(supplies)));
        Some(Arc::clone(kept.entry(supplies).or_insert_with_key(build)))
    }

    pub(crate) fn definitions(&self) -> Vec<ToolDefinition> {
        self.augmenter.definitions()
    }

    /// The tools with their examples, for the record of what a run saw.
    pub(crate) fn describe_tools(&self) -> Value {
        let tools = self.definitions().into_iter().zip(&self.augmenter.tools);
        tools
            .map(|(definition, tool)| {
                let mut described = json!(definition);
                described["examples"] = json!(tool.entry.guide.examples);
                described["called"] = json!(tool.entry.guide.called);
                described
            })
            .collect()
    }

    pub(crate) async fn check_model(&self) -> Result<(), ModelError> {
        self.model.check(self.settings.tool_mode() == ToolMode::Native).await
    }

    /// Loads the model and has it read the part of the prompt that every question shares.
    pub(crate) async fn warm_up(&self) -> Result<(), ModelError> {
        let request = ChatRequest {
            system: self.prompt.system(),
            messages: &[Message::User("Ready?".to_owned())],
            form: self.prompt.decision_form(),
            max_tokens: 1,
        };
        self.model.chat(&request).await?.try_for_each(async |_| Ok(())).await
    }
}
