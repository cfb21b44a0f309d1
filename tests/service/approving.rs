//! An approval changes the stock once, whatever races with it or crashes under it.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::replicas::{SERVER, new_postgres_database};
use crate::support::*;

const LEDGER: &str = "/api/inventory/movements?product=PRD002";

async fn proposed(call: Reply) -> (TestApp, String) {
    let app = TestApp::start_with(proposing(), [prose("")]).await;
    let id = app.propose(call).await;
    (app, id)
}

async fn listed(app: &TestApp, query: &str) -> Vec<String> {
    let page = app.get_json(&format!("/api/proposals?{query}")).await;
    page["items"].as_array().unwrap().iter().map(id_of).collect()
}

#[tokio::test]
async fn nothing_changes_before_approval_and_the_ledger_then_says_why() {
    let (app, id) = proposed(change("delivery", 12)).await;
    let pending = app.get_json(&format!("/api/proposals/{id}")).await;
    let change = &pending["changes"][0];
    assert_eq!([&pending["status"], &change["before"], &change["after"]], ["pending", "4", "16"]);
    assert_eq!(app.mice().await, "4");

    app.sell_a_mouse().await;
    let (status, approved) = app.settle(&id, "approve").await;
    assert_eq!((status, app.mice().await), (200, json!("15")));
    assert_eq!(approved["summary"], "Book in 12 Wireless Mouse: 3 to 15.");
    assert_eq!(app.settle(&id, "approve").await, (200, approved.clone()));
    assert_eq!(app.settle(&id, "reject").await.0, 409);
    assert_eq!(app.log().matches(&format!("Proposal {id} approved")).count(), 1);

    let run = app.get_json(&format!("/api/runs/{}", pending["runId"].as_str().unwrap())).await;
    assert_eq!(run["proposals"], json!([approved]));
    assert_eq!(run["decisions"][0]["id"], approved["decisionId"]);
    assert_eq!(app.get_json("/api/runs").await["items"][0]["proposals"], run["proposals"]);
    assert!(!run.to_string().contains("premise"), "the plan is not for clients");

    let entry = app.get_json(LEDGER).await["items"][0].take();
    assert_eq!([&entry["id"], &entry["runId"]], [&approved["movementId"], &run["id"]]);
    assert_eq!([&entry["note"], &entry["reason"]], [DELIVERED, "They ask about one product."]);
}

#[tokio::test]
async fn a_rejected_proposal_stays_rejected_and_lists_go_by_status() {
    let (app, first) = proposed(change("waste", 1)).await;
    let second = app.propose(change("waste", 2)).await;
    let (status, rejected) = app.settle(&first, "reject").await;
    assert_eq!((status, &rejected["status"]), (200, &json!("rejected")));
    assert_eq!(app.settle(&first, "reject").await, (200, rejected));
    assert_eq!((app.settle(&first, "approve").await.0, app.mice().await), (409, json!("4")));

    assert_eq!(listed(&app, "").await, [&*second, &*first]);
    assert_eq!(listed(&app, "status=pending").await, [&*second]);
    assert_eq!(listed(&app, "status=rejected").await, [&*first]);
    assert_eq!(app.get_json("/api/proposals?limit=1").await["next"], *second);
    assert_eq!(listed(&app, &format!("cursor={second}")).await, [first]);
    assert_eq!(app.get("/api/proposals?status=lost").await.status(), 400);
    assert_eq!(app.settle("none%00", "approve").await.0, 404);
}

#[tokio::test]
async fn a_proposal_expires() {
    let (app, id) = proposed(change("delivery", 12)).await;
    app.age_proposals().await;
    let (status, problem) = app.settle(&id, "approve").await;
    assert!(status == 409 && problem["detail"].to_string().contains("in time"), "{problem}");
    assert_eq!(app.settle(&id, "reject").await.1["status"], "expired");
    assert_eq!(app.get_json("/api/runs").await["items"][0]["proposals"][0]["status"], "expired");
    assert_eq!(listed(&app, "status=expired").await, [id]);
    assert!(listed(&app, "status=pending").await.is_empty());
    assert_eq!(app.mice().await, "4");
}

#[tokio::test]
async fn its_life_is_the_configured_one_on_the_real_clock() {
    let mut launch = proposing();
    launch.config += "\ninventory = { proposal_minutes = 6000, today = '2020-01-01' }";
    let app = TestApp::start_with(launch, [change("delivery", 12)]).await;
    let run = app.ask(DELIVERED).await;
    let time = |at: &Value| at.as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    let life = time(&run["proposals"][0]["expiresAt"]) - time(&run["startedAt"]);
    assert_eq!((life.num_minutes() + 30) / 60, 100);
}

#[tokio::test]
async fn a_count_is_not_applied_once_the_stock_has_moved() {
    let (app, id) = proposed(change("count", 9)).await;
    app.sell_a_mouse().await;
    let (status, problem) = app.settle(&id, "approve").await;
    assert!(status == 409 && problem["detail"].to_string().contains("has moved"), "{problem}");
    assert_eq!(app.settle(&id, "approve").await, (409, problem));
    assert_eq!([app.status_of(&id).await, app.mice().await], ["expired", "3"]);

    let again = app.propose(change("count", 9)).await;
    assert_eq!((app.settle(&again, "approve").await.0, app.mice().await), (200, json!("9")));
}

#[tokio::test]
async fn a_database_fault_leaves_it_pending_and_the_stock_as_it_was() {
    let (app, id) = proposed(change("delivery", 12)).await;
    let mut database = app.database().await;
    // The last write of an approval, after that of the stock.
    let fault = "CREATE TRIGGER fault BEFORE UPDATE ON proposals WHEN OLD.status = 'approved'
                 BEGIN SELECT RAISE(ABORT, 'worn out'); END";
    sqlx::raw_sql(fault).execute(&mut database).await.unwrap();
    assert_eq!(app.settle(&id, "approve").await.0, 503);
    assert_eq!([app.status_of(&id).await, app.mice().await], ["pending", "4"]);
    sqlx::raw_sql("DROP TRIGGER fault").execute(&mut database).await.unwrap();
    assert_eq!((app.settle(&id, "approve").await.0, app.mice().await), (200, json!("16")));
}

#[tokio::test]
async fn an_approved_movement_can_be_reversed_once() {
    let (app, id) = proposed(change("waste", 3)).await;
    let movement = app.settle(&id, "approve").await.1["movementId"].take();
    let reverse = |id: &str| outcome(app.post(&format!("/api/inventory/movements/{id}/reverse")));
    let (status, reversal) = reverse(movement.as_str().unwrap()).await;
    assert_eq!((status, &reversal["reverses"]), (200, &movement));
    assert_eq!(reverse(movement.as_str().unwrap()).await.0, 409);
    assert_eq!(reverse("none").await.0, 404);
    assert_eq!((app.settle(&id, "approve").await.0, app.mice().await), (200, json!("4")));
    let entries = app.get_json(LEDGER).await["items"].take();
    assert_eq!([&entries[0]["kind"], &entries[1]["reversed"]], [&json!("reversal"), &json!(true)]);
    assert_eq!(app.get("/api/inventory/movements").await.status(), 400);
}

/// Approvals race each other, and then rejections, at two services.
async fn race(database: &str) {
    let mut launch = proposing();
    launch.args.extend(["--database".to_owned(), database.to_owned()]);
    let start = || TestApp::start_with(launch.clone(), [prose("")]);
    let apps: [TestApp; 2] = tokio::join!(start(), start()).into();
    let id = apps[0].propose(change("delivery", 12)).await;
    let replies = join_all((0..16).map(|n| apps[n % 2].settle(&id, "approve"))).await;
    assert!(replies.iter().all(|it| it.0 == 200 && *it == replies[0]), "{replies:?}");
    assert_eq!(apps[1].mice().await, "16");
    assert_eq!(apps[1].get_json("/api/runs").await["items"][0]["proposals"][0], replies[0].1);

    let mut mice = 16;
    for round in 0..8 {
        let id = apps[0].propose(change("delivery", 1)).await;
        assert_eq!(listed(&apps[1], "status=pending").await, [&*id]);
        let (approval, rejection) = tokio::join!(
            apps[round % 2].settle(&id, "approve"),
            apps[1 - round % 2].settle(&id, "reject")
        );
        assert!(
            matches!((approval.0, rejection.0), (200, 409) | (409, 200)),
            "{approval:?} {rejection:?}"
        );
        mice += u32::from(approval.0 == 200);
        assert_eq!(apps[1].mice().await, mice.to_string());
    }
}

async fn kill_during_approvals(launch: Launch) {
    let mut app = TestApp::start_with(launch, [prose("")]).await;
    let mut ids = Vec::new();
    for _ in 0..30 {
        ids.push(app.propose(change("return", 1)).await);
    }
    for batch in ids.chunks(10) {
        let send = |id| Box::pin(app.post(&format!("/api/proposals/{id}/approve")).send());
        // The others are in flight when the first has its reply.
        let (first, index, _in_flight) =
            futures_util::future::select_all(batch.iter().map(send)).await;
        app.restart().await;
        assert_eq!(first.unwrap().status(), 200);
        let approved = listed(&app, "status=approved").await;
        assert!(approved.contains(&batch[index]));
        assert_eq!(app.mice().await, (4 + approved.len()).to_string());
    }
    for id in &ids {
        assert_eq!(app.settle(id, "approve").await.0, 200);
    }
    assert_eq!(app.mice().await, "34");
}

#[tokio::test]
async fn it_applies_once_across_services_on_one_sqlite_file() {
    let folder = tempfile::TempDir::new().unwrap();
    race(&format!("sqlite://{}", folder.path().join("shared.db").display())).await;
}

#[tokio::test]
async fn it_applies_once_across_a_kill() {
    kill_during_approvals(proposing()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn it_applies_once_across_replicas_and_a_kill_on_postgres() {
    let _shared = SERVER.read().await;
    race(&new_postgres_database().await).await;
    kill_during_approvals(proposing().env("DATABASE_URL", &new_postgres_database().await)).await;
}
