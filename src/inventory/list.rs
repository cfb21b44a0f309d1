//! Lists of products: filtered, sorted and paged.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use sqlx::AnyConnection;

use super::item::{Item, LONGEST_LABEL};
use super::store::imports::{self, Import};
use super::store::items::{self, Position, Scan};
use super::view::Product;
use super::{Inventory, InventoryError, Result, keys, search};
use crate::text::shorten;

const DEFAULT_PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 1000;
const LONGEST_FILTER: usize = 2 * LONGEST_LABEL;
const MOST_NAMED_CHOICES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StatusFilter {
    OutOfStock,
    LowStock,
    InStock,
    Untracked,
    Negative,
    OnOrder,
    Changed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Most,
    Least,
    Value,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProductQuery {
    /// A SKU, a barcode, or words of a name, category or supplier. Failing those, of an attribute.
    #[serde(deserialize_with = "blank_as_none")]
    pub q: Option<String>,
    /// Where `q` finds nothing as it stands, also takes it as parts of words or of a SKU.
    pub partial: bool,
    #[serde(deserialize_with = "blank_as_none")]
    pub status: Option<StatusFilter>,
    /// Only products at this location, with its figures.
    #[serde(deserialize_with = "blank_as_none")]
    pub location: Option<String>,
    /// Only products with less than this available.
    #[serde(deserialize_with = "blank_as_none")]
    pub below: Option<Decimal>,
    /// By SKU, unless given.
    #[serde(deserialize_with = "blank_as_none")]
    pub sort: Option<Sort>,
    /// 50 unless given, and at most 1,000.
    pub limit: Option<u32>,
    pub offset: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProductPage {
    pub items: Vec<Product>,
    /// How many products match in all.
    pub total: u64,
    pub shown: usize,
    /// The offset of the next page, if there is one.
    pub next: Option<u64>,
    /// The location that the figures are for, as the stock spells it.
    pub location: Option<String>,
    /// What was searched for instead, where nothing matched `q` as it was spelled.
    pub corrected_to: Option<String>,
    /// So much fits a `partial` search that not all of it is listed or counted.
    pub incomplete: bool,
    /// What applies to a product whose `reorderPoint` is null.
    pub default_reorder_point: Decimal,
}

/// Reads an optional argument that arrives as text. Forms and models send "" for "none".
pub(super) fn blank_as_none<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?;
    let text = text.and_then(|text| keys::tidy(text, LONGEST_FILTER));
    text.map(|text| T::deserialize(text.into_deserializer())).transpose()
}

#[derive(Debug, Default)]
pub(super) struct Filter<'a> {
    pub search: Option<&'a str>,
    /// Only for a list that a person reads.
    pub is_generous: bool,
    pub status: Option<StatusFilter>,
    pub place: Option<&'a str>,
    pub below: Option<Decimal>,
    pub sort: Option<Sort>,
    pub offset: u32,
    pub limit: u32,
}

#[derive(Debug)]
pub(super) struct Listing {
    pub items: Vec<Item>,
    pub total: u64,
    /// What the search alone finds, if there was one.
    pub searched: Option<Vec<Position>>,
    pub respelling: Option<String>,
    pub is_incomplete: bool,
    /// What a sort by value goes by.
    pub basis: &'static str,
    /// A sort by value ranks within each of these, in this order.
    pub currencies: Vec<Option<String>>,
}

impl Inventory {
    pub async fn products(&self, query: ProductQuery) -> Result<ProductPage> {
        if let Some(page) = self.page_for_sku(&query).await? {
            return Ok(page);
        }
        let mut tx = self.database.begin_read().await?;
        let import = imports::live(&mut tx).await?;
        let place = find_place(&mut tx, import.generation, query.location.as_deref()).await?;
        let filter = Filter {
            search: query.q.as_deref(),
            is_generous: query.partial,
            status: query.status,
            place: place.as_ref().map(|place| place.key.as_str()),
            below: query.below,
            sort: query.sort,
            offset: query.offset,
            limit: query.limit.unwrap_or(DEFAULT_PAGE).min(LARGEST_PAGE),
        };
        let Listing { items, total, respelling, is_incomplete, .. } =
            self.list(&mut tx, &import, &filter).await?;
        let end = u64::from(query.offset) + items.len() as u64;
        let pace = self.pace_of(&mut tx, &items).await?;
        let product = |item| Product::new(item, filter.place, self.settings).at_pace(item, &pace);
        Ok(ProductPage {
            items: items.iter().map(product).collect(),
            total,
            shown: items.len(),
            next: (end < total).then_some(end),
            location: place.as_ref().map(|place| place.name.clone()),
            corrected_to: respelling.map(|stems| as_written(&stems, &items)),
            incomplete: is_incomplete,
            default_reorder_point: self.settings.default_reorder_point.into(),
        })
    }

    /// A search for nothing but one product's SKU needs no transaction.
    async fn page_for_sku(&self, query: &ProductQuery) -> Result<Option<ProductPage>> {
        let sku = match query {
            ProductQuery {
                q: Some(q),
                status: None,
                location: None,
                below: None,
                offset: 0,
                ..
            } if query.limit != Some(0) && search::is_plainly_a_code(q) => q,
            _ => return Ok(None),
        };
        let mut db = self.database.reader().acquire().await?;
        let found = search::by_sku(&mut db, sku).await?;
        Ok(match found.as_slice() {
            [only] if !only.item.is_archived() => {
                let items = vec![self.product_at_pace(&mut db, &only.item, None).await?];
                Some(ProductPage {
                    items,
                    total: 1,
                    shown: 1,
                    next: None,
                    location: None,
                    corrected_to: None,
                    incomplete: false,
                    default_reorder_point: self.settings.default_reorder_point.into(),
                })
            }
            _ => None,
        })
    }

    pub(super) async fn list(
        &self,
        db: &mut AnyConnection,
        import: &Import,
        filter: &Filter<'_>,
    ) -> Result<Listing> {
        let Filter { place, offset, limit, .. } = *filter;
        let summary = self.summary_of(db, import, place).await?;
        let basis = summary.main_basis();
        let currencies = summary.currencies(basis);
        let (selection, is_incomplete) = match filter.search {
            Some(query) if filter.is_generous => {
                let (found, is_incomplete) =
                    search::generous_selection(db, import.generation, query).await?;
                (Some(found), is_incomplete)
            }
            Some(query) => (Some(search::selection(db, import.generation, query).await?), false),
            None => (None, false),
        };
        let among = selection.as_ref().map(|selection| selection.positions.as_slice());
        let scan = Scan {
            generation: import.generation,
            place,
            among,
            ..self.scan(filter, basis, &currencies)
        };
        // The search index and the totals answer the common cases without a scan.
        let index_alone = among.filter(|_| place.is_none() && scan.conditions.is_empty());
        let is_tallied = among.is_none() && filter.below.is_none();
        let known_total = match filter.status {
            _ if !is_tallied => index_alone.map(|positions| positions.len() as u64),
            None => Some(summary.products),
            Some(StatusFilter::OutOfStock) => Some(summary.out_of_stock),
            Some(StatusFilter::LowStock) => Some(summary.low_stock),
            Some(StatusFilter::InStock) => Some(summary.in_stock),
            Some(StatusFilter::Untracked) => Some(summary.untracked),
            Some(_) => None,
        };
        let positions = match index_alone.filter(|_| scan.order.is_none()) {
            Some(all) => all.iter().skip(offset as usize).take(limit as usize).copied().collect(),
            None if known_total == Some(0) => Vec::new(),
            None => scan.page(db, offset, limit).await?,
        };
        let total = match known_total {
            Some(total) => total,
            None if offset == 0 && positions.len() < limit as usize => positions.len() as u64,
            None => scan.count(db).await?,
        };
        let items = items::at(db, import.generation, &positions).await?;
        Ok(Listing {
            items: items.into_iter().map(|found| found.item).collect(),
            total,
            respelling: selection.as_ref().and_then(|selection| selection.respelling.clone()),
            is_incomplete,
            searched: selection.map(|selection| selection.positions),
            basis,
            currencies,
        })
    }

    /// The rules of `figures.rs`, over the columns of `stock_items`.
    fn scan(&self, filter: &Filter, basis: &str, currencies: &[Option<String>]) -> Scan<'static> {
        let default = self.settings.default_reorder_point;
        let point = format!("CASE WHEN reorder_point < 0 THEN {default} ELSE reorder_point END");
        let mut scan = Scan::default();
        scan.conditions.extend(filter.status.map(|status| match status {
            StatusFilter::OutOfStock => "standing > 1 AND available <= 0".into(),
            StatusFilter::LowStock => format!("available > 0 AND available <= {point}"),
            StatusFilter::InStock => format!("available > {point}"),
            StatusFilter::Untracked => "standing = 1".into(),
            StatusFilter::Negative => "available < 0".into(),
            StatusFilter::OnOrder => "projected > available".into(),
            StatusFilter::Changed => "changed = 1".into(),
        }));
        if let Some(limit) = filter.below {
            scan.available_below(limit);
        }
        scan.order = filter.sort.map(|sort| match sort {
            Sort::Most => "standing = 1, available DESC".into(),
            Sort::Least => "standing = 1, available".into(),
            Sort::Value if currencies.len() > 1 => {
                let rank = |(rank, currency): (usize, &Option<String>)| {
                    format!("WHEN {} THEN {rank} ", items::currency_key(currency.as_deref()))
                };
                let ranks: String = currencies.iter().enumerate().map(rank).collect();
                format!("{basis}_value = 0, CASE {basis}_currency {ranks} END, {basis}_value DESC")
            }
            Sort::Value => format!("{basis}_value DESC"),
        });
        scan
    }
}

/// Gives stemmed words, such as "cooky", the spelling that they have in the items.
fn as_written(stems: &str, items: &[Item]) -> String {
    let texts =
        items.iter().flat_map(|item| [&item.name, &item.category, &item.supplier]).flatten();
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '\''));
    let written = |stem| words.clone().find(|word| keys::words(word) == [stem]).unwrap_or(stem);
    stems.split(' ').map(written).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The key of the location that a request's filter names.
pub(super) async fn place_named(
    db: &mut AnyConnection,
    generation: i64,
    location: Option<&str>,
) -> Result<Option<String>> {
    Ok(find_place(db, generation, location).await?.map(|place| place.key))
}

async fn find_place(
    db: &mut AnyConnection,
    generation: i64,
    location: Option<&str>,
) -> Result<Option<search::Place>> {
    let Some(location) = location else { return Ok(None) };
    let found = search::by_location(db, generation, location).await?;
    Ok(Some(found.map_err(|names| InventoryError::Invalid(which_location(location, &names)))?))
}

pub(super) fn which_location(asked: &str, names: &[String]) -> String {
    let asked = shorten(asked, 60);
    if names.is_empty() {
        return format!("The stock has no locations, so \"{asked}\" is not one. Leave it out.");
    }
    let shown: Vec<_> = names.iter().take(MOST_NAMED_CHOICES).map(|it| shorten(it, 60)).collect();
    let rest = if names.len() > shown.len() { " and others" } else { "" };
    format!("\"{asked}\" does not name one location. Choose from: {}{rest}.", shown.join(", "))
}
