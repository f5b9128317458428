//! Graphs as a list of nodes and a list of links, as NetworkX, D3, Cytoscape, graphology and vis.js have them.

use nettention_events::notes::Note;
use nettention_events::{listed, refusal, refuse, shown};
use nettention_graph::Ids;
use nettention_table_formats::json::{flattened, into_list, spelled};
use serde_json::{Map, Value, json};

use crate::Result;
use crate::elements::{Elements, Owner};

type Record = Map<String, Value>;

const LINK_LISTS: [&str; 4] = ["edges", "links", "relationships", "adjacency"];
const ID_KEYS: [&str; 4] = ["id", "key", "name", "label"];
const END_KEYS: [[&str; 2]; 5] =
    [["source", "target"], ["from", "to"], ["src", "dst"], ["startNode", "endNode"], ["start", "end"]];
/// The keys under which attributes are wrapped.
const WRAPPERS: [&str; 4] = ["data", "attributes", "metadata", "properties"];

/// Whether a map with these keys holds a graph.
pub(super) fn is_graph<'a>(get: &dyn Fn(&str) -> Option<&'a Value>) -> bool {
    let is_collection = |key: &str| get(key).is_some_and(|value| value.is_array() || value.is_object());
    let is_inside = |key: &str| get(key).is_some_and(|inner| inner.get("nodes").is_some());
    is_collection("nodes") && LINK_LISTS.into_iter().any(is_collection)
        || is_inside("graph")
        || is_inside("elements")
        || get("elements").is_some_and(|elements| elements[0].get("data").is_some())
}

pub(super) fn read(mut graph: Value) -> Result<Elements> {
    let stated = |graph: &Value| match graph["options"]["type"].as_str() {
        Some(kind) => Some(kind != "undirected"),
        None => graph["directed"].as_bool(),
    };
    let directed = stated(&graph).or(stated(&graph["graph"]));
    if graph.get("nodes").is_none() {
        let inside = if graph["graph"].get("nodes").is_some() { "graph" } else { "elements" };
        graph = graph[inside].take();
    }
    let (mut nodes, links) = lists(graph)?;
    let ends = ends(&links)?;
    let mut elements = Elements::default();
    elements.directed = directed;
    let by_position = name_nodes(&mut elements, &mut nodes, &ends)?;
    let (count, mut nested) = (elements.nodes.len(), Ids::new());
    for (record, node) in nodes.into_iter().zip(0..) {
        add_attributes(&mut elements, Owner::Node, node, record, &mut nested)?;
    }
    for (mut record, ends) in links.into_iter().zip(ends) {
        let [from, to] = ends.map(|end| match position(&end, count).filter(|_| by_position) {
            Some(node) => node,
            None => elements.nodes.insert(&spelled(&end)),
        });
        let flag = |record: &mut Record, key| record.shift_remove(key)?.as_bool();
        let own =
            flag(&mut record, "directed").or(flag(&mut record, "undirected").map(|undirected| !undirected));
        let keys = END_KEYS.into_iter().find(|keys| keys.iter().all(|key| record.contains_key(*key)));
        record.retain(|key, _| key != "id" && keys.is_none_or(|keys| !keys.contains(&key.as_str())));
        let row = elements.edge(from, to, 1.0, own.or(directed));
        add_attributes(&mut elements, Owner::Edge, row, record, &mut nested)?;
    }
    elements.doubt_unlisted(count);
    if !nested.is_empty() {
        elements
            .notes
            .push(Note::warning(format_args!("nested too deep, and not used: {}", listed(nested.iter()))));
    }
    Ok(elements)
}

/// The records of the nodes and of the links.
fn lists(graph: Value) -> Result<(Vec<Record>, Vec<Record>)> {
    let Value::Object(mut graph) = graph else {
        // Cytoscape may keep both in one list.
        let all = into_list(graph).into_iter().map(|element| record(element, None));
        return Ok(all.partition(|record| !(record.contains_key("source") && record.contains_key("target"))));
    };
    let nodes: Vec<Record> = match graph.remove("nodes").unwrap_or_default() {
        Value::Object(nodes) => nodes.into_iter().map(|(id, node)| record(node, Some(id.into()))).collect(),
        nodes => into_list(nodes).into_iter().map(|node| record(node, None)).collect(),
    };
    let link = |link| match link {
        Value::Array(parts) => {
            let keys = [
                "source",
                "target",
                if parts.get(2).is_some_and(Value::is_object) { "data" } else { "weight" },
            ];
            record(Value::Object(keys.into_iter().map(String::from).zip(parts).collect()), None)
        }
        link => record(link, None),
    };
    let links = match LINK_LISTS.into_iter().find_map(|key| Some((key, graph.remove(key)?))) {
        Some(("adjacency", lists)) => {
            neighbours(&nodes, into_list(lists), graph.get("directed") == Some(&json!(true)))?
        }
        Some((_, Value::Object(links))) => links.into_values().map(link).collect(),
        links => into_list(links.unwrap_or_default().1).into_iter().map(link).collect(),
    };
    Ok((nodes, links))
}

/// The links in one list of neighbours for each node, which has an undirected link at both of its ends.
fn neighbours(nodes: &[Record], lists: Vec<Value>, directed: bool) -> Result<Vec<Record>> {
    if lists.len() != nodes.len() {
        refuse!("it has {} lists of neighbours for {} nodes", lists.len(), nodes.len());
    }
    let (mut links, mut done) = (Vec::new(), Ids::new());
    for (node, list) in nodes.iter().zip(lists) {
        let source = node.get("id").unwrap_or_default();
        for mut link in into_list(list).into_iter().map(|link| record(link, None)) {
            let target = link.shift_remove("id").unwrap_or_default();
            if directed || done.index(&spelled(&target)).is_none() {
                link.extend([("source".into(), source.clone()), ("target".into(), target)]);
                links.push(link);
            }
        }
        done.insert(&spelled(source));
    }
    Ok(links)
}

/// An element with its wrapped attributes brought out. A plain value is an id.
fn record(element: Value, id: Option<Value>) -> Record {
    let mut record = match element {
        Value::Object(record) => record,
        Value::Array(mut pair) if pair.len() == 2 && pair[1].is_object() => {
            return record(pair.remove(1), pair.pop());
        }
        plain => Record::from_iter([("id".into(), plain)]),
    };
    for key in WRAPPERS {
        if record.get(key).is_some_and(Value::is_object)
            && let Some(Value::Object(inner)) = record.shift_remove(key)
        {
            // The rest of an element of Cytoscape's is about its drawing.
            if inner.contains_key("source") && !record.contains_key("source")
                || inner.contains_key("id") && !record.contains_key("id") && !record.contains_key("key")
            {
                record.retain(|key, _| END_KEYS.as_flattened().contains(&key.as_str()));
            }
            inner.into_iter().for_each(|(key, value)| _ = record.entry(key).or_insert(value));
        }
    }
    record.extend(id.map(|id| ("id".into(), id)));
    record
}

/// The two ends of each link. D3 puts whole nodes there once it has drawn them.
fn ends(links: &[Record]) -> Result<Vec<[Value; 2]>> {
    let end = |end: &Value| ["id", "index"].into_iter().find_map(|key| end.get(key)).unwrap_or(end).clone();
    let of_link = |(link, number): (&Record, usize)| {
        let get = |key| link.get(key).filter(|end| !end.is_null()).map(end);
        END_KEYS.into_iter().find_map(|[from, to]| Some([get(from)?, get(to)?])).ok_or_else(|| {
            refusal!("link {number} lacks a source or a target; its keys are {}", listed(link.keys()))
        })
    };
    links.iter().zip(1..).map(of_link).collect()
}

fn position(end: &Value, count: usize) -> Option<u32> {
    end.as_u64().filter(|&at| at < count as u64).map(|at| at as u32)
}

/// Takes the ids out of the nodes' records, and tells whether links give positions in place of ids.
fn name_nodes(elements: &mut Elements, nodes: &mut [Record], ends: &[[Value; 2]]) -> Result<bool> {
    let ids_under = |key: &str| {
        let ids: Vec<_> = nodes.iter().map(|node| node.get(key).map(spelled)).collect::<Option<_>>()?;
        Some(Ids::from_distinct(ids))
    };
    let mut ends = ends.as_flattened().iter();
    let is_named_by_links = |key: &&str| {
        ids_under(key)
            .and_then(std::result::Result::ok)
            .is_some_and(|ids| ends.clone().all(|end| ids.index(&spelled(end)).is_some()))
    };
    let linked = ID_KEYS.into_iter().find(is_named_by_links);
    let has_numeric_ids = nodes.iter().any(|node| node.get("id").is_some_and(Value::is_number));
    let by_position =
        linked.is_none() && !has_numeric_ids && ends.all(|end| position(end, nodes.len()).is_some());
    let is_usable = |key: &&str| ids_under(key).is_some_and(|ids| ids.is_ok() || *key == "id");
    let Some(key) = linked.or_else(|| ID_KEYS.into_iter().find(is_usable)) else {
        if !by_position {
            refuse!("its nodes have no ids, and its links give no positions; each node needs a key \"id\"");
        }
        elements.nodes = Ids::numbered(nodes.len());
        return Ok(true);
    };
    for (node, position) in nodes.iter_mut().zip(0..) {
        let id = spelled(&node.shift_remove(key).unwrap_or_default()).into_owned();
        if elements.nodes.insert(&id) != position {
            refuse!("two nodes have the id {}", shown(&id));
        }
    }
    // NetworkX repeats the id under these keys for Cytoscape.
    for key in ["name", "value"] {
        let is_id = |(node, id): (&Record, &str)| node.get(key).is_some_and(|value| spelled(value) == id);
        if nodes.iter().zip(elements.nodes.iter()).all(is_id) {
            nodes.iter_mut().for_each(|node| _ = node.shift_remove(key));
        }
    }
    Ok(by_position)
}

fn add_attributes(
    elements: &mut Elements,
    owner: Owner,
    row: u32,
    record: Record,
    nested: &mut Ids,
) -> Result<()> {
    for (name, value) in flattened(record)? {
        let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        if items.iter().any(|item| item.is_array() || item.is_object()) {
            nested.insert(&name);
        } else if !value.is_null() {
            let attribute = elements.of(owner).named(&name)?;
            attribute.is_list |= value.is_array();
            attribute.is_real |= value.is_f64();
            items.iter().for_each(|item| attribute.push(row, &spelled(item)));
        }
    }
    Ok(())
}
