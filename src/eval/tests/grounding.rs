//! The check of answers, held against what the real tools return.

use serde::Deserialize;
use serde_json::{Value, json};

use super::scripted::ScriptedShop;
use crate::agent::Answers;
use crate::eval::suite::Case;
use crate::eval::{Split, Suite};

#[tokio::test]
async fn a_model_that_repeats_a_tools_sentence_is_never_corrected() {
    let shop = ScriptedShop::open(Split::Dev, Answers::Model).await;
    let mut corrected = Vec::new();
    for case in Suite::built_in(Split::Dev).unwrap().cases {
        let call = json!({"name": case.tools[0], "arguments": case.arguments});
        let sentence = shop.run(call.clone(), "", case.clone()).await.run.response;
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
