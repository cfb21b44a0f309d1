//! A failure here gives only the number of a held-out case, never its question.

use serde_json::{Value, json};

use super::scripted::ScriptedShop;
use super::{doubting, run};
use crate::agent::{Answers, DECLINE};
use crate::app::App;
use crate::config::Config;
use crate::db::ScratchDatabase;
use crate::eval::phrase::Phrase;
use crate::eval::suite::Case;
use crate::eval::{CaseResult, Split, Suite};

const SPLITS: [Split; 2] = [Split::Dev, Split::Test];

fn cases(split: Split) -> Vec<Case> {
    Suite::built_in(split).unwrap().cases
}

fn week() -> Suite {
    Suite::read("config/eval/week/suite.toml".as_ref()).unwrap()
}

/// Runs a suite with direct answers and a model that makes the given call, if any, for each case.
async fn results(suite: Suite, call_for: impl Fn(&Case) -> Option<Value>) -> Vec<CaseResult> {
    let shop = ScriptedShop::of(&suite, Answers::Direct).await;
    let mut results = Vec::new();
    for case in suite.cases {
        let mut run = match call_for(&case) {
            Some(call) => shop.run(call, "", case.clone()).await.run,
            None => run(Vec::new(), ""),
        };
        // These tests are of the cases' facts, not of whether the agent doubts.
        if case.doubt && run.doubt.is_none() {
            run = doubting(run, &[]);
        }
        results.push(CaseResult::judge(case, run, &[]));
    }
    results
}

fn describe(result: &CaseResult) -> String {
    let CaseResult { case, faults, run, .. } = result;
    match case.split {
        Some(Split::Test) => format!("held-out case {}", case.number),
        _ => format!("{}: {faults:?} in {:?}", case.question, run.answer()),
    }
}

#[tokio::test]
async fn the_expected_calls_score_full_marks() {
    let expected =
        |case: &Case| Some(json!({"name": case.tools.first()?, "arguments": case.arguments}));
    let is_perfect = |it: &&CaseResult| {
        it.right_answer
            && it.right_tool
            && it.right_arguments != Some(false)
            && it.has_expected_cause() != Some(false)
            && it.unsupported_numbers.is_empty()
    };
    let mut flawed = Vec::new();
    for suite in SPLITS.map(|split| Suite::built_in(split).unwrap()).into_iter().chain([week()]) {
        let results = results(suite, expected).await;
        flawed.extend(results.iter().filter(|it| !is_perfect(it)).map(describe));
    }
    assert!(flawed.is_empty(), "{flawed:#?}");
}

#[tokio::test]
async fn a_dump_or_another_product_scores_nothing() {
    // No case asks about these two products.
    for (split, sku) in [(Split::Dev, "PN-640"), (Split::Test, "EQ-750")] {
        for call in [
            json!({"name": "listProducts", "arguments": {}}),
            json!({"name": "listProducts", "arguments": {"status": "in_stock", "sort": "least"}}),
            json!({"name": "getProductStockStatus", "arguments": {"productId": sku}}),
        ] {
            let results = results(Suite::built_in(split).unwrap(), |_| Some(call.clone())).await;
            assert!(results.iter().all(|it| it.run.answer().is_ok()));
            let passed: Vec<_> =
                results.iter().filter(|it| it.right_answer).map(describe).collect();
            assert!(passed.is_empty(), "{call} passes {passed:#?}");
        }
    }
}

#[test]
fn a_quarter_of_the_held_out_questions_have_no_plain_answer() {
    let [dev, test] = SPLITS.map(cases);
    let declined = test.iter().filter(|case| case.tools.iter().any(|it| it == DECLINE)).count();
    let ambiguous = test.iter().filter(|case| case.doubt).count();
    assert_eq!([dev.len(), test.len(), declined, ambiguous], [96, 44, 5, 3]);
}

#[test]
fn no_held_out_question_is_also_tuned_on() {
    let [dev, test] = SPLITS.map(cases);
    let tuned_on: Vec<_> = dev.iter().map(|case| Phrase::new(&case.question)).collect();
    let shared = test.iter().filter(|case| tuned_on.contains(&Phrase::new(&case.question)));
    let shared: Vec<_> = shared.map(|case| case.number).collect();
    assert!(shared.is_empty(), "held-out cases {shared:?}");
}

#[tokio::test]
async fn the_examples_share_no_question_with_the_suite() {
    let scratch = ScratchDatabase::new().await;
    let config = Config { database: Some(scratch.url.clone()), ..Config::built_in().unwrap() };
    let app = App::open(config).await.unwrap();
    let examples: Vec<_> =
        app.agent().standing_examples().map(|example| Phrase::new(&example.question)).collect();
    let cases = [SPLITS.map(cases).concat(), week().cases].concat();
    let shared = cases.iter().filter(|case| examples.contains(&Phrase::new(&case.question)));
    let shared: Vec<_> = shared.map(|case| (case.split, case.number)).collect();
    assert!(shared.is_empty(), "cases {shared:?}");
}
