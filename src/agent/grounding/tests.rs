use super::*;
use crate::config::Config;
use crate::tool::{FactValue, Named, Subject, ToolError, Word};

fn vocabulary() -> Vocabulary {
    Vocabulary::new(&Config::built_in().unwrap().grounding)
}

fn number(value: &str) -> FactValue {
    FactValue::Number(value.parse().unwrap())
}

fn product(name: &str, sku: &str, stock: &str, status: &'static str) -> Subject {
    let mut subject = Subject::named([name.to_owned(), sku.to_owned()]);
    subject.add("stock", number(stock));
    subject.add("status", FactValue::Label(status));
    subject
}

fn mouse() -> Subject {
    let mut mouse = product("Wireless Mouse", "PRD002", "4", "low_stock");
    mouse.add("reorderPoint", number("20"));
    mouse.add("updated", FactValue::Date("2025-07-05".parse().unwrap()));
    mouse
}

struct Catalogue;

#[async_trait::async_trait]
impl Lexicon for Catalogue {
    async fn naming_words(&self, words: &[String]) -> Result<Vec<String>, crate::tool::ToolError> {
        Ok(words
            .iter()
            .filter(|word| ["laptop", "keyboard"].contains(&word.as_str()))
            .cloned()
            .collect())
    }

    async fn read(&self, _: &[Word], _: &str) -> Result<Named, ToolError> {
        Ok(Named::default())
    }

    async fn finds_the_same(&self, _: &str, _: &[String]) -> Result<bool, ToolError> {
        Ok(false)
    }
}

/// `cases` pair an answer, its sentences parted by `|`, with its first unsupported claim or "".
async fn assert_cases(sentence: &str, subjects: Vec<Subject>, cases: &[(&str, &str)]) {
    let vocabulary = vocabulary();
    let results = [ToolOutput::new((), sentence).with_subjects(subjects)];
    let mut wrong = Vec::new();
    for (answer, expected) in cases {
        let mut checker = Checker::new(results.iter(), "", &vocabulary);
        let mut found = Vec::new();
        for sentence in answer.split('|') {
            found.extend(checker.check(sentence, &vocabulary, Some(&Catalogue)).await.unsupported);
        }
        if found.first().map_or("", |claim| &claim.text) != *expected {
            wrong.push(format!("{answer} gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[tokio::test]
async fn a_right_answer_stands_in_any_spelling() {
    let answers = [
        "Wireless Mouse (PRD002) is Low Stock: 4 left, reorder point 20.",
        "PRD002 is low on stock, with 4 left.",
        "We have four wireless mice left, so it's running low.",
        "The **Wireless Mouse** is in stock but low: only 4.0 units remain.",
        "The mouse is not out of stock.|It has 4 in stock, below its reorder point of twenty.",
        "PRD002's stock status is low_stock.",
        "Unfortunately, that one is nearly out.",
        "Restocking is recommended, before it runs out.",
        "### 1. Wireless Mouse|- **Stock Availability:** 4|- **Reorder point**: 20",
        "The mouse has 4 in total, against a reorder point of 20 units.",
        "It was last updated on 5 July 2025.",
        "PRD002 was updated on July 5th, 2025.",
        "Updated on the fifth of July.",
        "Updated 2025-07-05, 05/07/2025, 7/5/25, 5.7.2025 or 5-Jul-2025.",
        "The last update was in July 2025, on Jul. 5.",
    ];
    let cases: Vec<_> = answers.iter().map(|answer| (*answer, "")).collect();
    assert_cases("", vec![mouse()], &cases).await;
}

#[tokio::test]
async fn each_kind_of_invention_is_caught() {
    let cases = [
        ("The mouse has 40 left.", "40"),
        ("We have forty-two left.", "forty-two"),
        ("There are a dozen mice.", "dozen"),
        ("We have 20 mice left.", "20"),
        ("The mouse has -4 left.", "-4"),
        ("It costs $4.", "$4"),
        ("PRD002 is In Stock.", "In Stock"),
        ("PRD002 is sold out.", "sold out"),
        ("The mouse isn't running low.", "running low"),
        ("PRD001 has 4 left.", "PRD001"),
        ("The laptop has 4 left.", "laptop"),
        ("The Gadget Pro has 4 left.", "Gadget"),
        ("Gadgets are low.", "Gadgets"),
        ("It was updated on 6 July 2025.", "6 July 2025"),
        ("It was updated on July 5, 2024.", "July 5, 2024"),
        ("It was updated in March.", "March"),
        ("It was updated yesterday.", "yesterday"),
        ("That is enough.", "enough"),
        ("The mouse has 20 left against a reorder point of 4.", "20"),
        ("The mouse has 4 on order.", "4"),
        ("Order 4 units of the mouse.", "4"),
        ("There are 4k units.", "4k"),
        ("99. That is how many.", "99"),
        ("It was updated in May.", "May"),
    ];
    assert_cases("", vec![mouse()], &cases).await;
}

#[tokio::test]
async fn a_claim_is_tied_to_its_own_product() {
    let subjects = vec![
        mouse(),
        product("Monitor", "PRD004", "17", "in_stock"),
        product("Chai", "1", "0", "out_of_stock"),
        product("Tape 50mm", "2", "0", "out_of_stock"),
    ];
    let cases = [
        ("The mouse has 4 and the monitor has 17.", ""),
        ("We have 4 mice and 17 monitors.", ""),
        ("The mouse and the monitor have 4 and 17 respectively.", ""),
        ("Chai (1) and Tape 50mm (2) are out of stock.", ""),
        ("Out of stock:|- Chai|\n2. Tape 50mm", ""),
        ("The mouse has 17 and the monitor has 4.", "17"),
        ("We have 17 mice and 4 monitors.", "17"),
        ("The monitor is fine.|It has 4 left.", "4"),
        ("Monitor (PRD002) has 17.", "Monitor (PRD002"),
        ("The monitor and Chai are out of stock.", "out of stock"),
        ("These are out of stock: Chai, Monitor.", "out of stock"),
        ("Out of stock:|- Chai|- Monitor", "Monitor"),
        ("Chai has 1 left.", "1"),
        ("The monitor has 17 compared to 4 for the mouse.", ""),
        ("The monitor and the mouse are here.|They are both low.", "low"),
        ("Out of stock:|- Chai|- 0 left|- Monitor: 17 in stock", "Monitor"),
        ("Chai is available.", "available"),
        ("Yes we have Chai.", "Yes"),
        ("Yes, Chai is out of stock.", ""),
        ("The monitor was updated on 5 July 2025.", "5 July 2025"),
    ];
    assert_cases("", subjects, &cases).await;
}

#[tokio::test]
async fn totals_locations_and_verdicts_keep_their_meaning() {
    let mut totals = Subject::default();
    totals.add("count", number("77"));
    totals.add("stock", number("3119"));
    totals.add("value", FactValue::Money("74050.85".parse().unwrap()));
    totals.add_at("out_of_stock", "count", number("5"));
    totals.add_at("low_stock", "count", number("0"));
    let cases = [
        ("You have 77 products and 3,119 units, worth £74,050.85.", ""),
        ("Three thousand one hundred and nineteen units are worth 74.050,85 pounds.", ""),
        ("5 of 77 products are out of stock, and none are running low.", ""),
        ("77 products are out of stock.", "77"),
        ("We have 5 products.", "5"),
        ("We have 77 units in total.", "77"),
        ("Nothing is out of stock.", "out of stock"),
        ("The stock is worth $74,050.85.", "$74,050.85"),
        ("The stock is worth 3119.", "3119"),
    ];
    assert_cases("worth £74,050.85", vec![totals], &cases).await;

    let mut tape = product("Tape", "T-1", "7", "in_stock");
    tape.add_at("Shop", "stock", number("3"));
    tape.add_at("Depot 2", "stock", number("4"));
    tape.add("needed", number("20"));
    tape.add("verdict", FactValue::Label("not_enough"));
    let cases = [
        ("No, 7 is not enough for 20.", ""),
        ("Tape has 7: 3 at the Shop and 4 at Depot 2.", ""),
        ("Tape has 4 at the Shop.", "4"),
        ("Tape has 3 left.", "3"),
        ("Yes, we have 7.", "Yes"),
        ("There is enough tape.", "enough"),
    ];
    assert_cases("", vec![tape], &cases).await;
}

#[tokio::test]
async fn a_result_without_facts_supports_only_its_own_sentence() {
    let cases = [
        ("I could not find PRD009.", ""),
        ("PRD009 has 4 left.", "4"),
        ("Yes, we have it.", "Yes"),
        ("PRD009 is out of stock.", "out of stock"),
    ];
    assert_cases("No product matches PRD009.", Vec::new(), &cases).await;
}

#[test]
fn a_reason_that_asserts_facts_before_a_look_up_is_flagged() {
    let flagged = |reason| assertions(reason, "can I sell 20 of PRD002?", &vocabulary());
    assert_eq!(flagged("PRD002 is in stock. It has 15 units."), ["in stock", "15"]);
    assert_eq!(flagged("They ask about PRD002, which is sold out."), ["sold out"]);
    assert!(flagged("They ask whether one product has enough for 20.").is_empty());
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn an_invented_quantity_is_caught_whatever_surrounds_it(
        noise in r"(mouse|PRD002|low|not|July|5|hundred|minus|and|[(),.:$é−_'-]|2025-07-0é| ){0,24}",
    ) {
        static VOCABULARY: std::sync::LazyLock<Vocabulary> = std::sync::LazyLock::new(vocabulary);
        let results = [ToolOutput::new((), "").with_subjects(vec![mouse()])];
        let evidence = Evidence::new(results.iter(), "", &VOCABULARY);
        let text = format!("{noise} has 913 left {noise}");
        let sentence = Sentence::read(&text, &evidence, &VOCABULARY);
        let found = judge::unsupported(&sentence, &evidence, &VOCABULARY, &Carried::default());
        proptest::prop_assert!(found.iter().any(|claim| claim.text == "913"));
    }
}

#[tokio::test]
async fn a_ranking_is_told_from_its_top() {
    let mut entries = vec![product("Monitor", "PRD004", "17", "in_stock"), mouse()];
    entries[0].add(RANK, FactValue::Label(LEADER));
    entries[1].add(RANK, FactValue::Label("follower"));
    let cases = [
        ("The monitor leads with 17.|Then comes the mouse, with 4.", ""),
        ("We have the most of the Wireless Mouse, with 4 left.", "Wireless Mouse"),
    ];
    assert_cases("Most stock first", entries, &cases).await;
}
