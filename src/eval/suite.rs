//! A suite of questions with what a right answer holds. `docs/evaluation.md` gives the format.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::phrase::Fact;
use crate::inventory::Movement;
use crate::text::fold;

const BUILT_IN: [&str; 3] = [
    include_str!("../../config/eval/movements.toml"),
    include_str!("../../config/eval/dev.toml"),
    include_str!("../../config/eval/test.toml"),
];

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SuiteError(String);

#[derive(Debug, Clone)]
pub struct Suite {
    pub catalogue: Catalogue,
    /// Recorded after the catalogue is imported.
    pub movements: Vec<Movement>,
    pub cases: Vec<Case>,
}

/// The stock that a suite asks about.
#[derive(Debug, Clone, PartialEq)]
pub enum Catalogue {
    BuiltIn,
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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SuiteFile {
    catalogue: Option<String>,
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
        for case in &mut file.cases {
            case.split.get_or_insert(file.split);
        }
        Ok(file)
    }
}

impl Suite {
    pub fn built_in() -> Result<Self, SuiteError> {
        let [shop, dev, test] = BUILT_IN.map(SuiteFile::parse);
        let cases = [dev?.cases, test?.cases].concat();
        Ok(Self { catalogue: Catalogue::BuiltIn, movements: shop?.movements, cases })
    }

    pub fn read(path: &Path) -> Result<Self, SuiteError> {
        std::fs::read_to_string(path)
            .map_err(|error| SuiteError(error.to_string()))
            .and_then(|text| Self::parse(&text, path.parent().unwrap_or(path)))
            .map_err(|cause| SuiteError(format!("In the suite {}: {cause}", path.display())))
    }

    /// The catalogue's path is taken from `folder`.
    pub(super) fn parse(text: &str, folder: &Path) -> Result<Self, SuiteError> {
        let SuiteFile { catalogue, mut movements, cases, .. } = SuiteFile::parse(text)?;
        if cases.is_empty() {
            return Err(SuiteError("there are no cases. Add a [[cases]] with a question.".into()));
        }
        let catalogue = match catalogue.as_deref() {
            None => Catalogue::CurrentStock,
            Some("built-in") => {
                movements.splice(..0, Self::built_in()?.movements);
                Catalogue::BuiltIn
            }
            Some(file) => Catalogue::File(folder.join(file)),
        };
        Ok(Self { catalogue, movements, cases })
    }

    /// Keeps the cases of a split that have `text` in their kind or question.
    pub fn select(&mut self, split: Option<Split>, text: &str) -> Result<(), SuiteError> {
        let text = fold(text);
        self.cases.retain(|case| {
            split.is_none_or(|split| case.split == Some(split))
                && [&case.kind, &case.question].iter().any(|field| fold(field).contains(&text))
        });
        match self.cases.is_empty() {
            true => {
                Err(SuiteError("No case of the suite matches. Loosen --only or --split.".into()))
            }
            false => Ok(()),
        }
    }
}
