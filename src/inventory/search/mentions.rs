//! The locations that a question may be about. All words are in stemmed form.

use super::{filler, spelling};
use crate::inventory::keys;
use crate::tool::Places;

/// More than this many, and a list of them is no help to the model.
const MOST_OFFERED: usize = 20;
const KINDS_OF_PLACE: [&str; 9] =
    ["store", "branch", "depot", "warehouse", "van", "site", "outlet", "showroom", "stockroom"];
/// These follow "in", "at" or "on the" and are no place.
const IDIOMS: &str = "total least most moment minute present way cost value money retail risk short \
    yet zero phone website menu list book system computer door day week weekend month year morning \
    afternoon evening end last next past same";

#[derive(Debug)]
pub struct Locations {
    /// What the tools' `location` can be. `None` where it could be a place that the stock does not
    /// have: the tool must get that, to say so.
    pub places: Option<Places>,
    /// Words that name such a place unless they describe a product: "in leeds", but "in black".
    pub doubtful: Vec<String>,
}

pub fn locations(known: &[String], question: &str, earlier: &str) -> Locations {
    let (asked, before) = (keys::words(question), keys::words(earlier));
    let labels: Vec<_> = known.iter().map(|label| keys::words(label)).collect();
    let is_stranger = |word: &String| {
        !filler::is_filler(word)
            && !IDIOMS.split(' ').any(|idiom| idiom == word)
            && filler::spellings(word).len() == 1
            && !labels.iter().flatten().any(|known| is_near(word, known))
    };
    let (mut values, mut is_certain, mut is_qualified) = (Vec::new(), false, false);
    for (label, words) in known.iter().zip(&labels) {
        // "A" or "Stock" is in many a question that is about no location.
        let telling = || words.iter().filter(|word| word.len() > 2 && !filler::is_filler(word));
        let is_typed = |word: &String| asked.iter().chain(&before).any(|it| is_near(it, word));
        let spelled_out = around(&asked, words);
        if spelled_out.is_some() || around(&before, words).is_some() || telling().any(is_typed) {
            values.extend([label.clone(), capitalised(label)]);
        }
        if let Some((lead, rest)) = spelled_out.filter(|_| telling().next().is_some()) {
            is_certain = true;
            // "The Leeds warehouse" and "warehouse 2" need not be the warehouse.
            is_qualified |= matches!(lead, [.., the, word] if the == "the" && is_stranger(word))
                || rest.first().is_some_and(|word| is_figure(word) && is_stranger(word));
        }
    }
    let (mut names_another, mut doubtful) = (is_qualified, Vec::new());
    for at in (0..asked.len()).filter(|_| !is_certain) {
        match (place_cue(&asked[..at], &asked[at]), &asked[at]) {
            (Some(Cue::Firm), word) if is_stranger(word) => names_another = true,
            (Some(Cue::Weak), word) if is_stranger(word) => doubtful.push(word.clone()),
            _ => {}
        }
    }
    let is_listable = !names_another && values.len() <= 2 * MOST_OFFERED;
    values.extend((!values.is_empty()).then(|| "all".to_owned()));
    values.dedup();
    Locations { places: is_listable.then_some(Places { values, is_certain }), doubtful }
}

enum Cue {
    Firm,
    Weak,
}

/// Whether `word`, coming after `lead`, reads as a place.
fn place_cue(lead: &[String], word: &str) -> Option<Cue> {
    let back = |steps: usize| lead.iter().rev().nth(steps).map_or("", String::as_str);
    match (back(1), back(0)) {
        _ if is_figure(word) => None,
        ("in" | "at" | "on", "the" | "our") => Some(Cue::Firm),
        (_, "in" | "at") => Some(Cue::Weak),
        _ => KINDS_OF_PLACE.contains(&word).then_some(Cue::Weak),
    }
}

/// The words before and after `name` in `text`.
fn around<'a>(text: &'a [String], name: &[String]) -> Option<(&'a [String], &'a [String])> {
    let at = text.windows(name.len().max(1)).position(|words| words == name)?;
    Some((&text[..at], &text[at + name.len()..]))
}

fn is_near(typed: &str, word: &str) -> bool {
    typed == word
        || !spelling::nearest(typed, [word].into_iter(), spelling::Tolerance::Strict).is_empty()
}

fn is_figure(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

fn capitalised(label: &str) -> String {
    let mut letters = label.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    fn read(question: &str, earlier: &str) -> super::Locations {
        let known = ["a", "ny", "shop floor", "warehouse"].map(String::from);
        super::locations(&known, question, earlier)
    }

    #[test]
    fn a_location_is_certain_only_where_the_question_spells_it_out() {
        for (question, earlier, expected) in [
            ("how many tees at the moment", "", Some(("", false))),
            ("man on the phone wants tees at the weekend", "", Some(("", false))),
            ("tees in the Warehouse?", "", Some(("warehouse,Warehouse,all", true))),
            ("totals in the warehose", "", Some(("warehouse,Warehouse,all", false))),
            ("any floor pumps", "", Some(("shop floor,Shop floor,all", false))),
            ("is there a hat", "", Some(("a,A,all", false))),
            ("and hats?", "tees in the warehouse", Some(("warehouse,Warehouse,all", false))),
            ("and hats?", "tees at NY", Some(("ny,Ny,all", false))),
            ("tees in the attic", "", None),
            ("tees on the van", "", None),
            ("tees in warehouse 2", "", None),
            ("has the Leeds warehouse any tees", "", None),
        ] {
            let found = read(question, earlier).places;
            let found = found.map(|it| (it.values.join(","), it.is_certain));
            assert_eq!(found, expected.map(|(all, is)| (all.to_owned(), is)), "{question}");
        }
    }

    #[test]
    fn a_word_that_may_be_a_place_is_left_for_the_catalogue_to_settle() {
        for (question, expected) in [
            ("tees in york", "york"),
            ("tees in black", "black"),
            ("does the York store have tees", "store"),
            ("tees in medium", ""),
            ("at least 5 tees in stock, in total", ""),
        ] {
            assert_eq!(read(question, "").doubtful.join(" "), expected, "{question}");
        }
    }
}
