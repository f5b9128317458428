//! The rows of the edge lists, kept with their other columns, and the cut-off that leaves later ones out.

use std::borrow::Cow;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Cells, Column, Table, find_name};
use nettention_graph::{Edge, Graph};

use crate::error::{counted, refusal, shown};
use crate::names::{NULL, is_index_name};
use crate::roles::ValueColumns;
use crate::times::Clock;
use crate::{EdgeRows, ReadOptions, Result};

#[derive(Default)]
pub(crate) struct EdgeRowsBuilder {
    is_kept: bool,
    /// Whether rows are kept once they have other columns, since one of those may be shown.
    may_be_shown: bool,
    edges: Vec<Edge>,
    /// Every plain column of the inputs that is no end, type or time.
    names: Vec<String>,
    /// Each as long as the last row that has it.
    cells: Vec<Cells>,
    rows: usize,
    separator: Option<u8>,
    /// For each such column of the present input, its position there and here.
    places: Vec<(usize, usize)>,
    cut_off: Option<f64>,
    late: usize,
}

impl EdgeRowsBuilder {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let seconds = |at: &String| {
            Clock::of(&[at], options.date_order).seconds(at).ok_or_else(|| {
                refusal!("{} is no time", shown(at))
                    .advise([Choice::Any("at")], "takes a date such as 2024-12-31, or a number")
            })
        };
        Ok(Self {
            is_kept: options.keep_edges,
            may_be_shown: options.keep_table,
            cut_off: options.at.as_ref().map(seconds).transpose()?,
            ..Self::default()
        })
    }

    /// Begins an input with the columns of `table`, of which `ends` identify the nodes.
    pub fn begin(&mut self, table: &Table, ends: &[usize], values: &ValueColumns, separator: Option<u8>) {
        let roles = [values.edge_type, values.time, values.direction, values.mark];
        self.places.clear();
        self.separator = self.separator.or(separator);
        for (at, column) in table.columns().iter().enumerate() {
            if column.is_scalar()
                && !ends.contains(&at)
                && !roles.contains(&Some(at))
                && !is_index_name(&column.name)
            {
                let known = self
                    .position(&column.name)
                    .filter(|known| self.places.iter().all(|place| place.1 != *known));
                self.places.push((at, known.unwrap_or(self.names.len())));
                self.names.extend(known.is_none().then(|| column.name.clone()));
            }
        }
        self.cells.resize(self.names.len(), Cells::default());
        self.is_kept |= self.may_be_shown && self.places.iter().any(|place| Some(place.0) != values.weight);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        find_name(self.names.iter().map(String::as_str), name)
    }

    /// Whether a row of this time is left out.
    #[inline]
    pub fn is_too_late(&mut self, time: Option<f64>) -> bool {
        let is_late = self.cut_off.zip(time).is_some_and(|(cut_off, time)| time >= cut_off);
        self.late += usize::from(is_late);
        is_late
    }

    /// Keeps the cells of a row. Its edge follows, once its ends have been looked up.
    #[inline]
    pub fn push_cells<'a>(&mut self, cell: &impl Fn(usize) -> Cow<'a, str>) {
        if self.is_kept {
            // Bare pairs have edges and no cells.
            self.rows = self.rows.max(self.edges.len());
            for &(at, kept) in &self.places {
                let (cells, cell) = (&mut self.cells[kept], cell(at));
                (cells.len()..self.rows).for_each(|_| cells.push(""));
                cells.push(if cell == NULL { "" } else { &cell });
            }
            self.rows += 1;
        }
    }

    #[inline]
    pub fn push(&mut self, edge: Edge) {
        if self.is_kept {
            self.edges.push(edge);
        }
    }

    /// Refuses a cut-off that cannot work, and tells what one left out.
    pub fn check_cut_off(&self, has_times: bool) -> Result<Option<Note>> {
        let at = [Choice::Any("at")];
        match (self.cut_off, has_times, self.late) {
            (None, ..) => Ok(None),
            (_, true, late) => Ok(Some(Note::statement(format_args!(
                "left out {} from the cut-off on",
                counted(late, "row")
            )))),
            (_, false, 0) => Err(refusal!("the edges have no times")
                .advise(at, "needs them")
                .advise([Choice::Any("time")], "names their column")),
            (_, false, _) => {
                Err(refusal!("no edge is dated before the cut-off").advise(at, "names a later time"))
            }
        }
    }

    pub fn finish(self, graph: &Graph, options: &ReadOptions) -> Result<EdgeRows> {
        let Self { mut edges, names, cells, separator, is_kept, .. } = self;
        if graph.edge_types().is_empty() {
            edges.iter_mut().for_each(|edge| edge.edge_type = 0);
        }
        let is_wanted = |(name, _): &(String, Cells)| {
            is_kept && find_name(options.ignore.iter().map(String::as_str), name).is_none()
        };
        let column = |(name, mut cells): (String, Cells)| {
            (cells.len()..edges.len()).for_each(|_| cells.push(""));
            Column::cells(name, cells)
        };
        let columns = Table::new(names.into_iter().zip(cells).filter(is_wanted).map(column).collect())?;
        Ok(EdgeRows { edges, columns: separator.into_iter().fold(columns, Table::separated_by) })
    }
}
