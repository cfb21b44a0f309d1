//! What older versions of Ollama do badly, without any error.

use serde_json::Value;

use crate::model::ModelSettings;

/// From the replies of `/api/version` and `/api/show`.
pub fn of(version: &str, model: &Value, settings: &ModelSettings) -> Vec<String> {
    let numbers = version.split(['.', '-']).take(3).map(str::parse);
    // A build from source calls itself 0.0.0.
    let Some(numbers) = numbers.collect::<Result<Vec<u32>, _>>().ok().filter(|it| it != &[0; 3])
    else {
        return Vec::new();
    };
    let is_before = |mended: [u32; 3]| numbers[..] < mended[..];
    let mut caveats = Vec::new();
    if is_before([0, 31, 2]) && loses_the_grammar(model) {
        caveats.push(format!(
            "Ollama {version} ignores the grammar for {}, so more of its calls will be rejected. \
             Upgrade Ollama to 0.31.2 or later.",
            settings.name
        ));
    }
    if is_before([0, 30, 0]) && settings.token_probabilities && settings.rival_tokens > 0 {
        caveats.push(format!(
            "Ollama {version} takes up to 3 s a call to rank rival tokens. \
             Upgrade it to 0.30 or later, or set model.rival_tokens to 0."
        ));
    }
    caveats
}

/// With a built-in parser that reads thinking, the grammar waits for thinking that never comes.
pub fn loses_the_grammar(model: &Value) -> bool {
    let thinks =
        model["capabilities"].as_array().is_some_and(|all| all.contains(&"thinking".into()));
    let mut lines = model["modelfile"].as_str().unwrap_or_default().lines();
    thinks && lines.any(|line| line.strip_prefix("PARSER ").is_some_and(|it| it.trim() != "gemma4"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::model::Provider;
    use crate::model::tests::settings;

    #[test]
    fn each_caveat_ends_with_the_version_that_mended_it() {
        for (version, modelfile, count) in [
            ("0.24.0", "FROM x\nPARSER qwen3.5", 2),
            ("0.24.0", "PARSER gemma4", 1),
            ("0.31.1-rc1", "PARSER qwen3.5", 1),
            ("0.31.1", "FROM x", 0),
            ("0.31.2", "PARSER qwen3.5", 0),
            ("0.0.0", "PARSER qwen3.5", 0),
            ("", "PARSER qwen3.5", 0),
        ] {
            let model = json!({"capabilities": ["thinking"], "modelfile": modelfile});
            let caveats = super::of(version, &model, &settings(Provider::Ollama, "box"));
            assert_eq!(caveats.len(), count, "{version} {modelfile}");
        }
    }
}
