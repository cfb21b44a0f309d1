use axum::http::StatusCode;
use axum::response::IntoResponse;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::support::*;

const QUERY: &str = "POST /api/inventory/query";

async fn send(app: &TestApp, route: &str, headers: &[(&str, &str)]) -> Response {
    let (method, path) = route.split_once(' ').unwrap();
    let request =
        app.client.request(method.parse::<Method>().unwrap(), format!("{}{path}", app.url));
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    request.body(if route == QUERY { "PRD002?" } else { "" }).send().await.unwrap()
}

#[tokio::test]
async fn each_route_needs_its_rights() {
    let launch = Launch::args(&["--answers", "direct"]).env("AGENT_API_KEYS", "boss, staff:read");
    let app =
        TestApp::start_with(launch.config("server.warm_up = false"), [look_up("PRD002")]).await;
    for (route, expected) in [
        ("GET /", [200, 200, 200]),
        ("GET /page/main.js", [200, 200, 200]),
        ("GET /healthz", [200, 200, 200]),
        ("GET /readyz", [200, 200, 200]),
        ("GET /metrics", [401, 200, 200]),
        ("GET /openapi.json", [401, 200, 200]),
        ("GET /api/runs", [401, 200, 200]),
        ("GET /api/inventory/products", [401, 200, 200]),
        (QUERY, [401, 200, 200]),
        ("POST /api/agui", [401, 400, 400]),
        ("POST /api/runs/none/replay", [401, 404, 404]),
        ("POST /api/runs/none/feedback", [401, 403, 404]),
        ("DELETE /api/runs/none/feedback", [401, 403, 404]),
        ("POST /api/runs/none/probe", [401, 404, 404]),
        ("POST /api/inventory/movements", [401, 403, 400]),
        ("POST /api/inventory/movements/none/reverse", [401, 403, 404]),
        ("POST /api/inventory/orders/draft/proposal", [401, 403, 201]),
        ("GET /api/inventory/orders/draft", [401, 200, 200]),
        ("GET /api/proposals", [401, 200, 200]),
        ("POST /api/proposals/none/approve", [401, 403, 404]),
        ("POST /api/proposals/none/reject", [401, 403, 404]),
        ("POST /api/inventory/imports", [401, 403, 422]),
        ("DELETE /api/inventory/imports/none", [401, 403, 404]),
    ] {
        for (key, status) in ["Bearer bos", "bearer staff", "Bearer boss"].iter().zip(expected) {
            assert_eq!(
                send(&app, route, &[("authorization", key)]).await.status(),
                status,
                "{route} {key}"
            );
        }
    }
    let refused = send(&app, QUERY, &[]).await;
    assert_eq!(refused.headers()["www-authenticate"], "Bearer");
    assert_eq!(refused.headers()["content-type"], "application/problem+json");
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn an_address_beyond_loopback_needs_keys_or_the_opt_out() {
    let app = TestApp::without_service(Launch::args(&["--bind", "0.0.0.0:0"]), [prose("")]).await;
    let refused = app.cli(&["serve"]).await;
    let error = String::from_utf8(refused.stderr).unwrap();
    assert!(!refused.status.success() && error.contains("AGENT_API_KEYS"), "{error}");
    // `doctor` applies the same rule without listening.
    assert!(!app.cli(&["doctor"]).await.status.success());
    assert!(app.cli(&["doctor", "--allow-no-keys"]).await.status.success());
    for (keys, allowed) in [("key", true), (" , ", false)] {
        let launch = Launch::args(&["--bind", "0.0.0.0:0"]).env("AGENT_API_KEYS", keys);
        let app = TestApp::without_service(launch, [prose("")]).await;
        assert_eq!(app.cli(&["doctor"]).await.status.success(), allowed);
    }
}

#[tokio::test]
async fn a_foreign_host_or_origin_is_refused_unless_listed() {
    let launch = Launch::args(&["--answers", "direct"])
        .env("AGENT_ALLOWED_HOSTS", "Stock.example, other.example")
        .env("AGENT_ALLOWED_ORIGINS", "https://shop.example/");
    let app = TestApp::start_with(launch, [look_up("PRD002")]).await;
    for (headers, status) in [
        (vec![("origin", app.url.as_str())], 200),
        (vec![("host", "LOCALHOST:9")], 200),
        (vec![("host", "[::1]:9")], 200),
        (vec![("host", "stock.example"), ("origin", "https://stock.example")], 200),
        (vec![("origin", "https://shop.example")], 200),
        (vec![("origin", "http://shop.example")], 403),
        (vec![("origin", "http://127.0.0.1:1")], 403),
        (vec![("origin", "null")], 403),
        (vec![("host", "localhost.foreign.example")], 403),
        (vec![("host", "foreign.example"), ("origin", "http://foreign.example")], 403),
    ] {
        assert_eq!(send(&app, QUERY, &headers).await.status(), status, "{headers:?}");
    }
    assert_eq!(app.model.requests().len(), 5);
}

#[tokio::test]
async fn a_listed_origin_gets_its_preflight_without_a_key_and_can_read_a_refusal() {
    let origin = ("origin", "https://shop.example");
    let launch = Launch::args(&["--allowed-origins", origin.1]).env("AGENT_API_KEYS", "key");
    let app = TestApp::start_with(launch, [prose("")]).await;
    let asked = ("access-control-request-headers", "authorization");
    let preflight = send(&app, "OPTIONS /api/inventory/query", &[origin, asked]).await;
    assert_eq!(preflight.status(), 204);
    assert_eq!(preflight.headers()["access-control-allow-headers"], "authorization");
    let refused = send(&app, QUERY, &[origin]).await;
    assert_eq!(refused.status(), 401);
    for reply in [preflight, refused] {
        assert_eq!(reply.headers()["access-control-allow-origin"], origin.1);
    }
}

#[tokio::test]
async fn secrets_that_a_server_echoes_reach_no_reply_run_log_or_help() {
    for (provider, status, credentials) in [
        ("ollama", 500, "me:hush%2Furl@"),
        ("ollama", 200, ""),
        ("openai", 400, ""),
        ("azure", 401, ""),
    ] {
        let server = Recorder::start(move |request, _| {
            let sent = request.headers.get("authorization").or(request.headers.get("api-key"));
            let echo = json!({"error": format!("bad {}", sent.unwrap().to_str().unwrap())});
            (StatusCode::from_u16(status).unwrap(), echo.to_string()).into_response()
        })
        .await;
        let launch = Launch::args(&["--provider", provider])
            .env("AGENT_MODEL_URL", &server.url.replace("//", &format!("//{credentials}")))
            .env("AGENT_MODEL_API_KEY", "hush-model")
            .env("AGENT_API_KEYS", "hush-client")
            .env("RUST_LOG", "trace");
        let app = TestApp::start_with(launch, []).await;
        let mut seen = String::new();
        for route in [QUERY, "GET /readyz", "GET /api/runs"] {
            let reply = send(&app, route, &[("authorization", "Bearer hush-client")]).await;
            seen += &reply.text().await.unwrap();
        }
        let runs: Value =
            serde_json::from_slice(&app.cli(&["runs", "--json"]).await.stdout).unwrap();
        let run = runs.pointer("/items/0/id").or(runs.pointer("/0/id")).unwrap().as_str().unwrap();
        for args in [&["--help"][..], &["doctor"], &["runs", run, "--json"]] {
            let output = app.cli(args).await;
            seen += &String::from_utf8_lossy(&[output.stdout, output.stderr].concat());
        }
        seen += &app.log();
        assert!(seen.contains("[hidden]"), "{provider}");
        // The second is how the address's password begins in Base64.
        let leak = seen.lines().find(|line| line.contains("hush") || line.contains("bWU6aHVzaC"));
        assert_eq!(leak, None, "{provider}");
    }
}

#[tokio::test]
async fn a_databases_password_is_in_no_error() {
    for launch in [
        Launch::default().env("DATABASE_URL", "postgres://me:hush@127.0.0.1:port/stock"),
        Launch::default().env("DATABASE_URL", "mysql://me:hush@127.0.0.1/stock"),
        Launch::default().config("database = postgres://me:hush@127.0.0.1/stock"),
    ] {
        let output = TestApp::without_service(launch, [prose("")]).await.cli(&["serve"]).await;
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.starts_with("error: ") && !error.contains("hush"), "{error}");
    }
}
