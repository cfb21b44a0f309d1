use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::db::ScratchDatabase;

async fn open() -> (RunStore, ScratchDatabase) {
    let scratch = ScratchDatabase::new().await;
    (RunStore::open(scratch.database.clone()).await.unwrap(), scratch)
}

async fn save(store: &RunStore, query: &str, change: impl FnOnce(&mut Run)) -> String {
    let mut run = Run::begin(query.into(), None);
    run.status = RunStatus::Completed;
    change(&mut run);
    let id = run.id.clone();
    store.save(Arc::new(run)).await.unwrap();
    id
}

fn called(tool: &str, confidence: f64, outcome: Outcome) -> Vec<Decision> {
    vec![Decision {
        tool: tool.into(),
        confidence: Some(confidence),
        outcome,
        ..Default::default()
    }]
}

async fn found(store: &RunStore, filter: serde_json::Value) -> Vec<String> {
    let page = store.list(&serde_json::from_value(filter).unwrap()).await.unwrap();
    page.items.into_iter().map(|run| run.query).collect()
}

#[tokio::test]
async fn filters_find_their_runs_newest_first() {
    let (store, _scratch) = open().await;
    let first =
        save(&store, "Café 100%", |run| run.decisions = called("list", 0.3, Outcome::Ok)).await;
    save(&store, "nul\0", |run| run.decisions = called("listAll", 0.9, Outcome::Rejected)).await;
    save(&store, "down", |run| (run.status, run.thread_id) = (RunStatus::Failed, "t".into())).await;
    let feedback = Feedback {
        correct: true,
        expected_tool: None,
        expected_arguments: None,
        comment: Some("\0".into()),
    };
    assert!(store.save_feedback(&first, &feedback, None).await.unwrap());
    assert!(!store.save_feedback("missing", &feedback, None).await.unwrap());

    assert_eq!(found(&store, json!({})).await, ["down", "nul\0", "Café 100%"]);
    for filter in [
        json!({"tool": "list"}),
        json!({"q": "CAFE"}),
        json!({"q": "%"}),
        json!({"maxConfidence": 0.3}),
        json!({"marked": true}),
    ] {
        assert_eq!(found(&store, filter.clone()).await, ["Café 100%"], "{filter}");
    }
    assert_eq!(found(&store, json!({"rejected": true})).await, ["nul\0"]);
    assert_eq!(found(&store, json!({"status": "failed"})).await, ["down"]);
    assert_eq!(found(&store, json!({"threadId": "t"})).await, ["down"]);
    assert_eq!(store.get(&first).await.unwrap().unwrap().feedback, Some(feedback));
}

#[tokio::test]
async fn a_tool_and_a_confidence_must_match_the_same_decision() {
    let (store, _scratch) = open().await;
    let both = |list, look| [called("list", list, Outcome::Ok), called("look", look, Outcome::Ok)];
    save(&store, "unsure list", |run| run.decisions = both(0.2, 0.9).concat()).await;
    for _ in 0..5 {
        save(&store, "unsure look", |run| run.decisions = both(0.9, 0.2).concat()).await;
    }
    let filter = json!({"tool": "list", "maxConfidence": 0.5, "limit": 1});
    let page = store.list(&serde_json::from_value(filter).unwrap()).await.unwrap();
    assert_eq!((page.items[0].query.as_str(), page.next), ("unsure list", None));
}

#[tokio::test]
async fn a_search_needs_every_word_and_keeps_a_quoted_phrase_together() {
    let (store, _scratch) = open().await;
    save(&store, "12\" pizza bases", |run| run.response = "4 in the Cold Store".into()).await;
    let long = format!("{} {}", "pizza ".repeat(2000), "x".repeat(60_000));
    for (q, count) in [
        ("store  PIZZA", 1),
        ("pizza oven", 0),
        ("bases \"cold store\"", 1),
        ("\"store cold\"", 0),
        ("12\" bases", 1),
        (&long, 0),
    ] {
        assert_eq!(found(&store, json!({"q": q})).await.len(), count, "{q:.20}");
    }
}

#[tokio::test]
async fn runs_are_found_by_source_draft_original_and_mark() {
    let (store, _scratch) = open().await;
    let mark = async |id: String, mark| {
        store.save_feedback(&id, &serde_json::from_value(mark).unwrap(), None).await.unwrap()
    };
    let rivalled = |probability| {
        let alternatives = vec![Alternative { tool: "sum".into(), probability, shared: false }];
        vec![Decision { alternatives, ..called("list", 0.6, Outcome::Ok).remove(0) }]
    };
    let wrong = save(&store, "wrong", |run| run.decisions = rivalled(0.3)).await;
    let right = save(&store, "right", |run| run.decisions = rivalled(0.001)).await;
    save(&store, "replay", |run| {
        run.replay_of = Some(wrong.clone());
        run.decisions = [called("look", 0.9, Outcome::Ok), rivalled(0.3)].concat();
    })
    .await;
    save(&store, "replaced", |run| run.grounding.status = GroundingStatus::Replaced).await;
    let call = save(&store, "call", |run| run.source = RunSource::Mcp).await;
    mark(wrong.clone(), json!({"correct": false, "expectedTool": "sum"})).await;
    mark(right, json!({"correct": true})).await;
    mark(call, json!({"correct": true})).await;

    for (filter, expected) in [
        (json!({"source": "mcp"}), &["call"][..]),
        (json!({"source": "direct"}), &[]),
        (json!({"source": "query", "correct": true}), &["right"]),
        (json!({"correct": false}), &["wrong"]),
        (json!({"expectedTool": "sum"}), &["wrong"]),
        (json!({"firstTool": "list"}), &["right", "wrong"]),
        (json!({"runnerUp": "sum"}), &["wrong"]),
        (json!({"replaced": true}), &["replaced"]),
        (json!({"replayOf": wrong}), &["replay"]),
    ] {
        assert_eq!(found(&store, filter.clone()).await, expected, "{filter}");
    }
    let counts = store.count_questions().await.unwrap();
    assert_eq!([counts.runs, counts.marked, counts.correct], [4, 2, 1]);
}

#[tokio::test]
async fn counts_and_searches_reach_past_what_one_request_reads() {
    let (store, _scratch) = open().await;
    let looked = || called("look", 0.9, Outcome::Ok);
    save(&store, "oldest", |run| run.decisions = called("list", 0.9, Outcome::Ok)).await;
    let count = store::MOST_READ_FOR_A_PAGE + 300;
    let list_second =
        |run: &mut Run| run.decisions = [looked(), called("list", 0.9, Outcome::Ok)].concat();
    futures_util::future::join_all((0..count).map(|_| save(&store, "newer", list_second))).await;

    let mut filter = RunFilter { first_tool: Some("list".into()), ..Default::default() };
    let short = store.list(&filter).await.unwrap();
    assert!(short.items.is_empty());
    filter.cursor = short.next;
    let last = store.list(&filter).await.unwrap();
    assert_eq!((last.items[0].query.as_str(), last.next), ("oldest", None));

    let quality = crate::eval::Quality::of_stored_runs(&store).await.unwrap();
    assert_eq!((quality.runs, quality.sample.unmarked), (count + 1, 1000));
}

#[tokio::test]
async fn a_thread_has_the_questions_that_were_answered_or_showed_a_result() {
    let (store, _scratch) = open().await;
    for (query, status, source, sentence) in [
        ("answered", RunStatus::Completed, RunSource::Query, None),
        ("stopped late", RunStatus::Cancelled, RunSource::Query, Some("4 left.")),
        ("stopped early", RunStatus::Cancelled, RunSource::Query, None),
        ("failed", RunStatus::Failed, RunSource::Query, None),
        ("outside call", RunStatus::Completed, RunSource::Direct, Some("Noon.")),
    ] {
        save(&store, query, |run| {
            (run.thread_id, run.status, run.source) = ("t".into(), status, source);
            (run.decisions, run.response) = (called("look", 0.9, Outcome::Ok), "Some".into());
            run.decisions[0].sentence = sentence.map(str::to_owned);
        })
        .await;
    }
    let turns = store.history("t", &new_id(), 2).await.unwrap();
    let turns = Vec::from_iter(turns.iter().map(|run| [run.query.as_str(), &run.response]));
    assert_eq!(turns, [["answered", "Some"], ["stopped late", "4 left."]]);
}

#[tokio::test]
async fn pages_cover_every_run_once() {
    let (store, _scratch) = open().await;
    for query in ["1", "2", "3", "4"] {
        save(&store, query, |_| ()).await;
    }
    let mut filter = RunFilter { limit: Some(2), ..Default::default() };
    let mut seen = Vec::new();
    loop {
        let page = store.list(&filter).await.unwrap();
        seen.extend(page.items.into_iter().map(|run| run.query));
        filter.cursor = page.next;
        if filter.cursor.is_none() {
            break;
        }
    }
    assert_eq!(seen, ["4", "3", "2", "1"]);
}

#[tokio::test]
async fn a_run_is_interrupted_when_its_lease_lapses_not_when_another_process_starts() {
    let (store, scratch) = open().await;
    let id = save(&store, "q", |run| run.status = RunStatus::Running).await;
    let other = RunStore::open(scratch.database.clone()).await.unwrap();
    assert_eq!(other.get(&id).await.unwrap().unwrap().status, RunStatus::Running);

    let orphan = "UPDATE runs SET owner = 'a process that died'";
    sqlx::query(orphan).execute(scratch.database.writer()).await.unwrap();
    lease::interrupt_orphans(&scratch.database).await.unwrap();
    assert_eq!(other.get(&id).await.unwrap().unwrap().status, RunStatus::Interrupted);
}

#[tokio::test]
async fn retention_deletes_older_runs_with_their_feedback_and_proposals_and_no_others() {
    let (store, scratch) = open().await;
    let cutoff = chrono::Utc::now() - chrono::TimeDelta::days(30);
    let feedback =
        Feedback { correct: true, expected_tool: None, expected_arguments: None, comment: None };
    for (query, seconds) in [("old", -1), ("kept", 1)] {
        let at = (cutoff.timestamp() + seconds) as u64;
        let id = uuid::Uuid::new_v7(uuid::Timestamp::from_unix(uuid::NoContext, at, 0));
        let id = save(&store, query, |run| run.id = id.to_string()).await;
        store.save_feedback(&id, &feedback, None).await.unwrap();
        let proposal = Proposal { id, summary: query.into(), ..Proposal::default() };
        store.save_proposal(&proposal).await.unwrap();
    }
    assert_eq!(retention::delete_before(&scratch.database, cutoff).await.unwrap(), 1);
    assert_eq!(found(&store, json!({"marked": true})).await, ["kept"]);
    let left = store.proposals(&ProposalFilter::default()).await.unwrap().items;
    assert_eq!(Vec::from_iter(left.into_iter().map(|it| it.summary)), ["kept"]);
    let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM feedback");
    assert_eq!(count.fetch_one(scratch.database.reader()).await.unwrap(), 1);
}
