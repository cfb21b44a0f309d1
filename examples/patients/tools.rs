//! A ward's tools, and the insight that each call to them must carry. All of the data is made up.

use inventory_agent::{Explanation, Insight, Tool, ToolError, ToolGuide, ToolOutput, Toolbox};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub const ROLE: &str = "You help ward staff look up patients.";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thought {
    /// Why this tool rather than the others.
    pub inner_thought: String,
    /// How sure you are.
    pub confidence: Confidence,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

impl Insight for Thought {
    fn into_explanation(self) -> Explanation {
        let confidence = match self.confidence {
            Confidence::High => 0.9,
            Confidence::Medium => 0.6,
            Confidence::Low => 0.3,
        };
        Explanation::new(self.inner_thought, confidence, Vec::new())
    }
}

#[derive(Serialize)]
struct Patient {
    id: &'static str,
    bed: &'static str,
    takes: &'static str,
}

const PATIENTS: [Patient; 2] = [
    Patient { id: "P-1042", bed: "B7", takes: "10 mg of lisinopril daily" },
    Patient { id: "P-2210", bed: "C1", takes: "500 mg of metformin twice a day" },
];

fn find(wanted: &str, key: fn(&Patient) -> &str) -> Result<&'static Patient, ToolError> {
    let found = PATIENTS.iter().find(|patient| key(patient).eq_ignore_ascii_case(wanted));
    found.ok_or_else(|| ToolError::refused(format!("{wanted} is not on record.")))
}

#[derive(Deserialize, JsonSchema)]
struct Bed {
    bed: String,
}

struct FindPatientId;

impl Tool for FindPatientId {
    const NAME: &'static str = "findPatientId";
    type Args = Bed;

    async fn call(&self, args: Bed) -> Result<ToolOutput, ToolError> {
        let Patient { id, bed, .. } = find(&args.bed, |patient| patient.bed)?;
        let sentence = format!("The patient in bed {bed} has the id {id}.");
        Ok(ToolOutput::new(json!({"bed": bed, "id": id}), sentence))
    }
}

#[derive(Deserialize, JsonSchema)]
struct PatientId {
    id: String,
}

struct GetMedications;

impl Tool for GetMedications {
    const NAME: &'static str = "getMedications";
    type Args = PatientId;

    async fn call(&self, args: PatientId) -> Result<ToolOutput, ToolError> {
        let patient @ Patient { id, bed, takes } = find(&args.id, |patient| patient.id)?;
        Ok(ToolOutput::new(patient, format!("The patient in bed {bed}, {id}, takes {takes}.")))
    }
}

pub fn toolbox() -> Toolbox {
    let find = ToolGuide::new("The id of the patient in a bed. The other tool needs it.").example(
        "What does the patient in bed A2 take?",
        json!({"innerThought": "I have a bed, but need an id first.", "bed": "A2", "confidence": "high", "moreLookups": true}),
    );
    let medications = ToolGuide::new("The medications of a patient, by id.").example(
        "Result 1: The patient in bed A2 has the id P-77.\n\nQuestion: What does the patient in bed A2 take?",
        json!({"innerThought": "Now I have the id, and they ask what is taken.", "id": "P-77", "confidence": "high"}),
    );
    Toolbox::new().with(FindPatientId, find).with(GetMedications, medications)
}
