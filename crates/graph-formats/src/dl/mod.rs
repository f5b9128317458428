//! UCINET's DL: a header, and then matrices or lists.

mod header;

pub(super) use header::starts;
use header::{Header, Layout, Side, split};
use nettention_events::{refusal, refuse, shown};
use nettention_graph::Ids;
use nettention_table::{Column, Table};
use nettention_table_formats::{Input, limits, line_at};

use super::content::StatedGraph;
use super::modes::name_two_modes;
use super::words::{self, node_number, weight};
use crate::{Error, Options, Result};

struct Reader<'a> {
    header: &'a Header<'a>,
    /// The rows, and the columns if they are other nodes.
    nodes: Vec<Ids>,
    edges: Vec<(u32, u32, f32)>,
    /// The matrix of each edge.
    matrices: Vec<usize>,
}

pub(super) fn read(input: &Input, options: &Options) -> Result<StatedGraph> {
    let text = input.text(&options.table)?;
    let (start, data) = header::parts(&text)?;
    let header = &Header::parse(start)?;
    let [rows, columns] = header.sides.each_ref().map(|side| side.count.unwrap_or(0));
    limits::check_shape(rows.max(columns), 0, text.len() / 2)?;
    // Rows and columns with the same labels are the same nodes.
    let is_square = rows == columns && header.sides[0].labels == header.sides[1].labels;
    let is_one_mode = is_square && options.two_mode.map_or(!header.sides[0].labels.is_empty(), |two| !two);
    let modes = if header.is_two_mode && !is_one_mode { 2 } else { 1 };
    let nodes = header.sides[..modes].iter().map(listed_nodes).collect::<Result<_>>()?;
    let mut reader = Reader { header, nodes, edges: Vec::new(), matrices: Vec::new() };
    match header.layout {
        Layout::EdgeList | Layout::NodeList => reader.lists(data),
        _ => reader.matrices(data),
    }
    .map_err(|error| error.after_line(line_at(&text, start.len()) - 1))?;
    reader.finish()
}

fn listed_nodes(side: &Side) -> Result<Ids> {
    let last = if side.is_embedded { 0 } else { side.count.unwrap_or(0) };
    let numbers = (side.labels.len() + 1..=last).map(|number| number.to_string());
    Ok(Ids::from_distinct(side.labels.iter().map(|&label| label.to_owned()).chain(numbers))?)
}

impl Reader<'_> {
    /// The row (`side` 0) or column that a word of the data names.
    fn node(&mut self, side: usize, word: &str) -> Result<u32> {
        let last = self.nodes.len() - 1;
        let nodes = &mut self.nodes[side.min(last)];
        if self.header.sides[side].is_embedded || self.header.sides[side].count.is_none() {
            return Ok(nodes.insert(word));
        }
        node_number(word, 1, nodes.len()).or_else(|error| nodes.index(word).ok_or(error))
    }

    fn add(&mut self, matrix: usize, edge: (u32, u32, f32)) {
        self.edges.push(edge);
        self.matrices.push(matrix);
    }

    fn lists(&mut self, data: &str) -> Result<()> {
        let mut matrix = 0;
        for (line, number) in words::lines(data) {
            if line == "!" || line == "|" {
                matrix += 1;
            } else {
                self.list(line, matrix).map_err(|error| error.at(number))?;
            }
        }
        Ok(())
    }

    fn list(&mut self, line: &str, matrix: usize) -> Result<()> {
        let mut words = split(line);
        let Some(from) = words.next().map(|word| self.node(0, word)).transpose()? else { return Ok(()) };
        while let Some(word) = words.next() {
            let to = self.node(1, word)?;
            let is_pair = self.header.layout == Layout::EdgeList;
            let value = if is_pair { words.next().map_or(Ok(1.0), weight)? } else { 1.0 };
            if let Some(extra) = words.clone().next().filter(|_| is_pair) {
                refuse!("{} is one value too many for an edge", shown(extra));
            }
            self.add(matrix, (from, to, value));
        }
        Ok(())
    }

    fn matrices(&mut self, data: &str) -> Result<()> {
        let Header { sides, layout, lacks_diagonal, matrices, .. } = self.header;
        let (Some(rows @ 1..), Some(columns @ 1..)) = (sides[0].count, sides[1].count) else {
            refuse!("a matrix needs its size in the header, as N, or as NR and NC")
        };
        let mut words = words::lines(data)
            .flat_map(|(line, number)| split(line).map(move |word| (word, number)))
            .peekable();
        for matrix in 0..matrices.count.unwrap_or(1).min(data.len()) {
            let mut next = || words.next().ok_or_else(|| Error::damaged("a matrix has too few values"));
            let mut name = |side: usize, at: usize, next: &mut dyn FnMut() -> Result<_>| {
                if sides[side].is_embedded {
                    next().and_then(|(word, _)| self.node(side, word))
                } else {
                    Ok(at as u32)
                }
            };
            let targets: Vec<u32> = (0..columns).map(|at| name(1, at, &mut next)).collect::<Result<_>>()?;
            let mut edges = Vec::new();
            for row in 0..rows {
                let from = name(0, row, &mut next)?;
                let span = match layout {
                    Layout::UpperHalf => row..columns,
                    Layout::LowerHalf => 0..columns.min(row + 1),
                    _ => 0..columns,
                };
                for column in span.filter(|&column| !lacks_diagonal || column != row) {
                    let (word, line) = next()?;
                    let value = weight(word).map_err(|error| error.at(line))?;
                    edges.extend((value != 0.0).then_some((from, targets[column], value)));
                }
            }
            edges.into_iter().for_each(|edge| self.add(matrix, edge));
            if words.peek().is_none() && matrix + 1 < matrices.count.unwrap_or(1) {
                return Err(Error::damaged("it has fewer matrices than it declares"));
            }
        }
        match words.next() {
            Some((extra, line)) => {
                Err(refusal!("{} is one value more than the matrices hold", shown(extra)).at(line))
            }
            None => Ok(()),
        }
    }

    fn finish(self) -> Result<StatedGraph> {
        let mut graph = StatedGraph { edges: self.edges, ..Default::default() };
        match &self.nodes[..] {
            [rows, columns] => {
                name_two_modes(&mut graph, rows.iter(), columns.iter())?;
                graph.edges.iter_mut().for_each(|edge| edge.1 += rows.len() as u32);
            }
            nodes => graph.nodes = nodes[0].clone(),
        }
        if graph.edges.iter().any(|edge| edge.0.max(edge.1) as usize >= graph.nodes.len()) {
            refuse!("the labels in the data are fewer than the matrix's rows and columns");
        }
        if self.nodes.len() == 2 || matches!(self.header.layout, Layout::UpperHalf | Layout::LowerHalf) {
            graph.directed = Some(false);
        }
        if self.matrices.iter().any(|&matrix| matrix > 0) {
            let labels = &self.header.matrices.labels;
            let longest = labels.iter().map(|label| label.len() as u64).max().unwrap_or(0);
            limits::check_expanded(
                "the types of its edges",
                longest * graph.edges.len() as u64,
                graph.edges.len(),
            )?;
            let name =
                |&at: &usize| labels.get(at).map_or_else(|| (at + 1).to_string(), |&label| label.into());
            graph.edge_columns = Table::new(vec![Column::text("type", self.matrices.iter().map(name))])?;
        }
        Ok(graph)
    }
}
