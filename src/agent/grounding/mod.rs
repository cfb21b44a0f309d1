//! Checks prose against the facts of a run's results, in code and without knowing the domain.

mod dates;
mod evidence;
mod judge;
mod numbers;
mod reading;
#[cfg(test)]
mod tests;
mod ties;
mod tokens;
mod vocabulary;

pub use vocabulary::{GroundingSettings, Vocabulary};

use crate::runs::{ClaimKind, Unsupported};
use crate::tool::{Lexicon, ToolOutput};
use evidence::Evidence;
use reading::{Meaning, Sentence};
use ties::Carried;

/// Checks the sentences of one answer, in order.
pub struct Checker {
    evidence: Evidence,
    carried: Carried,
}

impl Checker {
    pub fn new<'a>(
        results: impl Iterator<Item = &'a ToolOutput>,
        question: &str,
        vocabulary: &Vocabulary,
    ) -> Self {
        Self { evidence: Evidence::new(results, question, vocabulary), carried: Carried::default() }
    }

    /// The claims of `text` that the results do not support.
    pub async fn check(
        &mut self,
        text: &str,
        vocabulary: &Vocabulary,
        lexicon: Option<&dyn Lexicon>,
    ) -> Vec<Unsupported> {
        let sentence = Sentence::read(text, &self.evidence, vocabulary);
        let mut unsupported =
            judge::unsupported(&sentence, &self.evidence, vocabulary, &self.carried);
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
        unsupported
    }
}

/// The figures and statuses that a reason states as fact, which nothing can support before a look-up.
pub fn assertions(reason: &str, question: &str, vocabulary: &Vocabulary) -> Vec<String> {
    let nothing = Evidence::default();
    let asked = Sentence::read(question, &nothing, vocabulary);
    let mut asserted = Vec::new();
    for text in reason.split_inclusive(['\n', ';']).flat_map(|part| part.split_inclusive(". ")) {
        let sentence = Sentence::read(text, &nothing, vocabulary);
        let inquires =
            sentence.tokens.iter().any(|token| vocabulary.inquiry_words.contains(&token.key));
        for item in &sentence.items {
            let from_question = asked.items.iter().any(|other| other.meaning == item.meaning);
            let is_assertion = match item.meaning {
                // "One product" describes the question.
                Meaning::Number { .. } if sentence.key(item).starts_with(char::is_alphabetic) => {
                    !from_question && !inquires
                }
                Meaning::Number { .. } | Meaning::Date(_) => !from_question,
                Meaning::Label(_) => !inquires,
                _ => false,
            };
            asserted.extend(is_assertion.then(|| sentence.text(item).to_owned()));
        }
    }
    asserted
}
