//! JSON that is put together from borrowed parts. A grammar is built for every question, and copying
//! each tool's schema into it would be the largest part of the question's cost.

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Part<'a> {
    Borrowed(&'a Value),
    Encoded(&'a RawValue),
    Flag(bool),
    Text(&'a str),
    Texts(Vec<&'a str>),
    Values(Vec<Value>),
    List(Vec<Self>),
    #[serde(serialize_with = "in_order")]
    Object(Fields<'a>),
}

pub type Fields<'a> = Vec<(&'a str, Part<'a>)>;

impl<'a> Part<'a> {
    /// An object with one key set.
    pub fn with(object: &'a Value, key: &'a str, value: Self) -> Self {
        let own = object.as_object().into_iter().flatten();
        let mut fields = Vec::from_iter(own.map(|(key, it)| (key.as_str(), Self::Borrowed(it))));
        match fields.iter_mut().find(|(own, _)| *own == key) {
            Some((_, old)) => *old = value,
            None => fields.push((key, value)),
        }
        Self::Object(fields)
    }
}

fn in_order<S: Serializer>(fields: &Fields<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(key, value)| (key, value)))
}
