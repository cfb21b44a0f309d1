use schemars::JsonSchema;
use serde::Serialize;

/// Enough to tell one product from another.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProductName {
    pub id: String,
    pub sku: Option<String>,
    pub name: String,
}
