//! GraphML, with the attributes of nodes and the weights of edges.

use std::collections::HashMap;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table, fold};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::content::StatedGraph;
use crate::error::{listed, refusal, refuse, shown};
use crate::input::line_at;
use crate::named_table::{Key as Rows, NamedTable};
use crate::{Error, ReadOptions, Result, limits};

/// A declared attribute.
struct Key {
    name: String,
    is_for_nodes: bool,
    is_for_edges: bool,
    is_number: bool,
    default: String,
    /// By node.
    values: Vec<(u32, String)>,
}

/// An element that is not yet closed.
enum Open {
    Key,
    Default,
    Node(u32),
    Edge { from: u32, to: u32, weight: Option<String> },
    Data(Option<usize>),
    Other,
}

struct Parser<'a> {
    options: &'a ReadOptions,
    graph: StatedGraph,
    keys: Vec<Key>,
    key_positions: HashMap<String, usize>,
    weight_key: Option<usize>,
    open: Vec<Open>,
    text: String,
    graphs: usize,
}

pub(super) fn read(name: &str, text: &str, options: &ReadOptions) -> Result<StatedGraph> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (keys, key_positions, open) = Default::default();
    let mut parser = Parser {
        options,
        graph: StatedGraph::default(),
        keys,
        key_positions,
        weight_key: None,
        open,
        text: String::new(),
        graphs: 0,
    };
    loop {
        let handled = match reader.read_event() {
            Ok(Event::Eof) => return parser.finish(name, text.len()),
            Ok(event) => parser.handle(event),
            Err(error) => Err(Error::damaged(error)),
        };
        handled.map_err(|error| error.at(line_at(text, reader.buffer_position() as usize)))?;
    }
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(found) = element.try_get_attribute(name).map_err(Error::damaged)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(Error::damaged)?.into()))
}

impl Parser<'_> {
    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Start(_) if self.open.len() >= limits::DEPTH => {
                refuse!("elements nest past the limit of {}", limits::DEPTH)
            }
            Event::Start(element) => {
                let open = self.start(&element)?;
                self.open.push(open);
            }
            Event::End(_) => self.end()?,
            Event::Text(text) => self.text.push_str(&text.xml10_content()),
            Event::CData(text) => self.text.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let spelled = format!("&{};", name.xml10_content());
                self.text.push_str(&quick_xml::escape::unescape(&spelled).map_err(Error::damaged)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, element: &BytesStart) -> Result<Open> {
        let name = element.local_name().into_inner();
        let required = |wanted| {
            attribute(element, wanted)?.ok_or_else(|| Error::new(format_args!("<{name}> has no {wanted}")))
        };
        if self.open.iter().any(|open| matches!(open, Open::Data(_))) {
            return Ok(Open::Other);
        }
        self.text.clear();
        Ok(match name {
            _ if self.open.is_empty() && name != "graphml" => {
                refuse!("this XML is {}, and only GraphML is read", shown(name))
            }
            "key" => self.declare(required("id")?, element)?,
            "default" if matches!(self.open.last(), Some(Open::Key)) => Open::Default,
            "graph" if self.open.len() == 1 => {
                self.graphs += 1;
                self.graph.directed = attribute(element, "edgedefault")?.map(|way| way != "undirected");
                Open::Other
            }
            "node" => Open::Node(self.graph.nodes.insert(&required("id")?)),
            "edge" => {
                let (from, to) = (
                    self.graph.nodes.insert(&required("source")?),
                    self.graph.nodes.insert(&required("target")?),
                );
                Open::Edge { from, to, weight: attribute(element, "weight")? }
            }
            "hyperedge" => refuse!("hyperedges are not read"),
            "data" => {
                let id = required("key")?;
                if !self.key_positions.contains_key(&id) {
                    self.declare(id.clone(), element)?;
                }
                Open::Data(self.key_positions.get(&id).copied())
            }
            _ => Open::Other,
        })
    }

    fn declare(&mut self, id: String, element: &BytesStart) -> Result<Open> {
        limits::check_cells(0, self.keys.len(), 0)?;
        let (domain, kind) = (attribute(element, "for")?, attribute(element, "attr.type")?);
        let is_for = |what| domain.as_deref().is_none_or(|domain| domain == what || domain == "all");
        let key = Key {
            name: attribute(element, "attr.name")?.unwrap_or_else(|| id.clone()),
            // yEd keeps its drawings in keys.
            is_for_nodes: is_for("node") && attribute(element, "yfiles.type")?.is_none(),
            is_for_edges: is_for("edge"),
            is_number: matches!(kind.as_deref(), Some("float" | "double")),
            default: String::new(),
            values: Vec::new(),
        };
        if self.is_weight(&key) {
            self.weight_key.get_or_insert(self.keys.len());
        }
        self.key_positions.insert(id, self.keys.len());
        self.keys.push(key);
        Ok(Open::Key)
    }

    fn is_weight(&self, key: &Key) -> bool {
        key.is_for_edges && fold(&key.name) == fold(self.options.weight.as_deref().unwrap_or("weight"))
    }

    fn end(&mut self) -> Result<()> {
        match self.open.pop() {
            Some(Open::Default) => {
                self.keys.last_mut().into_iter().for_each(|key| key.default = self.text.trim().into())
            }
            Some(Open::Data(Some(key))) => {
                let (is_weight, text) = (self.is_weight(&self.keys[key]), self.text.trim().to_owned());
                match self.open.last_mut() {
                    Some(Open::Node(node)) if self.keys[key].is_for_nodes => {
                        self.keys[key].values.push((*node, text))
                    }
                    Some(Open::Edge { weight, .. }) if is_weight => *weight = Some(text),
                    _ => {}
                }
            }
            Some(Open::Edge { from, to, weight }) => {
                let cell = weight.as_deref().or(self.weight_key.map(|key| self.keys[key].default.as_str()));
                let cell = cell.filter(|cell| !cell.is_empty() && !self.options.unweighted).unwrap_or("1");
                let Ok(weight) = cell.parse() else {
                    return Err(refusal!("weight {} is not a number", shown(cell))
                        .advise([Choice::Switch("unweighted", true)], "leaves weights out"));
                };
                self.graph.edges.push((from, to, weight));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self, name: &str, bytes: usize) -> Result<StatedGraph> {
        if !self.open.is_empty() {
            return Err(Error::damaged("an element never closes"));
        }
        if let (Some(wanted), None) = (&self.options.weight, self.weight_key) {
            let known = listed(self.keys.iter().filter(|key| key.is_for_edges).map(|key| &key.name));
            return Err(refusal!("edges have no attribute {}; theirs are {known}", shown(wanted))
                .advise([Choice::Any("weight")], "names one of them"));
        }
        if self.graphs > 1 {
            self.graph.notes.push(Note::warning(format_args!("its {} graphs are read as one", self.graphs)));
        }
        // NetworkX declares one key for each type that an attribute's values have.
        let mut used: Vec<(usize, &Key)> = self.keys.iter().enumerate().collect();
        used.retain(|(_, key)| {
            !key.values.is_empty() || key.is_for_nodes && !key.is_for_edges && !key.default.is_empty()
        });
        used.sort_by_key(|(_, key)| &key.name);
        let mut groups: Vec<_> = used.chunk_by(|a, b| a.1.name == b.1.name).collect();
        groups.sort_by_key(|group| group[0].0);
        let nodes = self.graph.nodes.len();
        limits::check_cells(nodes, groups.len(), bytes)?;
        if !groups.is_empty() {
            let columns = groups.iter().map(|group| column(group, nodes)).collect::<Result<_>>()?;
            let table = Table::new(columns)?.separated_by(b',');
            self.graph.node_tables.push(NamedTable::new(name, table).keyed(Rows::Position));
        }
        Ok(self.graph)
    }
}

/// The values of the keys that share one name.
fn column(keys: &[(usize, &Key)], nodes: usize) -> Result<Column> {
    let first = keys[0].1;
    limits::check_unpacked(first.default.len() as u64 * nodes as u64, nodes)?;
    let mut cells = vec![first.default.as_str(); nodes];
    keys.iter().flat_map(|(_, key)| &key.values).for_each(|(node, value)| cells[*node as usize] = value);
    let number = |cell: &&str| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
    let numbers = first.is_number.then(|| cells.iter().map(number).collect()).flatten();
    Ok(numbers
        .map_or_else(|| Column::text(&first.name, &cells), |numbers| Column::numbers(&first.name, numbers)))
}
