//! The inventory's totals, products and movements.

use axum::Router;
use axum::http::StatusCode;

use super::problem::Problem;
use crate::inventory::{Inventory, InventoryError};

pub fn routes(_inventory: Inventory) -> Router {
    Router::new()
}

impl From<InventoryError> for Problem {
    fn from(error: InventoryError) -> Self {
        let status = match &error {
            InventoryError::Database(_) | InventoryError::Scratch(_) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            InventoryError::Invalid(_) => StatusCode::BAD_REQUEST,
            InventoryError::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            InventoryError::NotFound(_) => StatusCode::NOT_FOUND,
            InventoryError::Conflict(_) | InventoryError::Ambiguous { .. } => StatusCode::CONFLICT,
        };
        let problem = Self::new(status, &error);
        match error {
            InventoryError::Ambiguous { candidates, .. } => problem.with("candidates", candidates),
            _ => problem,
        }
    }
}
