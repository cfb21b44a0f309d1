//! What the tools that go through the products share: which ones, and how they are listed.

use serde_json::{Value, json};
use sqlx::{Any, Transaction};

use super::card::{self, Card, Column, Table};
use super::lookup::{self, Whereabouts};
use super::wording::{self, Wording};
use super::{CARD_ROWS, MOST_NAMED, RESULT_ROWS};
use crate::inventory::item::Item;
use crate::inventory::search::{self, Selection};
use crate::inventory::store::imports;
use crate::inventory::store::items::Position;
use crate::inventory::{Inventory, InventoryError, ProductName, catalogue};
use crate::period::{self, Period, Tense};
use crate::tool::{Subject, ToolError, ToolOutput, Unsettled};

/// The stock at one moment, narrowed by a search.
pub struct Scope {
    pub tx: Transaction<'static, Any>,
    pub generation: i64,
    /// `None` is every product.
    pub among: Option<Vec<Position>>,
    pub search: Option<String>,
    respelling: Option<String>,
}

impl Scope {
    pub async fn open(inventory: &Inventory, search: &Option<String>) -> Result<Self, ToolError> {
        let mut tx = inventory.database.begin_read().await.map_err(InventoryError::from)?;
        let generation = imports::live(&mut tx).await?.generation;
        let Some(search) = lookup::narrowing(search) else {
            return Ok(Self { tx, generation, among: None, search: None, respelling: None });
        };
        let Selection { positions, respelling } =
            search::selection(&mut tx, generation, search).await?;
        if positions.is_empty() {
            return Err(lookup::nothing_matches(search));
        }
        Ok(Self {
            tx,
            generation,
            among: Some(positions),
            search: Some(search.to_owned()),
            respelling,
        })
    }

    pub async fn place(&mut self, asked: &Option<String>) -> Result<Whereabouts, ToolError> {
        Whereabouts::find(&mut self.tx, self.generation, asked.as_deref()).await
    }

    /// Visits the products that the stock file lists.
    pub async fn each(&mut self, mut visit: impl FnMut(Item)) -> Result<(), ToolError> {
        let listed = |item: Item| {
            if !item.is_archived() {
                visit(item);
            }
        };
        Ok(catalogue::each(&mut self.tx, self.generation, self.among.as_deref(), listed).await?)
    }

    /// Whether the search found one product alone.
    pub fn is_one(&self) -> bool {
        self.among.as_ref().is_some_and(|positions| positions.len() == 1)
    }

    pub fn matching(&self, report: &mut Report) -> String {
        lookup::matching(self.search.as_deref(), self.respelling.as_deref(), &mut report.whole)
    }
}

/// How many rows were asked for. A zero is the model's way of leaving the argument out.
pub fn rows_asked(limit: Option<i64>) -> Option<usize> {
    limit.filter(|it| *it > 0).map(|it| it.min(RESULT_ROWS as i64) as usize)
}

/// How many rows to keep.
pub fn rows_wanted(limit: Option<i64>) -> usize {
    rows_asked(limit).unwrap_or(CARD_ROWS)
}

/// The days that a question's words mean.
pub fn days_meant(
    inventory: &Inventory,
    words: &Option<String>,
    tense: Tense,
) -> Result<Option<Period>, ToolError> {
    let Some(words) = words else { return Ok(None) };
    let unclear = || {
        ask_back(format!(
            "I cannot tell which days \"{}\" means. Give dates, such as \"from 1 to 14 March\".",
            wording::short(words)
        ))
    };
    period::read(words, inventory.today(), tense).map(Some).ok_or_else(unclear)
}

/// A refusal that asks for what the question left out.
pub fn ask_back(question: String) -> ToolError {
    let output = ToolOutput {
        is_verbatim: true,
        ..ToolOutput::new(json!({ "error": question }), &question)
    };
    lookup::refuse(output.leaving([Unsettled::Unanswered(question)]))
}

/// A result as it is gathered: its rows, and the facts of what is said about them.
#[derive(Default)]
pub struct Report {
    pub whole: Wording,
    subjects: Vec<Subject>,
    rows: Vec<Value>,
    /// What is said of the first rows since the last list.
    entries: Vec<String>,
    /// What is true of every row.
    pub label: Option<&'static str>,
    /// The label of the ranking that the rows are in, if they are in one.
    pub ranking: Option<&'static str>,
}

impl Report {
    /// Adds a product's row, with these further fields. `tell` words what follows its name.
    pub fn add(&mut self, item: &Item, fields: Value, tell: impl FnOnce(&mut Wording) -> String) {
        let mut row = json!(ProductName::from(item));
        if let (Some(row), Value::Object(fields)) = (row.as_object_mut(), fields) {
            row.extend(fields);
        }
        self.rows.push(row);
        if self.entries.len() < MOST_NAMED {
            let mut words = Wording::about(item);
            if let Some(ranking) = self.ranking {
                words.rank(ranking, self.entries.len());
            }
            self.label.into_iter().for_each(|label| words.label("worry", label));
            let (name, told) = (wording::name(item), tell(&mut words));
            self.entries.push(if told.is_empty() { name } else { format!("{name}, {told}") });
            self.subjects.push(words.0);
        }
    }

    /// The entries since the last list, and how many of the total they leave out.
    pub fn list(&mut self, total: u64) -> String {
        if let Some(ranking) = self.ranking {
            self.whole.count_of(ranking, self.entries.len() as u64);
        }
        wording::series(&std::mem::take(&mut self.entries), total, &mut self.whole)
    }

    /// The first entries of a ranking, whose rest nobody asked for.
    pub fn leaders(&mut self) -> String {
        self.list(self.entries.len() as u64)
    }

    pub fn table(&self, title: &str, columns: &[Column], total: u64) -> Table {
        let names = [card::text("name", "Product"), card::text("sku", "SKU")];
        Table::new(title, &[&names, columns].concat(), &self.rows, total)
    }

    /// `data` is an object, to which the rows are added.
    pub fn finish(mut self, sentence: String, mut data: Value, table: Table) -> ToolOutput {
        self.rows.truncate(RESULT_ROWS);
        (data["total"], data["shown"]) = (table.total.into(), self.rows.len().into());
        data["items"] = self.rows.into();
        self.subjects.push(self.whole.0);
        let output = ToolOutput::new(data, sentence).with_subjects(self.subjects);
        if table.rows.is_empty() { output } else { output.with_card(Card::Table(table)) }
    }
}

/// A result that says why the data does not hold the answer. The model would soften it.
pub fn cannot_tell(cause: impl FnOnce(&mut Wording) -> String) -> ToolOutput {
    let mut words = Wording::default();
    let sentence = format!("I cannot tell: {}", cause(&mut words));
    let data = json!({ "items": [], "total": 0, "shown": 0, "missing": sentence });
    ToolOutput { is_verbatim: true, ..ToolOutput::new(data, sentence).with_subjects(vec![words.0]) }
}
