//! One reading of a streamed reply, for both tool modes: its thinking, its prose and its calls.

use super::call_keys::CallKeys;
use super::text_calls;
use crate::explain::RawCall;
use crate::model::{NativeCall, TokenChoice};

const THINK_OPEN: &str = "<think>";
const THINK_CLOSE: &str = "</think>";

/// How a model opens when it is talking to itself. Such text waits for the end of the reply, since
/// a late `</think>` or a call may show that it was never the answer.
const THINKING_OPENERS: [&str; 10] =
    ["okay", "ok,", "alright", "hmm", "let me", "let's", "the user", "i need", "i will", "i'll"];

#[derive(Default)]
pub struct Reply {
    /// The content without any thinking.
    text: String,
    /// How much of `text` has been handed on as prose.
    taken: usize,
    pub thinking: String,
    pub native_calls: Vec<NativeCall>,
    /// Once the reply is closed, only those written after any thinking.
    pub tokens: Vec<TokenChoice>,
    pub out_of_tokens: bool,
    /// The server's complaint about a call that it could not parse.
    pub unreadable_call: Option<String>,
}

impl Reply {
    /// Returns true where prose that was already taken has turned out to be thinking.
    pub fn push_text(&mut self, text: &str) -> bool {
        self.text.push_str(text);
        // Inside a call, the tag is only some field's text.
        let is_call = self.text.trim_start().starts_with('{');
        let Some((thought, rest)) = self.text.rsplit_once(THINK_CLOSE).filter(|_| !is_call) else {
            return false;
        };
        let (prose, thought) = thought.split_once(THINK_OPEN).unwrap_or(("", thought));
        self.thinking.push_str(thought.trim());
        let was_thinking = self.taken > prose.len();
        self.text = format!("{prose}{rest}");
        if was_thinking {
            self.taken = 0;
        }
        was_thinking
    }

    /// Adds thinking that the server sent in a field of its own. The tokens so far are dropped,
    /// since they were thinking too: Ollama omits the tokens of the tags that would show it.
    pub fn push_thinking(&mut self, text: &str) {
        self.thinking.push_str(text);
        self.tokens.clear();
    }

    /// The next whole sentence that cannot be part of a call or of thinking.
    pub fn take_sentence(&mut self) -> Option<String> {
        let opening: String = self.text.trim_start().chars().take(10).collect();
        let may_be_thinking =
            THINKING_OPENERS.iter().any(|opener| opening.to_lowercase().starts_with(opener));
        if may_be_thinking || !self.native_calls.is_empty() {
            return None;
        }
        let rest = &self.text[self.taken..];
        let end = sentence_end(rest)?;
        let sentence = &rest[..end];
        if text_calls::possible_start(sentence).is_some() || sentence.contains(THINK_OPEN) {
            return None;
        }
        self.taken += end;
        Some(sentence.to_owned())
    }

    /// The sentences not yet taken, once the reply has ended without a call.
    pub fn take_rest(&mut self) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut rest = &self.text[self.taken..];
        while let Some(end) = sentence_end(rest) {
            sentences.push(rest[..end].to_owned());
            rest = &rest[end..];
        }
        // A sentence that was cut off could end in half a number.
        if !self.out_of_tokens {
            sentences.push(rest.to_owned());
        }
        self.taken = self.text.len();
        sentences
    }

    /// Call it when the stream has ended: thinking that never closed is still thinking.
    pub fn close(&mut self) {
        let is_call = self.text.trim_start().starts_with('{');
        if let Some(open) = self.text.find(THINK_OPEN).filter(|_| !is_call) {
            self.thinking.push_str(self.text[open + THINK_OPEN.len()..].trim());
            self.text.truncate(open);
            self.taken = self.taken.min(open);
        }
        self.drop_thinking_tokens();
    }

    /// For thinking that came in the content, or whose tokens came after it.
    fn drop_thinking_tokens(&mut self) {
        let spelled = self.spelled();
        let thinking = self.thinking.trim();
        // Inside a call, a tag is only some field's text.
        if thinking.is_empty() && !spelled.trim_start().starts_with(THINK_OPEN) {
            return;
        }
        let after = match spelled.rsplit_once(THINK_CLOSE) {
            Some((_, after)) if !after.contains(THINK_OPEN) => after,
            _ if spelled.contains(THINK_OPEN) => "",
            _ => spelled.trim_start().strip_prefix(thinking).unwrap_or(&spelled),
        };
        let (thinking_end, mut end) = (spelled.len() - after.len(), 0);
        self.tokens.retain(|choice| {
            end += choice.token.len();
            end > thinking_end
        });
    }

    fn spelled(&self) -> String {
        self.tokens.iter().map(|choice| choice.token.as_str()).collect()
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The calls of the reply. One that cannot be read is still returned, so that it is recorded.
    pub fn calls(&self, under_grammar: bool, keys: &CallKeys) -> Vec<RawCall> {
        let spelled = self.spelled();
        // Thinking may hold calls that were only considered.
        let spelled = spelled.rsplit(THINK_CLOSE).next().unwrap_or_default();
        if !self.native_calls.is_empty() {
            // Sent tools too, Ollama may take the grammar's JSON for a call, and keep only its arguments.
            let written = if under_grammar { text_calls::read(spelled, keys) } else { Vec::new() };
            return if written.is_empty() {
                self.checked_native_calls(spelled, keys)
            } else {
                written
            };
        }
        // A server that cannot parse a call swallows its text, but still reports its tokens.
        let text = if self.text().is_empty() { spelled } else { self.text() };
        let mut calls = text_calls::read(text, keys);
        if !under_grammar {
            calls.iter_mut().for_each(|call| call.repairs.push("call: was written as text".into()));
        }
        if let (true, Some(complaint)) = (calls.is_empty(), &self.unreadable_call) {
            calls.push(RawCall::unreadable(complaint, "The call was not valid JSON."));
        } else if calls.is_empty() && text_calls::looks_like_call(text) {
            let fault = if self.out_of_tokens {
                "The call was cut off by the token limit. Keep it short."
            } else {
                "The call was not valid JSON with a tool's name and arguments."
            };
            calls.push(RawCall::unreadable(text, fault));
        }
        calls
    }

    /// Ollama takes the first tool named anywhere in a call, even in its reason. The tokens tell the true name.
    fn checked_native_calls(&self, spelled: &str, keys: &CallKeys) -> Vec<RawCall> {
        let mut calls: Vec<_> = self
            .native_calls
            .iter()
            .map(|call| RawCall::new(&call.name, call.arguments.clone()))
            .collect();
        let written = text_calls::read(spelled, keys);
        if written.len() == calls.len() {
            for (call, written) in calls.iter_mut().zip(written) {
                if call.name != written.name {
                    let repair = format!(
                        "tool: the server reported {}, which was not the name written",
                        call.name
                    );
                    *call = RawCall { repairs: vec![repair], ..written };
                }
            }
        }
        calls
    }
}

/// The end of the first sentence, known once the next has begun. Space goes with the next sentence.
fn sentence_end(text: &str) -> Option<usize> {
    let body = text.len() - text.trim_start().len();
    let mut marks = text[body..].match_indices(['.', '!', '?', '\n']);
    marks.find_map(|(place, mark)| {
        let place = body + place;
        if mark == "\n" {
            return Some(place);
        }
        let after = &text[place + 1..];
        let next =
            after.trim_start().chars().next().filter(|_| after.starts_with(char::is_whitespace))?;
        let word = text[body..place].rsplit(char::is_whitespace).next().unwrap_or_default();
        let numbers_a_list = word.len() == place - body && word.bytes().all(|b| b.is_ascii_digit());
        let goes_on =
            mark == "." && (next.is_lowercase() || numbers_a_list || is_abbreviation(word));
        (!goes_on).then_some(place + 1)
    })
}

fn is_abbreviation(word: &str) -> bool {
    const SHORTENED: [&str; 19] = [
        "Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec", "No",
        "St", "Dr", "Mr", "Mrs", "approx", "vs",
    ];
    SHORTENED.contains(&word)
        || (word.len() == 1 && word.bytes().all(|initial| initial.is_ascii_uppercase()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The sentences, thinking and calls of a reply that arrives in these pieces.
    fn read(pieces: &[&str]) -> (Vec<String>, String, Vec<String>) {
        let mut reply = Reply::default();
        let mut sentences = Vec::new();
        for piece in pieces {
            if reply.push_text(piece) {
                sentences.clear();
            }
            sentences.extend(std::iter::from_fn(|| reply.take_sentence()));
        }
        reply.close();
        let calls: Vec<_> =
            reply.calls(false, &CallKeys::default()).into_iter().map(|call| call.name).collect();
        if calls.is_empty() {
            sentences.extend(reply.take_rest());
        }
        (sentences, reply.thinking, calls)
    }

    #[test]
    fn decimals_dates_and_list_numbers_do_not_end_a_sentence() {
        let (sentences, ..) = read(&["It has 2.5 kg as of Jul. 5. Low!\n1. Tea\n2. Rice"]);
        assert_eq!(sentences, ["It has 2.5 kg as of Jul. 5.", " Low!", "\n1. Tea", "\n2. Rice"]);
    }

    #[test]
    fn only_the_tokens_after_the_thinking_are_kept() {
        for (thinking, content, tokens, kept) in [
            ("", "<think>a</think>b", &["<think>", "a", "</th", "ink>", "b"][..], "b"),
            ("", "<think>a", &["<think>", "a"], ""),
            ("a", "b", &["a", "b"], "b"),
            ("a", "b", &["b"], "b"),
            ("", "{</think>}", &["{", "</think>", "}"], "{</think>}"),
        ] {
            let mut reply = Reply::default();
            reply.push_thinking(thinking);
            reply.push_text(content);
            let token = |it: &&str| TokenChoice {
                token: it.to_string(),
                logprob: 0.0,
                top_logprobs: vec![],
            };
            reply.tokens.extend(tokens.iter().map(token));
            reply.close();
            assert_eq!(reply.spelled(), kept, "{content}");
        }
    }

    #[test]
    fn under_the_grammar_a_call_that_the_server_took_apart_keeps_its_reason() {
        let token = r#"{"why":"Stock.","tool":"a","arguments":{}}"#.to_owned();
        let call =
            NativeCall { id: String::new(), name: "a".into(), arguments: serde_json::json!({}) };
        let tokens = vec![TokenChoice { token, logprob: 0.0, top_logprobs: vec![] }];
        let reply = Reply { native_calls: vec![call], tokens, ..Reply::default() };
        assert_eq!(reply.calls(true, &CallKeys::default())[0].fields["why"], "Stock.");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn where_a_reply_is_split_does_not_matter(which in 0..4usize, cut in 0..200usize) {
            let text = [
                "<think>Café first. Then tea.</think>Four are left. Größe M is out.",
                "So they want tea. Right.</think>\nFour are left. That is low.",
                r#"Checking. <tool_call>{"name":"a","arguments":{"why":"One. Two."}}</tool_call>"#,
                "Fine. <think>never closed. At all",
            ][which];
            let cut = text.floor_char_boundary(cut);
            prop_assert_eq!(read(&[&text[..cut], &text[cut..]]), read(&[text]));
        }

        #[test]
        fn no_reply_panics(pieces in prop::collection::vec(r#"(<think>|</think>|<function=|\[TOOL_CALLS\]|\[ARGS\]|\{"name":|[{}" .\né])*"#, 0..6)) {
            let pieces: Vec<&str> = pieces.iter().map(String::as_str).collect();
            let (sentences, ..) = read(&pieces);
            prop_assert!(sentences.concat().len() <= pieces.concat().len());
        }
    }
}
