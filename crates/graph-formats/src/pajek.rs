//! Pajek's networks, and its projects with partitions and vectors.

use std::collections::HashMap;

use nettention_events::notes::Note;
use nettention_events::{refusal, refuse, shown};
use nettention_graph::Ids;
use nettention_table_formats::{Input, limits};

use super::content::StatedGraph;
use super::elements::{Elements, Owner};
use super::words::{self, node_number, unescaped, weight};
use crate::{Error, Options, Result};

/// Each edge holds a copy of the name.
const LONGEST_RELATION: usize = 256;
const SHAPES: [&str; 9] =
    ["ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"];
/// The keys that only describe the drawing.
const DRAWING: [&str; 30] = [
    "ic", "bc", "bw", "lc", "la", "lr", "lphi", "fos", "font", "x_fact", "y_fact", "s_size", "phi", "r", "q",
    "sh", "url", "w", "c", "p", "s", "a", "ap", "lp", "h1", "h2", "a1", "a2", "k1", "k2",
];

/// What the lines after a heading are.
enum Section {
    Vertices,
    Pairs {
        directed: bool,
    },
    Lists {
        directed: bool,
    },
    /// Its cells so far, and those that are not zero.
    Matrix {
        cells: usize,
        entries: Vec<(u32, u32, f32)>,
    },
    /// One value for each node: the attribute, and the next node.
    Values {
        attribute: usize,
        node: u32,
    },
    Skipped,
}

struct Parser {
    elements: Elements,
    section: Section,
    /// The number of the first vertex. Some programs start at 0.
    first: Option<usize>,
    has_vertices: bool,
    /// The name of the section's edges.
    relation: Option<String>,
    /// The names that headings gave to numbered relations.
    relations: HashMap<String, String>,
    bytes: usize,
}

fn content(text: &str) -> impl Iterator<Item = (&str, usize)> {
    words::lines(text).filter(|(line, _)| !line.starts_with(['%', '#']) && !line.starts_with("/*"))
}

fn split(line: &str) -> impl Iterator<Item = &str> + Clone {
    words::words(line, char::is_whitespace)
}

pub(super) fn starts(text: &str) -> bool {
    let first = content(text).next().and_then(|(line, _)| split(line).next());
    first.is_some_and(|word| ["*vertices", "*network"].contains(&&*word.to_ascii_lowercase()))
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let text = input.text(&options.table)?;
    let mut parser = Parser {
        elements: Elements::default(),
        section: Section::Skipped,
        first: None,
        has_vertices: false,
        relation: None,
        relations: HashMap::new(),
        bytes: text.len(),
    };
    for (line, number) in content(&text) {
        let heading = line.strip_prefix('*');
        if parser.has_vertices
            && heading.and_then(|rest| rest.get(..7)).is_some_and(|word| word.eq_ignore_ascii_case("network"))
        {
            parser
                .elements
                .notes
                .push(Note::warning(format_args!("only the first network is read, up to line {number}")));
            break;
        }
        match heading {
            Some(heading) => parser.heading(heading),
            None => parser.line(line),
        }
        .map_err(|error| error.at(number))?;
    }
    parser.end_section()?;
    parser.elements.named_by = Some("label");
    parser.elements.finish(input, options)
}

impl Parser {
    fn heading(&mut self, line: &str) -> Result<()> {
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        let word = word.to_ascii_lowercase();
        if word == "vertices"
            && self.has_vertices
            && matches!(self.section, Section::Values { .. } | Section::Skipped)
        {
            return Ok(());
        }
        self.end_section()?;
        self.section = match &*word {
            "vertices" if !self.has_vertices => self.declare(rest)?,
            "network" | "description" => Section::Skipped,
            _ if !self.has_vertices => refuse!("*Vertices must come before {}", shown(line)),
            "arcs" | "edges" => Section::Pairs { directed: word == "arcs" },
            "arcslist" | "edgeslist" => Section::Lists { directed: word == "arcslist" },
            "matrix" => Section::Matrix { cells: 0, entries: Vec::new() },
            "partition" | "vector" => {
                let name =
                    Some(rest.trim().trim_matches('"')).filter(|name| !name.is_empty()).unwrap_or(&word);
                let name = name.strip_suffix(".clu").or(name.strip_suffix(".vec")).unwrap_or(name);
                let attribute = self.elements.of_nodes.position(name)?;
                self.elements.of_nodes.at(attribute).is_real = word == "vector";
                Section::Values { attribute, node: 0 }
            }
            "permutation" | "cluster" | "hierarchy" => Section::Skipped,
            _ => refuse!("the section {} is not read", shown(line)),
        };
        // `*Arcs :2 "coal"`
        let mut words = split(rest.trim_start().strip_prefix(':').unwrap_or_default());
        self.relation = words.next().map(|number| {
            self.relations.extend(words.next().map(|name| (number.into(), unescaped(name).into())));
            self.relation_name(number)
        });
        if self.relation.as_ref().is_some_and(|name| name.len() > LONGEST_RELATION) {
            refuse!("the name of the relation is past the limit of {LONGEST_RELATION} bytes");
        }
        Ok(())
    }

    fn relation_name(&self, number: &str) -> String {
        self.relations.get(number).map_or(number, String::as_str).into()
    }

    /// `*Vertices 8`, or `*Vertices 8 3` if the first three are of one kind and the rest of another.
    fn declare(&mut self, sizes: &str) -> Result<Section> {
        let mut numbers = split(sizes).map(|word| word.parse::<usize>().ok());
        let Some(Some(count)) = numbers.next() else { refuse!("*Vertices must be followed by their number") };
        limits::check_shape(count, count, self.bytes / 2)?;
        self.elements.first_mode = numbers.next().flatten().filter(|first| (1..count).contains(first));
        self.elements.nodes = Ids::from_distinct((1..=count).map(|number| number.to_string()))?;
        self.has_vertices = true;
        Ok(Section::Vertices)
    }

    fn node(&self, word: Option<&str>) -> Result<u32> {
        let word = word.ok_or_else(|| refusal!("an edge needs two nodes"))?;
        node_number(word, self.first.unwrap_or(1), self.elements.nodes.len())
    }

    /// The shape of a matrix, and the node of its first column.
    fn shape(&self) -> (usize, usize, usize) {
        let count = self.elements.nodes.len();
        self.elements.first_mode.map_or((count, count, 0), |first| (first, count - first, first))
    }

    fn line(&mut self, line: &str) -> Result<()> {
        let (mut words, (_, width, offset)) = (split(line).peekable(), self.shape());
        match &mut self.section {
            Section::Vertices => self.vertex(words)?,
            &mut Section::Pairs { directed } => {
                let own = words.next_if(|word| word.ends_with(':'));
                let relation = own.map(|number| self.relation_name(number.trim_end_matches(':')));
                let (from, to) = (self.node(words.next())?, self.node(words.next())?);
                // A key may follow at once, but a lone word can only be meant as the weight.
                let is_last = words.clone().nth(1).is_none();
                let value =
                    words.next_if(|word| !word.starts_with('[') && (is_last || word.parse::<f32>().is_ok()));
                let row = self.edge(from, to, value.map_or(Ok(1.0), weight)?, directed, relation)?;
                self.keyed_values(Owner::Edge, row, words)?;
            }
            &mut Section::Lists { directed } => {
                let from = self.node(words.next())?;
                for word in words {
                    self.edge(from, self.node(Some(word.trim_start_matches('-')))?, 1.0, directed, None)?;
                }
            }
            Section::Matrix { cells, entries } => {
                for word in words {
                    let (value, row, column) = (weight(word)?, *cells / width.max(1), *cells % width.max(1));
                    entries.extend((value != 0.0).then_some((row as u32, (offset + column) as u32, value)));
                    *cells += 1;
                }
            }
            Section::Values { attribute, node } => {
                for word in words {
                    if *node as usize == self.elements.nodes.len() {
                        refuse!("it has more values than the network has vertices");
                    }
                    self.elements.of_nodes.at(*attribute).push(*node, word);
                    *node += 1;
                }
            }
            Section::Skipped => {}
        }
        Ok(())
    }

    /// `3 "Tar Barge" 0.1 0.8 0.5 box ic Red`
    fn vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        let number = words.next();
        if self.first.is_none() && number == Some("0") {
            self.elements.nodes = Ids::numbered(self.elements.nodes.len());
        }
        self.first.get_or_insert(usize::from(number != Some("0")));
        let node = self.node(number)?;
        if let Some(label) = words.next() {
            self.elements.of_nodes.named("label")?.push(node, &unescaped(label));
        }
        let mut rest = words.skip_while(|word| word.parse::<f64>().is_ok()).peekable();
        rest.next_if(|word| SHAPES.contains(&&*word.to_ascii_lowercase()));
        self.keyed_values(Owner::Node, node, rest)
    }

    /// NetworkX writes attributes among the keys of the drawing. Spans of time, such as `[5-10]`, are left out.
    fn keyed_values<'a>(
        &mut self,
        owner: Owner,
        row: u32,
        words: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let mut words = words.take_while(|word| {
            !(word.starts_with('[') && word[1..].starts_with(|c: char| c.is_ascii_digit()))
        });
        while let (Some(key), Some(value)) = (words.next(), words.next()) {
            if !DRAWING.contains(&&*key.to_ascii_lowercase()) {
                let name = if key == "l" { "label" } else { key };
                self.elements.of(owner).named(name)?.push(row, &unescaped(value));
            }
        }
        Ok(())
    }

    fn edge(
        &mut self,
        from: u32,
        to: u32,
        weight: f32,
        directed: bool,
        relation: Option<String>,
    ) -> Result<u32> {
        let row = self.elements.edge(from, to, weight, Some(directed));
        if let Some(relation) = relation.as_ref().or(self.relation.as_ref()) {
            let types = self.elements.of_edges.named("type")?;
            types.push(row, relation);
            types.default = "unnamed".into();
        }
        Ok(row)
    }

    fn end_section(&mut self) -> Result<()> {
        let Section::Matrix { cells, entries } = std::mem::replace(&mut self.section, Section::Skipped)
        else {
            return Ok(());
        };
        let (rows, columns, offset) = self.shape();
        if cells != rows * columns {
            return Err(Error::damaged(format_args!("a matrix of {rows} by {columns} holds {cells} values")));
        }
        let has_mirror = |&(row, column, value): &(u32, u32, f32)| {
            let found = entries.binary_search_by_key(&(column, row), |entry| (entry.0, entry.1));
            found.is_ok_and(|at| entries[at].2 == value)
        };
        let directed = offset == 0 && !entries.iter().all(has_mirror);
        for &(row, column, value) in entries.iter().filter(|entry| directed || entry.0 <= entry.1) {
            self.edge(row, column, value, directed, None)?;
        }
        Ok(())
    }
}
