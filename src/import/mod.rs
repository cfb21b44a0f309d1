//! Files into inventory.
