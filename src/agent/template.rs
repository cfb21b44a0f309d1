//! Texts with gaps: `{name}` is a value, and a `[part]` is left out where one of its values is missing.

/// `None` where a value outside the optional parts is missing. Values are never read as templates.
pub fn fill(template: &str, value_of: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(open) = rest.find(['[', '{']) {
        let is_optional = rest[open..].starts_with('[');
        let (inner, after) = rest[open + 1..].split_once(if is_optional { ']' } else { '}' })?;
        text += &rest[..open];
        text +=
            &if is_optional { fill(inner, value_of).unwrap_or_default() } else { value_of(inner)? };
        rest = after;
    }
    Some(text + rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn optional_parts_need_their_values_and_values_stay_text() {
        let value_of = |name: &str| (name == "what").then(|| "[tea] {x}".to_owned());
        let fill = |template| super::fill(template, &value_of);
        assert_eq!(fill("Any {what}[ at {place}]?").as_deref(), Some("Any [tea] {x}?"));
        assert_eq!(fill("List[ {what}].").as_deref(), Some("List [tea] {x}."));
        assert_eq!(fill("At {place}"), None);
        assert_eq!(fill("Any {what"), None);
    }
}
