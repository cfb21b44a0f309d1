//! Saying so when a question may have been misread, and offering the other readings.

mod readings;
mod signals;

use serde::{Deserialize, Serialize};

use super::DECLINE;
use super::deliberation::Deliberation;
use crate::runs::{Decision, Doubt, DoubtOption, Signal, SignalKind};
use crate::text::shorten;
use crate::tool::Unsettled;

const MOST_CANDIDATES: usize = 6;
const MOST_READINGS: usize = 3;

/// The `[doubt]` table. `config/defaults.toml` explains each key.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoubtSettings {
    pub signals: bool,
    pub think_again: bool,
    pub least_agreement: f64,
    pub convincing_similarity: f64,
    pub least_similarity: f64,
    pub least_probability: f64,
    pub least_confidence: f64,
}

impl Deliberation<'_> {
    /// The doubt that is left once `calls` have run, with what their results left unsettled.
    pub fn doubt(
        &self,
        calls: &[&Decision],
        unsettled: &[(&Decision, &Unsettled)],
    ) -> Option<Doubt> {
        let first = calls.first()?;
        let mut signals: Vec<_> = calls.iter().flat_map(|call| &call.signals).cloned().collect();
        // A later call may have taken up what the first left out.
        signals.retain(|signal| signal.kind != SignalKind::Ignored);
        signals.extend(self.ignored(calls));

        let (mut sentences, mut options) = (Vec::new(), Vec::new());
        if !signals.is_empty() {
            sentences.push(self.how_it_was_read(first, &signals));
        }
        for (call, unsettled) in unsettled {
            let (sentence, offered) = self.to_settle(call, unsettled);
            sentences.extend((!sentences.contains(&sentence)).then_some(sentence));
            options.extend(offered);
        }
        if !signals.is_empty() {
            options.extend(self.other_readings(Some(first)).into_iter().take(MOST_READINGS));
        }
        (!sentences.is_empty())
            .then(|| Doubt { message: sentences.join(" "), options: distinct(options) })
    }

    /// For a run in which every call had a name or a number that nobody gave.
    pub fn not_understood(&self) -> Doubt {
        let message = "I could not tell from your words what to look up, so I have no answer. \
            Please name the product, and give any quantity in figures.";
        let options = self.other_readings(None).into_iter().take(MOST_READINGS).collect();
        Doubt { message: message.to_owned(), options }
    }

    fn how_it_was_read(&self, call: &Decision, signals: &[Signal]) -> String {
        let mut text = "I am not sure that I understood.".to_owned();
        match self.reading(&call.tool, &call.arguments) {
            Some(reading) => text += &format!(" I answered this: \"{reading}\""),
            None if call.tool == DECLINE => text += " I may be wrong to decline.",
            None => {}
        }
        // The other signals speak of examples and probabilities, which only an engineer needs.
        let for_askers =
            |it: &&Signal| matches!(it.kind, SignalKind::Ignored | SignalKind::Reworded);
        text.extend(signals.iter().filter(for_askers).map(|signal| format!(" {}", signal.detail)));
        text
    }

    fn to_settle(&self, call: &Decision, unsettled: &Unsettled) -> (String, Vec<DoubtOption>) {
        match unsettled {
            Unsettled::Choice { name, question, candidates } => {
                let options = candidates.iter().filter_map(|it| self.renamed(call, name, it));
                (question.clone(), options.take(MOST_CANDIDATES).collect())
            }
            Unsettled::Missing { argument, question, candidates } => {
                let options = candidates.iter().filter_map(|it| self.completed(call, argument, it));
                (question.clone(), options.take(MOST_CANDIDATES).collect())
            }
            Unsettled::NotFound { name } => {
                let asked = &self.conversation.asked;
                let known = asked.names.iter().map(|known| asked.text_of(&known.words));
                let parts = known.filter(|part| part != name && name.contains(part));
                let sentence = format!(
                    "I searched for \"{}\", but it may go by another name.",
                    shorten(name, 60)
                );
                let renamed = parts.filter_map(|part| self.renamed(call, name, part));
                (sentence, renamed.chain(self.unnamed(call, name)).collect())
            }
            Unsettled::Unanswered(cause) => (cause.clone(), Vec::new()),
        }
    }
}

fn distinct(options: Vec<DoubtOption>) -> Vec<DoubtOption> {
    let mut kept: Vec<DoubtOption> = Vec::new();
    for option in options {
        if kept.iter().all(|it| it.query != option.query) {
            kept.push(option);
        }
    }
    kept
}
