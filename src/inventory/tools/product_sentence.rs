//! What is said about one product's stock, the most asked fact first.

use rust_decimal::Decimal;

use super::MOST_NAMED;
use super::amounts;
use super::lookup::{self, Whereabouts};
use super::wording::{self, Wording, short};
use crate::inventory::StockSettings;
use crate::inventory::figures::{Figures, Status};
use crate::inventory::item::{Item, Level};
use crate::inventory::search::Match;
use crate::tool::{Fact, Subject};
use crate::units;

pub struct Question<'a> {
    pub needed: Option<Decimal>,
    /// The unit that `needed` was asked in.
    pub unit: Option<&'a str>,
    pub place: &'a Whereabouts,
    /// Among several products, each gets only its stock.
    pub is_alone: bool,
    /// Its orders then depend on its sales, so its stock alone does not say whether one is due.
    pub has_rate_of_sale: bool,
}

pub struct Told {
    pub sentence: String,
    pub subject: Subject,
    /// In the product's own unit.
    pub needed: Option<Decimal>,
    pub enough: Option<bool>,
    /// Why there is no verdict, where one was asked for.
    pub unanswered: Option<String>,
}

pub fn tell(found: &Match, question: &Question, settings: StockSettings) -> Told {
    let item = &found.item;
    let level = question.place.key().and_then(|key| item.level(key));
    let mut builder = SentenceBuilder {
        item,
        settings,
        figures: Figures::within(item, question.place.key()),
        place: level.and_then(|level| level.location.as_deref()),
        words: Wording::about(item),
        sentences: Vec::new(),
    };
    let at = question.place.at(&mut builder.words);
    let is_absent = level.is_none() && !at.is_empty();
    let available = if is_absent { Some(Decimal::ZERO) } else { builder.figures.available };
    let (needed, unanswered) = match question.needed.map(|it| in_own_unit(it, question.unit, item))
    {
        Some(Ok(needed)) => (Some(needed), None),
        Some(Err(cause)) => (None, Some(cause)),
        None => (None, None),
    };
    let unit = item.unit.as_deref().filter(|own| units::is_unit(own));
    let enough = needed.zip(available).map(|(need, has)| builder.verdict(need, unit, has, &at));
    if item.is_archived() {
        let since = builder.words.date("archived", item.last_update().0);
        builder
            .say(format!("{} has not been in the stock file since {since}", wording::name(item)));
    } else {
        if is_absent {
            let kind = wording::stock_kind(&builder.figures);
            builder.words.quantity(kind, Decimal::ZERO, None, question.place.name());
            builder.say(format!("{} is not stocked{at}", short(item.title())));
        }
        builder.stock(if is_absent { " overall" } else { &at });
        builder.whereabouts(level.map_or(&item.levels, std::slice::from_ref));
        builder.details(question.is_alone);
        builder.note_advice(question.has_rate_of_sale);
    }
    if found.longer_names > 0 && question.is_alone {
        let others = builder.words.other_products(found.longer_names as u64);
        builder.say(format!("The name is also part of the name of {others}"));
    }
    let sentence = lookup::preface(found) + &builder.sentences.join(" ");
    Told { sentence, subject: builder.words.0, needed, enough, unanswered }
}

/// The error says why the two cannot be compared.
fn in_own_unit(needed: Decimal, unit: Option<&str>, item: &Item) -> Result<Decimal, String> {
    amounts::in_own_unit(needed, unit, item).map_err(|cause| {
        let unit = short(unit.unwrap_or_default());
        format!("I cannot tell whether that covers {needed} {unit}: {cause}.")
    })
}

struct SentenceBuilder<'a> {
    item: &'a Item,
    settings: StockSettings,
    figures: Figures,
    /// The location that the figures are for.
    place: Option<&'a str>,
    words: Wording,
    sentences: Vec<String>,
}

impl SentenceBuilder<'_> {
    fn say(&mut self, sentence: String) {
        self.sentences.push(sentence + ".");
    }

    fn verdict(
        &mut self,
        needed: Decimal,
        unit: Option<&str>,
        available: Decimal,
        at: &str,
    ) -> bool {
        let name = short(self.item.title());
        let wanted = self.words.quantity(Fact::NEEDED, needed, unit, None);
        let is_enough = available >= needed;
        self.words.label(Fact::VERDICT, if is_enough { "enough" } else { "not_enough" });
        if is_enough {
            self.say(format!("Yes, there is enough {name}{at} for {wanted}"));
        } else {
            let short =
                self.words.quantity("shortfall", needed.saturating_sub(available), unit, None);
            self.say(format!("No, there is not enough {name}{at} for {wanted}: {short} short"));
        }
        is_enough
    }

    fn stock(&mut self, at: &str) {
        let Self { item, figures, place, settings, .. } = *self;
        let words = &mut self.words;
        let status = figures.status(settings);
        let mut text =
            format!("{} is {}{at}: ", wording::name(item), words.status(item, status, place));
        let Some(on_hand) = figures.on_hand else {
            return self.say(text + "the stock file gives no quantity for it");
        };
        text += &words.stock(item, &figures, place);
        let mut parts = Vec::new();
        if figures.on_hand != figures.available {
            parts.push(format!("{} on hand", words.quantity("onHand", on_hand, None, place)));
        }
        if let Some(committed) = figures.committed.filter(|it| !it.is_zero()) {
            parts.push(format!("{} committed", words.number("committed", committed)));
        }
        if !parts.is_empty() {
            text += &format!(" ({})", parts.join(", "));
        }
        let point = words.number("reorderPoint", figures.point(settings));
        if figures.reorder_point.is_some() {
            text += &format!(", reorder point {point}");
        } else if status == Status::LowStock {
            text += &format!(", default reorder point {point}");
        }
        if let Some(incoming) = figures.incoming {
            let number = words.number("incoming", incoming);
            if !incoming.is_zero() {
                text += &format!(", {number} incoming");
            }
        }
        self.say(text);
    }

    /// Lets an answer add whether to reorder, where `getReorderSuggestions` is sure to agree.
    fn note_advice(&mut self, has_rate_of_sale: bool) {
        let figures = Figures::of(self.item);
        let (Some(projected), point) = (figures.projected(), figures.point(self.settings)) else {
            return;
        };
        if projected < point && !self.item.discontinued {
            self.words.label("advice", "reorder");
        } else if projected > point && !has_rate_of_sale {
            self.words.label("advice", "no_reorder");
        }
    }

    fn whereabouts(&mut self, levels: &[Level]) {
        let (kind, words) = (wording::stock_kind(&self.figures), &mut self.words);
        let bin = |words: &mut Wording, level: &Level| {
            level.bin.as_ref().map(|bin| format!("in bin {}", words.text("bin", bin)))
        };
        if let [only] = levels {
            let mut parts = Vec::new();
            if let (Some(location), None) = (&only.location, self.place) {
                parts.push(format!("at {}", words.text("location", location)));
                only.available
                    .map(|available| words.quantity(kind, available, None, Some(location)));
            }
            parts.extend(bin(words, only));
            if !parts.is_empty() {
                self.say(format!("It is {}", parts.join(", ")));
            }
            return;
        }
        let mut entries = Vec::new();
        for level in levels.iter().take(MOST_NAMED) {
            let place = level.location.as_deref();
            let stock = match level.available {
                Some(available) => words.quantity(kind, available, None, place),
                None => "not tracked".to_owned(),
            };
            if place.is_some() && level.available == Some(Decimal::ZERO) {
                words.sold_out_at(place);
            }
            let at = place.map(|place| format!("at {}", words.text("location", place)));
            let at = at.unwrap_or_else(|| "with no location".to_owned());
            let bin = bin(words, level).map_or(String::new(), |bin| format!(" {bin}"));
            entries.push(format!("{stock} {at}{bin}"));
        }
        let list = wording::series(&entries, levels.len() as u64, words);
        self.say(format!("By location: {list}"));
    }

    fn details(&mut self, are_said: bool) {
        let (item, words) = (self.item, &mut self.words);
        let mut parts = Vec::new();
        if let Some(supplier) = &item.supplier {
            parts.push(format!("supplier {}", words.text("supplier", supplier)));
        }
        for (kind, amount) in [("cost", item.cost), ("price", item.price)] {
            if let Some(amount) = amount.filter(|amount| *amount > Decimal::ZERO) {
                parts.push(format!("{kind} {}", words.money(kind, amount, item.currency_of(kind))));
            }
        }
        item.category.as_ref().map(|category| words.text("category", category));
        if item.discontinued {
            self.say("It is discontinued".to_owned());
        }
        if are_said && !parts.is_empty() {
            let mut text = parts.join(", ");
            text[..1].make_ascii_uppercase();
            self.say(text);
        }
    }
}
