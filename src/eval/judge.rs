//! Whether one run answered its case.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::audit::{self, Likeness};
use super::phrase::{Fact, Phrase, Token};
use super::suite::{Call, Case};
use crate::agent::DECLINE;
use crate::runs::{Decision, Run};

/// A case, the run that answered it, and the verdict.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseResult {
    pub case: Case,
    pub right_tool: bool,
    /// Null where the case expects none of the tool that was called.
    pub right_arguments: Option<bool>,
    pub right_answer: bool,
    /// Why the answer is wrong.
    pub faults: Vec<String>,
    /// Numbers in the response that no result of the run holds.
    pub unsupported_numbers: Vec<String>,
    /// For each executed call, how like an example's its reason is.
    pub reasons: Vec<Likeness>,
    pub run: Run,
}

impl CaseResult {
    pub fn judge(case: Case, run: Run, example_reasons: &[String]) -> Self {
        let first = run.accepted().next();
        let is_acceptable =
            |call: &Decision| case.tools.is_empty() || case.tools.contains(&call.tool);
        // Asking what was meant needs no call.
        let right_tool = first.map_or(case.doubt && run.doubt.is_some(), is_acceptable);
        let found = products_found(&run);
        let right_arguments = first
            .filter(|call| case.tools.first() == Some(&call.tool) && !case.arguments.is_empty())
            .map(|call| {
                let mut expected = case.arguments.iter();
                expected.all(|(name, value)| is_like(&call.arguments[name], value, &found))
            });

        let mut faults = match run.answer() {
            Ok(_) => faults_of(&run, &case, &found),
            Err(_) => vec![format!("the run ended as {}", run.status.as_str())],
        };
        if case.doubt && run.doubt.is_none() {
            faults.push("no doubt shown".to_owned());
        }
        if let Some(wrong_calls) = &case.wrong_calls {
            let is_wrong = |call: Call| wrong_calls.iter().any(|it| is_same(&call, it, &found));
            if run.accepted().map(Call::of).all(is_wrong) {
                faults.push("made no call but those in wrong_calls".to_owned());
            }
        }
        // With no fact to look for, and for a refusal, only the call can tell.
        let is_refusal = case.tools == [DECLINE];
        if is_refusal || case.holds.is_empty() && case.products.is_empty() {
            if !right_tool && !case.tools.is_empty() {
                faults.push(format!("expected {}", case.tools.join(" or ")));
            } else if right_arguments == Some(false) && !is_refusal {
                faults.push(format!("expected {}", Value::Object(case.arguments.clone())));
            }
        }
        let reasons = run.accepted().filter_map(|call| call.reasoning_explanation.as_deref());
        Self {
            right_tool,
            right_arguments,
            right_answer: faults.is_empty(),
            faults,
            unsupported_numbers: audit::unsupported_numbers(&run),
            reasons: reasons.map(|reason| audit::likeness(reason, example_reasons)).collect(),
            case,
            run,
        }
    }

    pub fn first_call(&self) -> Option<&Decision> {
        self.run.accepted().next()
    }

    /// None unless the case is one to decline, and gives a cause.
    pub fn has_expected_cause(&self) -> Option<bool> {
        let cause = self.case.arguments.get("cause").filter(|_| self.case.tools == [DECLINE])?;
        let is_expected =
            |call: &Decision| call.tool == DECLINE && call.arguments["cause"] == *cause;
        Some(self.first_call().is_some_and(is_expected))
    }
}

/// A product in a result.
struct Product {
    title: String,
    name: Phrase,
    sku: Phrase,
}

impl Product {
    fn is(&self, fact: &Fact) -> bool {
        fact.is_in(&self.name) || fact.is_in(&self.sku)
    }

    fn is_named_in(&self, text: &Phrase) -> bool {
        // A SKU that is a plain number cannot be told from a quantity.
        let is_plain_number = matches!(self.sku.0[..], [Token::Number(_)]);
        text.contains(&self.name) || !is_plain_number && text.contains(&self.sku)
    }
}

fn products_found(run: &Run) -> Vec<Product> {
    let mut unread: Vec<&Value> = run.decisions.iter().map(|call| &call.result).rev().collect();
    let mut products = Vec::new();
    while let Some(value) = unread.pop() {
        if let (Some(name), Some(sku)) = (value["name"].as_str(), value.get("sku")) {
            let sku = Phrase::new(sku.as_str().unwrap_or_default());
            products.push(Product { title: name.to_owned(), name: Phrase::new(name), sku });
        }
        unread.extend(value.as_array().into_iter().flatten().rev());
        unread.extend(value.as_object().into_iter().flat_map(|fields| fields.values().rev()));
    }
    products
}

fn faults_of(run: &Run, case: &Case, found: &[Product]) -> Vec<String> {
    let answer = &Phrase::new(run.findings());
    // The doubt's options count towards the answer only in a case that asks for doubt.
    let options = run.doubt.iter().filter(|_| case.doubt).flat_map(|doubt| &doubt.options);
    let options: Vec<_> =
        options.flat_map(|it| [&it.label, &it.query]).map(|text| Phrase::new(text)).collect();
    let texts = || options.iter().chain([answer]);
    let is_held = |fact: &Fact| texts().any(|text| fact.is_in(text));
    let is_named = |fact: &Fact| {
        let mut meant = found.iter().filter(|it| it.is(fact));
        is_held(fact) || meant.any(|it| texts().any(|text| it.is_named_in(text)))
    };
    let unnamed = case.products.iter().filter(|fact| !is_named(fact));
    let missing = unnamed.chain(case.holds.iter().filter(|fact| !is_held(fact)));
    let forbidden = case.lacks.iter().filter(|fact| fact.is_in(answer));
    let faults: [(&str, Vec<String>); 3] = [
        ("missing", missing.map(Fact::label).collect()),
        ("must not say", forbidden.map(Fact::label).collect()),
        ("other products", unexpected_products(answer, case, found)),
    ];
    let faults = faults.into_iter().filter(|(_, things)| !things.is_empty());
    faults.map(|(fault, things)| format!("{fault}: {}", things.join(", "))).collect()
}

/// The products named that the question is not about: the sign of a wrong or unfiltered list.
fn unexpected_products(answer: &Phrase, case: &Case, found: &[Product]) -> Vec<String> {
    if case.products.is_empty() && case.may_name.is_none() {
        return Vec::new();
    }
    let wanted = || case.products.iter().chain(case.may_name.iter().flatten());
    let (allowed, others): (Vec<_>, Vec<_>) =
        found.iter().partition(|product| wanted().any(|fact| product.is(fact)));
    let is_stray = |other: &&Product| {
        other.is_named_in(answer) && !allowed.iter().any(|it| it.name.contains(&other.name))
    };
    others.into_iter().filter(is_stray).map(|product| product.title.clone()).collect()
}

/// The argument has each expected word, give or take a letter, or is the expected product's SKU.
fn is_like(given: &Value, expected: &Value, found: &[Product]) -> bool {
    let phrase = |value: &Value| Phrase::new(&value.to_string());
    let (given, expected) = (phrase(given), phrase(expected));
    let is_near = |given: &Token, expected: &Token| match (given, expected) {
        (Token::Word(left), Token::Word(right)) if is_long_word(right) => {
            strsim::osa_distance(left, right) <= 1
        }
        _ => given == expected,
    };
    let has_words = |text: &Phrase| {
        expected.0.iter().all(|wanted| text.0.iter().any(|token| is_near(token, wanted)))
    };
    has_words(&given) || found.iter().any(|it| it.sku == given && has_words(&it.name))
}

/// The same tool and arguments, apart from spelling, and from naming a product by its SKU or its name.
fn is_same(left: &Call, right: &Call, found: &[Product]) -> bool {
    let is_same_value = |left: &Value, right: &Value| {
        let sides = [left, right].map(|value| Phrase::new(&value.to_string()));
        let is_meant = |it: &Product| sides.iter().all(|side| *side == it.sku || *side == it.name);
        sides[0] == sides[1] || found.iter().any(is_meant)
    };
    left.tool == right.tool
        && left.arguments.len() == right.arguments.len()
        && left.arguments.iter().all(|(name, value)| {
            right.arguments.get(name).is_some_and(|other| is_same_value(value, other))
        })
}

fn is_long_word(word: &str) -> bool {
    word.len() > 4 && word.chars().all(char::is_alphabetic)
}
