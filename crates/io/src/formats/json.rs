//! Attributes in JSON: a map from ids to feature lists or records, or a run of records.

use std::borrow::Cow;
use std::fmt;

use nettention_encoding::{Cells, Column, Table};
use nettention_graph::Ids;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};

use super::lists::Lists;
use crate::error::{refuse, shown};
use crate::input::Input;
use crate::named_table::{Key, NamedTable};
use crate::{Error, Result, limits};

/// The column of a map whose values are not records.
const FEATURES: &str = "features";

/// The outermost level. Unlike a map, it keeps a repeated key, which the join then compares.
enum Document {
    Map(Vec<(String, Value)>),
    List(Vec<Value>),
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
        out.write_str("a map from ids to lists, or a list of records")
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

pub(super) fn node_table(input: &Input, text: &str, nodes: &Ids) -> Result<NamedTable> {
    limits::check_memory(20 * text.len() as u64)?;
    let documents = serde_json::Deserializer::from_str(text).into_iter::<Document>();
    let documents: std::result::Result<Vec<_>, _> = documents.collect();
    let mut documents = documents.map_err(|error| invalid(&error, text))?;
    let record = |document| match document {
        Document::Map(entries) => Value::Object(entries.into_iter().collect()),
        Document::List(values) => Value::Array(values),
    };
    let (ids, rows): (Option<Vec<String>>, Vec<Value>) = match documents.pop() {
        None => refuse!("the table is empty"),
        Some(last) if !documents.is_empty() => {
            (None, documents.into_iter().chain([last]).map(record).collect())
        }
        Some(Document::List(rows)) => (None, rows),
        Some(Document::Map(entries)) if holds_columns(&entries, nodes) => (None, transposed(entries)),
        Some(Document::Map(entries)) => {
            let (ids, rows) = entries.into_iter().unzip();
            (Some(ids), rows)
        }
    };
    if ids.is_none() && !rows.iter().all(Value::is_object) {
        refuse!("a list must hold records with ids; feature lists go in a map such as {{\"ada\": [3, 17]}}");
    }
    let key = if ids.is_some() { Key::First } else { Key::Unknown };
    let ids = ids.map(|ids| Column::text("id", ids));
    let table = Table::new(ids.into_iter().chain(columns(&rows, text.len())?).collect())?;
    Ok(NamedTable::new(&input.name, table.separated_by(b',')).keyed(key))
}

/// The parser's complaint, with the text at which it stopped.
fn invalid(error: &serde_json::Error, text: &str) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    Error::new(format_args!("the JSON cannot be read at {}: {error}", shown(rest))).at(error.line())
}

/// Whether the keys of a map name columns and not nodes, which is how pandas writes a table.
fn holds_columns(entries: &[(String, Value)], nodes: &Ids) -> bool {
    let is_node = |id: &str| nodes.index(id).is_some();
    let names_node = |(row, cell): (&String, &Value)| {
        is_node(row) || is_node(&cell.as_str().map_or_else(|| cell.to_string(), Into::into))
    };
    entries.iter().all(|(name, cells)| cells.is_object() && !is_node(name))
        && entries.iter().filter_map(|entry| entry.1.as_object()).flatten().any(names_node)
}

/// Records from columns. The keys within the columns become a column too.
fn transposed(columns: Vec<(String, Value)>) -> Vec<Value> {
    let mut rows = Map::new();
    for (name, cells) in columns {
        let Value::Object(cells) = cells else { continue };
        for (index, cell) in cells {
            rows.entry(&index).or_insert_with(|| json!({ "index": index }))[&name] = cell;
        }
    }
    rows.into_values().collect()
}

fn columns(rows: &[Value], bytes: usize) -> Result<Vec<Column>> {
    let mut names = Ids::new();
    for row in rows {
        match row {
            Value::Object(record) => record.keys().for_each(|name| _ = names.insert(name)),
            Value::Null => {}
            _ => _ = names.insert(FEATURES),
        }
    }
    limits::check_cells(rows.len(), names.len(), bytes)?;
    let cell = |row: usize, name: &str| match &rows[row] {
        Value::Object(record) => record.get(name).unwrap_or(&Value::Null),
        value if name == FEATURES => value,
        _ => &Value::Null,
    };
    names.iter().map(|name| column(name, (0..rows.len()).map(|row| cell(row, name)))).collect()
}

fn column<'a>(name: &str, cells: impl Iterator<Item = &'a Value> + Clone) -> Result<Column> {
    if cells.clone().all(|cell| cell.is_number() || cell.is_null()) && cells.clone().any(Value::is_f64) {
        return Ok(Column::numbers(name, cells.map(|cell| cell.as_f64().unwrap_or(f64::NAN)).collect()));
    }
    let text = |value: &'a Value| match value {
        Value::Null => Ok(Cow::from("")),
        Value::String(text) => Ok(text.into()),
        Value::Array(_) | Value::Object(_) => {
            refuse!("column {}: {} is nested too deep", shown(name), shown(&value.to_string()))
        }
        value => Ok(value.to_string().into()),
    };
    if !cells.clone().any(Value::is_array) {
        return Ok(Column::cells(name, cells.map(text).collect::<Result<Cells>>()?));
    }
    let mut lists = Lists::default();
    for cell in cells {
        let items = cell.as_array().map_or(std::slice::from_ref(cell), Vec::as_slice);
        for item in items.iter().filter(|item| !item.is_null()) {
            lists.push(&text(item)?);
        }
        lists.end_row();
    }
    lists.finish(name)
}
