//! The loop that takes a question through the model and the tools to a checked answer.

mod answer;
mod arguments;
mod call_keys;
mod decline;
mod deliberation;
mod dispatch;
mod doubt;
mod ending;
mod examples;
mod execution;
mod grammar;
mod grounding;
mod inquiry;
mod json_parts;
mod markers;
mod numbers;
mod outside_call;
mod probability;
mod probe;
mod prompt;
mod question;
mod reply;
mod session;
mod settings;
mod template;
mod text_calls;
mod tokens;
mod tool_list;
mod tool_picker;
mod turn;

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::TryStreamExt;
use serde_json::{Value, json};

pub(crate) use arguments::ArgumentKinds;
pub(crate) use decline::DECLINE;
pub(crate) use doubt::DoubtSettings;
pub(crate) use examples::MOST_WEIGHED;
pub(crate) use execution::Access;
pub(crate) use grounding::GroundingSettings;
pub use inquiry::{Inquiry, RunEvent};
pub(crate) use probe::{Choice, Probe};
pub(crate) use question::Language;
pub(crate) use settings::{
    AgentSettings, Answers, DeclineSettings, ExampleSettings, PromptSettings, ToolMode,
};

use crate::explain::{Augmenter, InsightShape, SetupError};
use crate::model::{ChatModel, ChatRequest, Message, ModelError, ReplyForm, ToolDefinition};
use crate::runs::{Decision, Doubt, Placement, Run};
use crate::tool::{Lexicon, ToolSpec, Toolbox, Toolset};
use examples::{Bank, Entry};
use grounding::Vocabulary;
use probability::Spellings;
use prompt::Prompt;
use session::Session;
use tool_picker::ToolPicker;

/// Answers questions with a model and a set of tools, and records why each tool was called.
pub struct Agent {
    model: Arc<dyn ChatModel>,
    model_name: String,
    augmenter: Augmenter,
    /// What runs each of the augmenter's tools, in the same order.
    toolsets: Vec<Arc<dyn Toolset>>,
    picker: ToolPicker,
    spellings: Spellings,
    prompt: Prompt,
    bank: Bank,
    settings: AgentSettings,
    examples: ExampleSettings,
    doubt: DoubtSettings,
    kinds: ArgumentKinds,
    language: Language,
    vocabulary: Vocabulary,
    lexicon: Option<Arc<dyn Lexicon>>,
}

/// Everything that an agent is built from, apart from its tools.
pub(crate) struct AgentParts {
    pub model: Arc<dyn ChatModel>,
    pub model_name: String,
    pub context_size: u32,
    pub settings: AgentSettings,
    pub prompt: PromptSettings,
    pub examples: ExampleSettings,
    /// The text of `config/examples.toml`, or none for tools that it is not about.
    pub built_in_examples: &'static str,
    pub doubt: DoubtSettings,
    pub kinds: ArgumentKinds,
    pub language: Language,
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
    /// Its words follow as text.
    Doubted(Doubt),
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
    pub(crate) fn new(
        parts: AgentParts,
        toolbox: Toolbox,
        insight: InsightShape,
    ) -> Result<Self, SetupError> {
        let (specs, toolsets): (Vec<_>, _) =
            decline::add_to(toolbox, parts.decline).tools.into_iter().unzip();
        let augmenter = Augmenter::new(specs, insight)?;
        let picker = ToolPicker::new(
            augmenter.specs(),
            parts.settings.most_mcp_tools,
            &parts.language.fillers,
        );
        let always_offered = || augmenter.specs().filter(|spec| picker.always_offers(spec));
        let mut entries = examples::from_guides(&augmenter, &parts.kinds, &parts.language);
        let built_in = examples::read_built_in(parts.built_in_examples, &parts.language);
        entries.extend(built_in.map_err(SetupError)?);
        let fixed = match parts.examples.fixed.as_slice() {
            // A guide's examples are few, and may be for a later call, so the model sees them all.
            [] if parts.built_in_examples.is_empty() => {
                examples::in_turn(&entries, always_offered())
            }
            questions => examples::that_ask(&entries, questions).map_err(SetupError)?,
        };
        let called = augmenter.specs().map(|it| (it.name.as_str(), it.guide.called.as_slice()));
        Ok(Self {
            spellings: Spellings::of(called),
            prompt: Prompt::new(
                &augmenter,
                &picker,
                parts.prompt,
                fixed,
                &parts.settings,
                parts.context_size,
            ),
            bank: Bank::new(entries, parts.kinds.clone()),
            model: parts.model,
            model_name: parts.model_name,
            augmenter,
            toolsets,
            picker,
            settings: parts.settings,
            examples: parts.examples,
            doubt: parts.doubt,
            kinds: parts.kinds,
            language: parts.language,
            vocabulary: Vocabulary::new(&parts.grounding),
            lexicon: parts.lexicon,
        })
    }

    /// Takes `run` to its end, unless `cancelled` comes first. `history` is oldest first.
    pub(crate) async fn answer(
        &self,
        run: &mut Run,
        history: &[Run],
        access: Access,
        observer: &mut dyn Observer,
        cancelled: impl Future<Output = ()>,
    ) {
        run.model.clone_from(&self.model_name);
        Session::new(self, run, history, access, observer).run(cancelled).await;
    }

    /// Narrows an argument after the examples were checked, since theirs are other values.
    pub(crate) fn require_one_of(&mut self, tool: &str, argument: &str, values: &[String]) {
        for tool in self.augmenter.tools.iter_mut().filter(|it| it.spec.name == tool) {
            for schema in [&mut tool.spec.schema, &mut tool.schema] {
                schema["properties"][argument]["enum"] = json!(values);
                let required = schema.entry("required").or_insert(json!([])).as_array_mut();
                required.into_iter().for_each(|required| required.push(argument.into()));
            }
        }
    }

    /// The built-in examples and the config's.
    pub(crate) fn standing_examples(&self) -> impl Iterator<Item = &Entry> {
        self.bank.standing()
    }

    pub(crate) fn timeout_seconds(&self) -> u32 {
        self.settings.timeout_seconds
    }

    pub(crate) fn definitions(&self) -> Vec<ToolDefinition> {
        self.augmenter.definitions()
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&ToolSpec> {
        self.augmenter.tool(name)
    }

    /// Whether the argument kinds and the built-in examples were written for this tool. If not,
    /// its `limit` or `search` may mean anything, and examples of other tools are no sign against it.
    fn knows_arguments_of(&self, tool: &str) -> bool {
        !self.kinds.is_empty() && self.tool(tool).is_some_and(|spec| !spec.is_foreign())
    }

    /// The tools with their examples, for the record of what a run saw.
    pub(crate) fn describe_tools(&self) -> Value {
        let tools = self.definitions().into_iter().zip(&self.augmenter.tools);
        tools
            .map(|(definition, tool)| {
                let mut described = json!(definition);
                described["examples"] = json!(tool.spec.guide.examples);
                described["called"] = json!(tool.spec.guide.called);
                described["reading"] = json!(tool.spec.guide.reading);
                described
            })
            .collect()
    }

    pub(crate) async fn check_model(&self) -> Result<(), ModelError> {
        self.model.check(self.settings.tool_mode() == ToolMode::Native).await
    }

    /// Loads the model and has it read the part of the prompt that every question shares.
    pub(crate) async fn warm_up(&self) -> Result<(), ModelError> {
        self.bank.index();
        let grammar = grammar::of(self, &[], None, None);
        let tools = self.prompt.native_tools.as_slice();
        let request = ChatRequest {
            system: self.prompt.system(),
            messages: &[Message::User("Ready?".to_owned())],
            form: if tools.is_empty() {
                ReplyForm::Grammar(&grammar)
            } else {
                ReplyForm::Tools(tools)
            },
            max_tokens: 1,
        };
        self.model.chat(&request).await?.try_for_each(async |_| Ok(())).await
    }
}
