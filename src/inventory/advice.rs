//! Messages that point to an option of an import. The text names its flag. The parts leave the
//! naming to the client, so that a page can name its own menu.

use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// A message, which reads and is serialized as its text.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Advice {
    text: String,
    /// Each with the place of its flags in the text.
    remedies: Vec<(Range<usize>, Remedy)>,
}

/// An option that would mend what a message reports.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Remedy {
    /// Its name in a query.
    option: &'static str,
    /// What it could be set to, with a word in capitals for what the user must fill in.
    values: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AdvicePart {
    Text(String),
    Remedy(Remedy),
}

impl Remedy {
    pub fn new(option: &'static str, values: &[&str]) -> Self {
        Self { option, values: values.iter().map(|value| (*value).to_owned()).collect() }
    }

    pub fn column(field: &str, column: &str) -> Self {
        Self::new("map", &[&format!("{field}={column}")])
    }

    fn flags(&self) -> String {
        let mut flag = "--".to_owned();
        for letter in self.option.chars() {
            flag.extend(letter.is_ascii_uppercase().then_some('-'));
            flag.push(letter.to_ascii_lowercase());
        }
        let each: Vec<_> = self.values.iter().map(|value| format!("{flag} {value}")).collect();
        // Entries of `map` are given together. The values of other options are alternatives.
        let between = if self.option == "map" { " " } else { " or " };
        if each.is_empty() { flag } else { each.join(between) }
    }
}

impl Advice {
    /// A sentence that ends with the remedy.
    pub fn ending_in(lead: impl Into<Self>, remedy: Remedy) -> Self {
        lead.into().and(" ").and(remedy).and(".")
    }

    pub fn and(mut self, more: impl Into<Self>) -> Self {
        let (more, shift) = (more.into(), self.text.len());
        let shifted = |(at, remedy): (Range<usize>, _)| (at.start + shift..at.end + shift, remedy);
        self.remedies.extend(more.remedies.into_iter().map(shifted));
        self.text += &more.text;
        self
    }

    /// Whether it suggests a column for this field.
    pub fn suggests_mapping(&self, field: &str) -> bool {
        let entries = self.remedies.iter().filter(|(_, remedy)| remedy.option == "map");
        let mut entries = entries.flat_map(|(_, remedy)| &remedy.values);
        entries.any(|entry| entry.split('=').next() == Some(field))
    }

    /// Adds how the remedy that it ends with is written in a query.
    pub fn over_http(mut self, query: &str) -> Self {
        if let Some((at, _)) = self.remedies.last_mut() {
            let aside = format!(" (?{query} over HTTP)");
            self.text.insert_str(at.end, &aside);
            at.end += aside.len();
        }
        self
    }

    pub fn parts(&self) -> Vec<AdvicePart> {
        let text = |at: Range<usize>| AdvicePart::Text(self.text[at].to_owned());
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, remedy) in &self.remedies {
            parts.extend([text(start..at.start), AdvicePart::Remedy(remedy.clone())]);
            start = at.end;
        }
        parts.push(text(start..self.text.len()));
        parts
    }
}

impl From<String> for Advice {
    fn from(text: String) -> Self {
        Self { text, remedies: Vec::new() }
    }
}

impl From<&str> for Advice {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Remedy> for Advice {
    fn from(remedy: Remedy) -> Self {
        let text = remedy.flags();
        Self { remedies: vec![(0..text.len(), remedy)], text }
    }
}

impl Deref for Advice {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// Lets a list of messages be joined.
impl Borrow<str> for Advice {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_text_names_flags_and_the_parts_name_none() {
        let remedy = Remedy::new("dateOrder", &["dmy", "mdy"]);
        let advice = Advice::ending_in("Use", remedy).over_http("dateOrder=dmy");
        let advice = Advice::from("In \"Été --kind\": ").and(advice);
        assert_eq!(
            json!(advice),
            "In \"Été --kind\": Use --date-order dmy or --date-order mdy (?dateOrder=dmy over HTTP)."
        );
        assert_eq!(
            json!(advice.parts()),
            json!(["In \"Été --kind\": Use ", {"option": "dateOrder", "values": ["dmy", "mdy"]}, "."])
        );
    }
}
