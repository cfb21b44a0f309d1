//! A suite of questions with what a right answer holds. `docs/evaluation.md` gives the format.

use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::phrase::Fact;
use crate::inventory::Movement;
use crate::runs::Decision;
use crate::text::fold;

const BUILT_IN_MOVEMENTS: &str = include_str!("../../config/eval/movements.toml");
const DEV: &str = include_str!("../../config/eval/dev.toml");
const TEST: &str = include_str!("../../config/eval/test.toml");

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SuiteError(String);

#[derive(Debug, Clone)]
pub struct Suite {
    pub catalogue: Catalogue,
    /// A file of sales, imported after the catalogue.
    pub sales: Option<PathBuf>,
    /// The shop's date, so that "last week" means the same on any day.
    pub today: Option<NaiveDate>,
    /// Recorded after the catalogue is imported.
    pub movements: Vec<Movement>,
    pub cases: Vec<Case>,
}

/// The stock that a suite asks about.
#[derive(Debug, Clone, PartialEq)]
pub enum Catalogue {
    /// The bicycle shop.
    BuiltIn,
    /// The shop of the built-in test split.
    HeldOut,
    File(PathBuf),
    CurrentStock,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    #[default]
    Dev,
    Test,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Its place in its file, from 1. Messages give this, since a question may be held out.
    #[serde(skip)]
    pub number: usize,
    /// A kind, then optionally a slash and a sub-kind.
    #[serde(default)]
    pub kind: String,
    pub split: Option<Split>,
    /// Asked first, in the same thread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    pub question: String,
    /// The acceptable first tools. With none, any is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// For the first of `tools`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub arguments: Map<String, Value>,
    /// The answer names each of these, and no other product.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub products: Vec<Fact>,
    /// The answer may name these too, and no other product.
    pub may_name: Option<Vec<Fact>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Fact>,
    /// The question is ambiguous, so the run must show doubt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubt: bool,
    /// Calls that gave a wrong answer. The run must make some other call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_calls: Option<Vec<Call>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub arguments: Map<String, Value>,
}

impl Call {
    pub fn of(decision: &Decision) -> Self {
        let arguments = decision.arguments.as_object().map(Self::without_nulls);
        Self { tool: decision.tool.clone(), arguments: arguments.unwrap_or_default() }
    }

    /// TOML has no null, and a tool takes it for an argument that was left out.
    pub fn without_nulls(arguments: &Map<String, Value>) -> Map<String, Value> {
        arguments.clone().into_iter().filter(|(_, value)| !value.is_null()).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SuiteFile {
    catalogue: Option<String>,
    sales: Option<PathBuf>,
    today: Option<NaiveDate>,
    #[serde(default)]
    split: Split,
    #[serde(default)]
    movements: Vec<Movement>,
    #[serde(default)]
    cases: Vec<Case>,
}

impl SuiteFile {
    fn parse(text: &str) -> Result<Self, SuiteError> {
        let mut file: Self = toml::from_str(text).map_err(|error| SuiteError(error.to_string()))?;
        for (case, number) in file.cases.iter_mut().zip(1..) {
            case.number = number;
            case.split.get_or_insert(file.split);
        }
        Ok(file)
    }
}

impl Suite {
    /// Each split has a shop of its own, so that tuning on one teaches no product of the other.
    pub fn built_in(split: Split) -> Result<Self, SuiteError> {
        match split {
            Split::Dev => Self::parse(DEV, Path::new("")),
            Split::Test => {
                // The parser's own message would quote the line.
                let suite = Self::parse(TEST, Path::new(""))
                    .map_err(|_| SuiteError("The built-in test split cannot be read.".into()))?;
                Ok(Self { catalogue: Catalogue::HeldOut, ..suite })
            }
        }
    }

    pub fn read(path: &Path) -> Result<Self, SuiteError> {
        std::fs::read_to_string(path)
            .map_err(|error| SuiteError(error.to_string()))
            .and_then(|text| Self::parse(&text, path.parent().unwrap_or(path)))
            .map_err(|cause| SuiteError(format!("In the suite {}: {cause}", path.display())))
    }

    /// The paths of its files are taken from `folder`.
    pub(super) fn parse(text: &str, folder: &Path) -> Result<Self, SuiteError> {
        let SuiteFile { catalogue, sales, today, mut movements, cases, .. } =
            SuiteFile::parse(text)?;
        if cases.is_empty() {
            return Err(SuiteError("there are no cases. Add a [[cases]] with a question.".into()));
        }
        let catalogue = match catalogue.as_deref() {
            None => Catalogue::CurrentStock,
            Some("built-in") => {
                movements.splice(..0, SuiteFile::parse(BUILT_IN_MOVEMENTS)?.movements);
                Catalogue::BuiltIn
            }
            Some(file) => Catalogue::File(folder.join(file)),
        };
        let sales = sales.map(|file| folder.join(file));
        Ok(Self { catalogue, sales, today, movements, cases })
    }

    /// Keeps the cases of a split that have `text` in their kind or question.
    pub fn select(&mut self, split: Option<Split>, text: &str) {
        let text = fold(text);
        self.cases.retain(|case| {
            split.is_none_or(|split| case.split == Some(split))
                && [&case.kind, &case.question].iter().any(|field| fold(field).contains(&text))
        });
    }
}
