//! Random imports, movements and undos, against a plain table of the stock.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

const PLACES: [&str; 3] = ["Shop", "Van", "Shed"];

/// By SKU and place.
type Stock = BTreeMap<(u8, usize), i64>;

#[derive(Debug, Clone)]
enum Step {
    Import(ImportKind, Stock),
    Move(&'static str, (u8, usize), i64),
    Undo,
    /// Records a movement, and reverses it.
    Mistake(&'static str, (u8, usize), i64),
}

fn step() -> impl Strategy<Value = Step> {
    let line = || (0..6_u8, 0..PLACES.len());
    let kinds =
        prop::sample::select(&[ImportKind::Stock, ImportKind::Count, ImportKind::Delivery][..]);
    let movements =
        prop::sample::select(&["sale", "delivery", "count", "transfer", "waste", "return"][..]);
    let mistakes = prop::sample::select(
        &["sale", "delivery", "count", "waste", "return", "reserve", "order"][..],
    );
    prop_oneof![
        4 => (kinds, prop::collection::btree_map(line(), 0..3_i64, 1..5)).prop_map(|(kind, file)| Step::Import(kind, file)),
        3 => (movements, line(), 1..4_i64).prop_map(|(kind, line, quantity)| Step::Move(kind, line, quantity)),
        2 => Just(Step::Undo),
        2 => (mistakes, line(), 1..4_i64).prop_map(|(kind, line, quantity)| Step::Mistake(kind, line, quantity)),
    ]
}

#[derive(Default)]
struct Model {
    stock: Stock,
    /// The stock before the latest import, while that can be undone.
    undo: Option<Stock>,
}

impl Model {
    fn import(&mut self, kind: ImportKind, file: &Stock) -> bool {
        let before = self.stock.clone();
        if kind == ImportKind::Stock {
            self.stock.retain(|(_, place), _| file.keys().all(|(_, listed)| listed != place));
        }
        for (line, quantity) in file {
            match kind {
                ImportKind::Delivery if *quantity == 0 => {}
                ImportKind::Delivery => *self.stock.entry(*line).or_default() += quantity,
                _ => drop(self.stock.insert(*line, *quantity)),
            }
        }
        let is_changed = self.stock != before;
        self.undo = if is_changed { Some(before) } else { self.undo.take() };
        is_changed
    }

    fn record(&mut self, kind: &str, line: (u8, usize), quantity: i64) -> bool {
        let arrives = matches!(kind, "delivery" | "count" | "return")
            && self.stock.keys().any(|it| it.0 == line.0);
        if !arrives && !self.stock.contains_key(&line) {
            return false;
        }
        let held = self.stock.entry(line).or_default();
        *held = match kind {
            "count" => quantity,
            "delivery" | "return" => *held + quantity,
            _ => *held - quantity,
        };
        if kind == "transfer" {
            *self.stock.entry((line.0, (line.1 + 1) % PLACES.len())).or_default() += quantity;
        }
        self.undo = None;
        true
    }
}

async fn take(step: &Step, shop: &Shop, model: &mut Model) {
    match *step {
        Step::Import(kind, ref file) => {
            let lines = file
                .iter()
                .map(|((sku, place), quantity)| format!(" | S{sku},{},{quantity}", PLACES[*place]));
            let outcome = shop
                .import_as(of_kind(kind), &format!("sku,at,qty{}", lines.collect::<String>()))
                .await;
            assert_eq!(!outcome.unwrap().changes_nothing(), model.import(kind, file), "{step:?}");
        }
        Step::Move(kind, (sku, place), quantity) => {
            let to = (kind == "transfer").then(|| PLACES[(place + 1) % PLACES.len()]);
            let movement = json!({
                "product": format!("S{sku}"), "kind": kind, "quantity": quantity,
                "location": PLACES[place], "toLocation": to,
            });
            assert_eq!(
                shop.record(movement).await.is_ok(),
                model.record(kind, (sku, place), quantity),
                "{step:?}"
            );
        }
        Step::Mistake(kind, line, quantity) => {
            let Some(held) = model.stock.get(&line) else { return };
            let sku = format!("S{}", line.0);
            let before = shop.product(&sku).await;
            let movement = json!({"product": sku, "kind": kind, "quantity": quantity, "location": PLACES[line.1]});
            let recorded = shop.record(movement).await;
            assert_eq!(recorded.is_ok(), kind != "reserve" || quantity <= *held, "{step:?}");
            if let Ok(receipt) = recorded {
                let after = shop.inventory.reverse(&receipt.id).await.unwrap().products.remove(0);

                assert_eq!(movements::figures(&after), movements::figures(&before), "{step:?}");
                model.undo = None;
            }
        }
        Step::Undo => {
            let imports = shop.inventory.imports().await.unwrap().items;
            let latest = imports.iter().find(|import| !import.undone).unwrap();
            let is_undone = shop.inventory.undo(&latest.id).await.is_ok();
            assert_eq!((is_undone, latest.can_undo), (model.undo.is_some(), model.undo.is_some()));
            model.stock = model.undo.take().unwrap_or(model.stock.clone());
        }
    }
}

#[tokio::test]
async fn the_stock_follows_a_plain_model() {
    let steps = prop::collection::vec(step(), 150)
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current();
    let (shop, mut model) = (Shop::with("sku,at,qty | S0,Shop,1").await, Model::default());
    model.stock.insert((0, 0), 1);
    for step in [Step::Move("sale", (0, 0), 1)].iter().chain(&steps) {
        take(step, &shop, &mut model).await;
        for (at, place) in PLACES.iter().enumerate() {
            let query = serde_json::from_value(json!({ "location": place })).unwrap();
            let products =
                shop.inventory.products(query).await.map(|page| page.items).unwrap_or_default();
            let mut found: Vec<_> =
                products.into_iter().map(|it| (it.name, it.on_hand.unwrap())).collect();
            found.sort();
            let lines = model.stock.iter().filter(|(line, _)| line.1 == at);
            let expected: Vec<_> =
                lines.map(|(line, held)| (format!("S{}", line.0), Decimal::from(*held))).collect();
            assert_eq!(found, expected, "at {place} after {step:?}");
        }
        ledger::assert_balanced(&shop).await;
    }
}
