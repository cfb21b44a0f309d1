//! Checks prose against the facts of a run's results, in code and without knowing the domain.

mod cues;
mod dates;
mod evidence;
mod judge;
mod reading;
#[cfg(test)]
mod tests;
mod ties;
mod vocabulary;

pub use vocabulary::{GroundingSettings, Vocabulary};

use super::{numbers, tokens};
use crate::runs::{ClaimKind, Unsupported};
use crate::tool::{LEADER, Lexicon, RANK, ToolOutput};
use evidence::Evidence;
use reading::{Meaning, Sentence};
use ties::Carried;

/// Checks the sentences of one answer, in order.
pub struct Checker {
    evidence: Evidence,
    carried: Carried,
    has_named_a_leader: bool,
}

/// What the check found in one sentence.
pub struct Finding {
    pub unsupported: Vec<Unsupported>,
    /// False for a sentence that says nothing a result could bear out, such as a greeting or a heading.
    pub informs: bool,
}

impl Checker {
    pub fn new<'a>(
        results: impl Iterator<Item = &'a ToolOutput>,
        question: &str,
        vocabulary: &Vocabulary,
    ) -> Self {
        let evidence = Evidence::new(results, question, vocabulary);
        Self { evidence, carried: Carried::default(), has_named_a_leader: false }
    }

    pub async fn check(
        &mut self,
        text: &str,
        vocabulary: &Vocabulary,
        lexicon: Option<&dyn Lexicon>,
    ) -> Finding {
        let sentence = Sentence::read(text, &self.evidence, vocabulary);
        let mut unsupported =
            judge::unsupported(&sentence, &self.evidence, vocabulary, &self.carried);
        unsupported.extend(self.out_of_rank(&sentence));
        self.carried.advance(&sentence);

        let strangers: Vec<_> =
            sentence.items.iter().filter(|item| item.meaning == Meaning::Stranger).collect();
        let keys: Vec<_> = strangers.iter().map(|item| sentence.key(item).to_owned()).collect();
        if let (Some(lexicon), false) = (lexicon, keys.is_empty()) {
            // A word that cannot be checked does not pass.
            let names = lexicon.naming_words(&keys).await.unwrap_or(keys);
            let named = strangers
                .into_iter()
                .filter(|item| names.iter().any(|name| name == sentence.key(item)));
            unsupported.extend(named.map(|item| sentence.claim(ClaimKind::Name, item)));
        }
        let informs = sentence.items.iter().any(|item| match &item.meaning {
            Meaning::Number { .. } | Meaning::Date(_) | Meaning::Label(_) | Meaning::Text(_) => {
                true
            }
            // In a list of several, naming one is the information. So is naming what was not found.
            Meaning::Mention(subjects) => {
                self.evidence.whole.has_kind(evidence::COUNT)
                    || subjects.iter().all(|&subject| !self.evidence.named[subject].has_figures())
            }
            _ => false,
        });
        Finding { unsupported, informs: informs && !sentence.is_heading() }
    }

    /// An answer that starts in the middle of a ranking passes that entry off as the top one.
    fn out_of_rank(&mut self, sentence: &Sentence<'_>) -> Option<Unsupported> {
        for item in &sentence.items {
            let Some(subjects) = ties::mention(item).filter(|it| !it.is_empty()) else { continue };
            let mut named = subjects.iter().map(|&subject| &self.evidence.named[subject]);
            self.has_named_a_leader |= named.clone().any(|known| known.has_label(LEADER));
            if !self.has_named_a_leader && named.all(|known| known.has_kind(RANK)) {
                return Some(sentence.claim(ClaimKind::Name, item));
            }
        }
        None
    }
}

/// The figures and statuses that a reason states as fact, which nothing can support before a look-up.
pub fn assertions(reason: &str, question: &str, vocabulary: &Vocabulary) -> Vec<String> {
    let nothing = Evidence::default();
    let asked = Sentence::read(question, &nothing, vocabulary);
    let mut asserted = Vec::new();
    for text in reason.split_inclusive(['\n', ';']).flat_map(|part| part.split_inclusive(". ")) {
        let sentence = Sentence::read(text, &nothing, vocabulary);
        for item in &sentence.items {
            let from_question = asked.items.iter().any(|other| other.meaning == item.meaning);
            let clause =
                sentence.tokens[..item.tokens.start].rsplit(|token| token.key == ",").next();
            let mut clause = clause
                .unwrap_or_default()
                .iter()
                .map(|token| token.key.as_str())
                .skip_while(|key| *key == "which");
            // "It is low" states something; "they ask if it is low" and "one product" describe the question.
            let states = clause.clone().any(|key| ["is", "are", "has", "have"].contains(&key))
                && !clause.any(|key| vocabulary.inquiry_words.contains(key));
            let is_assertion = match item.meaning {
                Meaning::Number { .. } if sentence.key(item).starts_with(char::is_alphabetic) => {
                    states && !from_question
                }
                Meaning::Number { .. } | Meaning::Date(_) => !from_question,
                Meaning::Label(_) => states,
                _ => false,
            };
            asserted.extend(is_assertion.then(|| sentence.text(item).to_owned()));
        }
    }
    asserted
}
