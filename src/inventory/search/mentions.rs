//! The locations that a question may be about.

use super::{filler, spelling};
use crate::inventory::keys;
use crate::tool::Mention;

/// More than this many, and a list of them is no help to the model.
const MOST_OFFERED: usize = 20;

/// What the tools' `location` can be. `None` where it could be a place that the stock does not
/// have: the tool must get that, to say so.
pub fn locations(known: &[String], question: &str, earlier: &str) -> Option<Mention> {
    let (asked, before) = (keys::words(question), keys::words(earlier));
    let is_in = |text: &[String], word: &String| {
        let is_near =
            |typed: &String| !spelling::nearest(typed, [word.as_str()].into_iter()).is_empty();
        text.contains(word) || text.iter().any(is_near)
    };
    let (mut values, mut is_certain) = (Vec::new(), false);
    for label in known {
        let words = keys::words(label);
        // "A" or "Stock" is in many a question that is about no location.
        let telling = || words.iter().filter(|word| word.len() > 2 && !filler::is_filler(word));
        let is_spelled_out = !words.is_empty() && asked.windows(words.len()).any(|it| it == words);
        if is_spelled_out || telling().any(|word| is_in(&asked, word) || is_in(&before, word)) {
            is_certain |= is_spelled_out && telling().next().is_some();
            values.extend([label.clone(), capitalised(label)]);
        }
    }
    if values.len() > 2 * MOST_OFFERED || (!is_certain && names_a_place(question)) {
        return None;
    }
    values.extend((!values.is_empty()).then(|| "all".to_owned()));
    values.dedup();
    Some(Mention { argument: "location", values, is_certain })
}

/// "in the back", "at Leeds".
fn names_a_place(question: &str) -> bool {
    let words: Vec<_> = question.split_whitespace().collect();
    words.windows(2).any(|pair| {
        ["in", "at"].contains(&pair[0].to_lowercase().as_str())
            && (["the", "our"].contains(&pair[1]) || pair[1].starts_with(char::is_uppercase))
    })
}

fn capitalised(label: &str) -> String {
    let mut letters = label.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_location_is_certain_only_where_the_question_spells_it_out() {
        let known = ["a", "shop floor", "warehouse"].map(String::from);
        for (question, earlier, expected) in [
            ("how many tees in medium", "", Some(("", false))),
            ("tees in the Warehouse?", "", Some(("warehouse,Warehouse,all", true))),
            ("warehose totals", "", Some(("warehouse,Warehouse,all", false))),
            ("any floor pumps", "", Some(("shop floor,Shop floor,all", false))),
            ("is there a hat", "", Some(("a,A,all", false))),
            ("and hats?", "tees in the warehouse", Some(("warehouse,Warehouse,all", false))),
            ("tees in the attic", "", None),
            ("tees at Leeds", "", None),
        ] {
            let found = super::locations(&known, question, earlier);
            let found = found.map(|it| (it.values.join(","), it.is_certain));
            assert_eq!(found, expected.map(|(all, is)| (all.to_owned(), is)), "{question}");
        }
    }
}
