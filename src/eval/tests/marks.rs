use serde_json::{Value, json};

use super::{call, doubting, plain_call, run};
use crate::db::Database;
use crate::eval::CaseResult;
use crate::eval::export::{self, Mark};
use crate::eval::runner::copy_database;
use crate::eval::suite::Case;
use crate::runs::{Feedback, Run};

/// The case for marks on one question, newest first, as a suite's file gives it back.
fn case_of(marks: &[(&Run, Value)]) -> Case {
    let feedback = |(_, mark): &(_, Value)| serde_json::from_value(mark.clone()).unwrap();
    let feedback: Vec<Feedback> = marks.iter().map(feedback).collect();
    let marks = marks.iter().zip(&feedback).map(|((run, _), feedback)| Mark { run, feedback });
    toml::from_str(&toml::to_string(&export::case(&Vec::from_iter(marks))).unwrap()).unwrap()
}

fn exported(run: &Run, feedback: Value) -> Value {
    json!(case_of(&[(run, feedback)]))
}

fn passes(case: &Case, run: &Run) -> bool {
    CaseResult::judge(case.clone(), run.clone(), &[]).right_answer
}

#[test]
fn a_wrong_answer_in_other_words_is_still_wrong() {
    let look = |id: &str, answer: &str| {
        let hat = json!({"sku": "H-1", "name": "Hat"});
        run(vec![call("look", json!({"id": id, "place": null}), hat)], answer)
    };
    let wrong = look("hat", "There are 4.");
    for mark in [json!({"correct": false}), json!({"correct": false, "expectedTool": "look"})] {
        let case = case_of(&[(&wrong, mark)]);
        for same in ["hat", "Hats", "H-1"] {
            assert!(!passes(&case, &look(same, "We have 4.")), "{same}");
        }
        assert!(passes(&case, &look("cap", "We have 9.")));
    }

    let case = case_of(&[(&run(vec![], "Which one?"), json!({"correct": false}))]);
    assert!(!passes(&case, &run(vec![], "Which of them?")));
    assert!(passes(&case, &wrong));
}

#[test]
fn marks_on_one_question_add_up_and_the_newer_of_two_that_clash_stands() {
    let [looked, listed] = ["look", "list"].map(|tool| run(vec![plain_call(tool)], tool));
    let (right, wrong) = (|| json!({"correct": true}), || json!({"correct": false}));
    let expecting = |tool: &str| json!({"correct": false, "expectedTool": tool});
    let taught =
        json!({"correct": false, "expectedTool": "sum", "expectedArguments": {"by": "bin"}});
    for (newer, older, expected) in [
        ((&looked, wrong()), (&looked, expecting("sum")), json!([["sum"], null, null])),
        ((&listed, expecting("sum")), (&looked, taught), json!([["sum"], {"by": "bin"}, null])),
        ((&listed, right()), (&looked, expecting("sum")), json!([["list", "sum"], null, null])),
        ((&looked, expecting("sum")), (&looked, right()), json!([["sum"], null, null])),
        ((&looked, right()), (&looked, wrong()), json!([["look"], null, null])),
        ((&listed, wrong()), (&looked, wrong()), json!([null, null, ["list", "look"]])),
    ] {
        let case = json!(case_of(&[newer, older]));
        assert_eq!(json!([case["tools"], case["arguments"], case["lacks"]]), expected);
    }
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
