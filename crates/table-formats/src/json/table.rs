//! Tables in JSON: a map from ids to feature lists or records, a run of records, or one of pandas' layouts.

use indexmap::IndexSet;
use nettention_events::{refuse, shown};
use nettention_table::{Cells, Column, Table};
use serde_json::{Map, Value, json};

use super::document::{Document, flattened, spelled};
use crate::{Clues, Lists, Result, limits};

/// The column of a map whose values are not records.
const FEATURES: &str = "features";

/// Rows, and their ids if they stood in a map.
pub struct Rows {
    pub ids: Option<Vec<String>>,
    pub rows: Vec<Value>,
}

impl Rows {
    /// `holds_columns` tells whether the keys of a map name columns and not rows.
    pub fn of(document: Document, holds_columns: impl Fn(&[(String, Value)]) -> bool) -> Result<Self> {
        let is_list = |key: &str| document.get(key).is_some_and(Value::is_array);
        let is_split = is_list("columns") && is_list("data");
        let holds_records =
            |value: &Value| value.as_array().and_then(|list| list.first()).is_some_and(Value::is_object);
        let rows = match document {
            Document::List(rows) => rows,
            Document::Map(entries) if is_split => split(entries.into_iter().collect())?,
            Document::Map(mut entries) => {
                // As in `{"schema": ..., "data": [...]}`, or `{"nodes": [...], "edges": [...]}`.
                let lists = Vec::from_iter((0..entries.len()).filter(|&at| holds_records(&entries[at].1)));
                match lists.iter().find(|&&at| lists.len() == 1 || entries[at].0 == "nodes") {
                    Some(&at) => into_list(entries.swap_remove(at).1),
                    None if holds_columns(&entries) => transposed(entries),
                    None => {
                        let (ids, rows) = entries.into_iter().unzip();
                        return Ok(Self { ids: Some(ids), rows });
                    }
                }
            }
        };
        Ok(Self { ids: None, rows })
    }

    /// `bytes` is the size of the file.
    pub fn into_table(mut self, bytes: usize) -> Result<Table> {
        for record in self.rows.iter_mut().filter_map(Value::as_object_mut) {
            *record = flattened(std::mem::take(record))?;
        }
        let ids = self.ids.map(|ids| Column::text("id", ids));
        Ok(Table::new(ids.into_iter().chain(columns(&self.rows, bytes)?).collect())?.separated_by(b','))
    }
}

pub fn into_list(value: Value) -> Vec<Value> {
    if let Value::Array(values) = value { values } else { Vec::new() }
}

/// Whether all are records, or all are lists of one length, as the columns of a table are.
pub fn are_columns(entries: &[(String, Value)]) -> bool {
    let length = |entry: &(String, Value)| entry.1.as_array().map(Vec::len);
    entries.iter().all(|entry| entry.1.is_object())
        || entries.iter().all(|entry| length(entry).is_some() && length(entry) == length(&entries[0]))
}

/// Whether the keys of a map are no ids, and the keys or cells within them are.
pub(super) fn are_columns_of_ids(entries: &[(String, Value)], clues: &dyn Clues) -> bool {
    let holds_ids = |cells: &Value| match cells {
        Value::Object(cells) => {
            cells.iter().any(|(row, cell)| clues.is_id(row) || clues.is_id(&spelled(cell)))
        }
        cells => cells.as_array().into_iter().flatten().any(|cell| clues.is_id(&spelled(cell))),
    };
    // An id may well be called as a column is, but a list under `id` holds ids.
    let has_ids = entries.iter().any(|(name, cells)| name == "id" && cells.is_array() && !clues.is_id(name));
    are_columns(entries)
        && (has_ids
            || !entries.iter().any(|entry| clues.is_id(&entry.0))
                && entries.iter().any(|entry| holds_ids(&entry.1)))
}

/// pandas' layout `index` as a list of records, if its keys only number the rows.
pub fn without_row_numbers(document: Document, clues: &dyn Clues) -> Document {
    let is_number = |key: &str| key.parse::<u64>().is_ok();
    let is_row = |(key, record): &(String, Value)| {
        let is_name = |name: &String| !is_number(name) && !clues.is_id(name);
        is_number(key)
            && !clues.is_id(key)
            && record.as_object().is_some_and(|record| record.keys().all(is_name))
    };
    match document {
        Document::Map(entries) if !entries.is_empty() && entries.iter().all(is_row) => {
            Document::List(entries.into_iter().map(|entry| entry.1).collect())
        }
        document => document,
    }
}

/// Records from `{"columns": [...], "index": [...], "data": [[...], ...]}`.
fn split(mut parts: Map<String, Value>) -> Result<Vec<Value>> {
    let [names, index, data] =
        ["columns", "index", "data"].map(|key| into_list(parts.remove(key).unwrap_or_default()));
    let names = Vec::from_iter(names.iter().map(|name| spelled(name).into_owned()));
    let copies = names.iter().map(|name| name.len() as u64).sum::<u64>().saturating_mul(data.len() as u64);
    limits::check_expanded(
        "the names of its columns in every row",
        copies,
        names.len().saturating_mul(data.len()),
    )?;
    let mut index = index.into_iter();
    let record = |(row, number): (Value, usize)| {
        let cells = into_list(row);
        if cells.len() != names.len() {
            refuse!("row {number} has {} cells for {} columns", cells.len(), names.len());
        }
        let levels = match index.next() {
            Some(Value::Array(levels)) => (1..).map(|level| format!("index {level}")).zip(levels).collect(),
            index => Vec::from_iter(index.map(|index| ("index".to_owned(), index))),
        };
        Ok(Value::Object(levels.into_iter().chain(names.iter().cloned().zip(cells)).collect()))
    };
    data.into_iter().zip(1..).map(record).collect()
}

/// Records from columns. The keys within the columns become a column too.
fn transposed(columns: Vec<(String, Value)>) -> Vec<Value> {
    let mut rows = Map::new();
    for (name, cells) in columns {
        match cells {
            Value::Object(cells) => {
                for (index, cell) in cells {
                    rows.entry(&index).or_insert_with(|| json!({ "index": index }))[&name] = cell;
                }
            }
            cells => {
                for (row, cell) in into_list(cells).into_iter().enumerate() {
                    rows.entry(row.to_string()).or_insert_with(|| json!({}))[&name] = cell;
                }
            }
        }
    }
    rows.into_values().collect()
}

fn columns(rows: &[Value], bytes: usize) -> Result<Vec<Column>> {
    let mut names = IndexSet::new();
    for row in rows {
        match row {
            Value::Object(record) => record.keys().for_each(|name| _ = names.insert(&**name)),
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
        Value::Array(_) | Value::Object(_) => {
            refuse!("column {}: {} is nested too deep", shown(name), shown(&value.to_string()))
        }
        value => Ok(spelled(value)),
    };
    if !cells.clone().any(Value::is_array) {
        return Ok(Column::cells(name, cells.map(text).collect::<Result<Cells>>()?));
    }
    let mut lists = Lists::default();
    for cell in cells {
        let items = cell.as_array().map_or(std::slice::from_ref(cell), Vec::as_slice);
        for item in items.iter().filter(|_| !cell.is_null()) {
            if item.is_null() { lists.push_blank() } else { lists.push(&text(item)?) }
        }
        lists.end_row();
    }
    lists.finish(name)
}
