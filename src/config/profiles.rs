//! A profile is a set of settings for one kind of model. `config/profiles.toml` has the built-in ones.

use toml::{Table, Value};

const AUTO: &str = "auto";
/// For a model that no profile lists.
const GENERAL: &str = "general";
const MODELS: &str = "models";

/// The name and the settings of the profile that is `wanted`, or else of the last that lists the model.
pub fn choose(mut profiles: Table, wanted: &str, model: &str) -> Result<(String, Table), String> {
    let model = model.to_lowercase();
    let lists_model = |profile: &Value| {
        let parts = profile.get(MODELS).and_then(Value::as_array).into_iter().flatten();
        parts.filter_map(Value::as_str).any(|part| model.contains(&part.to_lowercase()))
    };
    let listing = profiles.iter().rev().find(|(_, profile)| lists_model(profile));
    let name = match wanted {
        AUTO => listing.map_or(GENERAL, |(name, _)| name),
        named => named,
    };
    let (name, known) = (name.to_owned(), Vec::from_iter(profiles.keys().cloned()).join(", "));
    let Some(Value::Table(mut settings)) = profiles.remove(&name) else {
        return Err(format!("there is no profile {name}; the profiles are {AUTO}, {known}"));
    };
    settings.remove(MODELS);
    Ok((name, settings))
}
