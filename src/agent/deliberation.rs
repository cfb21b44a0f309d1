//! What a run knows about its question: how it is worded, and which examples are near it.

use serde_json::value::RawValue;

use super::arguments::{ArgumentKind, Conversation, Sources};
use super::examples::{Near, Nearest};
use super::question::Asked;
use super::{Agent, DECLINE, grammar};
use crate::runs::{Decision, ExampleSource, Run};
use crate::tool::{ToolSpec, schema};

pub struct Deliberation<'a> {
    pub agent: &'a Agent,
    pub conversation: Conversation<'a>,
    pub nearest: Nearest,
    /// The examples in the prompt now, nearest first.
    pub shown: Vec<Near>,
    /// The tools that this question is offered besides those that every one is.
    pub picked_tools: Vec<String>,
    /// The call that was doubted, once the model has been asked to think again.
    pub set_aside: Option<Decision>,
}

impl Agent {
    pub(super) async fn read_conversation<'a>(
        &'a self,
        question: &str,
        history: &'a [Run],
    ) -> Conversation<'a> {
        let read = |text: &str| Asked::new(text, &self.language, &self.bank);
        let mut asked = read(question);
        if let Some(lexicon) = &self.lexicon {
            let earlier: Vec<_> = history.iter().map(|run| run.query.as_str()).collect();
            asked.look_up(&**lexicon, &earlier.join(" ")).await;
        }
        let earlier = history.iter().map(|run| read(&run.query)).collect();
        Conversation { asked, earlier, history, kinds: &self.kinds }
    }
}

/// The history to show the model. It is empty when the question is one of the options that the last
/// answer offered, since the misread turn would only mislead again.
pub fn relevant_history<'a>(question: &str, history: &'a [Run]) -> &'a [Run] {
    let doubt = history.last().and_then(|run| run.doubt.as_ref());
    let is_an_option = doubt.is_some_and(|it| it.options.iter().any(|it| it.query == question));
    if is_an_option { &[] } else { history }
}

impl<'a> Deliberation<'a> {
    pub async fn begin(agent: &'a Agent, question: &str, history: &'a [Run]) -> Self {
        let history = relevant_history(question, history);
        let conversation = agent.read_conversation(question, history).await;
        let may_name = !history.is_empty() || !conversation.asked.spans().is_empty();
        let wording = conversation.asked.wording();
        let previous = conversation.previous_meaning();
        let mut nearest = agent.bank.index().nearest(&wording, previous.as_ref(), may_name);
        // The built-in examples decline whatever is not about stock, which another tool may answer.
        if agent.picker.has_a_tool_for(question) {
            nearest.retain(|it| it.tool != DECLINE || it.source != ExampleSource::BuiltIn);
        }
        let leaders = nearest.first(1);
        let last_call = history.last().and_then(|run| run.accepted().last());
        let of_examples = leaders.iter().map(|near| near.entry.tool.as_str());
        let wanted: Vec<_> = of_examples.chain(last_call.map(|call| call.tool.as_str())).collect();
        let picked_tools = agent.picker.pick(question, &wanted);
        nearest.retain(|entry| {
            let is_on_offer = |spec| agent.picker.always_offers(spec);
            picked_tools.contains(&entry.tool) || agent.tool(&entry.tool).is_some_and(is_on_offer)
        });
        let (shown, set_aside) = (Vec::new(), None);
        let mut begun = Self { agent, conversation, nearest, shown, picked_tools, set_aside };
        begun.show_first_examples();
        begun
    }

    pub fn show_first_examples(&mut self) {
        self.show(self.nearest.first(self.agent.examples.shown));
    }

    pub fn think_again(&mut self, doubted: Decision) {
        self.show(self.nearest.varied(self.agent.examples.shown_in_doubt));
        self.set_aside = Some(doubted);
    }

    /// A guide's example that every prompt starts with is not shown again.
    fn show(&mut self, examples: Vec<Near>) {
        let fixed = self.agent.prompt.fixed.iter().filter(|it| it.source == ExampleSource::Config);
        self.shown = examples;
        self.shown.retain(|near| fixed.clone().all(|it| it.question != near.entry.question));
    }

    /// The grammar of the next call. `is_first_try` lets the model translate a name.
    pub fn grammar(&self, has_results: bool, is_first_try: bool) -> Box<RawValue> {
        let narrows = self.agent.settings.narrow_arguments && !self.agent.kinds.is_empty();
        let offers = narrows.then(|| match has_results {
            true => self.conversation.later_offers(),
            false => self.conversation.offers(is_first_try, &self.shown),
        });
        let prompt = &self.agent.prompt;
        let pattern =
            prompt.words.reason_pattern.as_ref().filter(|_| !has_results).and_then(|pattern| {
                let quotes = self.conversation.asked.quotes();
                (!quotes.is_empty()).then(|| pattern.replace("QUOTE", &quotes.join("|")))
            });
        grammar::of(self.agent, &self.picked_tools, offers.as_ref(), pattern)
    }

    /// Holds an admitted call's arguments against the conversation and `results`. It may mend them.
    pub async fn check(&self, decision: &mut Decision, results: Vec<&str>) -> Result<(), String> {
        let Agent { augmenter, kinds, settings, .. } = self.agent;
        let known = |spec: &&ToolSpec| self.agent.knows_arguments_of(&spec.name);
        let Some(tool) = augmenter.tool(&decision.tool).filter(known) else { return Ok(()) };
        kinds.strip_controls(&mut decision.arguments);
        self.conversation.complete(decision, &tool.schema, &self.agent.language);
        if !settings.check_arguments {
            return Ok(());
        }
        let examples = self.shown.iter().map(|near| &*near.entry).chain(&self.agent.prompt.fixed);
        let sources = Sources {
            lexicon: self.agent.lexicon.as_deref(),
            language: &self.agent.language,
            results,
            example_names: examples
                .flat_map(|it| kinds.names(&it.arguments))
                .map(|it| it.1)
                .collect(),
        };
        let mut arguments = schema::properties(&tool.schema).map(|(name, _)| name.as_str());
        let unit = arguments.find(|name| kinds.of(name) == Some(ArgumentKind::Unit));
        self.conversation.check_numbers(decision, unit, &sources)?;
        if let Some(arguments) = decision.arguments.as_object() {
            decision.signals = self.conversation.check_names(arguments, &sources).await?;
        }
        Ok(())
    }
}
