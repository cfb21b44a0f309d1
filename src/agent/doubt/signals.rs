//! Signs that a call misreads its question. None of them chooses a tool: they only raise doubt.

use std::collections::HashSet;

use rust_decimal::Decimal;
use serde_json::Map;

use crate::agent::DECLINE;
use crate::agent::arguments::{ArgumentKind, is_among};
use crate::agent::deliberation::Deliberation;
use crate::agent::examples::{Meaning, Near};
use crate::agent::question::Quantity;
use crate::runs::{Decision, Signal, SignalKind};
use crate::text::{self, shorten, words_and_digits};
use crate::tool::{Certainty, Name, NameKind};
use crate::units;

/// A negation within this many words before a tool's name means that the reason rejects that tool.
const NEGATION_REACH: usize = 3;
const MOST_IGNORED_NAMED: usize = 3;
const CLEAR_MAJORITY: f64 = 2.0 / 3.0;

impl Deliberation<'_> {
    pub fn meaning_of(&self, call: &Decision) -> Meaning {
        Meaning::of_call(call, &self.agent.kinds)
    }

    /// For a run's first call, which is where the question is read.
    pub fn signals(&self, call: &Decision) -> Vec<Signal> {
        let reading = self.reading(&call.tool, &call.arguments);
        // An option that was offered and then asked has exactly this reading.
        let is_its_own_reading = reading
            .is_some_and(|it| text::words(&it) == text::words(&self.conversation.asked.text));
        if !self.agent.doubt.signals || is_its_own_reading {
            return Vec::new();
        }
        let by_examples = match self.agent.knows_arguments_of(&call.tool) {
            true => self.against_examples(call).or_else(|| self.against_first_call(call)),
            false => None,
        };
        let found = [by_examples, self.against_reason(call), self.low_confidence(call)];
        found.into_iter().flatten().collect()
    }

    fn against_examples(&self, call: &Decision) -> Option<Signal> {
        let (settings, meaning) = (&self.agent.doubt, self.meaning_of(call));
        // Declining with another cause than the examples' is worth one retry, but no doubt after
        // it.
        let any_cause = call.tool == DECLINE && self.set_aside.is_some();
        let agrees = |other: &Meaning| *other == meaning || any_cause && other.tool == DECLINE;
        let by_votes = self.nearest.by_votes();
        let (alike, rivals): (Vec<&Near>, Vec<_>) =
            by_votes.iter().map(|(near, _)| *near).partition(|near| agrees(&near.meaning));
        let agreement = self.nearest.share(agrees).unwrap_or(0.0);
        let similarity = alike.iter().map(|near| near.similarity).fold(0.0, f64::max);
        let (kind, detail) = match rivals
            .first()
            .filter(|it| it.similarity >= settings.convincing_similarity)
        {
            Some(rival) if agreement < settings.least_agreement => (
                SignalKind::ExamplesDisagree,
                format!(
                    "The nearest examples give this reading {:.0}% of their vote. \"{}\" went to {}.",
                    agreement * 100.0,
                    rival.entry.question,
                    rival.entry.tool
                ),
            ),
            _ if similarity < settings.least_similarity => (
                SignalKind::Unfamiliar,
                format!(
                    "The nearest example with this reading has a similarity of {similarity:.2}."
                ),
            ),
            _ => return None,
        };
        Some(Signal { kind, detail })
    }

    /// Whether the model, asked again, dropped a first call that the examples clearly supported.
    fn against_first_call(&self, call: &Decision) -> Option<Signal> {
        let differs = |first: &&Decision| match first.tool == DECLINE {
            true => call.tool != DECLINE,
            false => self.meaning_of(first) != self.meaning_of(call),
        };
        let first = self.set_aside.as_ref().filter(differs)?;
        let share = first.example_agreement.filter(|share| *share > CLEAR_MAJORITY)? * 100.0;
        let detail = format!(
            "The nearest examples give {share:.0}% of their vote to the first call, to {}.",
            first.tool
        );
        Some(Signal { kind: SignalKind::ExamplesDisagree, detail })
    }

    fn against_reason(&self, call: &Decision) -> Option<Signal> {
        let reason = text::words(call.reasoning_explanation.as_deref()?);
        let is_negated = |at: usize| {
            let before = &reason[at.saturating_sub(NEGATION_REACH)..at];
            before.iter().any(|word| self.agent.language.negations.has(word))
        };
        let mut argued_for = Vec::new();
        for tool in self.agent.augmenter.specs() {
            for name in tool.guide.called.iter().map(String::as_str).chain([tool.name.as_str()]) {
                let name = text::words(name);
                let places =
                    reason.windows(name.len().max(1)).enumerate().filter(|(_, it)| *it == name);
                argued_for
                    .extend(places.filter(|(at, _)| !is_negated(*at)).map(|_| tool.name.as_str()));
            }
        }
        let other = argued_for.first().filter(|_| !argued_for.contains(&call.tool.as_str()))?;
        let detail = format!("The reason argues for {other}, but the call is to {}.", call.tool);
        Some(Signal { kind: SignalKind::ReasonDisagrees, detail })
    }

    fn low_confidence(&self, call: &Decision) -> Option<Signal> {
        let stated = call.confidence.filter(|it| *it < self.agent.doubt.least_confidence);
        let measured =
            call.measured_confidence.filter(|it| *it < self.agent.doubt.least_probability);
        let detail = match (measured, stated) {
            (Some(measured), _) => format!("The tool's measured probability is {measured:.2}."),
            (None, Some(stated)) => format!("The model stated a confidence of {stated}."),
            (None, None) => return None,
        };
        Some(Signal { kind: SignalKind::LowConfidence, detail })
    }

    /// The question's names and numbers that none of `calls` takes up.
    pub fn ignored(&self, calls: &[&Decision]) -> Option<Signal> {
        let is_unknown = |tool: &str| tool == DECLINE || !self.agent.knows_arguments_of(tool);
        if !self.agent.doubt.signals || calls.iter().any(|call| is_unknown(&call.tool)) {
            return None;
        }
        let asked = &self.conversation.asked;
        let names = self.ignored_names(calls).into_iter().map(|name| asked.text_of(&name.words));
        let numbers =
            self.ignored_numbers(calls).into_iter().map(|it| &asked.text[it.span.clone()]);
        let quoted = names
            .chain(numbers)
            .chain(self.ignored_periods(calls))
            .map(|text| format!("\"{}\"", shorten(text, 60)));
        let quoted: Vec<_> = quoted.take(MOST_IGNORED_NAMED).collect();
        let detail = format!("That leaves out {}.", quoted.join(" and "));
        (!quoted.is_empty()).then_some(Signal { kind: SignalKind::Ignored, detail })
    }

    /// A time is often only context, so it counts where the call has another.
    fn ignored_periods(&self, calls: &[&Decision]) -> Vec<&str> {
        let arguments = calls.iter().filter_map(|call| call.arguments.as_object()).flatten();
        let given =
            arguments.filter(|(name, _)| self.agent.kinds.of(name) == Some(ArgumentKind::Period));
        let given: Vec<_> =
            given.filter_map(|(_, period)| period.as_str().map(text::words)).collect();
        let said =
            self.conversation.asked.periods.iter().map(|it| self.conversation.asked.text_of(it));
        said.filter(|period| !given.is_empty() && !given.contains(&text::words(period))).collect()
    }

    fn ignored_names(&self, calls: &[&Decision]) -> Vec<&Name> {
        let asked = &self.conversation.asked;
        let arguments = calls.iter().filter_map(|call| call.arguments.as_object());
        let given: Vec<_> = arguments.flat_map(|it| self.agent.kinds.names(it)).collect();
        // The results hold the full names of what a code or a translation found.
        let found =
            calls.iter().filter(|_| !given.is_empty()).filter_map(|it| it.sentence.as_deref());
        let texts = given.iter().map(|(_, name)| *name);
        let in_arguments: HashSet<_> = texts.flat_map(words_and_digits).collect();
        let used = found.flat_map(words_and_digits).chain(in_arguments.iter().cloned()).collect();
        let is_used = |name: &&Name| {
            // A result names a place even where its figures are for all of them.
            let used = if name.kind == NameKind::Place { &in_arguments } else { &used };
            words_and_digits(asked.text_of(&name.words)).iter().all(|it| is_among(it, used))
        };
        let is_about_one = asked.names.iter().filter(is_used).any(|it| it.kind != NameKind::Place);
        let places = asked.names.iter().filter(|it| it.kind == NameKind::Place).count();
        let matters = |name: &&Name| match name.kind {
            // Beside the product asked about, its supplier or another product is mostly context.
            NameKind::Group => !is_about_one,
            NameKind::Thing => !is_about_one || asked.has_list_word || asked.is_listed(name),
            // Several places are compared by a breakdown, which takes none of them.
            NameKind::Place => places == 1,
        };
        let sure = asked.names.iter().filter(|name| name.certainty == Certainty::Sure);
        sure.filter(|name| !is_used(name)).filter(matters).collect()
    }

    /// A number is often only context ("we had 80 on Friday"), so it counts where it should be used.
    fn ignored_numbers(&self, calls: &[&Decision]) -> Vec<&Quantity> {
        let kinds = &self.agent.kinds;
        let arguments = || calls.iter().filter_map(|call| call.arguments.as_object());
        let numbers: Vec<_> = arguments().flat_map(|it| kinds.numbers(it)).collect();
        let has = |kind| arguments().flat_map(Map::keys).any(|it| kinds.of(it) == Some(kind));
        let (has_unit, takes_money) = (has(ArgumentKind::Unit), has(ArgumentKind::Money));
        let names: Vec<_> = arguments().flat_map(|it| kinds.names(it)).collect();
        let in_names: Vec<_> = names.iter().flat_map(|(_, name)| words_and_digits(name)).collect();
        let example =
            calls.first().and_then(|call| self.nearest.nearest_with(&self.meaning_of(call)));
        let is_expected = match numbers.is_empty() {
            true => example.is_some_and(|near| !kinds.numbers(&near.entry.arguments).is_empty()),
            // One number cannot stand for several products.
            false => self.conversation.asked.has_list_word,
        };
        let is_ignored = |quantity: &&Quantity| {
            let measure = quantity.unit.as_deref().filter(|unit| units::is_unit(unit));
            let is_given = |value: &Decimal| {
                let converted = measure.map(|unit| units::equivalents(*value, unit));
                converted.iter().flatten().chain([value]).any(|it| numbers.contains(it))
            };
            match &quantity.values {
                values if quantity.is_money => !(takes_money && values.iter().any(is_given)),
                values if values.iter().any(is_given) => measure.is_some() && !has_unit,
                values => {
                    is_expected && !values.iter().any(|it| in_names.contains(&it.to_string()))
                }
            }
        };
        self.conversation.asked.free_quantities().filter(is_ignored).collect()
    }
}
