//! Matrix Market files.

use nettention_events::{refuse, shown};
use nettention_graph::Repeats;
use nettention_table_formats::limits;

use super::adjacency::{self, Names};
use super::arrays::{Array, Arrays, from_entries};
use super::content::StatedGraph;
use super::words;
use crate::{Error, Options, Result};

pub(super) fn graph(text: &str, options: &Options) -> Result<StatedGraph> {
    let (mut graph, Reader { shape, mut entries, .. }) = (StatedGraph::default(), read(text)?);
    let given = options.repeats.is_some_and(|repeats| repeats != Repeats::Max).then(|| entries.clone());
    if !options.unweighted {
        // An edge that is given twice keeps its largest weight, as in an edge list.
        entries.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
        entries.dedup_by_key(|entry| (entry.0, entry.1));
    }
    adjacency::add(&from_entries(shape, entries)?, Names::default(), &mut graph, options)?;
    if let Some(mut given) = given {
        let first_column = (graph.nodes.len() - shape.1) as u32;
        let is_halved = first_column == 0 && graph.directed == Some(false);
        given.retain(|entry| !is_halved || entry.0 <= entry.1);
        graph.edges =
            Vec::from_iter(given.into_iter().map(|(row, column, value)| (row, first_column + column, value)));
    }
    Ok(graph)
}

pub(super) fn arrays(text: &str) -> Result<Arrays> {
    let Reader { shape, entries, .. } = read(text)?;
    Ok(Arrays::single(Array::Sparse(from_entries(shape, entries)?)))
}

struct Reader {
    shape: (usize, usize),
    is_dense: bool,
    is_symmetric: bool,
    /// Where the next value of a dense matrix goes.
    next: (usize, usize),
    entries: Vec<(u32, u32, f32)>,
}

fn read(text: &str) -> Result<Reader> {
    let mut lines = words::lines(text).peekable();
    let banner = lines
        .peek()
        .map(|line| line.0.to_lowercase())
        .filter(|line| line.starts_with('%'))
        .unwrap_or_default();
    let says = |word| banner.split_whitespace().any(|found| found == word);
    if says("complex") || says("skew-symmetric") {
        refuse!("complex and skew-symmetric matrices are not read");
    }
    let mut lines = lines.filter(|(line, _)| !line.starts_with('%'));
    let Some((sizes, line)) = lines.next() else { refuse!("it has no line of sizes") };
    let (is_dense, is_symmetric) = (says("array"), says("symmetric") || says("hermitian"));
    let numbers: Option<Vec<u32>> = sizes.split_whitespace().map(|size| size.parse().ok()).collect();
    let (rows, columns, declared) = match (numbers.as_deref(), is_dense) {
        (Some(&[rows, columns]), true) if is_symmetric => {
            (rows, columns, u64::from(rows) * (u64::from(rows) + 1) / 2)
        }
        (Some(&[rows, columns]), true) => (rows, columns, u64::from(rows) * u64::from(columns)),
        (Some(&[rows, columns, count]), false) => (rows, columns, count.into()),
        _ => {
            return Err(
                Error::new(format_args!("{} does not give the matrix's sizes", shown(sizes))).at(line)
            );
        }
    };
    let shape = (rows as usize, columns as usize);
    limits::check_shape(shape.0, shape.1, text.len() / 2).map_err(|error| error.at(line))?;
    let (mut reader, mut found) =
        (Reader { shape, is_dense, is_symmetric, next: (0, 0), entries: Vec::new() }, 0);
    for (entry, line) in lines {
        reader.add(entry).map_err(|error| error.at(line))?;
        found += 1;
    }
    if found != declared {
        return Err(Error::damaged(format_args!("it declares {declared} entries and holds {found}")));
    }
    Ok(reader)
}

impl Reader {
    fn add(&mut self, entry: &str) -> Result<()> {
        let mut cells = entry.split_whitespace();
        let mut position = |most: usize| match cells.next().unwrap_or_default() {
            cell if let Some(at) = cell.parse::<usize>().ok().filter(|at| (1..=most).contains(at)) => {
                Ok(at - 1)
            }
            cell => refuse!("{} is not a position from 1 to {most}", shown(cell)),
        };
        let (row, column) =
            if self.is_dense { self.next } else { (position(self.shape.0)?, position(self.shape.1)?) };
        let top = if self.is_symmetric { column + 1 } else { 0 };
        self.next = if row + 1 < self.shape.0 { (row + 1, column) } else { (top, column + 1) };
        let cell = cells.next().unwrap_or("1");
        let Ok(value) = cell.parse::<f64>() else { refuse!("{} is not a number", shown(cell)) };
        if let Some(extra) = cells.next() {
            refuse!("{} is one value too many", shown(extra));
        }
        let value = value as f32;
        if !self.is_dense || value != 0.0 {
            self.entries.push((row as u32, column as u32, value));
            self.entries.extend((self.is_symmetric && row != column).then_some((
                column as u32,
                row as u32,
                value,
            )));
        }
        Ok(())
    }
}
