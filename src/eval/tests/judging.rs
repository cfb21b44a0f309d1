use std::path::Path;

use serde_json::json;

use super::{call, judge, plain_call, run};
use crate::eval::Suite;
use crate::eval::audit::{Likeness, likeness, unsupported_numbers};
use crate::eval::phrase::{Fact, Phrase};
use crate::runs::{Decision, Run, RunStatus};

fn hats(product_id: &str) -> Decision {
    let items = json!([
        {"name": "Sun Hat", "sku": "SH-1"},
        {"name": "Wool Hat", "sku": "WH-2"},
        {"name": "Hat", "sku": "12"},
    ]);
    call("look", json!({"productId": product_id}), json!({"items": items}))
}

#[test]
fn a_fact_is_found_in_any_spelling_but_never_inside_another() {
    for (fact, answer, is_found) in [
        ("1840", "We have 1,840.", true),
        ("3325.7", "worth £3,325.70, at cost", true),
        ("62.5", "62.5m left", true),
        ("6", "Six are left", true),
        ("Crème Chamois", "CREME CHAMOIS: none", true),
        ("inner tube", "inner tubes", true),
        ("2026-01-06", "on 6 January 2026.", true),
        ("2026-01-06", "on Jan 6th, 2026", true),
        ("2026-01-06", "on 16 January 2026", false),
        ("34", "134 left", false),
        ("34", "34.50 each", false),
        ("34", "Wet Lube (WL-34)", false),
        ("417", "00417", false),
        ("2", "-2 left", false),
        ("no", "not now", false),
    ] {
        let found = Fact::try_from(json!(fact)).unwrap().is_in(&Phrase::new(answer));
        assert_eq!(found, is_found, "{fact} in {answer}");
    }
}

#[test]
fn an_answer_is_judged_on_what_it_says() {
    let case =
        "tools = ['other']\nproducts = ['sun hat']\nholds = [[12, 'a dozen']]\nlacks = ['yes']";
    for (answer, faults) in [
        ("Sun Hats: 12 left.", vec![]),
        ("SH-1: a dozen.", vec![]),
        ("Sun Hat, 12; Wool Hat, 3.", vec!["other products: Wool Hat"]),
        ("WH-2 has 12.", vec!["missing: sun hat", "other products: Wool Hat"]),
        ("Yes, Sun Hat has 120.", vec!["missing: 12", "must not say: yes"]),
    ] {
        let result = judge(case, run(vec![hats("hat")], answer));
        assert_eq!(result.faults, faults, "{answer}");
        assert_eq!((result.right_answer, result.right_tool), (faults.is_empty(), false));
    }
}

#[test]
fn only_the_decline_tool_declines_and_only_a_completed_run_answers() {
    let case = "tools = ['decline']\narguments = { cause = 'off_topic' }";
    assert!(judge(case, run(vec![plain_call("decline")], "I cannot.")).right_answer);
    assert!(!judge(case, run(vec![plain_call("look")], "I cannot.")).right_answer);
    let cancelled = Run { status: RunStatus::Cancelled, ..run(vec![plain_call("decline")], "") };
    assert!(!judge(case, cancelled).right_answer);
}

#[test]
fn arguments_match_loosely_and_decide_a_case_without_facts() {
    let case = "tools = ['look']\narguments = { productId = 'wool hat' }";
    for (given, is_right) in
        [("the Wool Hats", true), ("wh-2", true), ("hat", false), ("SH-1", false)]
    {
        let result = judge(case, run(vec![hats(given)], "Some."));
        assert_eq!((result.right_arguments, result.right_answer), (Some(is_right), is_right));
    }
}

#[test]
fn a_faulty_suite_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "no cases"),
        ("[[cases]]\nquestion = 'q'\nhold = ['1']", "unknown field `hold`"),
        ("[[cases]]\nquestion = 'q'\nholds = ['?']", "a fact is"),
        ("[[cases]]\nquestion = 'q'\nholds = [[]]", "a fact is"),
    ] {
        let error = Suite::parse(text, Path::new("")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_number_that_no_result_holds_is_unsupported() {
    let result = json!({"id": "77", "value": "1200.5", "updated": "2026-01-06"});
    let looked_up = Decision { sentence: Some("4 left".into()), ..call("look", json!({}), result) };
    let answer = "1. 4 left, worth 1,200.50 on 6 January 2026.\n2. Order 77.";
    assert_eq!(unsupported_numbers(&run(vec![looked_up], answer)), ["77"]);
}

#[test]
fn a_reason_is_a_copy_a_near_copy_or_its_own() {
    let examples = ["They name oak stools and ask how many.".to_owned()];
    for (reason, expected) in [
        ("they name OAK stools, and ask how many", Likeness::Copy),
        ("They name bottle cages and ask how many.", Likeness::NearCopy),
        ("They name big bottle cages and ask how many.", Likeness::Own),
    ] {
        assert_eq!(likeness(reason, &examples), expected);
    }
}
