use std::sync::Arc;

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
    use serde_json::json;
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
    assert_eq!(found(&store, serde_json::json!({"marked": true})).await, ["kept"]);
    let left = store.proposals(&ProposalFilter::default()).await.unwrap().items;
    assert_eq!(Vec::from_iter(left.into_iter().map(|it| it.summary)), ["kept"]);
    let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM feedback");
    assert_eq!(count.fetch_one(scratch.database.reader()).await.unwrap(), 1);
}
