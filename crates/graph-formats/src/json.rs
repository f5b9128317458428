//! JSON, as a graph or as a table of edges.

use nettention_events::notes::Choice;
use nettention_events::{refusal, refuse};
use nettention_graph::Ids;
use nettention_table_formats::json::{Document, Rows, are_columns, into_list, spelled, without_row_numbers};
use nettention_table_formats::{Clues, Input, StatedTable};
use serde_json::{Map, Value, json};

use super::content::Content;
use super::node_link;
use crate::{Error, Options, Result};

pub(super) fn graph(input: &Input, clues: &dyn Clues, options: &Options) -> Result<Content<'static>> {
    let document = Document::parse(input, &options.table)?;
    if document.get("@context").or(document.get("@graph")).is_some() {
        refuse!("this is RDF in JSON-LD, which is not read; save its triples as a table");
    }
    let graph = match document {
        document if node_link::is_graph(&|key| document.get(key)) => document.into_value(),
        Document::Map(entries) if are_neighbours(&entries) => with_links(entries),
        Document::List(pairs) if !pairs.is_empty() && pairs.iter().all(Value::is_array) => {
            if pairs
                .iter()
                .filter_map(Value::as_array)
                .any(|pair| !matches!(pair[..], [_, _] | [_, _, Value::Number(_) | Value::Object(_)]))
            {
                refuse!(
                    "a list of edges holds two ids each, and perhaps a weight; others need records with named keys"
                );
            }
            json!({ "nodes": [], "edges": pairs })
        }
        document => return edge_table(input, document, clues, options).map(Content::Table),
    };
    node_link::read(graph)?.finish(input, options).map(Content::Graph)
}

fn edge_table(
    input: &Input,
    document: Document,
    clues: &dyn Clues,
    options: &Options,
) -> Result<StatedTable> {
    let rows = Rows::of(without_row_numbers(document, &()), |entries| {
        are_columns(entries)
            && entries.iter().any(|entry| entry.0.parse::<f64>().is_err())
            && entries.len() <= 64
    })?;
    if rows.ids.is_some() || !rows.rows.iter().all(Value::is_object) {
        return Err(without_edges());
    }
    let table = rows.into_table(input.bytes.len())?;
    let names = &mut table.columns().iter().map(|column| &*column.name);
    if table.position("id").is_some() && !options.names_ends && clues.named_pair(names).is_none() {
        return Err(without_edges().advise(["source", "target"].map(Choice::Any), "name the ends of edges"));
    }
    Ok(StatedTable::new(table))
}

fn without_edges() -> Error {
    refusal!("this JSON holds no edges: it has no lists of nodes and links, and no records with a source and a target")
        .advise([Choice::Any("nodes")], "reads it as attributes")
}

/// Whether it maps each node to its neighbours, all of which have their own entries.
fn are_neighbours(entries: &[(String, Value)]) -> bool {
    let Ok(nodes) = Ids::from_distinct(entries.iter().map(|entry| &entry.0)) else { return false };
    entries.iter().all(|(_, neighbours)| match neighbours {
        Value::Array(list) => list.iter().all(|id| nodes.index(&spelled(id)).is_some()),
        Value::Object(map) => {
            map.iter().all(|(id, link)| nodes.index(id).is_some() && (link.is_object() || link.is_number()))
        }
        _ => false,
    })
}

fn with_links(entries: Vec<(String, Value)>) -> Value {
    let (mut nodes, mut links) = (Vec::new(), Vec::new());
    for (id, neighbours) in entries {
        match neighbours {
            Value::Object(map) => links.extend(map.into_iter().map(|(other, link)| json!([id, other, link]))),
            list => links.extend(into_list(list).into_iter().map(|other| json!([id, other]))),
        }
        nodes.push(Value::String(id));
    }
    Value::Object(Map::from_iter([("nodes".into(), nodes.into()), ("edges".into(), links.into())]))
}
