//! What needs attention today, with the first few products of each kind named.

use chrono::{Days, NaiveDate};
use rust_decimal::Decimal;
use serde_json::json;

use crate::inventory::catalogue::Top;
use crate::inventory::figures::{Figures, Status};
use crate::inventory::item::Item;
use crate::inventory::sales::Pace;
use crate::inventory::tools::card::{self, Card, Table};
use crate::inventory::tools::lookup::Whereabouts;
use crate::inventory::tools::prices;
use crate::inventory::tools::report::{Report, Scope};
use crate::inventory::tools::wording::{self, Wording};
use crate::inventory::{Inventory, ProductName, StockSettings};
use crate::tool::{ToolError, ToolOutput};

const NAMED_OF_EACH: usize = 5;
/// Stock that expires or runs out within this many days is a worry.
const SOON: u8 = 3;

/// The most pressing first.
#[derive(Clone, Copy)]
enum Worry {
    Out,
    Negative,
    Expired,
    Expiring,
    RunningOut,
    BelowCost,
    Low,
}

const WORRIES: [Worry; 7] = [
    Worry::Out,
    Worry::Negative,
    Worry::Expired,
    Worry::Expiring,
    Worry::RunningOut,
    Worry::BelowCost,
    Worry::Low,
];

struct Outlook<'a> {
    place: Option<&'a str>,
    today: NaiveDate,
    pace: Pace,
    settings: StockSettings,
}

pub async fn report(
    inventory: &Inventory,
    mut scope: Scope,
    place: Whereabouts,
) -> Result<ToolOutput, ToolError> {
    let (today, pace) = (inventory.today(), inventory.pace(&mut scope.tx).await?);
    let outlook = Outlook { place: place.key(), today, pace, settings: inventory.settings };
    let (mut tops, mut has_dates) = (WORRIES.map(|_| Top::new(NAMED_OF_EACH)), false);
    scope
        .each(|item| {
            if place.key().is_none_or(|place| item.level(place).is_some()) {
                has_dates |= item.expires_on(place.key()).is_some();
                for (worry, top) in WORRIES.iter().zip(&mut tops) {
                    outlook
                        .urgency(*worry, &item)
                        .into_iter()
                        .for_each(|key| top.add(key, item.clone()));
                }
            }
        })
        .await?;
    let mut report = Report::default();
    let which = scope.matching(&mut report) + &place.at(&mut report.whole);
    let (mut whole, mut subjects) = (report.whole, Vec::new());
    let (mut sentences, mut sections, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for (worry, top) in WORRIES.iter().zip(&tops).filter(|(_, top)| top.total > 0) {
        let (title, mut entries) = (worry.title(&mut whole), Vec::new());
        for item in top.first() {
            let mut words = Wording::about(item);
            words.label("worry", worry.label());
            let detail = outlook.detail(*worry, item, &mut words);
            entries.push(
                wording::short(item.title())
                    + &detail.map_or(String::new(), |it| format!(" ({it})")),
            );
            subjects.push(words.0);
        }
        let list = wording::series(&entries, top.total, &mut whole);
        sentences.push(format!(
            "{title}{which}, {}: {list}.",
            whole.products_with(worry.label(), top.total)
        ));
        let products: Vec<_> = top.first().map(ProductName::from).collect();
        rows.push(json!({ "title": title, "total": top.total, "list": list }));
        sections.push(json!({ "title": title, "total": top.total, "products": products }));
    }
    if sentences.is_empty() {
        sentences.push(format!("Nothing{which} is out, low, near its date or priced below cost."));
    }
    let unseen = [
        (!has_dates).then_some("best-before dates"),
        outlook.pace.window.is_none().then_some("sales"),
    ];
    let unseen = Vec::from_iter(unseen.into_iter().flatten()).join(" or ");
    if !unseen.is_empty() {
        sentences.push(format!("There are no {unseen} on record to check."));
    }
    subjects.push(whole.0);
    let columns = [
        card::text("title", "What"),
        card::number("total", "Products"),
        card::text("list", "Among them"),
    ];
    let table = Table::new(&format!("Needs attention{which}"), &columns, &rows, rows.len() as u64);
    let filters = json!({ "list": "briefing", "location": place.name(), "search": scope.search });
    let output = ToolOutput::new(
        json!({ "sections": sections, "filters": filters }),
        sentences.join(" ") + place.caveat(),
    );
    Ok(output.with_card(Card::Table(table)).with_subjects(subjects))
}

impl Worry {
    fn label(self) -> &'static str {
        match self {
            Self::Out => Status::OutOfStock.key(),
            Self::Negative => "oversold",
            Self::Expired => "expired",
            Self::Expiring => "expiring",
            Self::RunningOut => "selling_out",
            Self::BelowCost => "below_cost",
            Self::Low => Status::LowStock.key(),
        }
    }

    fn title(self, words: &mut Wording) -> String {
        match self {
            Self::Out => "Out of stock".to_owned(),
            Self::Negative => "Below zero".to_owned(),
            Self::Expired => "Past the best-before date".to_owned(),
            Self::Expiring => format!("Expiring within {}", words.days("within", SOON)),
            Self::RunningOut => format!("Selling out within {}", words.days("within", SOON)),
            Self::BelowCost => "Priced below cost".to_owned(),
            Self::Low => "Low on stock".to_owned(),
        }
    }
}

impl Outlook<'_> {
    /// `None` where it is no worry. Lower is more urgent.
    fn urgency(&self, worry: Worry, item: &Item) -> Option<Decimal> {
        let figures = Figures::within(item, self.place);
        let status = Some(figures.status(self.settings)).filter(|_| !item.discontinued);
        let days_until = |date: NaiveDate| Decimal::from((date - self.today).num_days());
        match worry {
            Worry::Out => (status? == Status::OutOfStock)
                .then(|| -self.pace.per_day(item).unwrap_or_default()),
            Worry::Negative => figures.on_hand.filter(|held| *held < Decimal::ZERO),
            Worry::Expired => {
                item.expires_on(self.place).filter(|date| *date < self.today).map(days_until)
            }
            Worry::Expiring => self.next_date(item).map(days_until),
            Worry::RunningOut if status? == Status::OutOfStock => None,
            Worry::RunningOut => self.pace.days_of_cover(item).filter(|days| *days <= SOON.into()),
            Worry::BelowCost => {
                prices::margin(item).map(|(_, share)| share).filter(|share| *share < Decimal::ZERO)
            }
            Worry::Low if status? == Status::LowStock => {
                figures.available?.checked_div(figures.point(self.settings))
            }
            Worry::Low => None,
        }
    }

    /// The first best-before date that is near but has not passed.
    fn next_date(&self, item: &Item) -> Option<NaiveDate> {
        let soon = self.today..=self.today.checked_add_days(Days::new(SOON.into()))?;
        let levels =
            item.levels.iter().filter(|level| self.place.is_none_or(|it| level.place() == it));
        levels
            .flat_map(|level| level.lots.all())
            .map(|lot| lot.expires_on)
            .filter(|date| soon.contains(date))
            .min()
    }

    fn detail(&self, worry: Worry, item: &Item, words: &mut Wording) -> Option<String> {
        let figures = Figures::within(item, self.place);
        words.status(item, figures.status(self.settings), None);
        Some(match worry {
            Worry::Out => format!(
                "{} incoming",
                words.number("incoming", figures.incoming.filter(|it| !it.is_zero())?)
            ),
            Worry::Negative | Worry::Low => words.stock(item, &figures, None),
            Worry::Expired => words.date("pastExpiry", item.expires_on(self.place)?),
            Worry::Expiring => words.date("expiry", self.next_date(item)?),
            Worry::RunningOut => words.days("cover", self.pace.days_of_cover(item)?),
            Worry::BelowCost => {
                let price = words.money("price", item.price?, item.currency_of("price"));
                format!(
                    "price {price}, cost {}",
                    words.money("cost", item.cost?, item.currency_of("cost"))
                )
            }
        })
    }
}
