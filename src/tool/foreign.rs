//! A JSON schema that someone else wrote. Calls are held to all of it; a model sees a plain copy.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::{Map, Value, json};

use super::schema;
use crate::text::{one_line, shorten};

const LONGEST_SCHEMA: usize = 256 * 1024;
/// Past these, the plain copy says "anything". References can nest for ever, or multiply.
const DEEPEST: usize = 12;
const MOST_PARTS: usize = 1000;
/// What a grammar can be built from. A pattern or a long length can make a server refuse it.
const KEPT_AS_IS: [&str; 7] =
    ["type", "description", "enum", "const", "required", "minimum", "maximum"];
const UNIONS: [&str; 2] = ["anyOf", "oneOf"];
/// With any of these at its root, a schema's `properties` are not the whole of its arguments.
const COMPOSING: [&str; 7] =
    ["$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties", "dependentSchemas"];

pub struct ForeignSchema {
    given: Value,
    compiled: (Schemas, SchemaIndex),
}

impl ForeignSchema {
    pub fn new(given: Value) -> Result<Self, String> {
        if !given.is_object() || given.get("type").is_some_and(|kind| kind != "object") {
            return Err("its schema is not that of an object".to_owned());
        }
        if given.to_string().len() > LONGEST_SCHEMA {
            return Err(format!("its schema is over {} KiB", LONGEST_SCHEMA / 1024));
        }
        const LOCATION: &str = "tool:///arguments";
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // With no scheme registered, a reference can read neither a file nor the network.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        let index = compiler
            .add_resource(LOCATION, given.clone())
            .map_err(Box::new)
            .and_then(|()| compiler.compile(LOCATION, &mut schemas).map_err(Box::new))
            .map_err(|error| {
                format!("its schema is not valid: {}", brief(&format!("{error:#}")))
            })?;
        Ok(Self { given, compiled: (schemas, index) })
    }

    pub fn validate(&self, arguments: &Value) -> Result<(), String> {
        let (schemas, index) = &self.compiled;
        schemas.validate(arguments, *index).map_err(|error| {
            let causes: Vec<_> = error.causes.iter().map(ToString::to_string).collect();
            format!("The arguments do not fit the tool: {}.", brief(&causes.join("; ")))
        })
    }

    /// Whether it takes arguments that its `properties` do not list.
    pub fn is_open(&self) -> bool {
        let lists_none = self.given["properties"].as_object().is_none_or(Map::is_empty);
        let allows_more = self.given.get("additionalProperties").map(|more| more != false);
        self.is_composed() || allows_more.unwrap_or(lists_none)
    }

    fn is_composed(&self) -> bool {
        COMPOSING.iter().any(|keyword| self.given.get(keyword).is_some())
    }

    /// The schema as it was written, where fields can be added to it without changing the rest.
    pub fn extensible(&self) -> Option<&Map<String, Value>> {
        let text = self.given.to_string();
        let refers_to_root = text.contains(r##""$ref":"#""##) || text.contains("#/properties/");
        let limits_keys = ["propertyNames", "maxProperties"].iter().any(|it| text.contains(it));
        self.given.as_object().filter(|_| !self.is_composed() && !refers_to_root && !limits_keys)
    }

    /// With references written out, and only the keywords that model servers keep.
    pub fn plain(&self) -> Map<String, Value> {
        let mut parts_left = MOST_PARTS;
        let mut plain = self.simplified(&self.given, 0, &mut parts_left);
        // Arguments are one object, so a choice between shapes offers the properties of them all.
        for shape in plain.shift_remove("anyOf").iter().filter_map(Value::as_array).flatten() {
            merge(&mut plain, Map::from_iter([("properties".into(), shape["properties"].clone())]));
        }
        schema::of_object(plain.into())
    }

    fn simplified(&self, part: &Value, depth: usize, parts_left: &mut usize) -> Map<String, Value> {
        let mut plain = Map::new();
        if depth > DEEPEST || *parts_left == 0 {
            return plain;
        }
        *parts_left -= 1;
        let mut inner = |part: &Value| self.simplified(part, depth + 1, parts_left);
        plain
            .extend(KEPT_AS_IS.iter().filter_map(|it| Some(((*it).into(), part.get(it)?.clone()))));
        if let Some(properties) = part["properties"].as_object() {
            let each = properties.iter().map(|(name, it)| (name.clone(), Value::from(inner(it))));
            plain.insert("properties".into(), each.collect());
        }
        if part["items"].is_object() {
            plain.insert("items".into(), inner(&part["items"]).into());
        }
        for members in UNIONS.iter().filter_map(|union| part[union].as_array()) {
            plain.insert("anyOf".into(), members.iter().map(&mut inner).collect());
        }
        let pointer = part["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
        let referred = pointer.and_then(|pointer| self.given.pointer(pointer));
        for also in referred.into_iter().chain(part["allOf"].as_array().into_iter().flatten()) {
            merge(&mut plain, inner(also));
        }
        if plain.get("type") == Some(&json!("array")) {
            plain.entry("items").or_insert(json!({}));
        }
        plain
    }
}

/// Adds what `more` says. Where both say the same thing, `schema` stands.
fn merge(schema: &mut Map<String, Value>, more: Map<String, Value>) {
    for (keyword, value) in more.into_iter().filter(|(_, value)| !value.is_null()) {
        match (keyword.as_str(), schema.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, property) in more {
                    own.entry(name).or_insert(property);
                }
            }
            ("required", Some(Value::Array(own)), Value::Array(mut more)) => {
                more.retain(|name| !own.contains(name));
                own.extend(more);
            }
            (_, None, value) => drop(schema.insert(keyword, value)),
            _ => {}
        }
    }
}

fn brief(text: &str) -> String {
    shorten(&one_line(text), 500).into_owned()
}
