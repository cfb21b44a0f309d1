//! Other agents' calls, over MCP and with `POST /api/tools/{name}`.

use super::*;

const TOOL: &str = "getProductStockStatus";

#[tokio::test]
async fn a_call_by_either_way_is_a_run_with_one_decision_in_the_log_and_the_metrics() {
    let app = TestApp::start([stall()]).await;
    let mouse = json!({"productId": "PRD002"});

    let (status, direct) = app.call(TOOL, mouse.clone()).await;
    let reply = app.call_over_mcp(TOOL, explained(mouse.clone())).await;

    assert_eq!((status, text(&reply["content"][0]["text"])), (200, MOUSE));
    assert_eq!(reply["structuredContent"], direct["decisions"][0]["result"]);
    let id = text(&reply["_meta"]["inventory-agent/runId"]);
    for (run, source) in
        [(direct, "direct"), (app.get_json(&format!("/api/runs/{id}")).await, "mcp")]
    {
        assert_eq!(
            [&run["source"], &run["status"], &run["response"]],
            [source, "completed", MOUSE]
        );
        assert_eq!(each(&run, "arguments"), std::slice::from_ref(&mouse));
        assert_eq!(run["thinking"], explained(json!({})));
        let replay = app.post(&format!("/api/runs/{}/replay", id_of(&run)));
        assert_eq!(outcome(replay).await.0, 409);
    }
    assert_eq!(app.log().matches("Reasoning: They ask about one product.").count(), 2);
    let metrics = app.get("/metrics").await.text().await.unwrap();
    assert!(metrics.contains(&format!(r#"decisions_total{{tool="{TOOL}",outcome="ok"}} 2"#)));
    assert!(app.model.requests().is_empty());
}

#[tokio::test]
async fn without_a_valid_insight_the_tool_does_not_run() {
    let server = FakeServer::start([reading("note", "")]).await;
    let app = in_front_of(&server, "").await;
    for (fields, cause) in [
        (json!({"text": "a"}), "reasoningExplanation is missing"),
        (explained(json!({"reasoningExplanation": "…"})), "reason is blank"),
        (explained(json!({"confidence": 7})), "from 0 to 1"),
        (explained(json!({"text": {"a": 1}})), "text must be of type string"),
    ] {
        let (status, problem) = outcome(app.post("/api/tools/note").json(&fields)).await;
        assert_eq!(status, 422);
        assert!(text(&problem["detail"]).contains(cause), "{problem}");
        let run = app.get_json(&format!("/api/runs/{}", text(&problem["runId"]))).await;
        assert_eq!(each(&run, "outcome"), ["rejected"]);
        let reply = app.call_over_mcp("note", fields).await;
        assert_eq!(
            (&reply["isError"], &reply["content"][0]["text"]),
            (&json!(true), &problem["detail"])
        );
    }
    assert!(server.calls().is_empty());
}

#[tokio::test]
async fn bad_requests_and_other_sites_are_refused() {
    const KEY: &str = "a-key-that-may-write-0123";
    let app = TestApp::start_with(Launch::default().env("AGENT_API_KEYS", KEY), [stall()]).await;
    let call = explained(json!({"productId": "PRD002"}));
    let status = async |request: reqwest::RequestBuilder| request.send().await.unwrap().status();
    let direct = || app.post(&format!("/api/tools/{TOOL}")).json(&call);
    let over_mcp = || app.rpc("tools/call", json!({"name": TOOL, "arguments": call}));
    for request in [&direct as &dyn Fn() -> _, &over_mcp] {
        assert_eq!(status(request()).await, 401);
        let keyed = || request().bearer_auth(KEY);
        assert_eq!(status(keyed()).await, 200);
        assert_eq!(status(keyed().header("origin", "https://elsewhere.example")).await, 403);
        assert_eq!(status(keyed().header("host", "elsewhere.example")).await, 403);
        assert_eq!(status(keyed().body(" ".repeat(1024 * 1024 + 1))).await, 413);
    }
    assert_eq!(status(direct().bearer_auth(KEY).body("[]")).await, 400);
    assert_eq!(status(app.post("/api/tools/nothing").json(&call).bearer_auth(KEY)).await, 404);
    let unknown = app.rpc("tools/call", json!({"name": "nothing"})).bearer_auth(KEY);
    assert_eq!(outcome(unknown).await.1["error"]["code"], -32602);
}

#[tokio::test]
async fn a_change_to_the_stock_by_another_agent_is_only_proposed() {
    let app = TestApp::start([stall()]).await;
    let delivery = explained(json!({"kind": "delivery", "productId": "PRD002", "quantity": 12}));
    let on_hand = async || {
        app.get_json("/api/inventory/products?q=PRD002").await["items"][0]["onHand"].clone()
    };

    let reply = app.call_over_mcp("proposeStockChange", delivery).await;

    assert_eq!(on_hand().await, "4");
    let id = id_of(&reply["structuredContent"]["proposal"]);
    assert_eq!(outcome(app.post(&format!("/api/proposals/{id}/approve"))).await.0, 200);
    assert_eq!(on_hand().await, "16");
}

/// Both ends speak the generation that has no handshake. The inner insight's fields are the outer's arguments.
#[tokio::test]
async fn the_mcp_command_serves_over_stdio() {
    let config = format!(
        "{NO_INVENTORY}[mcp.servers.shop]\ncommand = '{}'\nargs = ['mcp', '--database', 'sqlite://inner.db']",
        env!("CARGO_BIN_EXE_inventory-agent")
    );
    let app = TestApp::start_with(launch(&config), [stall()]).await;
    let inner = json!({"tool_reasoningExplanation": "Inner.", "productId": "PRD002", "tool_confidence": 1, "tool_contextualNotes": []});

    let (status, run) = app.call(TOOL, inner).await;

    assert_eq!((status, text(&run["response"]).lines().next()), (200, Some(MOUSE)));
    eventually("its log", async || app.log().contains("Reasoning: Inner.").then_some(())).await;
    let (_, change) = app.call("proposeStockChange", json!({"tool_reasoningExplanation": "Inner.", "kind": "undo", "productId": "a", "tool_confidence": 1, "tool_contextualNotes": []})).await;
    assert_eq!(change["proposals"][0]["call"]["server"], "shop");
}
