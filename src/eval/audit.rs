//! Checks of a run that need no expected answer. They share no code with the grounding check.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::runs::Run;
use crate::text::fold;

const MOST_WORDS_CHANGED: usize = 2;

/// How like the nearest example's reason a stated reason is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Likeness {
    Copy,
    NearCopy,
    Own,
}

pub fn likeness(reason: &str, examples: &[String]) -> Likeness {
    let words = |text: &str| -> Vec<String> {
        let text = fold(text).replace(['\'', '’'], "");
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_owned).collect()
    };
    let reason = words(reason);
    let distances = examples.iter().map(|it| strsim::generic_levenshtein(&reason, &words(it)));
    match distances.min() {
        Some(0) => Likeness::Copy,
        Some(..=MOST_WORDS_CHANGED) => Likeness::NearCopy,
        _ => Likeness::Own,
    }
}

/// The numbers, written in digits, that the findings have and no sentence or result of the run has.
pub fn unsupported_numbers(run: &Run) -> Vec<String> {
    let mut known = Vec::new();
    for decision in &run.decisions {
        known.extend(numbers(decision.sentence.as_deref().unwrap_or_default()));
        collect_numbers(&decision.result, &mut known);
    }
    let said = run.findings().lines().map(without_list_number).flat_map(numbers);
    said.filter(|number| !known.contains(number)).collect()
}

fn collect_numbers(value: &Value, known: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_numbers(item, known)),
        // Ids are skipped: their digits would make almost any small number look supported.
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| *name != "id" && !name.ends_with("Id"))
            .for_each(|(_, field)| collect_numbers(field, known)),
        Value::String(text) => known.extend(numbers(text)),
        other => known.extend(numbers(&other.to_string())),
    }
}

/// Without sign, grouping, or zeros at either end.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
        .map(|figure| figure.trim_matches(['.', ',']).replace(',', ""))
        .filter(|figure| !figure.is_empty())
        .map(|figure| figure.parse().map_or(figure, |it: Decimal| it.normalize().to_string()))
}

fn without_list_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(". ").or(rest.strip_prefix(") ")).unwrap_or(line)
}
