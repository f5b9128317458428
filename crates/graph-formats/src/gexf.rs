//! GEXF, Gephi's format. Colours, sizes and places in the drawing are not read.

use std::collections::HashMap;

use nettention_events::notes::Note;
use nettention_events::shown;
use nettention_table_formats::Input;

use super::content::StatedGraph;
use super::elements::{Elements, Owner};
use super::xml::{self, Tag, Visitor};
use crate::{Options, Result};

/// An element that is not yet closed.
#[derive(Clone, Copy)]
enum Open {
    Declarations(Owner),
    Declaration(Owner, usize),
    Default(Owner, usize),
    /// A node or an edge, or a part of one.
    Element(Owner, u32),
    Other,
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    /// The position of each declared attribute, by its id.
    declared: HashMap<(Owner, String), usize>,
    /// An attribute that has several values for one node or edge.
    changing: Option<String>,
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let mut parser = Parser::default();
    xml::walk(&xml::text(input, options)?, &mut parser)?;
    if let Some(name) = parser.changing {
        parser.elements.notes.push(Note::warning(format_args!(
            "attributes such as {} change over time, and only their last values are read",
            shown(&name)
        )));
    }
    parser.elements.finish(input, options)
}

/// Whether edges of this `type` are directed, if it says.
fn direction(word: &str) -> Option<bool> {
    match &*word.to_ascii_lowercase() {
        "directed" => Some(true),
        "undirected" | "mutual" => Some(false),
        _ => None,
    }
}

impl Parser {
    fn declare(&mut self, tag: &Tag, owner: Owner) -> Result<Open> {
        let (id, kind) = (tag.required("id")?, tag.get("type")?.unwrap_or_default());
        let title = tag.get("title")?.unwrap_or(id.clone());
        let position =
            self.elements.of(owner).position(if title == "networkx_key" { "key" } else { &title })?;
        let attribute = self.elements.of(owner).at(position);
        attribute.is_real |= matches!(&*kind, "float" | "double" | "bigdecimal");
        attribute.is_list |= kind.starts_with("list");
        self.declared.insert((owner, id.into()), position);
        Ok(Open::Declaration(owner, position))
    }

    fn node(&mut self, tag: &Tag) -> Result<Open> {
        let id = tag.required("id")?;
        let node = self.elements.nodes.insert(&id);
        // NetworkX repeats the id there.
        if let Some(label) = tag.get("label")?.filter(|label| *label != id) {
            self.elements.of_nodes.named("label")?.push(node, &label);
        }
        Ok(Open::Element(Owner::Node, node))
    }

    fn edge(&mut self, tag: &Tag) -> Result<Open> {
        let from = self.elements.nodes.insert(&tag.required("source")?);
        let to = self.elements.nodes.insert(&tag.required("target")?);
        let own = tag.get("type")?.and_then(|word| direction(&word));
        let row = self.elements.edge(from, to, 1.0, own.or(self.elements.directed));
        // NetworkX puts an attribute called `type` in the place of the direction.
        let stray = own.is_none().then_some(("type", "type"));
        let names = [
            ("weight", "weight"),
            ("kind", "type"),
            ("label", "label"),
            ("start", "time"),
            ("timestamp", "time"),
        ];
        for (written, name) in names.into_iter().chain(stray) {
            if let Some(value) = tag.get(written)? {
                let attribute = self.elements.of_edges.named(name)?;
                if name == "weight" {
                    // Gephi leaves out the weights that are 1.
                    (attribute.is_real, attribute.default) = (true, "1".into());
                }
                attribute.push(row, &value);
            }
        }
        Ok(Open::Element(Owner::Edge, row))
    }

    fn value(&mut self, tag: &Tag, owner: Owner, row: u32) -> Result<()> {
        // Version 1.0 has `id` in the place of `for`.
        let id = tag.get("id")?.map_or_else(|| tag.required("for"), Ok)?;
        let (value, is_dated) =
            (tag.required("value")?, tag.get("start")?.or(tag.get("timestamp")?).is_some());
        let position = match self.declared.get(&(owner, id.to_string())) {
            Some(&position) => position,
            None => self.elements.of(owner).position(&id)?,
        };
        if is_dated && self.changing.is_none() && self.elements.of(owner).at(position).ends_in(row) {
            self.changing = Some(self.elements.of(owner).name(position).into());
        }
        let attribute = self.elements.of(owner).at(position);
        if attribute.is_list {
            items(&value).for_each(|item| attribute.push(row, item));
        } else {
            attribute.push(row, &value);
        }
        Ok(())
    }
}

/// The items of `[a, b]`, or before version 1.3 of `a|b`, `a;b` or `a,b`.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let inner = list.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let separator =
        ['|', ';'].into_iter().find(|&mark| inner.is_none() && list.contains(mark)).unwrap_or(',');
    let items = inner.unwrap_or(list).split(separator).map(|item| item.trim().trim_matches(['"', '\'']));
    items.filter(|item| !item.is_empty())
}

impl Visitor for Parser {
    type Open = Open;

    fn start(&mut self, tag: &Tag, within: &[Open]) -> Result<Open> {
        Ok(match (tag.name(), within.last().copied()) {
            ("graph", _) => {
                self.elements.directed = tag.get("defaultedgetype")?.and_then(|word| direction(&word));
                Open::Other
            }
            ("attributes", _) => match tag.get("class")?.as_deref() {
                Some("node") => Open::Declarations(Owner::Node),
                Some("edge") => Open::Declarations(Owner::Edge),
                _ => Open::Other,
            },
            ("attribute", Some(Open::Declarations(owner))) => self.declare(tag, owner)?,
            ("default", Some(Open::Declaration(owner, position))) => Open::Default(owner, position),
            ("node", _) => self.node(tag)?,
            ("edge", _) => self.edge(tag)?,
            ("attvalues" | "spells", Some(element @ Open::Element(..))) => element,
            ("attvalue", Some(Open::Element(owner, row))) => {
                self.value(tag, owner, row)?;
                Open::Other
            }
            ("spell", Some(Open::Element(Owner::Edge, row))) => {
                let times = self.elements.of_edges.named("time")?;
                if let Some(time) =
                    tag.get("start")?.or(tag.get("timestamp")?).filter(|_| !times.ends_in(row))
                {
                    times.push(row, &time);
                }
                Open::Other
            }
            _ => Open::Other,
        })
    }

    fn end(&mut self, element: Open, text: &str, _: &[Open]) -> Result<()> {
        if let Open::Default(owner, position) = element {
            self.elements.of(owner).at(position).default = text.into();
        }
        Ok(())
    }
}
