//! Parsing JSON, also as Python writes it.

use std::borrow::Cow;
use std::fmt;

use nettention_events::{refuse, shown};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{Error, Input, Options, Result, limits};

/// The outermost level. Unlike a map, it keeps a repeated key, which the join then compares.
pub enum Document {
    Map(Vec<(String, Value)>),
    List(Vec<Value>),
}

impl Document {
    /// Several documents, such as one on each line, are one list.
    pub fn parse(input: &Input, options: &Options) -> Result<Self> {
        let text = &*input.text(options)?;
        let needed = needed_bytes(text);
        limits::check_parsed(needed, input).and_then(|()| limits::check_memory(needed))?;
        let text = &*with_numbers_of_json(text);
        let documents = serde_json::Deserializer::from_str(text).into_iter::<Self>();
        let documents: std::result::Result<Vec<_>, _> = documents.collect();
        let mut documents = documents.map_err(|error| invalid(&error, text))?;
        match documents.len() {
            0 => refuse!("the table is empty"),
            1 => Ok(documents.remove(0)),
            _ => Ok(Self::List(documents.into_iter().map(Self::into_value).collect())),
        }
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Map(entries) => Value::Object(entries.into_iter().collect()),
            Self::List(values) => Value::Array(values),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }
}

/// About what the parsed values take: each has a slot, each key an entry, and each list or map room for four.
fn needed_bytes(text: &str) -> u64 {
    let count = |one, other| memchr::memchr2_iter(one, other, text.as_bytes()).count() as u64;
    2 * text.len() as u64 + 90 * count(b',', b':') + 300 * count(b'[', b'{')
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. They become what they would be in delimited text.
fn with_numbers_of_json(text: &str) -> Cow<'_, str> {
    const SPELLINGS: [(&str, &str); 3] =
        [("NaN", "null"), ("-Infinity", "\"-inf\""), ("Infinity", "\"inf\"")];
    let (mut mended, mut copied, mut at, mut is_quoted) = (String::new(), 0, 0, false);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => at += 1,
            b'N' | b'I' | b'-' if !is_quoted => {
                if let Some((python, json)) = SPELLINGS.iter().find(|pair| text[at..].starts_with(pair.0)) {
                    mended.extend([&text[copied..at], json]);
                    copied = at + python.len();
                    at = copied - 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
    if copied == 0 { text.into() } else { (mended + &text[copied..]).into() }
}

/// The parser's complaint, with the text at which it stopped.
fn invalid(error: &serde_json::Error, text: &str) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    Error::new(format_args!("the JSON cannot be read at {}: {error}", shown(rest))).at(error.line())
}

/// A value as a cell or an id: text without its quotes, and nothing for null.
pub fn spelled(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        value => value.to_string().into(),
    }
}

/// A record whose inner records are spread out: `{"a": {"x": 1}}` becomes `{"a.x": 1}`.
pub fn flattened(record: Map<String, Value>) -> Result<Map<String, Value>> {
    const LONGEST_NAME: usize = 1024;
    if !record.values().any(Value::is_object) {
        return Ok(record);
    }
    let mut flat = Map::new();
    for (name, value) in record {
        match value {
            Value::Object(_) if name.len() > LONGEST_NAME => {
                refuse!("the key {} is past the limit of {LONGEST_NAME} bytes", shown(&name))
            }
            Value::Object(inner) => {
                flat.extend(flattened(
                    inner.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect(),
                )?);
            }
            value => _ = flat.insert(name, value),
        }
    }
    Ok(flat)
}

impl<'de> serde::Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
        source.deserialize_any(Outermost)
    }
}

struct Outermost;

impl<'de> Visitor<'de> for Outermost {
    type Value = Document;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Document, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Document::Map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Document, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Document::List)
    }
}
