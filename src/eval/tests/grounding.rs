//! The check of answers, held against what the real tools return.

use serde_json::json;

use super::scripted::ScriptedShop;
use crate::agent::Answers;
use crate::eval::{Split, Suite};

#[tokio::test]
async fn a_model_that_repeats_a_tools_sentence_is_never_corrected() {
    let shop = ScriptedShop::open(Answers::Model).await;
    let mut corrected = Vec::new();
    for case in Suite::built_in().unwrap().cases {
        if case.split == Some(Split::Test) {
            continue;
        }
        let call = json!({"name": case.tools[0], "arguments": case.arguments});
        let sentence = shop.run(call.clone(), "", case.clone()).await.run.response;
        let grounding = shop.run(call, &sentence, case).await.run.grounding;
        if !grounding.unsupported.is_empty() {
            corrected.push(format!("{sentence} {:?}", grounding.unsupported));
        }
    }
    assert!(corrected.is_empty(), "{corrected:#?}");
}
