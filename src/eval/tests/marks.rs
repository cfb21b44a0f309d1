use serde_json::{Value, json};

use super::{call, doubting, run};
use crate::db::Database;
use crate::eval::export;
use crate::eval::runner::copy_database;
use crate::runs::Run;

fn exported(run: &Run, feedback: Value) -> Value {
    json!(export::case(run, &serde_json::from_value(feedback).unwrap()))
}

#[test]
fn a_wrong_run_is_exported_with_the_expected_arguments() {
    let looked = run(vec![call("look", json!({"id": "hat"}), json!({}))], "Some.");
    let looked = doubting(looked, &["caps?"]);
    for (tool, arguments, expected) in [
        (Some("list"), json!({"below": 3, "sort": null}), json!([["list"], {"below": 3}, null])),
        (None, json!({"id": "cap"}), json!([["look"], {"id": "cap"}, null])),
        (None, json!({"id": "hat"}), json!([["look"], {"id": "hat"}, ["Some."]])),
        (None, Value::Null, json!([null, null, ["Some."]])),
    ] {
        let mark = json!({"correct": false, "expectedTool": tool, "expectedArguments": arguments});
        let case = exported(&looked, mark);
        assert_eq!(json!([case["tools"], case["arguments"], case["lacks"]]), expected);
    }
}

#[test]
fn a_right_run_that_only_asked_back_must_doubt_again() {
    let case = exported(&doubting(run(vec![], ""), &[]), json!({"correct": true}));
    assert_eq!(case["doubt"], true);
}

#[tokio::test]
async fn the_scratch_copy_loses_the_marks_and_the_original_keeps_them() {
    let folder = tempfile::tempdir().unwrap();
    let url = |name| format!("sqlite://{}", folder.path().join(name).display());
    let original = Database::open(&url("original.db")).await.unwrap();
    let mark = sqlx::query("INSERT INTO feedback (run_id, record) VALUES ('a', '{}')");
    mark.execute(original.writer()).await.unwrap();

    copy_database(&url("original.db"), &folder.path().join("copy.db")).await.unwrap();
    for (name, expected) in [("original.db", 1), ("copy.db", 0)] {
        let database = Database::open(&url(name)).await.unwrap();
        let count = sqlx::query_scalar("SELECT COUNT(*) FROM feedback");
        let marks: i64 = count.fetch_one(database.reader()).await.unwrap();
        assert_eq!(marks, expected, "{name}");
    }
}
