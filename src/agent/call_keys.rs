//! Shorter names for the insight's fields, since a small model on a CPU pays for each token of a key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// From a field's name to the key that the model writes for it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CallKeys(BTreeMap<String, String>);

impl CallKeys {
    pub fn written<'a>(&'a self, field: &'a str) -> &'a str {
        self.0.get(field).map_or(field, String::as_str)
    }

    /// Gives a call's fields their own names back.
    pub fn restore(&self, fields: &mut Value) {
        let Value::Object(fields) = fields else { return };
        for (field, key) in &self.0 {
            if let Some(value) = fields.shift_remove(key) {
                fields.entry(field).or_insert(value);
            }
        }
    }
}
