//! Merges the settings' layers: the defaults, the inventory's words, the model's profile, the user's file.

use toml::{Table, Value};

use super::{Config, profiles};

const DEFAULTS: [&str; 4] = [
    include_str!("../../config/defaults.toml"),
    include_str!("../../config/grounding.toml"),
    include_str!("../../config/language.toml"),
    include_str!("../../config/profiles.toml"),
];
const INVENTORY: &str = include_str!("../../config/tools.toml");
const INVENTORY_WITH_MCP: &str = include_str!("../../config/with-mcp.toml");

#[derive(Default, Clone, Copy)]
pub struct Sources<'a> {
    /// The text of the user's file.
    pub file: &'a str,
    /// With `model`, it chooses the profile, in place of what the file says.
    pub profile: Option<&'a str>,
    pub model: Option<&'a str>,
    /// What the model is for, unless the file says.
    pub role: Option<&'a str>,
    /// Whatever the file says.
    pub is_without_inventory: bool,
}

impl Sources<'_> {
    pub(super) fn read(self) -> Result<Config, String> {
        let mut table = parse(&DEFAULTS.join("\n"))?;
        let file = parse(self.file)?;
        let in_file = |name: &str, key: &str| file.get(name)?.get(key);
        let is_enabled = in_file("inventory", "enabled").map_or(Some(true), Value::as_bool);
        let is_enabled = is_enabled.ok_or("inventory.enabled must be true or false")?;
        let has_inventory = is_enabled && !self.is_without_inventory;
        let servers = in_file("mcp", "servers").and_then(Value::as_table);
        let has_servers = servers.is_some_and(|servers| !servers.is_empty());
        if has_inventory {
            merge(&mut table, parse(INVENTORY)?);
            match has_servers {
                true => merge(&mut table, parse(INVENTORY_WITH_MCP)?),
                // A server's tools are known only once it answers, so those names are checked then.
                false => check_tool_names(&file, &table)?,
            }
        }
        if let Some(role) = self.role {
            table["prompt"]["role"] = role.into();
        }
        merge(&mut table, file.clone());
        let Some(Value::Table(all)) = table.remove("profiles") else {
            return Err("profiles must be a table".to_owned());
        };
        let wanted = self.profile.or(table["profile"].as_str());
        let model = self.model.or(table["model"].get("name").and_then(Value::as_str));
        let (name, profile) = profiles::choose(
            all,
            wanted.ok_or("profile must be a name")?,
            model.unwrap_or_default(),
        )?;
        merge(&mut table, profile);
        merge(&mut table, file);
        table.remove("profiles");
        table.insert("profile".to_owned(), name.into());
        table["inventory"].as_table_mut().and_then(|inventory| inventory.remove("enabled"));
        let mut config: Config = serde_path_to_error::deserialize(table)
            .map_err(|error| format!("{}: {}", error.path(), error.inner().message()))?;
        config.has_inventory = has_inventory;
        if !has_inventory {
            config.grounding = config.grounding.without_domain();
        }
        Ok(config)
    }
}

fn check_tool_names(file: &Table, built_in: &Table) -> Result<(), String> {
    let [named, known] = [file, built_in].map(|table| {
        let tools = table.get("tools").and_then(Value::as_table);
        Vec::from_iter(tools.into_iter().flat_map(Table::keys).map(String::as_str))
    });
    match named.iter().find(|name| !known.contains(name)) {
        Some(name) => Err(format!("there is no tool {name}; the tools are {}", known.join(", "))),
        None => Ok(()),
    }
}

/// The parser's full message would quote the line, which may hold a password.
fn parse(text: &str) -> Result<Table, String> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        format!("line {}: {}", before.filter(|byte| *byte == b'\n').count() + 1, error.message())
    })
}

/// Tables merge key by key. Anything else, a list included, is replaced.
fn merge(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(changes)) => merge(inner, changes),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(text: &str) -> Result<Config, String> {
        Sources { file: text, ..Sources::default() }.read()
    }

    #[test]
    fn a_profile_is_chosen_by_the_model_and_yields_to_the_file() {
        let own = "[profiles.mine]\nmodels = ['SmolLM2-x']\nexamples.shown = 9";
        for (file, model, profile, expected) in [
            ("", "qwen3:8b", None, ("general", 3)),
            ("", "llama3.1:11b", None, ("general", 3)),
            ("", "hf.co/x/SmolLM2-1.7B-Instruct", None, ("small", 1)),
            ("", "smollm2", Some("general"), ("general", 3)),
            ("profile = 'small'", "gpt-5", None, ("small", 1)),
            ("examples.shown = 7", "smollm2", None, ("small", 7)),
            (own, "smollm2-x", None, ("mine", 9)),
        ] {
            let sources = Sources { file, model: Some(model), profile, ..Sources::default() };
            let config = sources.read().unwrap();
            assert_eq!((config.profile.as_str(), config.examples.shown), expected, "{file}");
        }
    }

    #[test]
    fn a_file_changes_only_the_keys_that_it_holds() {
        let config = with_file("[tools.listProducts]\ndescription = 'Lists.'").unwrap();
        assert_eq!(config.tools["listProducts"].description, "Lists.");
        assert!(!config.tools["listProducts"].called.is_empty());
        assert_eq!(config.model.name, "qwen3:8b");
    }

    #[test]
    fn without_the_inventory_no_word_of_it_is_left() {
        let sources = Sources { file: "inventory.enabled = false", ..Sources::default() };
        let config = Sources { model: Some("smollm2"), ..sources }.read().unwrap();
        let words = serde_json::json!([config.prompt, config.decline, config.examples]).to_string();
        assert!(!words.contains("stock") && !words.contains("inventory"), "{words}");
        assert!(config.tools.is_empty() && config.argument_kinds.is_empty());
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_it() {
        for (file, named) in [
            ("modle = 1", "modle"),
            ("profile = 'tiny'", "no profile tiny; the profiles are auto, general, small"),
            ("[model]\ntemprature = 1", "temprature"),
            ("[tools.listProduct]\ndescription = 'x'", "no tool listProduct"),
        ] {
            let error = with_file(file).err().unwrap();
            assert!(error.contains(named), "{error}");
        }
    }
}
