mod alerts;
mod archive;
mod concurrency;
mod details;
mod imports;
mod ledger;
mod lookup;
mod lots;
mod model;
mod movements;
mod orders;
mod past;
mod reversal;
mod searching;
mod tools;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::load::{LoadOutcome, Staging};
use super::view::Product;
use super::*;
use crate::db::ScratchDatabase;
use crate::tool::{FactValue, ToolError, ToolGuide, ToolOutput};

struct Shop {
    inventory: Inventory,
    scratch: ScratchDatabase,
}

fn dec(text: &str) -> Decimal {
    text.parse().unwrap()
}

/// Rows from a header and lines, separated by " | ". An empty cell is "not said".
fn rows(table: &str) -> Vec<StockRow> {
    let mut lines = table.split(" | ");
    let header: Vec<_> = lines.next().unwrap().split(',').collect();
    let row = |(line, cells): (u64, &str)| {
        let mut row = StockRow { line, ..StockRow::default() };
        for (column, cell) in header.iter().zip(cells.split(',')).filter(|it| !it.1.is_empty()) {
            let (text, number) = (Some(cell.to_owned()), cell.parse().ok());
            match *column {
                "id" => row.source_id = text,
                "sku" => row.sku = text,
                "name" => row.name = text,
                "barcode" => row.barcodes = vec![cell.to_owned()],
                "category" => row.category = text,
                "supplier" => row.supplier = text,
                "unit" => row.unit = text,
                "at" => row.location = text,
                "bin" => row.bin = text,
                "currency" => row.currency = text,
                "qty" => (row.on_hand, row.available) = (number, number),
                "committed" => {
                    row.committed = number;
                    row.available = Some(row.on_hand.unwrap() - number.unwrap());
                }
                "incoming" => row.incoming = number,
                "point" => row.reorder_point = number,
                "lot" => row.reorder_quantity = number,
                "case" => row.case_size = number,
                "lead" => row.lead_days = number,
                "expires" => row.expires_on = Some(cell.parse().unwrap()),
                "cost" => row.cost = number,
                "price" => row.price = number,
                "discontinued" => row.discontinued = Some(true),
                "date" => row.updated = Some(cell.parse().unwrap()),
                attribute => {
                    assert!(attribute.starts_with(char::is_uppercase), "no column {attribute}");
                    row.attributes.insert(attribute.to_owned(), cell.to_owned());
                }
            }
        }
        row
    };
    (2..).zip(lines).map(row).collect()
}

fn of_kind(kind: ImportKind) -> LoadRequest {
    LoadRequest { source: "note.csv".into(), kind, again: true, ..LoadRequest::default() }
}

/// A table of generated lines.
fn table(header: &str, count: usize, line: impl Fn(usize) -> String) -> String {
    [header.to_owned()].into_iter().chain((0..count).map(line)).collect::<Vec<_>>().join(" | ")
}

impl Shop {
    async fn sample() -> Self {
        let scratch = ScratchDatabase::new().await;
        let inventory = Inventory::open(scratch.database.clone(), StockSettings::default()).await;
        Self { inventory: inventory.unwrap(), scratch }
    }

    async fn with(table: &str) -> Self {
        let shop = Self::sample().await;
        shop.import(table).await;
        shop
    }

    /// The same stock, as another process would open it.
    async fn reopen(&self, settings: StockSettings) -> Inventory {
        Inventory::open(Database::open(&self.scratch.url).await.unwrap(), settings).await.unwrap()
    }

    async fn import(&self, table: &str) -> LoadOutcome {
        stage(&self.inventory, table).await.commit().await.unwrap()
    }

    async fn import_as(&self, request: LoadRequest, table: &str) -> Result<LoadOutcome> {
        let mut staging = self.inventory.stage(request).await?;
        staging.add(rows(table)).await?;
        staging.commit().await
    }

    async fn list(&self, query: Value) -> ProductPage {
        self.inventory.products(serde_json::from_value(query).unwrap()).await.unwrap()
    }

    async fn names(&self, query: Value) -> Vec<String> {
        self.list(query).await.items.into_iter().map(|item| item.name).collect()
    }

    async fn product(&self, q: &str) -> Product {
        let mut page = self.list(json!({ "q": q })).await;
        assert_eq!(page.total, 1, "{q}");
        page.items.remove(0)
    }

    async fn units(&self) -> String {
        self.inventory.summary().await.unwrap().on_hand[0].quantity.to_string()
    }

    async fn record(&self, movement: Value) -> Result<Receipt> {
        self.inventory.record(serde_json::from_value(movement).unwrap(), None).await
    }

    async fn moves(&self, product: &str, kind: &str, quantity: &str) -> Product {
        let movement = json!({ "product": product, "kind": kind, "quantity": quantity });
        self.record(movement).await.unwrap().product
    }

    /// `Err` holds a refusal. Either way, every number in the sentence must be among the facts.
    async fn call(&self, tool: &str, args: Value) -> Result<ToolOutput, ToolOutput> {
        let tools = toolbox(&self.inventory, |_| ToolGuide::default());
        let (spec, toolset) = tools.tools.iter().find(|(spec, _)| spec.name == tool).unwrap();
        spec.check(&args).unwrap();
        let result = toolset.call(spec, &args).await.map_err(|error| match error {
            ToolError::Refused(output) => *output,
            other => panic!("{other}"),
        });
        let (Ok(output) | Err(output)) = &result;
        if !output.is_verbatim {
            assert_numbers_are_facts(output);
        }
        result
    }

    async fn says(&self, tool: &str, args: Value) -> String {
        self.call(tool, args).await.unwrap_or_else(|refusal| refusal).sentence
    }

    async fn count(&self, select: &'static str) -> i64 {
        sqlx::query_scalar(select).fetch_one(self.scratch.database.reader()).await.unwrap()
    }
}

async fn stage(inventory: &Inventory, table: &str) -> Staging {
    let mut staging = inventory
        .stage(LoadRequest { source: "stock.csv".into(), ..Default::default() })
        .await
        .unwrap();
    staging.add(rows(table)).await.unwrap();
    staging
}

fn assert_numbers_are_facts(output: &ToolOutput) {
    let numbers = |text: &str| -> Vec<Decimal> {
        let text = text.replace(", ", " ").replace(',', "");
        let pieces = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        pieces.filter_map(|piece| piece.trim_matches('.').parse().ok()).collect()
    };
    let mut known = Vec::new();
    for subject in &output.subjects {
        known.extend(subject.names.iter().flat_map(|name| numbers(name)));
        known.extend(subject.facts.iter().flat_map(|fact| match &fact.value {
            FactValue::Number(number) | FactValue::Money(number) => vec![number.abs()],
            FactValue::Date(date) => numbers(&date.to_string()),
            FactValue::Text(text) => numbers(text),
            FactValue::Label(_) => Vec::new(),
        }));
    }
    for number in numbers(&output.sentence) {
        assert!(known.contains(&number), "{number} is no fact of: {}", output.sentence);
    }
}
