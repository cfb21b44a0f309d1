//! Puts calls together from their fragments.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::strict;
use crate::model::NativeCall;

#[derive(Deserialize)]
pub struct Fragment {
    index: Option<i64>,
    id: Option<String>,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
struct Function {
    name: Option<String>,
    /// A piece of JSON text or, from some servers, the whole object.
    #[serde(default)]
    arguments: Value,
}

#[derive(Default)]
struct Partial {
    index: Option<i64>,
    id: String,
    name: String,
    arguments: String,
}

#[derive(Default)]
pub struct Calls(Vec<Partial>);

impl Calls {
    /// Returns how many bytes were added.
    pub fn push(&mut self, fragment: Fragment) -> usize {
        let Function { name, arguments } = fragment.function.unwrap_or_default();
        let arguments = match arguments {
            Value::Null => String::new(),
            Value::String(text) => text,
            whole => whole.to_string(),
        };
        let (id, name) = (fragment.id.unwrap_or_default(), name.unwrap_or_default());
        let piece = Partial { index: fragment.index, id, name, arguments };
        let Some(place) = self.continued_by(&piece) else {
            let size = size_of::<Partial>() + piece.id.len() + piece.name.len();
            let size = size + piece.arguments.len();
            self.0.push(piece);
            return size;
        };
        let call = &mut self.0[place];
        let name = if call.name == piece.name { "" } else { &piece.name };
        call.name.push_str(name);
        call.arguments.push_str(&piece.arguments);
        name.len() + piece.arguments.len()
    }

    /// Servers give several calls one index, no index, no id, or a new id in every fragment.
    fn continued_by(&self, piece: &Partial) -> Option<usize> {
        let at_index = |call: &Partial| piece.index.is_none() || call.index == piece.index;
        let by_id = |call: &Partial| at_index(call) && !piece.id.is_empty() && call.id == piece.id;
        let place = self.0.iter().rposition(by_id).or_else(|| self.0.iter().rposition(at_index))?;
        let call = &self.0[place];
        if piece.name.is_empty() || call.name.is_empty() {
            return Some(place);
        }
        let other_id = !piece.id.is_empty() && piece.id != call.id;
        let only_repeats_name = piece.name == call.name && piece.arguments.is_empty();
        let is_whole = || serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok();
        let begins_another = other_id || (!only_repeats_name && is_whole());
        (!begins_another).then_some(place)
    }

    /// Arguments that are not JSON stay text, so that the call is recorded and asked for again.
    pub fn finish(self) -> impl Iterator<Item = NativeCall> {
        self.0.into_iter().map(|Partial { id, name, arguments, .. }| {
            let mut arguments = match arguments.trim() {
                "" => json!({}),
                text => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            };
            strict::drop_nulls(&mut arguments);
            NativeCall { id, name, arguments }
        })
    }
}
