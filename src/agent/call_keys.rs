//! Shorter names for the insight's fields, since a small model on a CPU pays for each token of a key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// From a field's name to the key that the model writes for it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CallKeys(BTreeMap<String, String>);

impl CallKeys {
    pub fn written<'a>(&'a self, field: &'a str) -> &'a str {
        self.0.get(field).map_or(field, String::as_str)
    }

    /// Gives a call's fields their own names back. Where a field has its name already, the key is
    /// left alone: it may be an argument of the tool.
    pub fn restore(&self, fields: &mut Map<String, Value>) {
        for (field, key) in &self.0 {
            if !fields.contains_key(field) {
                let value = fields.shift_remove(key);
                fields.extend(value.map(|value| (field.clone(), value)));
            }
        }
    }
}
