use serde_json::json;

use super::{call, plain_call, run};
use crate::eval::changes::{ChangeKind, between};
use crate::eval::setup_changes;
use crate::runs::Decision;

#[test]
fn each_call_differs_in_its_tool_its_arguments_or_the_stock() {
    let look = |id: &str, left: u8| call("look", json!({"id": id}), json!({"left": left}));
    let old = run(vec![look("a", 1)], "Same.");
    for (decisions, expected) in [
        (vec![look("a", 1)], vec![]),
        (vec![Decision::default(), look("a", 1)], vec![]),
        (vec![Decision::default(), look("a", 2)], vec![(ChangeKind::Stock, Some(1))]),
        (vec![look("b", 2)], vec![(ChangeKind::Arguments, Some(0))]),
        (vec![plain_call("list")], vec![(ChangeKind::Tool, Some(0))]),
        (vec![look("a", 1), look("b", 1)], vec![(ChangeKind::Tool, Some(1))]),
        (vec![], vec![(ChangeKind::Tool, Some(0))]),
    ] {
        let changes = between(&old, &run(decisions, "Same."));
        assert_eq!(Vec::from_iter(changes.iter().map(|it| (it.kind, it.decision))), expected);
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
