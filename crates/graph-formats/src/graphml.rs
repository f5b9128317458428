//! GraphML, as NetworkX, igraph, Gephi and yEd write it.

use std::collections::HashMap;

use nettention_events::notes::Note;
use nettention_events::{refuse, shown};
use nettention_table_formats::Input;

use super::content::StatedGraph;
use super::elements::{Elements, Owner};
use super::xml::{self, Tag, Visitor};
use crate::{Options, Result};

/// The attribute that the labels in a yEd drawing become.
const DRAWN_LABEL: &str = "label";

/// An element that is not yet closed.
enum Open {
    /// The attributes that it declares.
    Key(Vec<(Owner, usize)>),
    Default,
    /// The direction of its edges.
    Graph(Option<bool>),
    Element(Owner, u32),
    /// The value of an attribute.
    Data(Owner, usize, u32),
    /// yEd's picture of a node.
    Drawing(u32),
    DrawnLabel(u32),
    /// Its content is not read.
    Closed,
    Other,
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    /// The attribute of each key, or `None` for yEd's drawings. A key of nodes may share its id with one of edges.
    keys: HashMap<(Owner, String), Option<usize>>,
    /// The defaults of keys for both nodes and edges, which count once the key is used.
    shared_defaults: HashMap<(Owner, usize), String>,
    drawn_labels: Vec<(u32, String)>,
    graphs: usize,
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let mut parser = Parser::default();
    xml::walk(&xml::text(input, options)?, &mut parser)?;
    let Parser { mut elements, keys, drawn_labels, graphs, .. } = parser;
    if graphs > 1 {
        elements.notes.push(Note::warning(format_args!("its {graphs} graphs are read as one")));
    }
    // igraph and yEd number their nodes n0, n1 and so on, or n0::n1 within a group.
    let is_serial = |id: &str| {
        id.split("::").all(|part| part.strip_prefix('n').is_some_and(|number| number.parse::<u32>().is_ok()))
    };
    if elements.nodes.iter().all(is_serial) {
        if ["v_name", "name"].iter().any(|id| keys.contains_key(&(Owner::Node, (*id).into()))) {
            (elements.named_by, elements.keeps_names) = (Some("name"), true);
        } else if !drawn_labels.is_empty() && elements.of_nodes.named(DRAWN_LABEL)?.is_empty() {
            let labels = elements.of_nodes.named(DRAWN_LABEL)?;
            drawn_labels.iter().rev().for_each(|(node, label)| labels.push(*node, label));
            elements.named_by = Some(DRAWN_LABEL);
        }
    }
    elements.finish(input, options)
}

impl Parser {
    /// NetworkX declares one key for each type that an attribute's values have, so keys of one name are one attribute.
    fn declare(&mut self, tag: &Tag) -> Result<Open> {
        let (id, domain) = (tag.required("id")?, tag.get("for")?);
        let name = tag.get("attr.name")?.unwrap_or(id.clone());
        let owners: &[Owner] = match domain.as_deref() {
            Some("node") => &[Owner::Node],
            Some("edge") => &[Owner::Edge],
            Some("all") | None => &[Owner::Node, Owner::Edge],
            Some(_) => &[],
        };
        let is_drawing = tag.get("yfiles.type")?.is_some();
        let is_real = matches!(tag.get("attr.type")?.as_deref(), Some("float" | "double"));
        let mut declared = Vec::new();
        for &owner in owners {
            let position = (!is_drawing).then(|| self.elements.of(owner).position(&name)).transpose()?;
            if let Some(position) = position {
                self.elements.of(owner).at(position).is_real |= is_real;
                declared.push((owner, position));
            }
            self.keys.insert((owner, id.to_string()), position);
        }
        Ok(Open::Key(declared))
    }

    fn edge(&mut self, tag: &Tag, within: &[Open]) -> Result<Open> {
        let from = self.elements.nodes.insert(&tag.required("source")?);
        let to = self.elements.nodes.insert(&tag.required("target")?);
        let usual =
            within.iter().rev().find_map(|open| if let Open::Graph(way) = open { *way } else { None });
        let own = tag.get("directed")?.map(|flag| flag.eq_ignore_ascii_case("true") || flag == "1");
        let row = self.elements.edge(from, to, 1.0, own.or(usual));
        if let Some(weight) = tag.get("weight")? {
            self.elements.of_edges.named("weight")?.push(row, &weight);
        }
        Ok(Open::Element(Owner::Edge, row))
    }

    fn data(&mut self, tag: &Tag, owner: Owner, row: u32) -> Result<Open> {
        let key = (owner, tag.required("key")?.into_owned());
        let position = match self.keys.get(&key) {
            Some(Some(position)) => *position,
            Some(None) if owner == Owner::Node => return Ok(Open::Drawing(row)),
            Some(None) => return Ok(Open::Closed),
            // Neo4j declares no keys.
            None => self.elements.of(owner).position(&key.1)?,
        };
        if let Some(default) = self.shared_defaults.remove(&(owner, position)) {
            self.elements.of(owner).at(position).default = default;
        }
        Ok(Open::Data(owner, position, row))
    }
}

impl Visitor for Parser {
    type Open = Open;

    fn start(&mut self, tag: &Tag, within: &[Open]) -> Result<Open> {
        Ok(match (tag.name(), within.last()) {
            (name, None) if name != "graphml" => refuse!("this XML is {}, and not GraphML", shown(name)),
            ("NodeLabel", Some(&Open::Drawing(node))) => Open::DrawnLabel(node),
            (_, Some(&Open::Drawing(node))) => Open::Drawing(node),
            (_, Some(Open::Data(..) | Open::DrawnLabel(_) | Open::Default | Open::Closed)) => Open::Closed,
            ("key", _) => self.declare(tag)?,
            ("default", Some(Open::Key(_))) => Open::Default,
            ("graph", _) => {
                let directed = tag.get("edgedefault")?.map(|way| way != "undirected");
                if within.len() == 1 {
                    (self.graphs, self.elements.directed) = (self.graphs + 1, directed);
                }
                Open::Graph(directed)
            }
            ("node", _) => Open::Element(Owner::Node, self.elements.nodes.insert(&tag.required("id")?)),
            ("edge", _) => self.edge(tag, within)?,
            ("hyperedge", _) => refuse!("hyperedges are not read"),
            ("data", Some(&Open::Element(owner, row))) => self.data(tag, owner, row)?,
            ("data", _) => Open::Closed,
            _ => Open::Other,
        })
    }

    fn end(&mut self, element: Open, text: &str, within: &[Open]) -> Result<()> {
        match (element, within.last()) {
            (Open::Default, Some(Open::Key(declared))) => match declared[..] {
                [(owner, position)] => self.elements.of(owner).at(position).default = text.into(),
                _ => self.shared_defaults.extend(declared.iter().map(|&key| (key, text.into()))),
            },
            (Open::Data(owner, position, row), _) => self.elements.of(owner).at(position).push(row, text),
            (Open::DrawnLabel(node), _) if !text.is_empty() => self.drawn_labels.push((node, text.into())),
            _ => {}
        }
        Ok(())
    }
}
