//! Why the inventory could not do what was asked.

use super::Advice;
use super::view::ProductName;
use crate::db::DbError;
use crate::tool::ToolError;

/// Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum InventoryError {
    #[error(transparent)]
    Database(#[from] DbError),
    #[error(
        "the import's temporary file failed: {0}. Free some space in the temporary folder, or set TMPDIR"
    )]
    Scratch(#[from] std::io::Error),
    /// The request makes no sense, whatever is in stock.
    #[error("{0}")]
    Invalid(String),
    /// A file holds more than the inventory's limits allow.
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    NotFound(String),
    /// The request clashes with what has happened since.
    #[error("{0}")]
    Conflict(String),
    /// A file lacks something that an option of the import can give.
    #[error("{0}")]
    IncompleteFile(Advice),
    /// A file clashes with what is stored, which an option of the import can avoid.
    #[error("{0}")]
    ClashingFile(Advice),
    #[error("Several products have the SKU \"{sku}\". Send the id of one of the candidates.")]
    Ambiguous { sku: String, candidates: Vec<ProductName> },
}

impl From<sqlx::Error> for InventoryError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}

impl From<serde_json::Error> for InventoryError {
    fn from(error: serde_json::Error) -> Self {
        Self::Database(error.into())
    }
}

impl From<InventoryError> for ToolError {
    fn from(error: InventoryError) -> Self {
        match error {
            InventoryError::Database(_) | InventoryError::Scratch(_) => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::refused(error.to_string()),
        }
    }
}
