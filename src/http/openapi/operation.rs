//! One route's description, with its schemas derived from the handler's own types.

use axum::http::{Method, StatusCode};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::config::Rights;
use crate::http::guard;
use crate::http::problem::Problem;

pub const JSON: &str = "application/json";

pub struct Document {
    paths: Value,
    replies: SchemaGenerator,
}

pub struct Operation<'a> {
    fields: &'a mut Value,
    replies: &'a mut SchemaGenerator,
}

impl Document {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12().for_serialize();
        let settings = settings.with(|s| s.definitions_path = "/components/schemas".into());
        Self { paths: json!({}), replies: settings.into_generator() }
    }

    pub fn route(&mut self, method: Method, path: &str, id: &str, summary: &str) -> Operation<'_> {
        let fields = &mut self.paths[path][method.as_str().to_lowercase()];
        *fields = json!({"operationId": id, "summary": summary, "parameters": []});
        let mut operation = Operation { fields, replies: &mut self.replies }.fails(&[403]);
        if path.contains("{id}") {
            operation =
                operation.parameter("path", "id", json!({"type": "string"})).fails(&[400, 404]);
        }
        match guard::rights_needed(&method, path) {
            None => operation.fields["security"] = json!([]),
            Some(Rights::AskAndRead) => operation = operation.fails(&[401]),
            Some(Rights::All) => {
                operation.fields["description"] = json!("A key marked `:read` may not do this.");
                operation = operation.fails(&[401]);
            }
        }
        operation
    }

    pub fn finish(mut self) -> Value {
        let key = json!({"type": "http", "scheme": "bearer", "description": "One of AGENT_API_KEYS, where that is set."});
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "description": env!("CARGO_PKG_DESCRIPTION"),
            },
            "security": [{"key": []}, {}],
            "paths": self.paths,
            "components": {
                "schemas": self.replies.take_definitions(true),
                "securitySchemes": {"key": key},
            },
        })
    }
}

/// What `T` is read from. It is inlined, since the same type may be written with other rules.
pub fn input<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>().to_value()
}

impl Operation<'_> {
    pub fn parameter(self, place: &str, name: &str, schema: Value) -> Self {
        self.add_parameter(json!({"name": name, "in": place, "required": place == "path"}), schema)
    }

    fn add_parameter(self, mut parameter: Value, mut schema: Value) -> Self {
        if let Some(words) = schema.as_object_mut().and_then(|s| s.shift_remove("description")) {
            parameter["description"] = words;
        }
        parameter["schema"] = never_null(schema);
        if let Some(all) = self.fields["parameters"].as_array_mut() {
            all.push(parameter);
        }
        self
    }

    /// Each field of `T` is a parameter.
    pub fn query<T: JsonSchema>(self) -> Self {
        let schema = input::<T>();
        let fields = schema["properties"].as_object().into_iter().flatten();
        let add = |it: Self, (name, field): (&String, &Value)| {
            let required =
                schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            it.add_parameter(
                json!({"name": name, "in": "query", "required": required}),
                field.clone(),
            )
        };
        fields.fold(self, add).fails(&[400])
    }

    pub fn takes(self, media_type: &str, schema: Value) -> Self {
        self.fields["requestBody"]["required"] = true.into();
        self.fields["requestBody"]["content"][media_type]["schema"] = schema;
        self.fails(&[400, 413])
    }

    pub fn gives<T: JsonSchema>(self, status: u16) -> Self {
        let schema = self.replies.subschema_for::<T>().to_value();
        self.reply(status, JSON, json!({"schema": schema}))
    }

    pub fn gives_text(self, media_type: &str) -> Self {
        self.reply(200, media_type, json!({}))
    }

    /// For a route that starts a run.
    pub fn runs(self) -> Self {
        let header = json!({"required": true, "schema": {"type": "string"}});
        self.fields["responses"]["200"]["headers"]["X-Run-Id"] = header;
        self.fails(&[413, 429, 502, 503, 504])
    }

    /// For a route that may also reply without a run.
    pub fn may_run(self) -> Self {
        let operation = self.runs();
        operation.fields["responses"]["200"]["headers"]["X-Run-Id"]["required"] = false.into();
        operation
    }

    pub fn fails(self, statuses: &[u16]) -> Self {
        let content = json!({"schema": self.replies.subschema_for::<Problem>()});
        let add =
            |it: Self, status: &u16| it.reply(*status, "application/problem+json", content.clone());
        statuses.iter().fold(self, add)
    }

    fn reply(self, status: u16, media_type: &str, content: Value) -> Self {
        let reply = &mut self.fields["responses"][status.to_string()];
        let reason = StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason());
        reply["description"] = json!(reason);
        reply["content"][media_type] = content;
        self
    }
}

/// A parameter is left out, never null.
fn never_null(mut schema: Value) -> Value {
    let Value::Object(keywords) = &mut schema else { return schema };
    keywords.retain(|_, value| !value.is_null());
    for list in keywords.values_mut().filter_map(Value::as_array_mut) {
        list.retain(|item| !item.is_null() && item != "null" && item["type"] != "null");
    }
    schema
}
