//! Which days there are sales for, and what was sold in a period.

use std::sync::{Arc, Mutex, PoisonError};

use chrono::NaiveDate;
use sqlx::AnyConnection;

use super::packed::{self, Sold, SoldByItem};
use crate::inventory::item::{end_of, local_date};
use crate::inventory::store::{imports, movements, sales};
use crate::inventory::{Inventory, Result};
use crate::period::Period;
use crate::units;

/// Four weeks have each day of the week equally often.
pub const RECENT_DAYS: u64 = 28;
/// Sales recorded over fewer days than this say less about the pace than the files before them.
const FEWEST_RECORDED_DAYS: i64 = 7;

#[derive(Debug, Clone, Default)]
pub struct Records {
    revision: i64,
    /// From the first to the last day of each file, and of the sales recorded after them. In order.
    spans: Vec<Period>,
    /// That of the imported sales.
    currency: Option<String>,
    has_recorded_sales: bool,
    /// The last day of the files, where the sales recorded after it span too few days.
    pace_ends: Option<NaiveDate>,
}

/// What every look-up of a product needs of the imported sales, as of their latest write.
#[derive(Debug, Default)]
pub struct Cache {
    records: Mutex<Records>,
    recent: Mutex<Option<Recent>>,
}

/// With the revision and the days that they were added up for.
type Recent = ((i64, Period), Arc<SoldByItem>);

impl Records {
    /// From the first day with sales to the last.
    pub fn extent(&self) -> Option<Period> {
        Some(Period {
            from: self.spans.first()?.from,
            to: self.spans.iter().map(|it| it.to).max()?,
        })
    }

    /// The part of a period from its first day with records to its last.
    pub fn covering(&self, period: Period) -> Option<Period> {
        let parts = || self.spans.iter().filter_map(|span| span.within(period));
        Some(Period { from: parts().next()?.from, to: parts().map(|it| it.to).max()? })
    }

    /// How many of a period's days there are records for.
    pub fn days_in(&self, period: Period) -> u32 {
        let (mut days, mut counted_to) = (0, NaiveDate::MIN);
        for Period { from, to } in self.spans.iter().filter_map(|span| span.within(period)) {
            days += ((to - from).num_days() + 1).min((to - counted_to).num_days()).max(0);
            counted_to = counted_to.max(to);
        }
        days as u32
    }

    /// The four weeks that end on the latest day with sales, leaving aside a few recorded after the files.
    pub fn recent(&self, today: NaiveDate) -> Option<Period> {
        let to = self.pace_ends.map_or(today, |day| day.min(today));
        let last = self.covering(Period { from: NaiveDate::MIN, to })?.to;
        self.covering(Period::days_up_to(last, RECENT_DAYS))
    }
}

impl Inventory {
    pub(in crate::inventory) async fn sales_records(
        &self,
        db: &mut AnyConnection,
    ) -> Result<Records> {
        let (revision, last_sale) = sales::state(db).await?;
        let cached = &self.imported_sales.records;
        let mut records = cached.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if records.revision != revision {
            let mut imports = sales::imports(db).await?;
            imports.retain(|import| !import.is_undone);
            let currency = imports.first().and_then(|latest| latest.currency.clone());
            let mut spans: Vec<_> = imports.iter().map(|import| import.days).collect();
            spans.sort_by_key(|span| span.from);
            records = Records { revision, spans, currency, ..Records::default() };
            cached.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&records);
        }
        records.has_recorded_sales = last_sale > 0;
        // A sale by hand between two files does not show that the days around it are on record.
        let after_files = records.extent().map_or(1, |files| end_of(files.to));
        if last_sale >= after_files
            && let Some(first) = movements::first_sale_from(db, after_files).await?
        {
            let (from, to) = (local_date(first), local_date(last_sale));
            let is_brief = (to - from).num_days() + 1 < FEWEST_RECORDED_DAYS;
            records.pace_ends = records.extent().map(|files| files.to).filter(|_| is_brief);
            records.spans.push(Period { from, to });
        }
        Ok(records)
    }

    /// The one currency that the stock is priced in.
    pub(super) async fn price_currency(&self, db: &mut AnyConnection) -> Result<Option<String>> {
        let live = imports::live(db).await?;
        let mut currencies = self.summary_of(db, &live, None).await?.currencies("price");
        Ok(currencies.pop().filter(|_| currencies.is_empty()).flatten())
    }

    /// Imported and recorded sales together, with the currency of their revenue.
    pub(in crate::inventory) async fn sold(
        &self,
        db: &mut AnyConnection,
        records: &Records,
        period: Period,
    ) -> Result<(SoldByItem, Option<String>)> {
        let currency = match &records.currency {
            Some(currency) => Some(currency.clone()),
            None => self.price_currency(db).await?,
        };
        let mut sold = recorded(db, period, None, currency.as_deref()).await?;
        sales::each_total(db, period, |totals| packed::add_packed(&mut sold, totals)).await?;
        sold.retain(|_, sold| !sold.is_nothing());
        Ok((sold, currency))
    }

    /// The imported sales of the recent weeks, and the recorded ones of some items or of all.
    pub(super) async fn sold_recently(
        &self,
        db: &mut AnyConnection,
        records: &Records,
        window: Period,
        items: Option<&[i64]>,
    ) -> Result<(Arc<SoldByItem>, SoldByItem)> {
        let (cached, key) = (&self.imported_sales.recent, (records.revision, window));
        let held = cached.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let imported = match held.filter(|(its_key, _)| *its_key == key) {
            Some((_, imported)) => imported,
            None => {
                let mut sold = SoldByItem::new();
                sales::each_total(db, window, |totals| packed::add_packed(&mut sold, totals))
                    .await?;
                let imported = Arc::new(sold);
                *cached.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some((key, Arc::clone(&imported)));
                imported
            }
        };
        let items = if records.has_recorded_sales { items } else { Some(&[][..]) };
        Ok((imported, recorded(db, window, items, None).await?))
    }
}

/// Sales less returns, each at the price of its time.
async fn recorded(
    db: &mut AnyConnection,
    period: Period,
    items: Option<&[i64]>,
    currency: Option<&str>,
) -> Result<SoldByItem> {
    let mut sold = SoldByItem::new();
    for entry in movements::during(db, "'sale', 'return'", period, items).await? {
        let is_ours = |theirs: &Option<String>| {
            units::is_same_currency(
                theirs.as_deref().unwrap_or_default(),
                currency.unwrap_or_default(),
            )
        };
        let price = entry.detail.price.filter(|(_, theirs)| theirs.is_none() || is_ours(theirs));
        let revenue = price.map(|(price, _)| price.saturating_mul(-entry.change));
        if !entry.change.is_zero() {
            sold.entry(entry.item).or_default().add(Sold::new(-entry.change, revenue));
        }
    }
    Ok(sold)
}
