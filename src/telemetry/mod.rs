//! What the service tells its operators.

mod logging;

pub use logging::{LogFormat, init_logging};
