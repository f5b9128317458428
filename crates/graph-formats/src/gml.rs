//! GML, the Graph Modelling Language: nested lists of keys and values.

use nettention_events::notes::Note;
use nettention_events::{refusal, refuse, shown};
use nettention_table_formats::{Input, limits, line_at};

use super::content::StatedGraph;
use super::elements::{Elements, Owner};
use super::words::unescaped;
use crate::{Error, Options, Result};

/// What only describes the drawing.
const DRAWING: [&str; 4] = ["graphics", "LabelGraphics", "edgeAnchor", "root_index"];
/// NetworkX writes this before the item of a list that has only one.
const LIST_START: &str = "_networkx_list_start";

#[derive(Clone, Copy)]
enum Value<'a> {
    /// A number, without quotes.
    Bare(&'a str),
    Quoted(&'a str),
    /// The pairs that follow are inside it.
    List,
}

/// The rest of the file.
struct Pairs<'a>(&'a str);

impl<'a> Pairs<'a> {
    fn skip_spaces(&mut self) {
        self.0 = self.0.trim_start();
        while self.0.starts_with('#') {
            self.0 = self.0.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
    }

    fn word(&mut self) -> &'a str {
        let end = self.0.find(|c: char| c.is_whitespace() || "[]\"".contains(c)).unwrap_or(self.0.len());
        let word;
        (word, self.0) = self.0.split_at(end);
        word
    }

    fn take(&mut self, mark: char) -> bool {
        self.skip_spaces();
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    /// The next pair, or `None` at the end of a list.
    fn next(&mut self) -> Result<Option<(&'a str, Value<'a>)>> {
        if self.take(']') {
            return Ok(None);
        }
        let key = self.word();
        if self.0.is_empty() {
            return Err(Error::damaged("a list never closes"));
        }
        if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            refuse!(
                "{} stands where a key should; text needs quotes",
                shown(if key.is_empty() { self.0 } else { key })
            );
        }
        let value = if self.take('[') {
            Value::List
        } else if self.take('"') {
            let text;
            (text, self.0) = self.0.split_once('"').ok_or_else(|| Error::damaged("a quote never closes"))?;
            Value::Quoted(text)
        } else {
            match self.word() {
                "" if self.0.is_empty() => return Err(Error::damaged("a list never closes")),
                "" => refuse!("the key {} has no value", shown(key)),
                word => Value::Bare(word),
            }
        };
        Ok(Some((key, value)))
    }

    fn skip_list(&mut self) -> Result<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()? {
                Some((_, Value::List)) => depth += 1,
                Some(_) => {}
                None => depth -= 1,
            }
        }
        Ok(())
    }

    /// The plain values up to the end of a list. Those of an inner list `a` are called `a.x`. `size` is their memory.
    fn flatten(
        &mut self,
        prefix: &str,
        depth: usize,
        fields: &mut Vec<(String, Value<'a>)>,
        size: &mut usize,
    ) -> Result<()> {
        if depth > limits::DEPTH || prefix.len() > 1024 {
            refuse!("lists nest past the limit of {} levels or 1024 bytes of keys", limits::DEPTH);
        }
        while let Some((key, value)) = self.next()? {
            *size += size_of::<(String, Value)>() + prefix.len() + key.len();
            if *size > limits::ROW_BYTES {
                refuse!(
                    "the values of one node or edge are past the limit of {} MiB",
                    limits::ROW_BYTES >> 20
                );
            }
            match value {
                Value::List if DRAWING.contains(&key) => self.skip_list()?,
                Value::List => self.flatten(&format!("{prefix}{key}."), depth + 1, fields, size)?,
                _ if DRAWING.contains(&key) => {}
                _ => fields.push((format!("{prefix}{key}"), value)),
            }
        }
        Ok(())
    }
}

/// Whether a graph opens after at most a few pairs such as `Creator "..."`.
pub(super) fn starts(text: &str) -> bool {
    let mut pairs = Pairs(text);
    let mut pairs = std::iter::from_fn(|| pairs.next().ok().flatten()).take(8);
    pairs.find(|pair| matches!(pair.1, Value::List)).is_some_and(|pair| pair.0.eq_ignore_ascii_case("graph"))
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let text = input.text(&options.table)?;
    let mut parser = Parser { pairs: Pairs(&text), elements: Elements::default(), is_listed: Vec::new() };
    parser.file().map_err(|error| error.at(line_at(&text, text.len() - parser.pairs.0.len())))?;
    parser.elements.finish(input, options)
}

struct Parser<'a> {
    pairs: Pairs<'a>,
    elements: Elements,
    /// For each node, whether it has had its own entry.
    is_listed: Vec<bool>,
}

impl Parser<'_> {
    fn file(&mut self) -> Result<()> {
        let (mut graphs, mut is_igraph) = (0, false);
        loop {
            self.pairs.skip_spaces();
            if self.pairs.0.is_empty() {
                break;
            }
            match self.pairs.next()? {
                Some((key, Value::List)) if key.eq_ignore_ascii_case("graph") && graphs == 0 => {
                    self.graph()?;
                    graphs = 1;
                }
                Some((key, Value::List)) => {
                    self.pairs.skip_list()?;
                    graphs += usize::from(key.eq_ignore_ascii_case("graph"));
                }
                Some(("Creator", Value::Quoted(creator))) => is_igraph = creator.starts_with("igraph"),
                Some(_) => {}
                None => refuse!("a bracket closes no list"),
            }
        }
        match graphs {
            0 => refuse!("this is not GML, which has a list `graph [ ... ]`"),
            1 => {}
            _ => self
                .elements
                .notes
                .push(Note::warning(format_args!("only the first of its {graphs} graphs is read"))),
        }
        if self.elements.nodes.iter().all(|id| id.parse::<i64>().is_ok()) {
            let [first, second] = if is_igraph { ["name", "label"] } else { ["label", "name"] };
            self.elements.named_by =
                Some(if self.elements.of_nodes.named(first)?.is_empty() { second } else { first });
        }
        Ok(())
    }

    fn graph(&mut self) -> Result<()> {
        let mut directed = false;
        while let Some((key, value)) = self.pairs.next()? {
            match (&*key.to_ascii_lowercase(), value) {
                ("node", Value::List) => self.element(Owner::Node)?,
                ("edge", Value::List) => self.element(Owner::Edge)?,
                (_, Value::List) => self.pairs.skip_list()?,
                ("directed", Value::Bare(flag) | Value::Quoted(flag)) => {
                    directed = flag == "1" || flag.eq_ignore_ascii_case("true");
                }
                _ => {}
            }
        }
        self.elements.direct(Some(directed));
        self.is_listed.resize(self.elements.nodes.len(), false);
        match self.is_listed.iter().position(|listed| !listed).filter(|_| self.is_listed.contains(&true)) {
            Some(node) => refuse!(
                "an edge names the id {}, which no node has",
                shown(self.elements.nodes.name(node as u32))
            ),
            None => Ok(()),
        }
    }

    fn element(&mut self, owner: Owner) -> Result<()> {
        let mut fields = Vec::new();
        self.pairs.flatten("", 0, &mut fields, &mut 0)?;
        let mut node =
            |key: &str| match fields.iter().position(|field| field.0 == key).map(|at| fields.remove(at).1) {
                Some(Value::Bare(id) | Value::Quoted(id)) => Ok(self.elements.nodes.insert(&unescaped(id))),
                _ => Err(refusal!("the {} has no {key}", if owner == Owner::Node { "node" } else { "edge" })),
            };
        let row = if owner == Owner::Node {
            let node = node("id")?;
            self.is_listed.resize(self.elements.nodes.len(), false);
            if std::mem::replace(&mut self.is_listed[node as usize], true) {
                refuse!("two nodes have the id {}", shown(self.elements.nodes.name(node)));
            }
            node
        } else {
            let (from, to) = (node("source")?, node("target")?);
            self.elements.edge(from, to, 1.0, None)
        };
        for (key, value) in fields.iter().filter(|field| field.0 != "id") {
            let attribute = self.elements.of(owner).named(key)?;
            attribute.is_list |= attribute.ends_in(row);
            match *value {
                Value::Quoted(LIST_START | "[]" | "()") => attribute.is_list = true,
                Value::Quoted(text) => attribute.push(row, &unescaped(text)),
                Value::Bare(number) => {
                    attribute.is_real |= number.contains('.');
                    attribute.push(row, number);
                }
                Value::List => {}
            }
        }
        Ok(())
    }
}
