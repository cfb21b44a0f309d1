//! What a refusal offers, where the columns could not be settled.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Field, Header};
use crate::import::Override;
use crate::text::shorten;

/// How much of the file a model is shown.
const ROWS_SHOWN: usize = 4;
const COLUMNS_SHOWN: usize = 24;
const LONGEST_CELL: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SuggestionSource {
    Values,
    Model,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    #[serde(serialize_with = "field_name")]
    #[schemars(with = "String")]
    pub field: Field,
    pub column: String,
    pub reason: String,
    pub source: SuggestionSource,
    /// The run in which the model chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
}

fn field_name<S: serde::Serializer>(field: &Field, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(field.name())
}

impl Suggestion {
    pub(super) fn from_values(field: Field, column: String, reason: String) -> Self {
        Self { field, column, reason, source: SuggestionSource::Values, run_id: None }
    }

    pub fn accepted(&self) -> Override {
        Override { field: self.field, column: self.column.clone() }
    }
}

#[derive(Debug, Clone)]
pub struct Unsettled {
    pub suggestions: Vec<Suggestion>,
    /// Each field that is still open, with the columns that could fill it.
    pub choices: Vec<(Field, Vec<String>)>,
    /// Each column's header, with its first values.
    pub excerpt: Vec<(String, Vec<String>)>,
    pub has_product: bool,
    /// The sheet that all of this is about.
    pub sheet: Option<String>,
}

impl Unsettled {
    pub(super) fn new(header: &Header, suggestions: Vec<Suggestion>, has_product: bool) -> Self {
        let column = |at: usize| {
            let values =
                header.values(at).take(ROWS_SHOWN).map(|it| shorten(it, LONGEST_CELL).into_owned());
            (header.label(at), values.collect::<Vec<_>>())
        };
        let excerpt = (0..header.names.len()).map(column).filter(|(_, values)| !values.is_empty());
        Self {
            suggestions,
            choices: Vec::new(),
            excerpt: excerpt.take(COLUMNS_SHOWN).collect(),
            has_product,
            sheet: None,
        }
    }

    pub(super) fn offer(&mut self, field: Field, columns: impl Iterator<Item = String>) {
        let is_shown = |column: &String| self.excerpt.iter().any(|(header, _)| header == column);
        let columns: Vec<_> = columns.filter(is_shown).collect();
        self.choices.extend((!columns.is_empty()).then_some((field, columns)));
    }
}
