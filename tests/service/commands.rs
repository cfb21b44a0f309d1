mod backup;

use std::process::Output;

use serde_json::Value;

use crate::support::*;

fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn ask_shows_the_decision_and_runs_finds_it_again() {
    let app =
        TestApp::without_service(Launch::default(), [look_up("PRD002"), prose("It is low.")]).await;
    let asked = stdout(app.cli(&["ask", "mouse\x1b[2J?"]).await);
    assert!(
        asked.contains("getProductStockStatus") && asked.contains("They ask about one product."),
        "{asked}"
    );
    let id = asked.trim_end().rsplit(' ').next().unwrap();

    for shown in [stdout(app.cli(&["runs"]).await), stdout(app.cli(&["runs", id]).await)] {
        assert!(shown.contains(id) && shown.contains(r"mouse\u{1b}[2J?"), "{shown}");
    }
    let run: Value = serde_json::from_str(&stdout(app.cli(&["runs", id, "--json"]).await)).unwrap();
    assert_eq!(run["response"], "It is low.");
    assert!(!app.cli(&["runs", "nope"]).await.status.success());
    assert!(stdout(app.cli(&["doctor"]).await).contains("qwen3:8b"));
}

#[tokio::test]
async fn flags_win_over_the_environment_then_dotenv_then_the_file() {
    let launch = Launch::args(&["--answers", "direct"]).config("model.name = 'file'");
    let app = TestApp::without_service(launch, [look_up("PRD002")]).await;
    let model = async |args: &[&str], env: &[(&str, &str)]| {
        let mut command = app.command(&[&["ask", "--json", "mouse?"], args].concat());
        command.envs(env.iter().copied());
        let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
        serde_json::from_str::<Value>(&stdout(output)).unwrap()["model"].clone()
    };
    assert_eq!(model(&[], &[]).await, "file");
    std::fs::write(app.path(".env"), "AGENT_MODEL=dotenv\n").unwrap();
    assert_eq!(model(&[], &[]).await, "dotenv");
    assert_eq!(model(&[], &[("AGENT_MODEL", "env")]).await, "env");
    assert_eq!(model(&["--model", "flag"], &[("AGENT_MODEL", "env")]).await, "flag");
}

#[tokio::test]
async fn an_unknown_config_key_stops_the_start() {
    let app = TestApp::without_service(Launch::default().config("agent.max_step = 3"), []).await;
    let output = app.cli(&["serve"]).await;
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("max_step")
    );
}
