//! Turning the rows of an edge list into edges.

use std::borrow::Cow;

use nettention_encoding::notes::Note;
use nettention_encoding::{Cells, Table};
use nettention_table_formats::text::leading_number;

use super::assembly::Assembly;
use super::damaged_ids::{check_digits, check_floats, check_last_digits};
use super::values::{ValueReader, Values, first_cells};
use crate::error::{counted, refuse};
use crate::named_table::SAMPLE;
use crate::names::{BLANK, NULL};
use crate::node_finder::whole_number;
use crate::roles::{Circumstances, EdgeColumns, EndKinds};
use crate::{Layout, Place, ReadOptions, Result};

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
    prefixes: Option<[String; 2]>,
    columns: EdgeColumns,
    value_reader: ValueReader,
    /// Whether each end holds whole numbers written as floats, while the other holds integers.
    floats: [bool; 2],

    /// One more than the node of each small numeric id, or zero.
    by_value: Vec<u32>,
    /// The edges that are not yet added: the value of each end, the ids of those that are [`TEXT`], the rest.
    values: Vec<usize>,
    texts: Cells,
    rest: Vec<Values>,
    lone_nodes: usize,
}

impl EdgeReader {
    /// `sample` holds the first rows.
    pub fn new(
        assembly: &mut Assembly,
        sample: &Table,
        mut columns: EdgeColumns,
        (has_header, separator): (bool, Option<u8>),
        options: &ReadOptions,
    ) -> Result<Self> {
        let ends = [columns.source, columns.target].map(|at| &sample.columns()[at]);
        ends.into_iter().try_for_each(check_floats)?;
        check_last_digits(ends)?;
        let all = |end: usize, test: fn(&str) -> bool| {
            first_cells(ends[end]).all(|cell| cell.is_empty() || test(&cell))
        };
        let is_float =
            |end| all(end, |id| whole_number(id) != id) && all(1 - end, |id| id.parse::<i64>().is_ok());
        let edge_type = assembly.usual_type(columns.values.edge_type.is_some())?;
        let value_reader = ValueReader::new(sample, &mut columns.values, separator, edge_type, options);
        assembly.column_names.get_or_insert_with(|| (columns.names(sample, has_header), has_header));
        assembly.state_direction(columns.values.direction.map(|_| columns.values.is_directed));
        assembly.remember(&columns.values);
        let mut roles = vec![columns.source, columns.target];
        if let EndKinds::Columns(kinds) = columns.kinds {
            roles.extend(kinds);
        }
        assembly.edge_rows.begin(sample, &roles, &columns.values, separator);
        if columns.list.is_some() && sample.columns().len() == 2 {
            assembly.layout = Some(Layout::AdjacencyList);
        }
        Ok(Self {
            prefixes: assembly.kinds.enter(&columns.kinds, &mut assembly.builder)?,
            floats: [0, 1].map(|end| assembly.joins.is_none() && is_float(end)),
            columns,
            value_reader,
            // Zeroed pages cost nothing until they are touched.
            by_value: vec![0; if sample.rows() < SAMPLE { 0 } else { SMALL_IDS }],
            values: Vec::new(),
            texts: Cells::default(),
            rest: Vec::new(),
            lone_nodes: 0,
        })
    }

    /// Whether rows of two numbers may go to [`Self::add_numbers`].
    pub fn takes_numbers(&self) -> bool {
        (self.columns.source, self.columns.target) == (0, 1) && self.prefixes.is_none()
    }

    #[inline]
    pub fn add<'a>(&mut self, assembly: &mut Assembly, cell: impl Fn(usize) -> Cow<'a, str>) -> Result<()> {
        let cells = [cell(self.columns.source), cell(self.columns.target)];
        let ends = [&*cells[0], &*cells[1]].map(|id| if id == NULL { "" } else { id });
        ends.into_iter().try_for_each(check_digits)?;
        if let EndKinds::Columns(kinds) = self.columns.kinds {
            let mut prefix = |end: usize| match &*cell(kinds[end]) {
                _ if ends[end].is_empty() => Ok(String::new()),
                "" => assembly.kinds.prefix(BLANK),
                kind => assembly.kinds.prefix(kind),
            };
            self.prefixes = Some([prefix(0)?, prefix(1)?]);
        }
        let is_edge = !ends.contains(&"");
        let rest = if is_edge {
            self.value_reader.read(&mut assembly.builder, &cell)?
        } else {
            self.value_reader.usual
        };
        if assembly.edge_rows.is_too_late(rest.time) {
            return Ok(());
        }
        match (ends, self.columns.list) {
            (["", ""], _) => Ok(()),
            ([source, ""], list) => {
                self.add_lone(assembly, source, 0).map(|()| self.lone_nodes += usize::from(list.is_none()))
            }
            (["", target], None) => self.add_lone(assembly, target, 1).map(|()| self.lone_nodes += 1),
            (["", targets], Some(list)) => {
                list.items(targets).try_for_each(|target| self.add_lone(assembly, target, 1))
            }
            ([source, target], None) => {
                let values = [self.value(source, 0), self.value(target, 1)];
                assembly.edge_rows.push_cells(&cell);
                self.push(assembly, values, rest)
            }
            ([source, targets], Some(list)) if list.items(targets).next().is_none() => {
                self.add_lone(assembly, source, 0)
            }
            ([source, targets], Some(list)) => list.items(targets).try_for_each(|target| {
                let values = [self.value(source, 0), self.value(target, 1)];
                assembly.edge_rows.push_cells(&cell);
                self.push(assembly, values, rest)
            }),
        }
    }

    fn add_lone(&mut self, assembly: &mut Assembly, id: &str, end: usize) -> Result<()> {
        self.flush(assembly)?;
        assembly.builder.node(&self.spelled(id, end));
        Ok(())
    }

    /// [`Self::add`] for pairs of ids that [`leading_number`] has read.
    pub fn add_numbers(&mut self, assembly: &mut Assembly, pairs: &[[usize; 2]]) -> Result<()> {
        for pairs in pairs.chunks(BATCH) {
            self.values.extend_from_slice(pairs.as_flattened());
            self.rest.resize(self.values.len() / 2, self.value_reader.usual);
            if self.rest.len() >= BATCH {
                self.flush(assembly)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, assembly: &mut Assembly, values: [usize; 2], rest: Values) -> Result<()> {
        self.values.extend_from_slice(&values);
        self.rest.push(rest);
        if self.rest.len() == BATCH { self.flush(assembly) } else { Ok(()) }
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
        let id = if self.floats[end] { whole_number(id) } else { id.into() };
        match &self.prefixes {
            Some(prefixes) => [&*prefixes[end], &id].concat().into(),
            None => id,
        }
    }

    fn flush(&mut self, assembly: &mut Assembly) -> Result<()> {
        let known = |&value: &usize| self.by_value.get(value).map_or(UNKNOWN, |node| node.wrapping_sub(1));
        let mut nodes: Vec<u32> = self.values.iter().map(known).collect();
        let unknown: Vec<usize> = (0..nodes.len()).filter(|&at| nodes[at] == UNKNOWN).collect();
        // A new number often comes again at once, and is spelled only the first time.
        let is_first = |at: &usize| {
            self.by_value.get_mut(self.values[*at]).is_none_or(|entry| std::mem::replace(entry, UNKNOWN) == 0)
        };
        let (firsts, again): (Vec<usize>, Vec<usize>) = unknown.into_iter().partition(is_first);
        let (mut texts, mut digits) =
            ((0..self.texts.len()).map(|at| self.texts.get(at)), itoa::Buffer::new());
        let mut ids = Cells::default();
        for &at in &firsts {
            ids.push(match self.values[at] {
                TEXT => texts.next().expect("each such end has a text"),
                value => digits.format(value),
            });
        }
        let found = assembly.builder.nodes(&Vec::from_iter((0..ids.len()).map(|at| ids.get(at))));
        for (at, node) in firsts.into_iter().zip(found) {
            nodes[at] = node;
            if let Some(entry) = self.by_value.get_mut(self.values[at]) {
                *entry = node + 1;
            }
        }
        again.into_iter().for_each(|at| nodes[at] = self.by_value[self.values[at]] - 1);
        self.values.clear();
        self.texts.clear();
        for (&[from, to], rest) in nodes.as_chunks().0.iter().zip(self.rest.drain(..)) {
            rest.add(assembly, from, to)?;
        }
        Ok(())
    }

    pub fn finish(mut self, assembly: &mut Assembly) -> Result<()> {
        self.flush(assembly)?;
        if self.floats.contains(&true) {
            assembly.note(Note::statement(
                "one end has ids such as 7.0 and the other such as 7; they are read as the same nodes",
            ));
        }
        if self.lone_nodes > 0 {
            assembly.note(Note::statement(format_args!(
                "{} with one end blank gave a node and no edge",
                counted(self.lone_nodes, "row")
            )));
        }
        assembly.note_all(self.value_reader.into_notes());
        Ok(())
    }
}

/// Reads an edge list whose columns have names.
pub(crate) fn add_table(
    assembly: &mut Assembly,
    table: &Table,
    circumstances: Circumstances,
    options: &ReadOptions,
) -> Result<()> {
    if table.columns().len() < 2 {
        refuse!("an edge list needs two columns");
    }
    let columns = assembly.roles(table, circumstances, options)?;
    let mut reader = EdgeReader::new(assembly, table, columns, (true, None), options)?;
    for row in 0..table.rows() {
        let added = reader.add(assembly, |at| table.columns()[at].cell(row));
        added.map_err(|error| error.placed(Place::Row(row + 1)))?;
    }
    reader.finish(assembly)
}
