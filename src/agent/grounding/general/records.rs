//! Follows an answer through a result's JSON: each clause must keep to one record and its fields.

use serde_json::Value;

use super::super::vocabulary::Vocabulary;
use super::{Word, all_words};

/// Bounds the work on a large result. An answer about a later record gives way to the tool's text.
const MOST_RECORDS: usize = 500;
const MOST_FIELDS: usize = 200;
const LONGEST_VALUE: usize = 500;
const NAMING_KEYS: [&str; 3] = ["name", "id", "title"];

#[derive(Clone)]
struct Field {
    key: Vec<Word>,
    /// Each way to say the value. It is said whole or not at all.
    spellings: Vec<Vec<Word>>,
    /// For true, false or nothing, which an answer says by the key alone.
    truth: Option<bool>,
    /// The record that this field tells apart from others.
    names: Option<usize>,
}

/// An object's own fields, after those of the objects around it.
#[derive(Clone, Default)]
struct Record {
    fields: Vec<Field>,
    /// The keys that lead to it.
    path: Vec<Word>,
    /// Those of it and the objects around it that have others beside them, and so must be named.
    rivalled: Vec<usize>,
}

#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    /// The records that the answer has named last.
    current: Vec<usize>,
}

impl Records {
    pub fn learn(&mut self, value: &Value, has_rivals: bool, vocabulary: &Vocabulary) {
        let wrapped = (!value.is_object()).then(|| serde_json::json!({ "": value }));
        self.add(wrapped.as_ref().unwrap_or(value), Record::default(), &[], has_rivals, vocabulary);
    }

    /// `label` is the key of an object that has others beside it, and so may be its name.
    fn add(
        &mut self,
        value: &Value,
        mut record: Record,
        label: &[Word],
        has_rivals: bool,
        vocabulary: &Vocabulary,
    ) {
        let (Value::Object(object), id @ ..MOST_RECORDS) = (value, self.records.len()) else {
            return;
        };
        record.rivalled.extend(has_rivals.then_some(id));
        if !label.is_empty() {
            record.fields.push(Field {
                key: Vec::new(),
                spellings: vec![label.to_vec()],
                truth: None,
                names: Some(id),
            });
        }
        let mut is_first = true;
        for (name, value) in object {
            let key = all_words(&spaced(name), vocabulary);
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let count = value.as_array().map(|items| Value::from(items.len()));
            for item in items
                .iter()
                .filter(|it| !it.is_object() && !it.is_array())
                .chain(&count)
                .take(MOST_FIELDS.saturating_sub(record.fields.len()))
            {
                let is_name = NAMING_KEYS.iter().any(|it| name.to_lowercase().ends_with(it));
                let names = (is_name || is_first && item.is_string()).then_some(id);
                let truth =
                    item.as_bool().or((item.is_null() || items.is_empty()).then_some(false));
                record.fields.push(Field {
                    key: key.clone(),
                    spellings: spellings(item, vocabulary),
                    truth,
                    names,
                });
                is_first = false;
            }
        }
        self.records.push(record.clone());
        let objects = object.values().filter(|it| it.is_object()).count();
        for (name, value) in object {
            let key = all_words(&spaced(name), vocabulary);
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let is_label = value.is_object() && objects > 1;
            for item in items.iter().filter(|item| item.is_object()) {
                let mut inner = record.clone();
                inner.path.extend(key.iter().filter(|_| !is_label).cloned());
                self.add(
                    item,
                    inner,
                    if is_label { &key } else { &[] },
                    is_label || items.len() > 1,
                    vocabulary,
                );
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        let fields = self.records.iter().flat_map(|record| &record.fields);
        fields.flat_map(|field| field.spellings.iter().flatten().chain(&field.key))
    }

    /// Whether the words do no more than name one of several records.
    pub fn is_only_a_name(&self, said: &[Word]) -> bool {
        self.records.iter().any(|record| {
            let naming = record
                .fields
                .iter()
                .filter(|it| it.names.is_some_and(|id| record.rivalled.contains(&id)));
            naming
                .flat_map(|it| &it.spellings)
                .any(|name| starts_with(said, name) && name.len() == said.len())
        })
    }

    /// As "the entities are Alice" does, which more names may follow.
    pub fn opens_a_list(&self, said: &[Word]) -> bool {
        let mut paths = self.records.iter().flat_map(|record| &record.path);
        paths.any(|key| said[0].repeats(key)) && self.is_only_a_name(&said[1..])
    }

    /// A clause may hold two whole claims, as "9:00 in London is 18:00 in Tokyo" does.
    pub fn follow(&mut self, said: &[Word], question: &[Word]) -> bool {
        if self.follow_one(said, question) {
            return true;
        }
        let second = (2..said.len().saturating_sub(1)).find(|at| said[*at].starts_with_a_digit());
        second.filter(|_| said[0].starts_with_a_digit()).is_some_and(|at| {
            self.follow_one(&said[..at], question) && self.follow_one(&said[at..], question)
        })
    }

    fn follow_one(&mut self, said: &[Word], question: &[Word]) -> bool {
        let found = self.records.iter().find(|it| it.bears_out(said, question, &self.current));
        if let Some(record) =
            found.filter(|it| !it.rivalled.iter().all(|id| self.current.contains(id)))
        {
            self.current.clone_from(&record.rivalled);
        }
        found.is_some()
    }
}

fn starts_with(said: &[Word], own: &[Word]) -> bool {
    own.len() <= said.len() && own.iter().zip(said).all(|(own, word)| word.repeats(own))
}

/// "dueDate" as "due Date", and "datetime" as "date time".
fn spaced(key: &str) -> String {
    let follows_lower = |at: usize| key[..at].ends_with(char::is_lowercase);
    let spaced = key.char_indices().flat_map(|(at, c)| {
        (c.is_uppercase() && follows_lower(at)).then_some(' ').into_iter().chain([c])
    });
    String::from_iter(spaced).replace("datetime", "date time").replace("timestamp", "date time")
}

/// A value whole. "Asia/Tokyo" is also "Tokyo", and a timestamp is also its time of day.
fn spellings(value: &Value, vocabulary: &Vocabulary) -> Vec<Vec<Word>> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut texts = vec![text.as_str()];
    if text.get(..10).is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok()) {
        texts.extend([text.get(..10), text.get(11..19), text.get(11..16)].into_iter().flatten());
    } else if !text.contains(|c: char| c == ' ' || c.is_numeric()) {
        texts.extend(text.rsplit_once('/').map(|(_, last)| last));
    }
    let spelled = texts
        .into_iter()
        .filter(|it| it.len() <= LONGEST_VALUE)
        .map(|it| all_words(it, vocabulary));
    spelled.filter(|words| !words.is_empty()).collect()
}

impl Field {
    fn has_key(&self, word: &Word) -> bool {
        self.key.iter().any(|own| word.repeats(own))
    }

    fn is_figure(&self) -> bool {
        self.spellings.first().is_some_and(|words| words[0].starts_with_a_digit())
    }
}

impl Record {
    fn bears_out(&self, said: &[Word], question: &[Word], current: &[usize]) -> bool {
        // Each value in the clause with the fields that have it, and the positions of the other words.
        let (mut values, mut others, mut at) = (Vec::<(usize, Vec<&Field>)>::new(), Vec::new(), 0);
        while at < said.len() {
            let length = |field: &Field| {
                let is_said = |words: &&Vec<Word>| starts_with(&said[at..], words);
                field.spellings.iter().filter(is_said).map(Vec::len).max()
            };
            let longest = self.fields.iter().filter_map(length).max();
            match longest {
                Some(_) => values
                    .push((at, self.fields.iter().filter(|it| length(it) == longest).collect())),
                None => others.push(at),
            }
            at += longest.unwrap_or(1);
        }
        let is_denied = others.iter().any(|at| said[*at] == Word::Not);
        let is_said = |field: &Field| {
            values.iter().any(|(_, fields)| fields.iter().any(|it| std::ptr::eq(*it, field)))
        };
        let is_keyed = |field: &Field| others.iter().any(|at| field.has_key(&said[*at]));
        // A key goes with the nearest value of its sort, on either side.
        let is_beside_its_value = |at: usize, field: &Field| {
            let alike = values.iter().filter(|(_, it)| {
                it[0].is_figure() == field.is_figure()
                    && (it[0].names.is_none() || field.names.is_some())
            });
            let (before, after) =
                (alike.clone().rfind(|(it, _)| *it < at), alike.clone().find(|(it, _)| *it > at));
            let is_direction = said[at].key().is_some_and(|it| super::DIRECTIONS.contains(&it));
            let after = if is_direction { values.iter().find(|(it, _)| *it > at) } else { after };
            before
                .filter(|_| !is_direction)
                .into_iter()
                .chain(after)
                .any(|(_, fields)| fields.iter().any(|it| std::ptr::eq(*it, field)))
        };
        let says_all_texts = self
            .fields
            .iter()
            .all(|it| it.is_figure() || it.truth.is_some() || it.key.is_empty() || is_said(it));
        let is_accounted_for = |at: &usize| {
            let word = &said[*at];
            let mut fields = self.fields.iter().filter(|field| field.has_key(word)).peekable();
            if fields.peek().is_none() {
                let is_asked = word.key().is_some()
                    && says_all_texts
                    && values.iter().any(|(it, _)| it > at)
                    && question.iter().any(|it| word.repeats(it));
                return *word == Word::Not
                    || is_asked
                    || self.path.iter().any(|it| word.repeats(it));
            }
            let is_a_container = self.path.iter().any(|it| word.repeats(it));
            is_a_container
                || fields
                    .any(|field| field.truth == Some(!is_denied) || is_beside_its_value(*at, field))
        };
        let figures =
            self.fields.iter().filter(|field| field.is_figure() && field.names.is_none()).count();
        let is_told_apart = |(_, fields): &(usize, Vec<&Field>)| {
            fields.iter().any(|it| {
                is_keyed(it)
                    || it.names.is_some()
                    || it.truth.is_none()
                        && (!it.is_figure() || figures == 1 || it.spellings[0].len() > 1)
            })
        };
        let is_named = |id: &usize| {
            current.contains(id)
                || self.fields.iter().any(|it| it.names == Some(*id) && is_said(it))
        };
        let denies_a_field = self.fields.iter().any(|it| it.truth == Some(false) && is_keyed(it));
        let denies_no_value =
            values.iter().all(|(_, fields)| fields.iter().any(|it| it.names.is_some()));
        // "Bob manages Alice" is not "Alice manages Bob", unless the keys say which is which.
        let place_of = |key: &str| {
            let has_key =
                |it: &&Field| it.key.iter().any(|own| own.key() == Some(key)) && !is_keyed(it);
            values.iter().position(|(_, fields)| fields.iter().any(has_key))
        };
        let in_order = match (place_of("from"), place_of("to")) {
            (Some(from), Some(to)) => from <= to,
            (Some(from), None) => from == 0,
            (None, Some(to)) => to + 1 == values.len(),
            (None, None) => true,
        };
        in_order
            && others.iter().all(is_accounted_for)
            && values.iter().all(is_told_apart)
            && self.rivalled.iter().all(is_named)
            && (!is_denied || denies_a_field && denies_no_value)
    }
}
