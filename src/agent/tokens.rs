//! Splits text into words, figures, codes and punctuation.

use std::ops::Range;

use crate::text::{fold, stem};

#[derive(Debug, Clone)]
pub struct Token {
    /// Folded and stemmed, so that spellings meet.
    pub key: String,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.key.chars().any(char::is_alphanumeric)
    }

    pub fn has_digit(&self) -> bool {
        self.key.chars().any(char::is_numeric)
    }
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let chars: Vec<(usize, char)> = text.char_indices().collect();
    let at = |index: usize| chars.get(index).map_or(' ', |(_, c)| *c);
    let offset = |index: usize| chars.get(index).map_or(text.len(), |(offset, _)| *offset);
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < chars.len() {
        let first = at(start);
        let after_word = start > 0 && at(start - 1).is_alphanumeric();
        let is_sign = matches!(first, '-' | '−') && at(start + 1).is_ascii_digit() && !after_word;
        let mut end = start + 1;
        if first.is_alphanumeric() || is_sign {
            while at(end).is_alphanumeric() || joins(at(end - 1), at(end), at(end + 1)) {
                end += 1;
            }
            push_run(text, offset(start)..offset(end), &mut tokens);
        } else if first == '×' {
            tokens.push(Token { key: "x".to_owned(), span: offset(start)..offset(end) });
        } else if !first.is_whitespace() && !"*_`\"'“”‘’".contains(first) {
            tokens.push(Token { key: first.to_string(), span: offset(start)..offset(end) });
        }
        start = end;
    }
    tokens
}

/// The keys of a name or a phrase, without its punctuation.
pub fn phrase(text: &str) -> Vec<String> {
    tokenize(text).into_iter().filter(Token::is_word).map(|token| token.key).collect()
}

/// How many of `tokens` spell `phrase`, with any punctuation between its words.
pub fn spelled_by(phrase: &[String], tokens: &[Token]) -> Option<usize> {
    if phrase.first() != tokens.first().map(|token| &token.key) {
        return None;
    }
    let mut words = tokens.iter().enumerate().filter(|(_, token)| token.is_word());
    phrase.iter().try_fold(0, |_, key| {
        words.next().filter(|(_, token)| token.key == *key).map(|(i, _)| i + 1)
    })
}

fn joins(before: char, mark: char, after: char) -> bool {
    match mark {
        '-' | '_' | '\'' | '’' => before.is_alphanumeric() && after.is_alphanumeric(),
        '.' | ',' | '/' | ':' | '\u{a0}' | '\u{202f}' => {
            before.is_ascii_digit() && after.is_ascii_digit()
        }
        _ => false,
    }
}

/// "AR-5381" is one code, but "out-of-stock" is three words.
fn push_run(text: &str, span: Range<usize>, tokens: &mut Vec<Token>) {
    let run = &text[span.clone()];
    if run.chars().any(char::is_numeric) {
        let bare = run.strip_suffix("'s").or(run.strip_suffix("’s")).unwrap_or(run);
        tokens.push(Token { key: fold(bare).replace('−', "-"), span });
        return;
    }
    let mut start = span.start;
    for word in run.split(['-', '_']) {
        let key = stem(&fold(word).replace(['\'', '’'], ""));
        tokens.push(Token { key, span: start..start + word.len() });
        start += word.len() + 1;
    }
}
