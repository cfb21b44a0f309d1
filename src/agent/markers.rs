//! `[[card:N]]`, by which the model places a card inside its answer.

/// A sentence without its markers, and the result numbers that they gave.
///
/// Only whole sentences come here, so a marker that was split across chunks is whole again.
pub fn strip(sentence: &str) -> (String, Vec<usize>) {
    let mut text = sentence.to_owned();
    let mut numbers = Vec::new();
    while let Some((start, label_end)) = find_marker(&text) {
        let after = text[label_end..].trim_start_matches([':', ' ']);
        let closed = after.find(']').filter(|&end| end <= 40);
        let rest = match closed {
            Some(end) => after[end..].trim_start_matches(']'),
            None => after.trim_start_matches(|c: char| c.is_ascii_digit()),
        };
        numbers.extend(after[..after.len() - rest.len()].trim_matches([']', ' ']).parse::<usize>());
        let before = text[..start].trim_end_matches('[');
        let joins_words = rest.starts_with(char::is_alphanumeric);
        text = format!("{}{rest}", if joins_words { before } else { before.trim_end_matches(' ') });
    }
    (text, numbers)
}

/// Where the first "[card" starts and ends. "[Cardigan]" is not one.
fn find_marker(text: &str) -> Option<(usize, usize)> {
    text.match_indices('[').find_map(|(start, _)| {
        let (label, rest) =
            text[start + 1..].trim_start_matches(' ').split_at_checked("card".len())?;
        let is_marker =
            label.eq_ignore_ascii_case("card") && !rest.starts_with(char::is_alphabetic);
        is_marker.then_some((start, text.len() - rest.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn markers_leave_no_trace_even_when_misspelled_or_unfinished() {
        assert_eq!(strip("Low [[card:1]]."), ("Low.".into(), vec![1]));
        assert_eq!(strip(" [[Card: 2]] Then [card:1] more"), (" Then more".into(), vec![2, 1]));
        assert_eq!(strip("Low [[card:mouse]]"), ("Low".into(), vec![]));
        assert_eq!(strip("Low [[card:1"), ("Low".into(), vec![1]));
        assert_eq!(strip("[Cardigan] é [[ card:1 ]]"), ("[Cardigan] é".into(), vec![1]));
    }
}
