use serde_json::json;

use super::{call, doubting, plain_call, run};
use crate::eval::changes::ChangeKind;
use crate::eval::{Replay, setup_changes};
use crate::runs::{Decision, GroundingStatus};

#[test]
fn each_call_differs_in_its_tool_its_arguments_or_the_stock() {
    let look = |id: &str, left: u8| call("look", json!({"id": id}), json!({"left": left}));
    let (old, rejected) = (run(vec![look("a", 1)], "Same."), (ChangeKind::Rejected, Some(0)));
    for (decisions, expected) in [
        (vec![look("a", 1)], vec![]),
        (vec![Decision::default(), look("a", 1)], vec![rejected]),
        (vec![Decision::default(), look("a", 2)], vec![rejected, (ChangeKind::Stock, Some(1))]),
        (vec![look("b", 2)], vec![(ChangeKind::Arguments, Some(0))]),
        (vec![plain_call("list")], vec![(ChangeKind::Tool, Some(0))]),
        (vec![look("a", 1), look("b", 1)], vec![(ChangeKind::Tool, Some(1))]),
        (vec![], vec![(ChangeKind::Tool, Some(0))]),
    ] {
        let changes = Replay::compare(&old, run(decisions, "Same.")).changes;
        assert_eq!(Vec::from_iter(changes.iter().map(|it| (it.kind, it.decision))), expected);
    }
}

#[test]
fn a_rejected_call_that_went_away_and_a_new_confidence_are_changes() {
    let sure = |measured| Decision { measured_confidence: Some(measured), ..plain_call("look") };
    let rejected = Decision { tool: "list".into(), ..Decision::default() };
    let old = run(vec![rejected.clone(), sure(0.27)], "Same.");
    let replay = Replay::compare(&old, run(vec![sure(0.97)], "Same."));
    assert_eq!(
        Vec::from_iter(replay.changes.iter().map(|change| change.summary.as_str())),
        [
            "The model no longer makes a call to list that is rejected.",
            "The measured confidence in look went from 27% to 97%.",
        ]
    );
    assert!(Replay::compare(&old, run(vec![rejected, sure(0.29)], "Same.")).changes.is_empty());
}

#[test]
fn a_new_reason_doubt_or_replaced_draft_is_a_change() {
    let reworded = Decision { reasoning_explanation: Some("Why.".into()), ..plain_call("look") };
    let mut new = doubting(run(vec![reworded], "Same."), &[]);
    new.grounding.status = GroundingStatus::Replaced;
    let changes = Replay::compare(&run(vec![plain_call("look")], "Same."), new).changes;
    assert_eq!(
        Vec::from_iter(changes.iter().map(|change| change.kind)),
        [ChangeKind::Reason, ChangeKind::Doubt, ChangeKind::Draft, ChangeKind::Answer]
    );
}

#[test]
fn each_decision_is_paired_with_the_one_most_like_it() {
    // A letter is a call to that tool, and "!" a rejected call. In a pair, "-" is no call.
    let of = |calls: &str| {
        let decision = |letter: char| match letter {
            '!' => Decision::default(),
            tool => plain_call(&tool.to_string()),
        };
        run(calls.chars().map(decision).collect(), "")
    };
    for (old, new, expected) in [
        ("!a", "a", "0- 10"),
        ("a", "!!b", "-0 -1 02"),
        ("!a", "!b", "00 11"),
        ("ab", "b", "0- 10"),
        ("b", "a!b", "-0 -1 02"),
        ("abc", "ac", "00 1- 21"),
        ("a!", "!", "0- 10"),
        ("", "", ""),
    ] {
        let side = |index: Option<usize>| index.map_or("-".to_owned(), |it| it.to_string());
        let pairs = Replay::compare(&of(old), of(new)).pairs;
        let pairs = Vec::from_iter(pairs.iter().map(|it| side(it.before) + &side(it.after)));
        assert_eq!(pairs.join(" "), expected, "{old} against {new}");
    }
}

#[test]
fn a_setup_change_names_the_setting_description_or_example() {
    let setup = |temperature: f64, description: &str, questions: [&str; 2]| {
        let examples = questions.map(|question| json!({"question": question, "call": {}}));
        let tool = json!({"name": "look", "description": description, "examples": examples});
        json!({"model": {"name": "m", "temperature": temperature}, "tools": [tool]})
    };
    let (old, new) = (setup(0.0, "Old.", ["a", "b"]), setup(0.5, "New.", ["b", "c"]));
    let changes = setup_changes::between(&old, &new);
    assert_eq!(
        Vec::from_iter(changes.iter().map(|change| change.summary.as_str())),
        [
            "model.temperature went from 0.0 to 0.5.",
            "The description of look changed.",
            "The example \"a\" of look was removed.",
            "The example \"c\" of look was added.",
        ]
    );
}
