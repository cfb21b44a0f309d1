//! The parts of a request that some servers refuse, and that a question can be answered without.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    TokenProbabilities,
    /// The limit under its old name, which is the only one that Ollama reads.
    MaxTokens,
    Temperature,
    Usage,
    /// The model's usual reasoning, which OpenAI does not allow together with tools.
    Reasoning,
    /// Native tools, on a model whose reasoning cannot be turned off.
    Tools,
    /// The field that sets how much it reasons.
    ReasoningEffort,
    OneCallAtATime,
    RequiredCall,
    ObjectUnions,
    SchemaBounds,
    Strict,
}

/// Words in a server's error, and the feature that they blame. The first match is turned off.
const COMPLAINTS: [(&str, Feature); 13] = [
    ("logprobs", Feature::TokenProbabilities),
    ("max_completion_tokens", Feature::MaxTokens),
    ("temperature", Feature::Temperature),
    ("stream_options", Feature::Usage),
    ("reasoning_effort", Feature::Reasoning),
    ("reasoning_effort", Feature::Tools),
    ("reasoning_effort", Feature::ReasoningEffort),
    ("parallel_tool_calls", Feature::OneCallAtATime),
    ("tool_choice", Feature::RequiredCall),
    ("first key", Feature::ObjectUnions),
    ("schema", Feature::SchemaBounds),
    ("schema", Feature::Strict),
    ("strict", Feature::Strict),
];

/// Gives up what the server complained of. False where that leaves nothing new to try.
pub fn give_up(said: &str, given_up: &mut Vec<Feature>) -> bool {
    let said = said.to_lowercase();
    let mut named = COMPLAINTS.into_iter().filter(|(words, _)| said.contains(words));
    let Some((_, feature)) = named.find(|(_, feature)| !given_up.contains(feature)) else {
        return false;
    };
    if feature == Feature::Reasoning {
        // Models refuse these two only while they reason, so try them again with reasoning off.
        given_up.retain(|it| !matches!(it, Feature::TokenProbabilities | Feature::Temperature));
    }
    given_up.push(feature);
    true
}
