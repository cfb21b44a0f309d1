//! `[[card:N]]`, by which the model places a card inside its answer.

/// The result numbers of a sentence's markers.
#[derive(Debug, Default, PartialEq)]
pub struct Cards {
    /// A marker between two sentences arrives at the head of the second.
    pub before: Vec<usize>,
    pub after: Vec<usize>,
}

/// A sentence without its markers, and the cards that they place.
///
/// Only whole sentences come here, so a marker that was split across chunks is whole again.
pub fn strip(sentence: &str) -> (String, Cards) {
    let mut text = sentence.to_owned();
    let mut cards = Cards::default();
    while let Some((start, label_end)) = find_marker(&text) {
        let after = text[label_end..].trim_start_matches([':', ' ']);
        let closed = after.find(']').filter(|&end| end <= 40);
        let rest = match closed {
            Some(end) => after[end..].trim_start_matches(']'),
            None => after.trim_start_matches(|c: char| c.is_ascii_digit()),
        };
        let before = text[..start].trim_end_matches('[');
        let side = if before.trim().is_empty() { &mut cards.before } else { &mut cards.after };
        side.extend(after[..after.len() - rest.len()].trim_matches([']', ' ']).parse::<usize>());
        let joins_words = rest.starts_with(char::is_alphanumeric);
        text = format!("{}{rest}", if joins_words { before } else { before.trim_end_matches(' ') });
    }
    (text, cards)
}

/// Where the first "[card" starts and ends. "[Cardigan]" and "[Card Holder]" are names.
fn find_marker(text: &str) -> Option<(usize, usize)> {
    text.match_indices('[').find_map(|(start, _)| {
        let (label, rest) =
            text[start + 1..].trim_start_matches(' ').split_at_checked("card".len())?;
        let is_doubled = text[..start].ends_with('[');
        let number = rest.trim_start_matches([':', ' ']);
        let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let ends = after.trim_start().starts_with(']') || !after.contains(char::is_alphanumeric);
        let is_numbered = after.len() < number.len() && ends;
        // A model may put anything after the colon, but then keeps to the rest of the form.
        let is_misfilled = rest.starts_with(':') && (is_doubled || label == "card");
        let is_marker = label.eq_ignore_ascii_case("card")
            && (is_numbered || is_misfilled || (is_doubled && ends));
        is_marker.then_some((start, text.len() - rest.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::{Cards, strip};

    #[test]
    fn markers_leave_no_trace_even_when_misspelled_or_unfinished() {
        for (sentence, text, before, after) in [
            ("Low [[card:1]].", "Low.", vec![], vec![1]),
            (" [Card: 2] Then [card:1] more", " Then more", vec![2], vec![1]),
            ("[[card:1]] [[card:2]] Low", " Low", vec![1, 2], vec![]),
            ("Low [[card:mouse]]", "Low", vec![], vec![]),
            ("Low [[card:1", "Low", vec![], vec![1]),
            ("[Cardigan] é [[ card:1 ]]", "[Cardigan] é", vec![], vec![1]),
        ] {
            assert_eq!(strip(sentence), (text.into(), Cards { before, after }));
        }
    }

    #[test]
    fn a_name_that_begins_with_card_is_no_marker() {
        for name in
            ["[Card Holder]", "[Card 2 Pack]", "[Card: Birthday]", "[Card]", "[card-reader]"]
        {
            let sentence = format!("Wallet {name} has 4.");
            assert_eq!(strip(&sentence), (sentence.clone(), Cards::default()));
        }
    }
}
