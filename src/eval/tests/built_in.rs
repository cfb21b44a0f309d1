//! No failure here prints a question of the test split.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::scripted::ScriptedShop;
use crate::agent::Answers;
use crate::config::Config;
use crate::eval::phrase::Phrase;
use crate::eval::runner::BUILT_IN_CATALOGUE;
use crate::eval::suite::Case;
use crate::eval::{CaseResult, Split, Suite};

/// Runs the built-in suite with direct answers and a model that makes the given call for each case.
async fn results(call_for: impl Fn(&Case) -> Value) -> Vec<CaseResult> {
    let shop = ScriptedShop::open(Answers::Direct).await;
    let mut results = Vec::new();
    for case in Suite::built_in().unwrap().cases {
        results.push(shop.run(call_for(&case), "", case).await);
    }
    results
}

fn describe(result: &CaseResult) -> String {
    let CaseResult { case, faults, run, .. } = result;
    match case.split {
        Some(Split::Test) => format!("a test case of the kind {}", case.kind),
        _ => format!("{}: {faults:?} in {:?}", case.question, run.answer()),
    }
}

#[tokio::test]
async fn the_expected_calls_score_full_marks() {
    let results = results(|case| json!({"name": case.tools[0], "arguments": case.arguments})).await;
    let is_perfect = |it: &&CaseResult| {
        it.right_answer
            && it.right_tool
            && it.right_arguments != Some(false)
            && it.unsupported_numbers.is_empty()
    };
    let flawed: Vec<_> = results.iter().filter(|it| !is_perfect(it)).map(describe).collect();
    assert!(flawed.is_empty(), "{flawed:#?}");
}

#[tokio::test]
async fn a_dump_or_another_product_scores_nothing() {
    for call in [
        json!({"name": "listProducts", "arguments": {}}),
        json!({"name": "listProducts", "arguments": {"status": "in_stock", "sort": "least"}}),
        json!({"name": "getProductStockStatus", "arguments": {"productId": "PN-640"}}),
    ] {
        let results = results(|_| call.clone()).await;
        assert!(results.iter().all(|it| it.run.answer().is_ok()));
        let passed: Vec<_> = results.iter().filter(|it| it.right_answer).map(describe).collect();
        assert!(passed.is_empty(), "{call} passes {passed:#?}");
    }
}

#[test]
fn a_third_of_each_kind_is_held_out() {
    let mut kinds: BTreeMap<String, [usize; 2]> = BTreeMap::new();
    for case in Suite::built_in().unwrap().cases {
        let kind = case.kind.split('/').next().unwrap().to_owned();
        kinds.entry(kind).or_default()[usize::from(case.split == Some(Split::Test))] += 1;
    }
    assert!(kinds.values().all(|[dev, test]| *dev == 2 * test), "{kinds:?}");
    assert_eq!(kinds.values().flatten().sum::<usize>(), 96);
}

#[test]
fn the_examples_share_no_question_or_product_with_the_suite() {
    let cases = Suite::built_in().unwrap().cases;
    let questions = cases.iter().flat_map(|case| case.earlier.iter().chain([&case.question]));
    let questions: Vec<_> = questions.map(|question| Phrase::new(question)).collect();
    let catalogue = Phrase::new(&BUILT_IN_CATALOGUE.replace(',', " "));
    let Config { tools, decline, .. } = Config::built_in().unwrap();
    for example in tools.values().flat_map(|guide| &guide.examples).chain(&decline.examples) {
        let asked = &example.question;
        assert!(!questions.contains(&Phrase::new(asked)), "The suite asks the example {asked:?}");
        let named = ["productId", "otherProducts", "search"].map(|name| example.call.get(name));
        let named = named.into_iter().flatten().filter(|it| **it != "all");
        for product in named.flat_map(|it| it.as_array().cloned().unwrap_or(vec![it.clone()])) {
            let product = Phrase::new(product.as_str().unwrap());
            let is_used = questions.iter().chain([&catalogue]).any(|it| it.contains(&product));
            assert!(!is_used, "The suite has the product of the example {asked:?}");
        }
    }
}
