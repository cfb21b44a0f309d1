use serde_json::{Value, json};

use crate::explain::{ExplainedCall, Explainer, StatedReason};
use crate::tool::{ToolDefinition, ToolSpec};

fn explainer(schema: Value) -> Explainer {
    Explainer::new([ToolDefinition::new("t", "Does.", schema)]).unwrap()
}

fn call(explainer: &Explainer, mut fields: Value) -> Result<ExplainedCall<StatedReason>, String> {
    let insight = json!({"reasoningExplanation": "Why.", "confidence": 1, "contextualNotes": []});
    fields.as_object_mut().unwrap().extend(insight.as_object().unwrap().clone());
    explainer.intercept("t", &fields).map_err(|rejection| rejection.to_string())
}

fn plain(schema: Value) -> Value {
    ToolSpec::foreign(ToolDefinition::new("t", "", schema)).unwrap().schema.into()
}

fn nested() -> Value {
    json!({
        "type": "object",
        "properties": {"to": {"anyOf": [{"$ref": "#/$defs/Place"}, {"type": "null"}]}},
        "$defs": {"Place": {
            "type": "object",
            "properties": {"code": {"type": "string", "pattern": "^[A-Z]+$"}},
            "required": ["code"],
        }},
    })
}

#[test]
fn a_model_sees_references_written_out_and_a_client_sees_the_whole_schema() {
    let place =
        json!({"type": "object", "required": ["code"], "properties": {"code": {"type": "string"}}});
    assert_eq!(plain(nested())["properties"]["to"], place);
    let offered = &explainer(nested()).tools()[0].parameters;
    assert_eq!(offered["$defs"], nested()["$defs"]);
    assert_eq!(
        offered["required"],
        json!(["reasoningExplanation", "confidence", "contextualNotes"])
    );
}

#[test]
fn a_call_is_held_to_what_the_plain_copy_leaves_out() {
    let explainer = explainer(nested());
    assert!(call(&explainer, json!({"to": {"code": "LS"}})).is_ok());
    let fault = call(&explainer, json!({"to": {"code": "ls"}})).unwrap_err();
    assert!(fault.contains("/to/code") && !fault.contains('\n'), "{fault}");
}

#[test]
fn references_that_loop_or_multiply_come_to_an_end() {
    let tree = json!({"properties": {"left": {"$ref": "#"}, "right": {"$ref": "#"}, "mid": {"$ref": "#"}}});
    assert!(plain(tree.clone()).to_string().len() < 50_000);
    assert!(call(&explainer(tree), json!({"left": {"right": {}}})).is_ok());
    let endless = json!({"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}});
    assert!(call(&explainer(endless), json!({})).is_err());
}

#[test]
fn a_schema_that_is_composed_at_its_root_still_lists_its_arguments() {
    let shape = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let either = explainer(json!({"oneOf": [shape("id"), shape("email")]}));
    let offered = &either.tools()[0].parameters;
    assert!(offered["properties"]["id"].is_object() && offered["properties"]["email"].is_object());
    assert!(call(&either, json!({"email": "a"})).is_ok());
    assert!(call(&either, json!({"id": "1", "email": "a"})).is_err());
    assert_eq!(plain(json!({"allOf": [shape("a"), shape("b")]}))["required"], json!(["a", "b"]));
}

#[test]
fn an_argument_with_an_insights_name_is_offered_under_another_and_arrives_under_its_own() {
    let explainer = explainer(json!({
        "properties": {"confidence": {"type": "integer"}, "tool_confidence": {"type": "string"}},
        "required": ["confidence"],
    }));
    let offered = &explainer.tools()[0].parameters;
    assert_eq!(offered["properties"]["tool_tool_confidence"]["type"], "integer");
    let made =
        call(&explainer, json!({"tool_tool_confidence": 95, "tool_confidence": "x"})).unwrap();
    assert_eq!(made.arguments, json!({"confidence": 95, "tool_confidence": "x"}));
    assert_eq!(made.insight.confidence, 1.0);
    assert!(call(&explainer, json!({})).unwrap_err().contains("tool_tool_confidence is missing"));
}

#[test]
fn arguments_that_fit_are_untouched_and_only_others_are_repaired() {
    let explainer = explainer(json!({"properties": {
        "text": {"type": ["string", "null"]}, "count": {"type": "integer"},
    }}));
    for text in [json!(""), json!("null"), json!(null), json!(" a ")] {
        let made = call(&explainer, json!({"text": text})).unwrap();
        assert_eq!((made.arguments, made.repairs.len()), (json!({"text": text}), 0));
    }
    assert_eq!(call(&explainer, json!({"Count": "3"})).unwrap().arguments, json!({"count": 3}));
    assert!(call(&explainer, json!({"colour": 1})).unwrap_err().contains("colour is not a field"));
}

#[test]
fn a_schema_that_cannot_be_used_is_refused_and_reads_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("schema.json");
    std::fs::write(&file, "{}").unwrap();
    let outside = json!({"properties": {"a": {"$ref": format!("file://{}", file.display())}}});
    for schema in [outside, json!({"type": "string"}), json!({"required": 3}), json!(null)] {
        let error = Explainer::<StatedReason>::new([ToolDefinition::new("t", "", schema)]).err();
        assert!(error.unwrap().to_string().starts_with("The tool t: its schema"));
    }
}

#[test]
fn a_repair_leaves_the_arguments_that_fit_as_they_came() {
    let properties = json!({"line": {"type": "integer"}, "text": {"type": "string"}, "who": {"type": ["string", "null"]}});
    let edit = explainer(json!({"properties": properties, "required": ["text"]}));
    let made = call(&edit, json!({"line": "3", "text": "", "who": null})).unwrap();
    assert_eq!(made.arguments, json!({"line": 3, "text": "", "who": null}));

    let nested = json!({"arguments": {"a": 1}, "a": 2, "command": "t"});
    assert_eq!(call(&explainer(json!({})), nested.clone()).unwrap().arguments, nested);
}

#[test]
fn the_offered_schema_keeps_numbers_as_choices_and_names_that_are_only_required() {
    let schema =
        json!({"properties": {"n": {"oneOf": [{"const": 1}, {"const": 2}]}}, "required": ["id"]});
    assert_eq!(plain(schema.clone())["properties"]["n"], json!({"enum": [1, 2]}));
    assert_eq!(explainer(schema).tools()[0].parameters["required"][3], "id");
}
