//! Fits a call's fields to their schema, where the model's meaning is beyond doubt.
//!
//! Only the schema drives a repair, so a string of digits stays a string where a string is wanted.

use serde_json::{Map, Number, Value, json};

use crate::text::shorten;
use crate::tool::schema;

/// Repairs `fields` in place, noting each repair. Returns the faults that remain.
pub fn conform(
    fields: &mut Map<String, Value>,
    object: &Map<String, Value>,
    repairs: &mut Vec<String>,
) -> Vec<String> {
    let mut faults = Vec::new();
    let mut given = std::mem::take(fields);
    for (name, property) in schema::properties(object) {
        let required = schema::is_required(object, name);
        let Some(value) = take(&mut given, name, repairs) else {
            faults.extend(required.then(|| format!("{name} is missing.")));
            continue;
        };
        if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) {
            if required {
                faults.push(format!("{name} is blank."));
            } else {
                repairs.push(format!("{name}: left out, since it was blank"));
            }
            continue;
        }
        if !required && spells_null(&value, property) {
            repairs.push(format!("{name}: left out, since it was {}", show(&value)));
            continue;
        }
        let fitted = fit(&value, property);
        match &fitted {
            Some(fitted) if *fitted == value => {}
            Some(fitted) => {
                repairs.push(format!("{name}: read {} as {}", show(&value), show(fitted)))
            }
            None => {
                faults.push(format!("{name} must be {}, not {}.", wanted(property), show(&value)))
            }
        }
        fields.insert(name.clone(), fitted.unwrap_or(value));
    }
    // Dropping an unknown argument could drop a filter, and so answer another question.
    for name in given.keys() {
        let known: Vec<_> = schema::properties(object).map(|(name, _)| name.as_str()).collect();
        faults
            .push(format!("{name} is not a field of this tool, which takes {}.", known.join(", ")));
    }
    fields.extend(given);
    faults
}

/// Equal but for letter case and separators, as `product_id` and `productId` are.
pub fn same_name(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(left).eq(letters(right))
}

/// Equal but for letter case and what parts two words. A sign or a symbol is part of the meaning:
/// `A-` is not `A+`, and `1-2` is not `12`.
fn same_choice(left: &str, right: &str) -> bool {
    fn meaning(choice: &str) -> String {
        let chars: Vec<char> = choice.trim().to_lowercase().chars().collect();
        let parts_words = |place: usize| match chars.get(place.wrapping_sub(1)..place + 2) {
            Some(&[before, ' ' | '_' | '-', after]) => {
                before.is_alphanumeric()
                    && after.is_alphanumeric()
                    && !(before.is_numeric() && after.is_numeric())
            }
            _ => false,
        };
        (0..chars.len()).filter(|place| !parts_words(*place)).map(|place| chars[place]).collect()
    }
    meaning(left) == meaning(right)
}

/// With two candidates, a repair would be a guess.
fn only<T>(mut candidates: impl Iterator<Item = T>) -> Option<T> {
    candidates.next().filter(|_| candidates.next().is_none())
}

/// Some servers' parsers turn a null into text. "None" may be a name, so it must not fit as one.
fn spells_null(value: &Value, property: &Value) -> bool {
    let text = value.as_str().unwrap_or_default().trim();
    let is_free_text = property["type"] == "string" && property["enum"].is_null();
    let fits = || !property["type"].is_null() && fit(value, property).is_some();
    match text {
        "null" => is_free_text || property["type"] == "array" || !fits(),
        "None" | "NULL" => !fits(),
        _ => false,
    }
}

fn take(given: &mut Map<String, Value>, name: &str, repairs: &mut Vec<String>) -> Option<Value> {
    given.shift_remove(name).or_else(|| {
        let respelled = only(given.keys().filter(|key| same_name(key, name)))?.clone();
        repairs.push(format!("{name}: was spelled {respelled:?}"));
        given.shift_remove(&respelled)
    })
}

fn fit(value: &Value, property: &Value) -> Option<Value> {
    let fitted = match (property["type"].as_str(), value) {
        (None, _) | (Some("object"), Value::Object(_)) | (Some("boolean"), Value::Bool(_)) => {
            value.clone()
        }
        (Some("array"), Value::Array(items)) => {
            items.iter().map(|item| fit(item, &property["items"])).collect::<Option<_>>()?
        }
        (Some("array"), Value::String(text)) if text.trim_start().starts_with('[') => {
            return fit(&serde_json::from_str(text).ok()?, property);
        }
        (Some("array"), single) => json!([fit(single, &property["items"])?]),
        (_, Value::Array(items)) if items.len() == 1 => return fit(&items[0], property),
        (Some("object"), Value::String(text)) => Value::Object(serde_json::from_str(text).ok()?),
        (Some("boolean"), Value::String(text)) => Value::Bool(text.to_lowercase().parse().ok()?),
        (Some("string"), Value::String(_)) => value.clone(),
        (Some("string"), Value::Number(number)) => Value::String(number.to_string()),
        (Some("number" | "integer"), _) => Value::Number(number(value, property)?),
        _ => return None,
    };
    let Some(choices) = property["enum"].as_array().filter(|all| !all.contains(&fitted)) else {
        return Some(fitted);
    };
    let text = fitted.as_str()?;
    only(choices.iter().filter(|it| it.as_str().is_some_and(|it| same_choice(it, text)))).cloned()
}

fn number(value: &Value, property: &Value) -> Option<Number> {
    let bound = |keyword: &str| property[keyword].as_f64();
    let is_share = bound("minimum") == Some(0.0) && bound("maximum") == Some(1.0);
    let number = match value {
        Value::Number(number) => number.clone(),
        Value::String(text) => match text.trim().to_lowercase().as_str() {
            "high" if is_share => Number::from_f64(0.9)?,
            "medium" if is_share => Number::from_f64(0.6)?,
            "low" if is_share => Number::from_f64(0.3)?,
            percent if is_share && percent.ends_with('%') => {
                Number::from_f64(percent.trim_end_matches('%').trim().parse::<f64>().ok()? / 100.0)?
            }
            digits => digits.parse().ok()?,
        },
        _ => return None,
    };
    let amount = number.as_f64()?;
    if bound("minimum").is_some_and(|least| amount < least)
        || bound("maximum").is_some_and(|most| amount > most)
    {
        return None;
    }
    if property["type"] == "integer" && number.is_f64() {
        return (amount.fract() == 0.0 && amount.abs() < 1e15).then(|| (amount as i64).into());
    }
    Some(number)
}

fn wanted(property: &Value) -> String {
    let kind = property["type"].as_str().unwrap_or("value");
    match (&property["enum"], &property["minimum"], &property["maximum"]) {
        (choices @ Value::Array(_), ..) => format!("one of {choices}"),
        (_, Value::Number(least), Value::Number(most)) => format!("from {least} to {most}"),
        _ => format!("of type {kind}"),
    }
}

fn show(value: &Value) -> String {
    shorten(&value.to_string(), 80).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What an optional field becomes: null where it is left out, nothing where it is a fault.
    fn conformed(property: Value, given: &str) -> Option<Value> {
        let object = Map::from_iter([("properties".to_owned(), json!({"x": property}))]);
        let mut fields = Map::from_iter([("x".to_owned(), given.into())]);
        let faults = conform(&mut fields, &object, &mut Vec::new());
        faults.is_empty().then(|| fields.remove("x").unwrap_or_default())
    }

    #[test]
    fn a_choice_is_repaired_only_where_one_alone_means_the_same() {
        for (choices, given, expected) in [
            (json!(["A+", "A-"]), "a-", Some("A-")),
            (json!(["lowStock"]), " Low stock", Some("lowStock")),
            (json!(["A+"]), "a", None),
            (json!(["<", ">="]), "=>", None),
            (json!(["1"]), "-1", None),
            (json!(["12"]), "1-2", None),
            (json!(["mW", "MW"]), "mw", None),
        ] {
            let property = json!({"type": "string", "enum": choices});
            assert_eq!(conformed(property, given), expected.map(Value::from), "{given}");
        }
    }

    #[test]
    fn null_as_text_leaves_an_optional_field_out_unless_it_is_a_choice() {
        for (property, given, expected) in [
            (json!({"type": "integer"}), "null", Value::Null),
            (json!({"type": "integer"}), "None", Value::Null),
            (json!({"type": "string"}), "null", Value::Null),
            (json!({"type": "array", "items": {"type": "string"}}), "null", Value::Null),
            (json!({"type": "string"}), "None", json!("None")),
            (json!({"type": "string", "enum": ["null"]}), "null", json!("null")),
        ] {
            assert_eq!(conformed(property, given), Some(expected), "{given}");
        }
    }
}
