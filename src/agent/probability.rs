//! How likely the model was to name the tool that it named, from its tokens' probabilities.

use crate::model::TokenChoice;
use crate::runs::Alternative;

const NAME_KEYS: [&str; 3] = ["\"tool\"", "\"name\"", "<function"];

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
    pub fn measure(&mut self, chosen: &str, tools: &[&str]) -> Option<(f64, Vec<Alternative>)> {
        let name_start = self.find_name(chosen)?;
        self.searched = name_start;
        let mut rivals: Vec<Alternative> = Vec::new();
        let (mut on_path, mut other_spellings) = (1.0, 0.0);
        let mut end = 0;
        for choice in self.tokens {
            let start = end;
            end += choice.token.len();
            if end <= name_start {
                continue;
            }
            // A token can hold the quote before the name too.
            let lead = &self.text[start.min(name_start)..name_start];
            let written = &self.text[name_start..start.max(name_start)];
            for other in choice.top_logprobs.iter().filter(|other| other.token != choice.token) {
                let Some(piece) = other.token.strip_prefix(lead).filter(|p| !p.is_empty()) else {
                    continue;
                };
                let fitting = starting_with(&format!("{written}{piece}"), tools);
                let share = on_path * other.logprob.exp() / fitting.len().max(1) as f64;
                for tool in &fitting {
                    if *tool == chosen {
                        other_spellings += share;
                    } else {
                        credit(&mut rivals, tool, share, fitting.len() > 1);
                    }
                }
            }
            on_path *= choice.logprob.exp();
            // Once one tool is left the choice is made, and the rest is spelling.
            if starting_with(&self.text[name_start..end], tools).len() <= 1 {
                break;
            }
        }
        rivals.iter_mut().for_each(|rival| rival.probability = rounded(rival.probability));
        rivals.retain(|rival| rival.probability > 0.0);
        rivals.sort_by(|left, right| right.probability.total_cmp(&left.probability));
        let probability = on_path + other_spellings;
        probability.is_finite().then(|| (rounded(probability), rivals))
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

/// The tools whose name starts with `text`, or is all of it before a closing quote.
fn starting_with<'t>(text: &str, tools: &[&'t str]) -> Vec<&'t str> {
    let whole = text.split_once(['"', '>']).map(|(name, _)| name);
    let fits = |tool: &&str| whole.map_or(tool.starts_with(text), |name| *tool == name);
    tools.iter().copied().filter(fits).collect()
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

    const TOOLS: [&str; 3] = ["getStock", "getDate", "listAll"];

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
        let (probability, rivals) = Measurer::new(&tokens).measure("getStock", &TOOLS).unwrap();
        assert_eq!(probability, 0.63);
        assert_eq!(rivals, [rival("listAll", 0.2, false), rival("getDate", 0.07, false)]);
    }

    #[test]
    fn a_prefix_that_was_not_taken_is_shared_and_says_so() {
        let tokens = [
            token(r#"{"name": "#, 1.0, &[]),
            token("\"list", 0.6, &[("\"get", 0.4)]),
            token("All\"", 1.0, &[]),
        ];
        let (probability, rivals) = Measurer::new(&tokens).measure("listAll", &TOOLS).unwrap();
        assert_eq!(probability, 0.6);
        assert_eq!(rivals, [rival("getStock", 0.2, true), rival("getDate", 0.2, true)]);
    }

    #[test]
    fn two_calls_to_one_tool_are_measured_apart_and_no_tokens_give_nothing() {
        let opening = || token(r#"{"name":""#, 1.0, &[]);
        let tokens = [opening(), token("listAll", 0.9, &[]), opening(), token("listAll", 0.4, &[])];
        let mut measurer = Measurer::new(&tokens);
        assert_eq!(measurer.measure("listAll", &TOOLS).unwrap().0, 0.9);
        assert_eq!(measurer.measure("listAll", &TOOLS).unwrap().0, 0.4);
        assert!(Measurer::new(&[]).measure("listAll", &TOOLS).is_none());
    }
}
