//! Where a server's chat and model list are, given any usual form of its address.

use reqwest::Url;

use crate::model::{ModelError, ModelSettings, Provider, address};

pub struct Routes {
    pub chat: Url,
    pub models: Url,
}

pub fn routes(settings: &ModelSettings) -> Result<Routes, ModelError> {
    // Ollama's defaults would send the key for a bare `api.openai.com` unencrypted to port 11434.
    if !settings.url.contains(':') {
        let remedy = "Give --model-url with its scheme, as in https://api.openai.com/v1.";
        return Err(ModelError::Unavailable(format!("The address has no scheme. {remedy}")));
    }
    let base = address::parse(&settings.url)?;
    let path = base.path().trim_end_matches('/');
    let given_whole = path.strip_suffix("/chat/completions");
    let path = given_whole.unwrap_or(path);
    let has_version = path.split('/').any(|part| {
        part.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    let is_classic = base.query_pairs().any(|(name, _)| name == "api-version");
    let azure = format!("{}/openai", path.split("/openai").next().unwrap_or_default());
    let (root, list_root) = match settings.provider {
        Provider::Azure if path.contains("/deployments/") => (path.to_owned(), Some(azure)),
        _ if has_version || given_whole.is_some() => (path.to_owned(), None),
        Provider::Azure if is_classic => {
            (format!("{azure}/deployments/{}", settings.name), Some(azure))
        }
        Provider::Azure => (format!("{azure}/v1"), None),
        _ => (format!("{path}/v1"), None),
    };
    let (mut chat, mut models) = (base.clone(), base.clone());
    chat.set_path(&format!("{root}/chat/completions"));
    models.set_path(&format!("{}/models", list_root.unwrap_or(root)));
    Ok(Routes { chat, models })
}
