//! Text that came from a user, a file or a model: making it safe to print, and comparable.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Escapes whatever could start a new line, drive a terminal or reorder what is shown.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// Like [`printable`], for prose whose line breaks belong to it.
pub fn printable_lines(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    lines.join("\n")
}

/// Prose without terminal codes or other controls, apart from line breaks and tabs.
pub fn without_controls(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '\u{9b}' || (c == '\x1b' && chars.next_if_eq(&'[').is_some()) {
            // The parameters of a code such as a colour, then its letter.
            while chars.next_if(|c| ('0'..='?').contains(c)).is_some() {}
            chars.next_if(|c| ('@'..='~').contains(c));
        } else if c == '\x1b' && chars.next_if_eq(&']').is_some() {
            // A command such as a window's title, up to its terminator.
            while chars.next_if(|c| !c.is_control()).is_some() {}
        } else if c == '\x1b' {
            chars.next_if_eq(&'\\');
        } else if matches!(c, '\u{2028}' | '\u{2029}') {
            kept.push('\n');
        } else if matches!(c, '\n' | '\t') || !is_unprintable(c) {
            kept.push(c);
        }
    }
    kept
}

/// The same JSON, with the controls escaped that JSON allows raw but a terminal would act on.
pub fn json_for_terminal(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_unprintable(c) && c != '\n' {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Control characters, line separators and the marks that change the direction of text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With one space for each run of spaces and line breaks.
pub fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// At most `limit` characters, with an ellipsis where some were dropped.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Lower case without accents, so that "MÜNCHEN" and "munchen" compare equal.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = text.nfkd().filter(|c| !is_combining_mark(*c));
    let mut folded = String::with_capacity(text.len());
    for c in bare.flat_map(char::to_lowercase) {
        // These letters have no decomposition.
        match c {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            _ => folded.push(c),
        }
    }
    folded
}

/// Lower case in one Unicode form. Unlike [`fold`] it keeps the marks that tell パン from バン.
pub fn caseless(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // These differ between a word in capitals and the same word in lower case.
    let lower: String = text.nfkc().flat_map(char::to_lowercase).collect();
    lower.replace('ß', "ss").replace('ς', "σ").replace("i\u{307}", "i").replace('ı', "i")
}

/// The form that a folded English word shares with its plural. It is a key, not always a word.
pub fn stem(word: &str) -> String {
    const IRREGULAR: [(&str, &str); 8] = [
        ("mice", "mouse"),
        ("knives", "knife"),
        ("shelves", "shelf"),
        ("scarves", "scarf"),
        ("loaves", "loaf"),
        ("leaves", "leaf"),
        ("halves", "half"),
        ("feet", "foot"),
    ];
    let irregular = IRREGULAR.iter().find(|(plural, _)| *plural == word);
    let mut stem = irregular.map_or(word, |(_, singular)| singular);
    if stem.len() > 3 && !stem.ends_with("ss") && !stem.bytes().any(|b| b.is_ascii_digit()) {
        stem = stem.strip_suffix('s').unwrap_or(stem);
    }
    // "boxes" meets "box", "cookies" meets "cookie" and "berries" meets "berry".
    if stem.len() > 3 {
        if let Some(root) = stem.strip_suffix("ie") {
            return format!("{root}y");
        }
        let endings = ["xe", "che", "she", "sse", "oe"];
        if endings.iter().any(|ending| stem.ends_with(ending)) {
            stem = &stem[..stem.len() - 1];
        }
    }
    stem.to_owned()
}

/// The words of a text, folded and stemmed. Apostrophes do not split a word.
pub fn words(text: &str) -> Vec<String> {
    let mut folded = fold(text);
    folded.retain(|c| !matches!(c, '\'' | '’'));
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem).collect()
}

/// Like [`words`], but "500ml" meets "500 ml", and "PRD002" meets "prd-002".
pub fn words_and_digits(text: &str) -> Vec<String> {
    let mut split = Vec::new();
    for word in words(text) {
        if runs(&word).nth(1).is_none() {
            split.push(word);
        } else {
            split.extend(runs(&word).map(stem));
        }
    }
    split
}

/// Cuts a text wherever digits start or stop.
pub fn runs(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = rest.chars().next()?.is_ascii_digit();
        let end = rest.find(|c: char| c.is_ascii_digit() != digits).unwrap_or(rest.len());
        let (run, tail) = rest.split_at(end);
        rest = tail;
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_line_breaks_terminal_codes_and_direction_marks() {
        assert_eq!(
            printable("a\nb\x1b[2J\u{9b}\u{202e}é \"q\""),
            r#"a\nb\u{1b}[2J\u{9b}\u{202e}é "q""#
        );
    }

    #[test]
    fn prose_loses_whole_terminal_codes_and_keeps_its_lines() {
        let text = "\x1b[1;31m4\u{9b}0m\x1b]0;title\x07 le\x1b]8;;x\x1b\\ft\r\n\u{202e}é\x1b[";
        assert_eq!(without_controls(text), "4 left\né");
    }

    #[test]
    fn shortens_on_a_character_boundary() {
        assert_eq!(shorten("héllo", 2), "hé…");
        assert_eq!(shorten("hé", 2), "hé");
    }

    #[test]
    fn plurals_case_and_accents_meet() {
        for (left, right) in [
            ("Boxes", "box"),
            ("berries", "Berry"),
            ("cookies", "cookie"),
            ("glasses", "glass"),
            ("mice", "Mouse"),
            ("tees", "tee"),
            ("tomatoes", "tomato"),
            ("shoes", "shoe"),
            ("Soße", "SOSSE"),
            ("Côte Anton's", "cote antons"),
        ] {
            assert_eq!(words(left), words(right), "{left} and {right}");
        }
    }
}
