//! The check of answers, held against what the real tools return.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::scripted::ScriptedShop;
use crate::agent::Answers;
use crate::eval::suite::{Case, Catalogue};
use crate::eval::{Split, Suite};

#[tokio::test]
async fn a_model_that_repeats_a_tools_sentence_is_never_corrected() {
    let shop = ScriptedShop::open(Split::Dev, Answers::Model).await;
    let mut corrected = Vec::new();
    for case in Suite::built_in(Split::Dev).unwrap().cases {
        let call = json!({"name": case.tools[0], "arguments": case.arguments});
        let run = shop.run(call.clone(), "", case.clone()).await.run;
        let Some(sentence) = run.decisions.first().and_then(|it| it.sentence.clone()) else {
            continue;
        };
        let grounding = shop.run(call, &sentence, case).await.run.grounding;
        if !grounding.unsupported.is_empty() {
            corrected.push(format!("{sentence} {:?}", grounding.unsupported));
        }
    }
    assert!(corrected.is_empty(), "{corrected:#?}");
}

#[derive(Deserialize)]
struct Labelled {
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    question: String,
    call: Value,
    answer: String,
    fault: Option<String>,
    #[serde(default)]
    misjudged: bool,
}

#[tokio::test]
async fn real_answers_are_judged_as_they_are_labelled() {
    let shop = ScriptedShop::open(Split::Dev, Answers::Model).await;
    let today = chrono::Local::now().format("%-d %B %Y").to_string();
    let file = include_str!("../../../tests/fixtures/grounding/answers.toml");
    let Labelled { answers } = toml::from_str(&file.replace("{today}", &today)).unwrap();
    let mut surprises = Vec::new();
    for Answer { question, call, answer, fault, misjudged } in answers {
        let run = shop.run(call, &answer, Case { question, ..Case::default() }).await.run;
        let found = run.grounding.unsupported;
        if (found.is_empty() == fault.is_some()) != misjudged {
            surprises.push(format!("{answer} {fault:?} {found:?}"));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[derive(Deserialize)]
struct Scripted {
    calls: Vec<Call>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Call {
    question: Option<String>,
    call: Value,
    r#true: Vec<String>,
    r#false: Vec<String>,
    replaced: Vec<String>,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/grounding").join(name)
}

async fn assert_verdicts(name: &str, sales: Option<PathBuf>, movements: Value) {
    let suite = Suite {
        catalogue: Catalogue::File(fixture(&format!("{name}.csv"))),
        sales,
        today: "2026-12-26".parse().ok(),
        movements: serde_json::from_value(movements).unwrap(),
        cases: Vec::new(),
    };
    let shop = ScriptedShop::of(&suite, Answers::Model).await;
    let file = std::fs::read_to_string(fixture(&format!("{name}.toml"))).unwrap();
    let mut surprises = Vec::new();
    for call in toml::from_str::<Scripted>(&file).unwrap().calls {
        let question = call.question.unwrap_or_else(|| "Tell me about it.".to_owned());
        let case = Case { question, ..Case::default() };
        let run = shop.run(call.call.clone(), "", case.clone()).await.run;
        let own = run.decisions[0].sentence.clone().unwrap();
        let passing = call.r#true.iter().chain([&own]).map(|answer| (answer, true));
        let failing = call.r#false.iter().chain(&call.replaced).map(|answer| (answer, false));
        for (answer, should_pass) in passing.chain(failing) {
            let grounding = shop.run(call.call.clone(), answer, case.clone()).await.run.grounding;
            if grounding.unsupported.is_empty() != should_pass {
                surprises.push(format!("{answer} {:?} <- {own}", grounding.unsupported));
            }
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[tokio::test]
async fn false_answers_about_stock_are_replaced_and_true_ones_stand() {
    assert_verdicts("office", None, json!([])).await;
}

#[tokio::test]
async fn false_answers_about_sales_prices_and_dates_are_replaced_and_true_ones_stand() {
    let movements = json!([
        {"product": "D4", "kind": "delivery", "quantity": "5"},
        {"product": "D4", "kind": "waste", "quantity": "2"},
    ]);
    assert_verdicts("deli", Some(fixture("deli-sales.csv")), movements).await;
}
