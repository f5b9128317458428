//! Turning the rows of an edge list into edges.

use std::borrow::Cow;

use nettention_encoding::notes::Note;
use nettention_encoding::{Cells, Column, DecimalMark, Number, Table, is_missing};
use nettention_graph::GraphBuilder;

use super::assembly::Assembly;
use super::weights::{checked_weight, unusable};
use crate::error::{counted, refuse, shown};
use crate::formats::text::leading_number;
use crate::named_table::SAMPLE;
use crate::node_finder::whole_number;
use crate::roles::EdgeColumns;
use crate::{Error, Place, ReadOptions, Result};

/// Numeric ids below this are looked up by value, which is several times faster than hashing.
const SMALL_IDS: usize = 1 << 25;
const UNKNOWN: u32 = u32::MAX;
/// The value of an id that is no plain number.
const TEXT: usize = usize::MAX;

/// The edges whose ends are looked up together, so that the cache misses overlap.
const BATCH: usize = 512;

/// Adds rows to a graph, and counts the odd ones.
pub(crate) struct EdgeReader {
    /// What goes before the ids of each end, where the two are numbered apart.
    pub prefixes: Option<[&'static str; 2]>,
    /// Whether each end holds whole numbers written as floats, while the other holds integers.
    floats: [bool; 2],
    /// An id among the first that a spreadsheet seems to have rounded.
    rounded: Option<String>,
    weight_name: String,
    mark: Option<DecimalMark>,
    separator: Option<u8>,
    /// One more than the node of each small numeric id, or zero.
    by_value: Vec<u32>,
    /// The edges that are not yet added: the value of each end, the ids of those that are [`TEXT`], the weights.
    values: Vec<usize>,
    texts: Cells,
    weights: Vec<f32>,
    lone_nodes: usize,
    blank_weights: usize,
}

impl EdgeReader {
    /// `sample` holds the first rows.
    pub fn new(sample: &Table, columns: EdgeColumns, separator: Option<u8>, options: &ReadOptions) -> Self {
        let ends = [columns.source, columns.target].map(|at| &sample.columns()[at]);
        let all = |end: usize, test: fn(&str) -> bool| {
            first_cells(ends[end]).all(|cell| cell.is_empty() || test(&cell))
        };
        let is_float =
            |end| all(end, |id| whole_number(id) != id) && all(1 - end, |id| id.parse::<i64>().is_ok());
        let weights = columns.weight.map(|at| &sample.columns()[at]);
        let proven = || first_cells(weights?).find_map(|cell| Number::parse(&cell)?.mark());
        Self {
            prefixes: None,
            floats: [0, 1].map(is_float),
            rounded: ends.into_iter().flat_map(first_cells).find(|id| is_rounded(id)).map(|id| shown(&id)),
            weight_name: weights.map(|column| shown(&column.name)).unwrap_or_default(),
            mark: if weights.is_some_and(|column| column.as_numbers().is_some()) {
                Some(DecimalMark::Point)
            } else {
                options.decimal.or_else(proven)
            },
            separator,
            // Zeroed pages cost nothing until they are touched.
            by_value: vec![0; if sample.rows() < SAMPLE { 0 } else { SMALL_IDS }],
            values: Vec::new(),
            texts: Cells::default(),
            weights: Vec::new(),
            lone_nodes: 0,
            blank_weights: 0,
        }
    }

    #[inline]
    pub fn add(
        &mut self,
        builder: &mut GraphBuilder,
        source: &str,
        target: &str,
        weight: Option<&str>,
    ) -> Result<()> {
        match [source, target] {
            ["", ""] => {}
            [id, ""] | ["", id] => {
                self.flush(builder)?;
                builder.node(&self.spelled(id, usize::from(source.is_empty())));
                self.lone_nodes += 1;
            }
            _ => {
                let weight = weight.map_or(Ok(1.0), |cell| self.weight(cell))?;
                let values = [self.value(source, 0), self.value(target, 1)];
                self.push(builder, values, weight)?;
            }
        }
        Ok(())
    }

    /// [`Self::add`] for two ids that [`leading_number`] has read.
    #[inline]
    pub fn add_numbers(&mut self, builder: &mut GraphBuilder, values: [usize; 2]) -> Result<()> {
        self.push(builder, values, 1.0)
    }

    #[inline]
    fn push(&mut self, builder: &mut GraphBuilder, values: [usize; 2], weight: f32) -> Result<()> {
        self.values.extend_from_slice(&values);
        self.weights.push(weight);
        if self.weights.len() == BATCH { self.flush(builder) } else { Ok(()) }
    }

    /// The value of a small numeric id. Any other id is kept as text.
    #[inline]
    fn value(&mut self, id: &str, end: usize) -> usize {
        let id = self.spelled(id, end);
        match leading_number(id.as_bytes()) {
            Some((value, [])) if value < self.by_value.len() => value,
            _ => {
                self.texts.push(&id);
                TEXT
            }
        }
    }

    #[inline]
    fn spelled<'a>(&self, id: &'a str, end: usize) -> Cow<'a, str> {
        match self.prefixes {
            Some(prefixes) => format!("{}{id}", prefixes[end]).into(),
            None if self.floats[end] => whole_number(id),
            None => id.into(),
        }
    }

    fn flush(&mut self, builder: &mut GraphBuilder) -> Result<()> {
        let known = |&value: &usize| self.by_value.get(value).map_or(UNKNOWN, |node| node.wrapping_sub(1));
        let mut nodes: Vec<u32> = self.values.iter().map(known).collect();
        let unknown: Vec<usize> = (0..nodes.len()).filter(|&at| nodes[at] == UNKNOWN).collect();
        let mut texts = (0..self.texts.len()).map(|at| self.texts.get(at));
        let id = |&at: &usize| match self.values[at] {
            TEXT => Cow::from(texts.next().expect("each such end has a text")),
            value => value.to_string().into(),
        };
        let ids: Vec<_> = unknown.iter().map(id).collect();
        let found = builder.nodes(&Vec::from_iter(ids.iter().map(|id| &**id)));
        for (at, node) in unknown.into_iter().zip(found) {
            nodes[at] = node;
            if let Some(entry) = self.by_value.get_mut(self.values[at]) {
                *entry = node + 1;
            }
        }
        self.values.clear();
        self.texts.clear();
        for (&[from, to], weight) in nodes.as_chunks().0.iter().zip(self.weights.drain(..)) {
            builder.edge(from, to, weight)?;
        }
        Ok(())
    }

    fn weight(&mut self, cell: &str) -> Result<f32> {
        let spelled = if cell.starts_with('{') { weight_in_dictionary(cell).unwrap_or("1") } else { cell };
        let refusal = |problem: Error| {
            problem.after(format_args!("column {}: weight {} ", self.weight_name, shown(spelled)))
        };
        match Number::parse(spelled) {
            Some(number) => match number.value(self.mark.or(number.usual_mark(self.separator))) {
                Some(value) => checked_weight(value).map_err(refusal),
                None => Err(refusal(Error::new(number.doubt()).settling(spelled))),
            },
            None if is_missing(spelled) => {
                self.blank_weights += 1;
                Ok(1.0)
            }
            None => Err(refusal(unusable("is not a number"))),
        }
    }

    pub fn finish(mut self, assembly: &mut Assembly) -> Result<()> {
        self.flush(&mut assembly.builder)?;
        if self.floats.contains(&true) {
            assembly.note(Note::statement(
                "one end has ids such as 7.0 and the other such as 7; they are read as the same nodes",
            ));
        }
        if let Some(id) = &self.rounded {
            assembly.note(Note::warning(format_args!(
                "ids such as {id} look rounded by a spreadsheet, which can merge different nodes"
            )));
        }
        if self.lone_nodes > 0 {
            assembly.note(Note::statement(format_args!(
                "{} with one end blank gave a node and no edge",
                counted(self.lone_nodes, "row")
            )));
        }
        if self.blank_weights > 0 {
            assembly.note(Note::statement(format_args!(
                "{} without a weight got the weight 1",
                counted(self.blank_weights, "edge")
            )));
        }
        Ok(())
    }
}

fn first_cells(column: &Column) -> impl Iterator<Item = Cow<'_, str>> {
    (0..column.rows().min(SAMPLE)).map(|row| column.cell(row))
}

/// `1.23457E+14`, as Excel saves a long number.
fn is_rounded(id: &str) -> bool {
    id.contains("E+") && Number::parse(id).is_some()
}

/// NetworkX writes `{'weight': 2.5}`, or `{'weight': np.float64(2.5)}`.
fn weight_in_dictionary(cell: &str) -> Option<&str> {
    let (_, rest) = cell.split_once("'weight':").or_else(|| cell.split_once("\"weight\":"))?;
    let value = rest.split([',', '}', ')']).next()?;
    Some(value.rsplit('(').next()?.trim_matches([' ', '\'', '"']))
}

/// Reads an edge list whose columns have names.
pub(crate) fn add_table(assembly: &mut Assembly, table: &Table, options: &ReadOptions) -> Result<()> {
    let (columns, mut notes) = (table.columns(), Vec::new());
    if columns.len() < 2 {
        refuse!("an edge list needs two columns");
    }
    let chosen @ EdgeColumns { source, target, weight } =
        EdgeColumns::choose(table, true, options, &mut notes)?;
    notes.iter().for_each(|note| assembly.note(note.clone()));
    let mut reader = EdgeReader::new(table, chosen, None, options);
    for row in 0..table.rows() {
        let weight = weight.map(|at| columns[at].cell(row));
        let added = reader.add(
            &mut assembly.builder,
            &columns[source].cell(row),
            &columns[target].cell(row),
            weight.as_deref(),
        );
        added.map_err(|error| error.placed(Place::Row(row + 1)))?;
    }
    reader.finish(assembly)
}
