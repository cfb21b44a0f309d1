//! The built-in examples are checked here, not at every start.

use std::collections::HashSet;

use serde_json::json;

use crate::app::App;
use crate::config::Config;
use crate::db::ScratchDatabase;
use crate::explain::RawCall;

async fn app(scratch: &ScratchDatabase) -> std::sync::Arc<App> {
    App::open(Config { database: Some(scratch.url.clone()), ..Config::built_in().unwrap() })
        .await
        .unwrap()
}

#[tokio::test]
async fn every_example_is_a_valid_call_whose_reason_quotes_its_question() {
    let scratch = ScratchDatabase::new().await;
    let agent = &*app(&scratch).await.agent();
    let mut confidences = HashSet::new();
    for entry in agent.standing_examples() {
        let fields = entry.insight.fields().into_iter().chain(entry.arguments.clone()).collect();
        let intercepted = agent.augmenter.intercept(&RawCall::new(&entry.tool, fields));
        assert_eq!(intercepted.verdict.err(), None, "{}", entry.question);
        assert_eq!(intercepted.decision.repairs, [""; 0], "{}", entry.question);
        let reason = intercepted.decision.reasoning_explanation.unwrap();
        let cue = reason.split_once("('").unwrap().1.rsplit_once("')").unwrap().0;
        assert!(!cue.is_empty() && entry.question.contains(cue), "{reason}");
        confidences.insert(entry.insight.fields()["confidence"].to_string());
    }
    assert!(confidences.len() >= 4, "{confidences:?}");
}

/// An option of a doubt is only of use if asking it brings the examples of that reading.
#[tokio::test]
async fn the_wording_of_a_reading_finds_the_examples_of_that_reading() {
    use crate::agent::deliberation::Deliberation;
    let scratch = ScratchDatabase::new().await;
    let agent = &*app(&scratch).await.agent();
    let wording = Deliberation::begin(agent, "", &[]).await;
    let mut misread = HashSet::new();
    for entry in agent.standing_examples() {
        let mut arguments = entry.arguments.clone();
        arguments.retain(|name, _| name != "location");
        for (name, value) in [
            ("productId", json!("PRD002")),
            ("otherProducts", json!(["PRD001"])),
            ("search", json!("PRD002")),
        ] {
            arguments.entry(name).and_modify(|it| *it = value);
        }
        let Some(query) = wording.reading(&entry.tool, &arguments.clone().into()) else { continue };
        let leader = Deliberation::begin(agent, &query, &[]).await.shown.remove(0);
        if leader.meaning != super::Meaning::of(&entry.tool, &arguments, &agent.kinds) {
            misread.insert(query);
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
}
