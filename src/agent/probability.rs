//! How likely the model was to name the tool that it named, from its tokens' probabilities.

use crate::model::TokenChoice;
use crate::runs::Alternative;

const NAME_KEYS: [&str; 3] = ["\"tool\"", "\"name\"", "<function"];

/// A way to write a tool, and that tool's name.
type Spelling = (String, String);

/// The ways in which a model can say which tool it wants.
pub struct Spellings {
    names: Vec<Spelling>,
    phrases: Vec<Spelling>,
}

impl Spellings {
    /// From each tool's name, and what a reason may call it.
    pub fn of<'a>(tools: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        let (mut names, mut phrases) = (Vec::new(), Vec::new());
        for (name, called) in tools {
            names.push((name.to_owned(), name.to_owned()));
            let called = called.iter().filter(|phrase| !phrase.is_empty());
            phrases.extend(called.map(|phrase| (phrase.clone(), name.to_owned())));
        }
        Self { names, phrases }
    }
}

/// The tokens of one reply. Calls are measured in the order that they were written.
pub struct Measurer<'a> {
    tokens: &'a [TokenChoice],
    text: String,
    searched: usize,
}

impl<'a> Measurer<'a> {
    pub fn new(tokens: &'a [TokenChoice]) -> Self {
        let text = tokens.iter().map(|choice| choice.token.as_str()).collect();
        Self { tokens, text, searched: 0 }
    }

    /// The probability of `chosen`, and its rivals, likeliest first.
    ///
    /// Servers report probabilities from before the grammar's mask, so what is missing from the sum
    /// went to names that do not exist.
    pub fn measure(&mut self, chosen: &str, tools: &Spellings) -> Option<(f64, Vec<Alternative>)> {
        let name_start = self.find_name(chosen)?;
        let reason_start = std::mem::replace(&mut self.searched, name_start);
        let mut rivals: Vec<Alternative> = Vec::new();
        // A reason that names the tool is where the choice is made: the name then merely follows.
        let reason = &self.text[reason_start..name_start];
        let own = tools.phrases.iter().filter(|(_, tool)| *tool == chosen);
        let named_at = own.filter_map(|(phrase, _)| reason.find(phrase.as_str())).min();
        let in_reason = named_at.map_or(1.0, |at| {
            self.weigh(reason_start + at, chosen, &tools.phrases, 1.0, &mut rivals)
        });
        let probability = self.weigh(name_start, chosen, &tools.names, in_reason, &mut rivals);
        rivals.iter_mut().for_each(|rival| rival.probability = rounded(rival.probability));
        rivals.retain(|rival| rival.probability > 0.0);
        rivals.sort_by(|left, right| right.probability.total_cmp(&left.probability));
        probability.is_finite().then(|| (rounded(probability), rivals))
    }

    /// The part of the probability `reaching` that goes on to spell `chosen`, starting at `from`.
    /// Each rival is credited with the part that would have spelled its name.
    fn weigh(
        &self,
        from: usize,
        chosen: &str,
        spellings: &[Spelling],
        reaching: f64,
        rivals: &mut Vec<Alternative>,
    ) -> f64 {
        let (mut on_path, mut other_spellings) = (reaching, 0.0);
        let mut end = 0;
        for choice in self.tokens {
            let start = end;
            end += choice.token.len();
            if end <= from {
                continue;
            }
            // A token can hold the quote or the space before the name too.
            let lead = &self.text[start.min(from)..from];
            let written = &self.text[from..start.max(from)];
            for other in choice.top_logprobs.iter().filter(|other| other.token != choice.token) {
                let Some(piece) = other.token.strip_prefix(lead).filter(|p| !p.is_empty()) else {
                    continue;
                };
                let fitting = starting_with(&format!("{written}{piece}"), spellings);
                let share = on_path * other.logprob.exp() / fitting.len().max(1) as f64;
                for tool in &fitting {
                    if *tool == chosen {
                        other_spellings += share;
                    } else {
                        credit(rivals, tool, share, fitting.len() > 1);
                    }
                }
            }
            on_path *= choice.logprob.exp();
            // Once one tool is left the choice is made, and the rest is spelling.
            if starting_with(&self.text[from..end], spellings).len() <= 1 {
                break;
            }
        }
        on_path + other_spellings
    }

    /// Where the name stands as the call's name, rather than as a mention in its reason.
    fn find_name(&self, name: &str) -> Option<usize> {
        let mut places = self.text.match_indices(name).map(|(place, _)| place);
        places.find(|&place| {
            let before = self.text[..place].strip_suffix(['"', '=']).unwrap_or_default();
            let before = before.trim_end().trim_end_matches(':').trim_end();
            place > self.searched && NAME_KEYS.iter().any(|key| before.ends_with(key))
        })
    }
}

/// The tools with a spelling that starts with `text`, or is all of it before a closing quote.
fn starting_with<'a>(text: &str, spellings: &'a [Spelling]) -> Vec<&'a str> {
    let whole = text.split_once(['"', '>']).map(|(name, _)| name);
    let fitting = spellings
        .iter()
        .filter(|(spelling, _)| whole.map_or(spelling.starts_with(text), |name| spelling == name));
    let mut tools: Vec<_> = fitting.map(|(_, tool)| tool.as_str()).collect();
    tools.dedup();
    tools
}

fn credit(rivals: &mut Vec<Alternative>, tool: &str, probability: f64, shared: bool) {
    match rivals.iter_mut().find(|rival| rival.tool == tool) {
        Some(rival) => {
            rival.shared = if probability > rival.probability { shared } else { rival.shared };
            rival.probability += probability;
        }
        None => rivals.push(Alternative { tool: tool.to_owned(), probability, shared }),
    }
}

fn rounded(probability: f64) -> f64 {
    if probability.is_nan() { 0.0 } else { (probability.clamp(0.0, 1.0) * 1e4).round() / 1e4 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tools() -> Spellings {
        let called = ["stock tool", "date tool", "list tool"].map(|phrase| [phrase.to_owned()]);
        let names = ["getStock", "getDate", "listAll"];
        Spellings::of(names.into_iter().zip(called.iter().map(|it| it.as_slice())))
    }

    fn token(text: &str, probability: f64, rivals: &[(&str, f64)]) -> TokenChoice {
        let top_logprobs = rivals.iter().map(|(text, p)| token(text, *p, &[])).collect();
        TokenChoice { token: text.into(), logprob: probability.ln(), top_logprobs }
    }

    fn rival(tool: &str, probability: f64, shared: bool) -> Alternative {
        Alternative { tool: tool.into(), probability, shared }
    }

    #[test]
    fn multiplies_along_a_shared_prefix_and_ignores_names_that_do_not_exist() {
        let tokens = [
            token(r#"{"why":"not getStock","tool":""#, 0.1, &[]),
            token("get", 0.7, &[("get", 0.7), ("list", 0.2), ("search", 0.1)]),
            token("Stock", 0.9, &[("Stock", 0.9), ("Date", 0.1)]),
            token("\",", 0.5, &[]),
        ];
        let (probability, rivals) = Measurer::new(&tokens).measure("getStock", &tools()).unwrap();
        assert_eq!(probability, 0.63);
        assert_eq!(rivals, [rival("listAll", 0.2, false), rival("getDate", 0.07, false)]);
    }

    #[test]
    fn a_choice_that_is_made_in_the_reason_is_measured_there() {
        let tokens = |name: &str| {
            [
                token(r#"{"why":"It needs the"#, 0.1, &[]),
                token(" stock", 0.6, &[(" list", 0.3), (" best", 0.1)]),
                token(r#" tool.","tool":""#, 0.5, &[]),
                token(name, 0.9, &[("getDate", 0.1)]),
            ]
        };
        let measured = |name: &str| Measurer::new(&tokens(name)).measure(name, &tools()).unwrap();
        let rivals = vec![rival("listAll", 0.3, false), rival("getDate", 0.06, false)];
        assert_eq!(measured("getStock"), (0.54, rivals));
        assert_eq!(measured("listAll"), (0.9, vec![rival("getDate", 0.1, false)]));
    }

    #[test]
    fn a_prefix_that_was_not_taken_is_shared_and_says_so() {
        let tokens = [
            token(r#"{"name": "#, 1.0, &[]),
            token("\"list", 0.6, &[("\"get", 0.4)]),
            token("All\"", 1.0, &[]),
        ];
        let (probability, rivals) = Measurer::new(&tokens).measure("listAll", &tools()).unwrap();
        assert_eq!(probability, 0.6);
        assert_eq!(rivals, [rival("getStock", 0.2, true), rival("getDate", 0.2, true)]);
    }

    #[test]
    fn two_calls_to_one_tool_are_measured_apart_and_no_tokens_give_nothing() {
        let opening = || token(r#"{"name":""#, 1.0, &[]);
        let tokens = [opening(), token("listAll", 0.9, &[]), opening(), token("listAll", 0.4, &[])];
        let mut measurer = Measurer::new(&tokens);
        assert_eq!(measurer.measure("listAll", &tools()).unwrap().0, 0.9);
        assert_eq!(measurer.measure("listAll", &tools()).unwrap().0, 0.4);
        assert!(Measurer::new(&[]).measure("listAll", &tools()).is_none());
    }
}
