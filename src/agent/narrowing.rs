//! Which optional arguments a question can supply. A small model fills in any that it is offered,
//! so the grammar of a run's first call leaves the others out. Every tool stays on offer.

use serde_json::Value;

use super::grounding::has_number;
use crate::runs::Run;
use crate::text;
use crate::tool::{Lexicon, Mention};

const LIST_MARKS: [char; 6] = [',', ';', '&', '+', '/', '\n'];
const LIST_WORDS: [&str; 10] =
    ["and", "or", "vs", "versus", "plus", "than", "with", "compare", "well", "also"];

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Supplies {
    has_number: bool,
    has_list: bool,
    mentions: Vec<Mention>,
}

pub enum Offer<'a> {
    Any,
    OneOf(&'a Mention),
    Withheld,
}

impl Supplies {
    /// A follow-up can lean on the thread's earlier questions, so they count too.
    pub async fn of(question: &str, history: &[Run], lexicon: &dyn Lexicon) -> Self {
        let earlier: Vec<_> = history.iter().map(|run| run.query.as_str()).collect();
        let asked = || earlier.iter().copied().chain([question]);
        Self {
            has_number: asked().any(has_number),
            has_list: asked().any(has_list),
            // If the stock cannot be read, the tool will say so.
            mentions: lexicon.mentions(question, &earlier.join(" ")).await.unwrap_or_default(),
        }
    }

    pub fn offer(&self, argument: &str, property: &Value) -> Offer<'_> {
        let mention = self.mentions.iter().find(|mention| mention.argument == argument);
        match (mention, property["type"].as_str()) {
            (Some(mention), _) if mention.values.is_empty() => Offer::Withheld,
            (Some(mention), _) => Offer::OneOf(mention),
            (None, Some("number" | "integer")) if !self.has_number => Offer::Withheld,
            (None, Some("array")) if !self.has_list => Offer::Withheld,
            (None, _) => Offer::Any,
        }
    }
}

fn has_list(question: &str) -> bool {
    let codes = question.split_whitespace().filter(|word| word.contains(char::is_numeric));
    let folded = text::fold(question);
    codes.count() > 1
        || question.contains(LIST_MARKS)
        || folded.split(|c: char| !c.is_alphanumeric()).any(|word| LIST_WORDS.contains(&word))
}
