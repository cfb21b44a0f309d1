mod foreign;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::tool::{Tool, ToolError, ToolGuide, ToolOutput, Toolbox};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FindArgs {
    item_id: String,
    count: Option<u32>,
}

struct Find;

impl Tool for Find {
    const NAME: &'static str = "findItem";
    type Args = FindArgs;

    async fn call(&self, args: FindArgs) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new((args.item_id, args.count), "Found."))
    }
}

fn augmented(tools: Toolbox) -> Result<Augmenter, SetupError> {
    Augmenter::new(tools.specs().cloned(), InsightShape::of::<StatedReason>())
}

fn augmenter() -> Augmenter {
    augmented(Toolbox::new().with(Find, ToolGuide::new("Finds."))).unwrap()
}

fn call_with(field: &str, value: Value) -> Intercepted {
    let mut fields = json!({
        "reasoningExplanation": "One item.", "itemId": "A", "confidence": 0.5, "contextualNotes": []
    });
    fields[field] = value;
    augmenter().intercept(&RawCall::new("findItem", fields))
}

#[test]
fn the_insight_is_required_and_its_reason_comes_first() {
    let schema = &augmenter().definitions()[0].parameters;
    let order: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!(order, ["reasoningExplanation", "itemId", "count", "confidence", "contextualNotes"]);
    assert_eq!(
        schema["required"],
        json!(["reasoningExplanation", "itemId", "confidence", "contextualNotes"])
    );
    assert_eq!(schema["properties"]["confidence"]["maximum"], 1);
}

#[test]
fn an_argument_with_an_insights_name_is_refused() {
    #[derive(Deserialize, JsonSchema)]
    struct ClashArgs {
        confidence: f64,
    }
    struct Clash;
    impl Tool for Clash {
        const NAME: &'static str = "clash";
        type Args = ClashArgs;
        async fn call(&self, args: ClashArgs) -> Result<ToolOutput, ToolError> {
            Ok(ToolOutput::new(args.confidence, ""))
        }
    }
    let error = augmented(Toolbox::new().with(Clash, ToolGuide::default()));
    assert!(error.err().unwrap().to_string().contains("argument confidence of the tool clash"));
}

#[test]
fn an_example_that_would_be_rejected_is_refused() {
    let guide = ToolGuide::new("Finds.").example("where is A", json!({"itemId": "A"}));
    let error = augmented(Toolbox::new().with(Find, guide)).err().unwrap();
    assert!(error.to_string().contains("reasoningExplanation is missing"), "{error}");
}

#[tokio::test]
async fn the_tool_gets_its_arguments_without_the_insight() {
    let call = call_with("itemId", json!("0017"));
    assert_eq!(call.decision.arguments, json!({"itemId": "0017"}));
    assert!(call.decision.repairs.is_empty());
    let (spec, toolset) = &Toolbox::new().with(Find, ToolGuide::default()).tools[0];
    let output = toolset.call(spec, &call.decision.arguments).await.unwrap();
    assert_eq!(output.data, json!(["0017", null]));
}

#[test]
fn harmless_slips_are_repaired_and_recorded() {
    for (field, given, meant) in [
        ("confidence", json!("0.8"), json!(0.8)),
        ("confidence", json!("85%"), json!(0.85)),
        ("confidence", json!("High"), json!(0.9)),
        ("confidence", json!("medium"), json!(0.6)),
        ("confidence", json!(["low"]), json!(0.3)),
        ("contextualNotes", json!(r#"["a", "b"]"#), json!(["a", "b"])),
        ("contextualNotes", json!("a"), json!(["a"])),
        ("itemId", json!(17), json!("17")),
        ("itemId", json!(["B"]), json!("B")),
        ("count", json!("3"), json!(3)),
        ("count", json!(3.0), json!(3)),
        ("count", json!(null), json!(null)),
    ] {
        let call = call_with(field, given.clone());
        assert!(call.verdict.is_ok(), "{field}: {given}");
        let decision = serde_json::to_value(&call.decision).unwrap();
        assert_eq!(*decision.get(field).unwrap_or(&decision["arguments"][field]), meant);
        assert_eq!(call.decision.repairs.len(), 1, "{field}: {given}");
    }
}

#[test]
fn anything_doubtful_is_rejected_with_its_cause() {
    for (field, given, cause) in [
        ("reasoningExplanation", json!("  "), "reasoningExplanation is blank"),
        ("reasoningExplanation", json!("..."), "reason is blank"),
        ("confidence", json!(85), "from 0 to 1"),
        ("confidence", json!("NaN"), "from 0 to 1"),
        ("confidence", json!("nan%"), "from 0 to 1"),
        ("contextualNotes", json!(null), "contextualNotes is blank"),
        ("itemId", json!(""), "itemId is blank"),
        ("itemId", json!(["A", "B"]), "of type string"),
        ("count", json!(2.5), "of type integer"),
        ("colour", json!("red"), "colour is not a field"),
    ] {
        let fault = call_with(field, given).verdict.err().unwrap();
        assert!(fault.contains(cause), "{fault}");
    }
}
