use serde_json::json;

use super::{call, doubting, judge, plain_call, run};
use crate::eval::{Scores, Share};
use crate::runs::{Decision, Outcome, Signal, SignalKind};

#[test]
fn words_of_doubt_neither_give_a_fact_nor_spoil_an_answer() {
    let case = "holds = [12]\nlacks = ['wool']";
    let answer = |text, option| doubting(run(vec![plain_call("look")], text), &[option]);
    assert_eq!(judge(case, answer("Some.", "are there 12?")).faults, ["missing: 12"]);
    assert!(judge(case, answer("12 left.", "wool hats?")).right_answer);
    assert!(judge(case, answer("Some.", "are there 12?")).unsupported_numbers.is_empty());
}

#[test]
fn an_ambiguous_case_needs_doubt_and_its_facts_but_no_call() {
    let case = "doubt = true\ntools = ['look']\nproducts = ['sun hat', 'wool hat']";
    let both = run(vec![plain_call("look")], "Sun Hat or Wool Hat?");
    assert_eq!(judge(case, both.clone()).faults, ["no doubt shown"]);
    assert!(judge(case, doubting(both, &[])).right_answer);

    let asking = |options| doubting(run(vec![], ""), options);
    let offered = judge(case, asking(&["sun hats?", "wool hats?"]));
    assert!(offered.right_answer && offered.right_tool);
    assert_eq!(judge(case, asking(&["sun hats?"])).faults, ["missing: wool hat"]);
    assert!(judge("doubt = true\ntools = ['look']", asking(&[])).right_answer);
    assert!(!judge("tools = ['look']", asking(&[])).right_answer);
}

#[test]
fn doubt_is_scored_on_wrong_answers_and_on_plain_right_ones() {
    let sure = || run(vec![plain_call("look")], "12 left.");
    let results = [
        judge("holds = [12]", sure()),
        judge("holds = [12]", doubting(sure(), &[])),
        judge("holds = [13]", sure()),
        judge("holds = [13]", doubting(sure(), &[])),
        judge("doubt = true", sure()),
        judge("doubt = true", doubting(sure(), &[])),
    ];
    let scores = Scores::of(&Vec::from_iter(&results));
    assert_eq!(scores.wrong_without_doubt, Share { count: 2, of: 6 });
    assert_eq!(scores.doubt_on_right_answers, Share { count: 1, of: 2 });
}

#[test]
fn a_cause_is_scored_only_where_a_case_gives_one() {
    let case = "tools = ['decline']\narguments = { cause = 'expiry' }";
    let called = |tool, cause| run(vec![call(tool, json!({"cause": cause}), json!({}))], "No.");
    let results = [
        judge(case, called("decline", "expiry")),
        judge(case, called("decline", "off_topic")),
        judge(case, called("look", "expiry")),
        judge("tools = ['decline']", called("decline", "expiry")),
    ];
    let scores = Scores::of(&Vec::from_iter(&results));
    assert_eq!(scores.declined_with_expected_cause, Share { count: 1, of: 3 });
}

#[test]
fn thinking_again_takes_a_call_that_was_rejected_with_signals() {
    let signals = vec![Signal { kind: SignalKind::Ignored, detail: "12".into() }];
    let results = [
        Decision { outcome: Outcome::Rejected, signals: signals.clone(), ..plain_call("look") },
        Decision { outcome: Outcome::Rejected, ..plain_call("look") },
        Decision { signals, ..plain_call("look") },
    ]
    .map(|first| judge("", run(vec![first, plain_call("list")], "Some.")));
    assert_eq!(Scores::of(&Vec::from_iter(&results)).thought_again, Share { count: 1, of: 3 });
}
