use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::agent::examples::read_built_in;
use crate::config::{self, Config};
use crate::db::ScratchDatabase;
use crate::import::Importer;
use crate::inventory::Inventory;

const STOCK: &str = "SKU,Name,Category,Supplier,Location,Quantity
A1,Whole Milk 2L,Dairy,Moor Farm,Shop Floor,5
A2,Brie de Meaux,Dairy,Moor Farm,Cold Store,5
A3,Medjool Dates,Pantry,Bellini,Shop Floor,5
A4,Floor Polish,Pantry,Bellini,Shop Floor,5
A5,Linen Apron - M,Pantry,Bellini,Shop Floor,5
";

fn reader() -> impl Fn(&str) -> Asked {
    let Config { language, argument_kinds, .. } = Config::built_in().unwrap();
    let bank = Bank::new(read_built_in(config::EXAMPLES, &language).unwrap(), argument_kinds);
    move |text| Asked::new(text, &language, &bank)
}

#[test]
fn numbers_are_read_exactly_with_their_units() {
    let read = reader();
    for (question, expected) in [
        ("binned 3 double cream", "3"),
        ("have we got 500g of ham", "500 g"),
        ("2.5 kilos, or 1,5kg", "2.5 kilo; 1.5 kg"),
        ("half a kilo and half a dozen", "0.5 kilo; 6"),
        ("two and a half metres", "2.5 metre"),
        ("two dozen, twenty five, x20, top-5", "24; 25; 20; 5"),
        ("1,250 screws", "1250/1.25"),
        ("2 pounds of nails under 3 pounds", "2 pound; 3 money"),
        ("under £12, 12 quid or 50p", "12 money; 12 money; 0.5 money"),
        ("sold 4 in the last 3 days, or on 30 november", "4"),
        ("PRD002 88-1407 00417 5060412300154 at 3pm on the 30th, the other one", ""),
    ] {
        let show = |it: &Quantity| {
            let values: Vec<_> = it.values.iter().map(ToString::to_string).collect();
            let unit = it.unit.as_deref().or(it.is_money.then_some("money"));
            [Some(values.join("/").as_str()), unit]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let found: Vec<_> = read(question).quantities.iter().map(show).collect();
        assert_eq!(found.join("; "), expected, "{question}");
    }
}

#[tokio::test]
async fn the_catalogue_tells_names_from_the_words_around_them() {
    let (read, scratch, config) =
        (reader(), ScratchDatabase::new().await, Config::built_in().unwrap());
    let inventory = Inventory::open(scratch.database.clone(), config.inventory).await.unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, STOCK).unwrap();
    Importer::new(inventory.clone(), &config.columns)
        .unwrap()
        .import_path(file.path())
        .await
        .unwrap();
    for (question, expected) in [
        ("how long will the whole milk 2L last", "Thing Sure whole milk 2L"),
        ("any Brie de Meaux in the cold store?", "Thing Sure Brie de Meaux; Place Sure cold store"),
        ("order for bellini", "Group Sure bellini"),
        ("medjol on the floor", "Thing Likely medjol; Place Likely floor"),
        ("where is the floor polish", "Thing Sure floor polish"),
        ("date of the zebra count", "Thing Possible date"),
        ("linen apron in medium", "Thing Sure linen apron in medium"),
        ("is ZQ-9917 low at 3pm", "Thing Sure ZQ-9917"),
    ] {
        let mut asked = read(question);
        asked.look_up(&inventory, "").await;
        let show =
            |it: &Name| format!("{:?} {:?} {}", it.kind, it.certainty, asked.text_of(&it.words));
        assert_eq!(Vec::from_iter(asked.names.iter().map(show)).join("; "), expected, "{question}");
    }
    let mut asked = read("how many zesty whole milk 2L have we got");
    asked.look_up(&inventory, "").await;
    let mut spans = asked.spans();
    spans.sort_unstable();
    spans.dedup();
    assert_eq!(spans, ["whole milk 2L", "zesty", "zesty whole milk 2L"]);
}

#[test]
fn no_question_panics_and_every_span_is_its_own_text() {
    let read = reader();
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let pieces = "(half|a|and|of|dozen|kg|£|x|minus|top-|[0-9]{1,30}|[-−.,/'’ İé¿]| ){0,14}";
    proptest!(config, |(question in pieces)| {
        let asked = read(&question);
        prop_assert!(asked.spans().iter().all(|span| question.contains(span)));
        prop_assert!(asked.wording().len() <= asked.words.len());
        prop_assert!(asked.free_quantities().all(|it| question.get(it.span.clone()).is_some()));
    });
}
