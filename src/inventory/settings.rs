//! The `[inventory]` table of the configuration, and the shop's clock.

use chrono::{DateTime, Local, NaiveDate, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

/// `config/defaults.toml` explains each key.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StockSettings {
    pub default_reorder_point: u8,
    pub order_cover_days: u8,
    pub proposal_minutes: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub today: Option<NaiveDate>,
}

impl Default for StockSettings {
    fn default() -> Self {
        Self { default_reorder_point: 5, order_cover_days: 7, proposal_minutes: 60, today: None }
    }
}

impl StockSettings {
    pub fn today(self) -> NaiveDate {
        self.today.unwrap_or_else(|| Local::now().date_naive())
    }

    /// The time of day is always the real one.
    pub fn now(self) -> DateTime<Utc> {
        let on_that_day =
            |day: NaiveDate| day.and_time(Local::now().time()).and_local_timezone(Local).earliest();
        self.today.and_then(on_that_day).map_or_else(Utc::now, |now| now.to_utc())
    }

    /// How far the shop's clock is ahead of the real one.
    pub fn offset(self) -> TimeDelta {
        self.today.map_or(TimeDelta::zero(), |_| self.now() - Utc::now())
    }
}
