//! Writing the response: the model's prose as far as it is supported, else the tools' own sentences.

use super::grounding::Checker;
use super::session::Session;
use super::{Event, markers};
use crate::runs::{Grounding, GroundingStatus, Limit, Placement};
use crate::text;

/// The model's prose of one turn.
#[derive(Default)]
pub struct Draft {
    text: String,
    checker: Option<Checker>,
    /// Sentences with no facts, and the cards that they place. They are held until a sentence with
    /// facts passes, since they may lead up to a false claim, or be unclosed thinking.
    waiting: Vec<(String, Vec<usize>)>,
    /// Once a sentence fails, the rest is withheld too: it may build on the false one.
    withheld: bool,
    informed: bool,
    released: bool,
    /// What was released before a late `</think>`.
    said_before: String,
}

impl Session<'_> {
    /// Releases a sentence of the model's, if the results support it.
    pub(super) async fn offer(&mut self, sentence: &str) {
        let (sentence, cards) = markers::strip(&text::without_controls(sentence));
        self.draft.text.push_str(&sentence);
        let mut informs = !sentence.trim().is_empty();
        if self.agent.settings.check_answers {
            let results = Vec::from_iter(self.results.iter().map(|(_, output)| output));
            let (question, vocabulary) = (&self.run.query, &self.agent.vocabulary);
            let checker = &mut self.draft.checker;
            let checker =
                checker.get_or_insert_with(|| Checker::new(&results, question, vocabulary));
            match checker.check(&sentence, &results, vocabulary) {
                Ok(says_something) => informs = says_something,
                Err(unsupported) => {
                    self.draft.withheld = true;
                    self.run.grounding.unsupported.extend(unsupported);
                }
            }
        }
        if self.draft.withheld {
            self.run.grounding.status = GroundingStatus::Replaced;
            self.run.grounding.draft = Some(self.draft.text.trim().to_owned());
            return;
        }
        self.draft.waiting.extend([(String::new(), cards.before), (sentence, cards.after)]);
        if informs {
            self.draft.informed = true;
            self.release().await;
        }
    }

    /// Ends the draft with these sentences. False where the tools' own must follow, because the
    /// draft was withheld or told the asker nothing.
    pub(super) async fn finish_draft(&mut self, rest: Vec<String>) -> bool {
        for sentence in rest {
            self.offer(&sentence).await;
        }
        if !self.draft.withheld {
            self.release().await;
        }
        self.draft.informed && !self.draft.withheld
    }

    async fn release(&mut self) {
        for (sentence, cards) in std::mem::take(&mut self.draft.waiting) {
            if !sentence.trim().is_empty() && !self.draft.said_before.contains(sentence.trim()) {
                let text = if self.draft.released { sentence } else { self.following(&sentence) };
                self.draft.released = true;
                self.say(text).await;
            }
            for number in cards {
                self.place_card(number).await;
            }
        }
    }

    /// Forgets prose that turned out to be the model's thinking. What was released stays: it passed
    /// the checks, and a stream cannot take it back.
    pub(super) fn restart_draft(&mut self) {
        self.draft = Draft { said_before: self.run.response.clone(), ..Draft::default() };
        if self.run.grounding.status == GroundingStatus::Replaced {
            self.run.grounding = Grounding::default();
        }
    }

    async fn place_card(&mut self, number: usize) {
        let result = number.checked_sub(1).and_then(|index| self.results.get(index));
        let Some((id, _)) = result.filter(|(_, output)| output.card.is_some()) else { return };
        if self.run.placements.iter().all(|placed| placed.decision_id != *id) {
            let offset = self.run.response.chars().count();
            let placement = Placement { decision_id: id.clone(), offset };
            self.run.placements.push(placement.clone());
            self.notify(Event::CardPlaced(placement)).await;
        }
    }

    /// Answers in the tools' own words, saying so where a limit was the cause.
    pub(super) async fn answer_from_results(&mut self, limit: Option<Limit>) {
        self.run.limit = limit;
        let sentences = self.results.iter().map(|(_, output)| output.sentence.clone());
        let sentences: Vec<_> = sentences.chain(limit.and_then(notice)).collect();
        for sentence in sentences {
            if !self.run.response.contains(&sentence) {
                // A model often begins by repeating the tool, and that need not be said twice.
                let unsaid = sentence.strip_prefix(&format!("{} ", self.run.response));
                self.say(self.following(unsaid.unwrap_or(&sentence))).await;
            }
        }
    }

    /// A model tends to leave out which days its figures are for.
    pub(super) async fn state_methods(&mut self) {
        let methods = self.results.iter().filter_map(|(_, output)| output.method.clone());
        for method in Vec::from_iter(methods) {
            if !self.run.response.contains(&method) {
                self.say(self.following(&method)).await;
            }
        }
    }

    /// `text` as it follows what has been said so far.
    fn following(&self, text: &str) -> String {
        let space = match self.run.response.chars().last() {
            None => "",
            Some('.' | '!' | '?') => " ",
            Some(_) => "\n",
        };
        format!("{space}{}", text.trim_start())
    }

    async fn say(&mut self, text: String) {
        self.run.response.push_str(&text);
        self.notify(Event::Text(text)).await;
    }
}

fn notice(limit: Limit) -> Option<String> {
    let cause = match limit {
        Limit::Steps => "The step limit was reached",
        Limit::Tokens => "The token limit was reached",
        Limit::Time => "The time limit was reached",
        Limit::Context => "The model's context limit was reached",
        Limit::Retries => "A further call stayed unusable up to the retry limit",
        Limit::ModelFailure => "The model failed before it finished",
        // The model only repeated a call, so no result is missing and no notice is needed.
        Limit::RepeatedCall => return None,
    };
    Some(format!("({cause}, so this is what had been looked up by then.)"))
}
