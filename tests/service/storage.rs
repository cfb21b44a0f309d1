use crate::support::*;

#[tokio::test]
async fn an_answered_run_survives_a_kill_and_one_cut_short_is_interrupted() {
    let mut app =
        TestApp::start([look_up("PRD002"), prose("It is low."), look_up("PRD001"), stall()]).await;
    let answered = format!("/api/runs/{}", app.ask("PRD002?").await["id"].as_str().unwrap());
    let stream = app.stream("PRD001?").await;
    let cut_short = format!("/api/runs/{}", stream.run_id);
    eventually("the decision to be stored", async || {
        (app.get_json(&cut_short).await["decisions"][0]["outcome"] == "ok").then_some(())
    })
    .await;

    app.restart().await;
    assert_eq!(app.get_json(&answered).await["response"], "It is low.");
    let run = eventually("the lease to lapse", async || {
        Some(app.get_json(&cut_short).await).filter(|run| run["status"] == "interrupted")
    });
    assert_eq!(each(&run.await, "outcome"), ["ok"]);
}
