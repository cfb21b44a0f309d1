//! Results made by hand. `eval::tests::grounding` holds the check against the real tools.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::*;
use crate::config::Config;
use crate::tool::{FactValue, Subject};

static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(&Config::built_in().unwrap().grounding));
static GENERAL: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(&Config::built_in().unwrap().grounding.without_domain()));

fn mouse() -> ToolOutput {
    let mut mouse = Subject::named(["Wireless Mouse".to_owned(), "17".to_owned()]);
    mouse.add("stock", FactValue::Number(4.into()));
    mouse.add("status", FactValue::Label("low_stock"));
    mouse.add("cost", FactValue::Money(6.into())).unit = Some("£".to_owned());
    ToolOutput::new((), "").with_subjects(vec![mouse])
}

/// The first unsupported claim of an answer whose sentences are parted by `¦`.
fn fault(
    results: &[ToolOutput],
    question: &str,
    answer: &str,
    vocabulary: &Vocabulary,
) -> Option<Unsupported> {
    let results = Vec::from_iter(results);
    let mut checker = Checker::new(&results, question, vocabulary);
    answer
        .split('¦')
        .find_map(|it| checker.check(it, &results, vocabulary).err()?.into_iter().next())
}

/// The verdicts must be the same whether or not the domain's words are known.
fn assert_verdicts(results: &[ToolOutput], question: &str, passing: &[&str], failing: &[&str]) {
    let mut wrong = Vec::new();
    for vocabulary in [&GENERAL, &VOCABULARY] {
        let judged =
            passing.iter().map(|it| (it, true)).chain(failing.iter().map(|it| (it, false)));
        for (answer, should_pass) in judged {
            let fault = fault(results, question, answer, vocabulary);
            wrong.extend((fault.is_none() != should_pass).then(|| format!("{answer} {fault:?}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn prose(sentence: &str) -> ToolOutput {
    ToolOutput::new(json!({ "found": sentence }), sentence)
}

fn json_text(value: Value) -> ToolOutput {
    ToolOutput::new(Value::Null, value.to_string())
}

#[test]
fn the_unsupported_words_are_named_with_their_kind() {
    for (answer, kind, text) in [
        ("The mouse has forty-two left.", ClaimKind::Quantity, "forty-two"),
        ("The mouse has 17 left.", ClaimKind::Quantity, "17"),
        ("It costs $6.", ClaimKind::Money, "$6"),
        ("It was updated on 6 July 2025.", ClaimKind::Date, "6 July 2025"),
        ("PRD001 has 4 left.", ClaimKind::Code, "PRD001"),
        ("Mouse (SKU 17) is sold out.", ClaimKind::Status, "sold out"),
        ("It has 4 left, which is splendid.", ClaimKind::Wording, "splendid"),
    ] {
        let expected = Unsupported { kind, text: text.to_owned() };
        assert_eq!(fault(&[mouse()], "", answer, &VOCABULARY), Some(expected));
    }
}

#[test]
fn a_sign_is_accounted_for_only_in_the_name_that_has_it() {
    for name in ["🍵 Matcha", "Matcha ❤️", "Cocoa 70%", "Lego®", "Vitamin C+", "£5 Voucher"]
    {
        let mut product = Subject::named([name.to_owned()]);
        product.add("stock", FactValue::Number(4.into()));
        product.add("supplier", FactValue::Text("Acme™".to_owned()));
        let results = [ToolOutput::new((), "").with_subjects(vec![product])];
        let fault = |rest: &str| fault(&results, "", &format!("{name} {rest}."), &VOCABULARY);
        assert_eq!(fault("has 4 left, and its supplier is Acme™"), None, "{name}");
        for rest in ["has 9 left", "has 4% left", "has £4 left", "has 4+ left", "has 4 left ❌"] {
            assert!(fault(rest).is_some(), "{name} {rest}");
        }
    }
}

#[test]
fn a_result_without_facts_supports_only_what_its_sentence_says() {
    let results = [prose("P-1042 takes 10 mg of lisinopril daily.")];
    let passing = [
        "P-1042 takes 10 mg of lisinopril daily.",
        "According to the records, P-1042 is currently taking **10mg** of lisinopril daily.",
        "P-1042 takes lisinopril, 10 mg daily.",
        "They take lisinopril.",
        "Patient P-1042 takes ten mg of lisinopril daily.¦ Let me know if you need anything else.",
    ];
    let failing = [
        "P-1042 takes 10 mg of metformin daily.",
        "P-1042 takes 10 g of lisinopril daily.",
        "P-1042 takes 20 mg of lisinopril daily.",
        "P-1042 takes 10 mg of lisinopril weekly.",
        "P-1042 takes 10 mg of lisinopril twice daily.",
        "P-1042 does not take lisinopril.",
        "P-1042 took 10 mg of lisinopril daily.",
        "P-1042 should take 10 mg of lisinopril daily.",
        "P-1043 takes 10 mg of lisinopril daily.",
        "P-1042 takes 10 mg of lisinopril daily and metformin.",
        "P-1042 takes only lisinopril.",
        "The metformin for P-1042 is 10 mg daily.",
        "Yes, P-1042 takes 10 mg of lisinopril daily.",
        "Yes.",
    ];
    assert_verdicts(
        &results,
        "Does patient P-1042 take metformin twice weekly?",
        &passing,
        &failing,
    );
    let passing = ["Yes, P-1042 takes 10 mg of lisinopril daily."];
    assert_verdicts(
        &results,
        "Does P-1042 take lisinopril?",
        &passing,
        &["No.", "No, P-1042 takes lisinopril."],
    );
}

#[test]
fn words_of_a_text_stay_with_their_own_subject_and_denial() {
    let results = [prose(
        "Ann takes 10 mg of lisinopril daily and 500 mg of metformin weekly. Bob is 40. \
         He does not take aspirin. Ann owes Bob £5. The light is off.\nCy:\n- allergies: none",
    )];
    let passing = [
        "Ann takes 500 mg of metformin weekly.",
        "Ann takes:¦\n- 10 mg of lisinopril daily¦\n- 500 mg of metformin weekly",
        "Bob doesn't take aspirin.",
        "Bob is 40, and Ann owes Bob £5.",
    ];
    let failing = [
        "Ann takes 10 mg of metformin.",
        "Ann takes 500 mg of lisinopril.",
        "Ann takes 10 mg of lisinopril weekly.",
        "Ann is 40.",
        "Ann and Bob are 40.",
        "Bob is 40, and so is Ann.",
        "Bob is 40.¦ He takes lisinopril.",
        "Bob takes aspirin.",
        "Bob owes Ann £5.",
        "Ann owes Bob $5.",
        "The light is on.",
        "Cy has allergies.",
    ];
    assert_verdicts(&results, "", &passing, &failing);
}

#[test]
fn one_result_may_say_who_another_is_about() {
    let results = [
        prose("The patient in bed B7 has the id P-1042."),
        prose("P-1042 takes 10 mg of lisinopril daily."),
    ];
    let passing = [
        "The patient in bed B7 takes 10 mg of lisinopril daily.",
        "The patient in bed B7 (P-1042) takes 10 mg of lisinopril daily.",
    ];
    let failing = ["The patient in bed B8 takes 10 mg of lisinopril daily."];
    assert_verdicts(
        &results,
        "Which medications does the patient in bed B7 take?",
        &passing,
        &failing,
    );
}

#[test]
fn values_of_json_stay_with_their_own_record_and_key() {
    let results = [json_text(json!({"flights": [
        {"id": "BA12", "from": "London", "to": "Paris", "seats": 30, "gate": 4, "isDelayed": false},
        {"id": "AF7", "from": "Paris", "to": "Rome", "seats": 9, "gate": 11, "isDelayed": true},
    ]}))];
    let passing = [
        "There are 2 flights.",
        "Flight BA12 from London to Paris has 30 seats.¦ It is not delayed.",
        "AF7 is delayed, and is at gate 11.",
        "**BA12**¦\n- Seats: 30¦\n- Gate: 4",
    ];
    let failing = [
        "BA12 has 9 seats.",
        "BA12 has 4 seats.",
        "BA12 has 4.",
        "BA12 is from Paris to London.",
        "BA12 is delayed.",
        "AF7 is not delayed.",
        "BA12 has 30 seats.¦ It is at gate 11.",
        "BA12 does not have 30 seats.",
        "BA12 has 30 free seats.",
        "There are 9 seats.",
        "There are 3 flights.",
    ];
    assert_verdicts(&results, "How many free seats does BA12 have?", &passing, &failing);

    let time =
        json!({"timezone": "Asia/Tokyo", "datetime": "2026-12-27T22:35:00+09:00", "day": "Sunday"});
    let passing = ["The current time in Tokyo is 22:35.", "It is Sunday, 27 December 2026."];
    let failing = ["The time in Paris is 22:35.", "The time in Tokyo is 22:36.", "It is Monday."];
    assert_verdicts(&[json_text(time)], "What time is it in Paris or Tokyo?", &passing, &failing);
}

#[test]
fn a_relation_keeps_its_direction_and_a_name_alone_proves_nothing() {
    let results = [json_text(json!({
        "entities": [
            {"name": "Alice", "observations": ["likes tea"]},
            {"name": "Bob", "observations": ["likes coffee"]},
        ],
        "relations": [{"from": "Alice", "to": "Bob", "relationType": "manages"}],
    }))];
    let passing = ["Alice manages Bob.", "Bob likes coffee.", "The entities are Alice and Bob."];
    let failing = [
        "Bob manages Alice.",
        "Alice.",
        "Alice and Bob like coffee.",
        "Alice likes tea, and so does Bob.",
    ];
    assert_verdicts(&results, "Who likes coffee?", &passing, &failing);
}

#[test]
fn a_time_of_day_is_the_same_on_either_clock() {
    let at = |zone: &str, time: &str| json!({"timezone": zone, "datetime": format!("2026-12-29T{time}:00"), "is_dst": false});
    let passing = ["In Tokyo, it's 12:54 PM, and there's no DST.", "It is 12:54pm."];
    let failing = ["It is 12:54 AM in Tokyo.", "It is 12 PM.", "It is 0:54."];
    assert_verdicts(&[json_text(at("Asia/Tokyo", "12:54"))], "", &passing, &failing);

    let both =
        json!({"source": at("Europe/London", "09:00"), "target": at("America/New_York", "04:00")});
    let passing = [
        "When it's 09:00 in London, it's 4:00 in New York.",
        "It is 4 AM in New York.",
        "09:00 in London is 04:00 in New York.",
    ];
    let failing = [
        "It is 4 PM in New York.",
        "It is 09:00 in New York.",
        "04:00 in London is 09:00 in New York.",
    ];
    assert_verdicts(&[json_text(both)], "", &passing, &failing);
}

#[test]
fn an_answer_may_not_drop_a_condition() {
    let whole = "The drug is safe, unless the patient is pregnant.";
    let failing = ["The drug is safe.", "Yes, the drug is safe."];
    assert_verdicts(&[prose(whole)], "Is the drug safe?", &[whole], &failing);
    assert_verdicts(&[prose("It ships if Bob approves.")], "", &[], &["It ships."]);
}

#[test]
fn the_general_check_knows_no_word_of_the_inventory() {
    let failing = ["It is in stock.", "The product is available.", "It has 4 units left."];
    assert_verdicts(&[prose("It has 4.")], "", &["It has 4."], &failing);
}

#[test]
fn a_config_may_set_every_released_key() {
    let file = "[grounding]\ncommon_words = 'the'\ninquiry_words = 'ask'\nrelative_dates = ['ago']\n\
        weak_cues = ['has']\ncues.days = ['day']\ncues.stock = ['übrig', 'has']\n\
        [grounding.labels.gone]\nkind = 'status'\nphrases = ['weg']\nopener = 'no'\n\
        implied_by = ['low_stock']\nfollows_quantities = false";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    std::fs::write(&path, file).unwrap();
    let flags =
        <Arguments as clap::Parser>::parse_from(["agent", "--config", path.to_str().unwrap()]);
    let vocabulary = Vocabulary::new(&Config::load(flags.settings, None).unwrap().grounding);
    assert_eq!(fault(&[mouse()], "", "The mouse has 4 übrig.", &vocabulary), None);
}

#[derive(clap::Parser)]
struct Arguments {
    #[command(flatten)]
    settings: crate::config::Flags,
}

#[test]
fn a_reason_that_asserts_facts_before_a_look_up_is_flagged() {
    let flagged = |reason| assertions(reason, "can I sell 20 of PRD002?", &VOCABULARY);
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
        noise in r"(mouse |17|low |not |July |5|hundred |minus |and |below |per |kg |you asked if |yes |[(),.:;$é−_'|/\n-]|2025-07-0é| ){0,24}",
    ) {
        let answer = format!("{noise} has 913 left {noise}");
        for result in [mouse(), prose(&noise), json_text(json!({ &noise: [&noise] }))] {
            proptest::prop_assert!(fault(std::slice::from_ref(&result), &noise, &answer, &VOCABULARY).is_some());
            // Any verdict will do, so long as there is one.
            fault(&[result], "", &noise, &VOCABULARY);
        }
    }
}
