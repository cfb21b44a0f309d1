//! Holds each claim of a sentence against the facts of the subjects that it is about.

use chrono::Datelike;
use rust_decimal::Decimal;

use super::cues;
use super::evidence::{ANY_KIND, Evidence, Held, Known, KnownFact, Place};
use super::reading::{Item, Meaning, Sentence};
use super::ties::{self, Carried};
use super::vocabulary::{Label, Vocabulary};
use crate::runs::{ClaimKind, Unsupported};

const NEGATIONS: [&str; 12] = [
    "not", "no", "never", "nothing", "none", "neither", "isnt", "arent", "dont", "doesnt", "wasnt",
    "cannot",
];

/// A status after one of these is not a claim about the present.
const SUPPOSITIONS: [&str; 9] =
    ["if", "may", "might", "could", "will", "before", "avoid", "prevent", "risk"];

struct Judge<'a> {
    sentence: &'a Sentence<'a>,
    evidence: &'a Evidence,
    vocabulary: &'a Vocabulary,
    carried: &'a Carried,
}

pub fn unsupported(
    sentence: &Sentence<'_>,
    evidence: &Evidence,
    vocabulary: &Vocabulary,
    carried: &Carried,
) -> Vec<Unsupported> {
    let judge = Judge { sentence, evidence, vocabulary, carried };
    let items = sentence.items.iter().enumerate();
    items
        .filter_map(|(index, item)| Some(sentence.claim(judge.fault(index, item)?, item)))
        .collect()
}

impl Judge<'_> {
    fn fault(&self, index: usize, item: &Item) -> Option<ClaimKind> {
        let (kind, holds) = match &item.meaning {
            Meaning::Foreign(kind) => (*kind, false),
            Meaning::Number { values, currency: None } => {
                (ClaimKind::Quantity, self.number(index, values, false))
            }
            Meaning::Number { values, currency: Some(spellings) } => {
                let known =
                    spellings.iter().any(|spelling| self.evidence.words.contains(*spelling));
                (ClaimKind::Money, known && self.number(index, values, true))
            }
            Meaning::Date(readings) => {
                let fits = |fact: &KnownFact| matches!(fact.value, Held::Date(d) if readings.iter().any(|r| r.fits(d)));
                (ClaimKind::Date, self.some_fact(index, fits))
            }
            Meaning::Text(text) => {
                let place = Some(Place::Named(text.clone()));
                let held = Held::Text(text.clone());
                let untied = ties::of(self.sentence, index).is_empty();
                (
                    ClaimKind::Name,
                    untied
                        || self.some_fact(index, |fact| fact.value == held || fact.place == place),
                )
            }
            Meaning::Label(label) => {
                (ClaimKind::Status, self.label(index, &self.vocabulary.labels[*label]))
            }
            Meaning::Mention(subjects) => (ClaimKind::Status, self.fits_heading(subjects)),
            Meaning::Word if index == 0 => (ClaimKind::Status, self.opener(item)),
            Meaning::Word | Meaning::Stranger | Meaning::Break => return None,
        };
        (!holds).then_some(kind)
    }

    /// Whether `test` holds for everything that the claim is about, where that is a named subject.
    fn of_subjects(&self, claim: usize, test: impl Fn(&Known) -> bool) -> bool {
        let any_of = |subjects: &[usize]| {
            subjects.iter().any(|&subject| test(&self.evidence.named[subject]))
        };
        match (ties::of(self.sentence, claim).as_slice(), self.evidence.named.as_slice()) {
            ([], [only]) => test(only),
            ([], all) if self.carried.mentions.is_empty() => {
                !all.is_empty() && all.iter().all(&test)
            }
            ([], _) => self.carried.mentions.iter().all(|subjects| any_of(subjects)),
            (mentions, _) => mentions.iter().all(|subjects| any_of(subjects)),
        }
    }

    /// A fact of the result as a whole speaks for a subject only where the subject has none of its kind.
    fn some_fact(&self, claim: usize, fits: impl Fn(&KnownFact) -> bool) -> bool {
        let untied = ties::of(self.sentence, claim).is_empty();
        self.of_subjects(claim, |known| known.facts.iter().any(&fits))
            || self.evidence.whole.facts.iter().filter(|fact| fits(fact)).any(|fact| {
                untied
                    || fact.kind == ANY_KIND
                    || self.of_subjects(claim, |known| !known.has_kind(fact.kind))
            })
    }

    fn number(&self, claim: usize, values: &[Decimal], is_money: bool) -> bool {
        let around = &self.sentence.items[ties::surroundings(self.sentence, claim)];
        let cued = cues::announced(self.sentence, claim, self.vocabulary);
        let tied = !ties::of(self.sentence, claim).is_empty();
        let before = self.sentence.key_before(self.sentence.items[claim].tokens.start);
        self.some_fact(claim, |fact| {
            let equal = match fact.value {
                // A fall of 3 is a change of -3.
                Held::Number(n) => {
                    !is_money
                        && (values.contains(&n) || (fact.kind == "change" && values.contains(&-n)))
                }
                Held::Money(amount) => values.contains(&amount),
                Held::Date(date) => before == "in" && values.contains(&date.year().into()),
                _ => false,
            };
            let is_whole = self.evidence.whole.facts.iter().any(|whole| std::ptr::eq(whole, fact));
            let right_kind = !self.vocabulary.cues.contains_key(fact.kind)
                || cued.contains(fact.kind)
                || (cued.is_empty() && !(tied && is_whole));
            // In "5 of 77 products are low", the label belongs to the 5.
            equal && right_kind && (matches!(before, "of" | "the") || self.in_place(fact, around))
        })
    }

    /// A figure beside a location must be that location's, and one location's figure is not the total.
    fn in_place(&self, fact: &KnownFact, around: &[Item]) -> bool {
        let place_of = |item: &Item| match &item.meaning {
            Meaning::Text(text) => Some(Place::Named(text.clone())),
            Meaning::Label(label) => {
                Some(Place::Label(self.vocabulary.labels[*label].name.clone()))
            }
            _ => None,
        };
        let splits_this_kind = |place: &Place| {
            let mut facts = self.evidence.all().flat_map(|known| &known.facts);
            facts.any(|other| other.kind == fact.kind && other.place.as_ref() == Some(place))
        };
        let beside: Vec<Place> =
            around.iter().filter_map(place_of).filter(splits_this_kind).collect();
        match &fact.place {
            Some(place) if !beside.is_empty() => beside.contains(place),
            Some(place)
                if self.sentence.items.iter().filter_map(place_of).any(|named| named == *place) =>
            {
                true
            }
            Some(Place::Named(name)) => {
                name.iter().any(|word| self.evidence.question_words.contains(word))
            }
            Some(Place::Label(_)) => false,
            None => beside.is_empty(),
        }
    }

    fn label(&self, claim: usize, label: &Label) -> bool {
        let items = &self.sentence.items;
        let start = ties::surroundings(self.sentence, claim).start;
        let counted = start.checked_sub(1).is_some_and(|before| ties::is_number(&items[before]));
        let preceded_by = |words: &[&str]| {
            items[start..claim].iter().any(|item| words.contains(&self.sentence.key(item)))
        };
        if self.measures_a_number(claim) || preceded_by(&SUPPOSITIONS) {
            return true;
        }
        let negated = preceded_by(&NEGATIONS);
        let implied =
            |known: &Known| label.settings.implied_by.iter().any(|other| known.has_label(other));
        // "In stock" is true of a low product, but misleads unless the sentence also says low.
        let qualified = items
            .iter()
            .filter_map(ties::label)
            .any(|other| label.settings.implied_by.contains(&self.vocabulary.labels[other].name));
        let of_subjects = self.of_subjects(claim, |known| match negated {
            true => {
                known.has_kind(&label.settings.kind)
                    && !known.has_label(&label.name)
                    && !implied(known)
            }
            false => known.has_label(&label.name) || (implied(known) && qualified),
        });
        let whole = &self.evidence.whole;
        let place = Some(Place::Label(label.name.clone()));
        let count = whole.facts.iter().find(|fact| fact.place == place);
        let is_none = count.map(|fact| fact.value == Held::Number(Decimal::ZERO));
        let of_whole = match is_none {
            Some(is_none) => counted || is_none == negated,
            None if negated => {
                whole.has_kind(&label.settings.kind)
                    && self.evidence.all().all(|k| !k.has_label(&label.name))
            }
            None => {
                whole.has_label(&label.name)
                    || (counted && self.evidence.all().any(|k| k.has_label(&label.name)))
            }
        };
        // The names under a heading are checked as they come.
        let heads_a_list = self.sentence.is_heading()
            && !negated
            && self.evidence.named.iter().any(|known| known.has_label(&label.name));
        of_subjects || ((of_whole || heads_a_list) && ties::of(self.sentence, claim).is_empty())
    }

    /// "4 in stock" and "Available: 4" give a quantity, not a status.
    fn measures_a_number(&self, claim: usize) -> bool {
        let items = &self.sentence.items;
        let start = ties::surroundings(self.sentence, claim).start;
        let next = items[claim + 1..].iter().find(|item| self.sentence.key(item) != ":");
        ties::label(&items[claim])
            .is_some_and(|label| self.vocabulary.labels[label].settings.follows_quantities)
            && start
                .checked_sub(1)
                .map(|before| &items[before])
                .into_iter()
                .chain(next)
                .any(ties::is_number)
    }

    fn fits_heading(&self, subjects: &[usize]) -> bool {
        let mut items = self.sentence.items.iter().enumerate();
        let states_its_own =
            items.any(|(at, item)| ties::label(item).is_some() && !self.measures_a_number(at));
        self.carried.heading.filter(|_| !states_its_own && !subjects.is_empty()).is_none_or(
            |heading| {
                let label = &self.vocabulary.labels[heading];
                let names = || label.settings.implied_by.iter().chain([&label.name]);
                subjects.iter().any(|&subject| {
                    names().any(|name| self.evidence.named[subject].has_label(name))
                })
            },
        )
    }

    /// An opening "Yes" or "No" must agree with a tool's verdict, and "Yes" needs something to have been found.
    fn opener(&self, item: &Item) -> bool {
        let word = self.sentence.key(item);
        let labels = &self.vocabulary.labels;
        let is_opener = labels.iter().any(|label| label.settings.opener.as_deref() == Some(word));
        // "No products are low" does not open with an answer.
        let is_determiner =
            word == "no" && self.sentence.tokens.get(1).is_some_and(|next| next.is_word());
        if !is_opener || is_determiner {
            return true;
        }
        let stated: Vec<_> = self.sentence.items.iter().filter_map(ties::label).collect();
        let given = labels.iter().enumerate().filter(|(_, label)| {
            label.settings.opener.is_some()
                && self.evidence.all().any(|known| known.has_label(&label.name))
        });
        // "Yes, it is out of stock" says for itself what the yes means.
        let agrees = |(index, label): (usize, &Label)| {
            stated.contains(&index) || label.settings.opener.as_deref() == Some(word)
        };
        given
            .map(agrees)
            .reduce(|any, this| any || this)
            .unwrap_or(word == "no" || self.evidence.has_figures())
    }
}
