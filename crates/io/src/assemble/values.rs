//! Reading what a row says about its edge beside the two ends.

use std::borrow::Cow;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, DecimalMark, Number, Table, fold, is_missing};
use nettention_graph::{Edge, GraphBuilder};

use super::assembly::Assembly;
use super::edge_types::EdgeTypes;
use super::weights::{checked_weight, unusable};
use crate::error::{counted, shown};
use crate::named_table::SAMPLE;
use crate::names::{is_negative_word, truth};
use crate::roles::ValueColumns;
use crate::times::Clock;
use crate::{Error, ReadOptions, Result};

/// An edge without its ends.
#[derive(Clone, Copy)]
pub(super) struct Values {
    weight: f32,
    edge_type: u16,
    pub time: Option<f64>,
    /// Whether it is an undirected edge of a directed graph.
    pub is_mutual: bool,
}

impl Values {
    #[inline]
    pub fn add(self, assembly: &mut Assembly, from: u32, to: u32) -> Result<()> {
        let builder = &mut assembly.builder;
        let mut edge = Edge::new(from, to).weighing(self.weight).of_type(self.edge_type);
        edge.time = self.time;
        builder.add(edge)?;
        assembly.edge_rows.push(edge);
        if self.is_mutual && from != to {
            (edge.source, edge.target) = (to, from);
            builder.add(edge)?;
        }
        Ok(())
    }

    /// The same with a weight that the format gave.
    pub fn times(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, ..self }
    }
}

pub(super) struct ValueReader {
    columns: ValueColumns,
    /// What a row has where no column says otherwise.
    pub usual: Values,
    weight_name: String,
    mark: Option<DecimalMark>,
    separator: Option<u8>,
    clock: Clock,
    types: EdgeTypes,
    blank_weights: usize,
    zero_ratings: usize,
    unrated: usize,
    non_edges: usize,
    /// The number of times that could not be read, and the first.
    odd_times: (usize, String),
}

pub(super) fn first_cells(column: &Column) -> impl Iterator<Item = Cow<'_, str>> {
    (0..column.rows().min(SAMPLE)).map(|row| column.cell(row))
}

impl ValueReader {
    /// `sample` holds the first rows. `edge_type` is for rows without one.
    pub fn new(
        sample: &Table,
        columns: &mut ValueColumns,
        separator: Option<u8>,
        edge_type: u16,
        options: &ReadOptions,
    ) -> Self {
        let weights = columns.weight.map(|at| &sample.columns()[at]);
        let proven = || first_cells(weights?).find_map(|cell| Number::parse(&cell)?.mark());
        let rows = (0..sample.rows()).step_by(sample.rows().div_ceil(2 * SAMPLE).max(1));
        let times = Vec::from_iter(
            columns
                .time
                .into_iter()
                .flat_map(|at| rows.clone().map(move |row| sample.columns()[at].cell(row))),
        );
        let clock = Clock::of(&times, options.date_order);
        columns.is_directed = options.directed.unwrap_or(columns.is_directed);
        Self {
            columns: *columns,
            usual: Values { weight: 1.0, edge_type, time: None, is_mutual: false },
            weight_name: weights.map(|column| shown(&column.name)).unwrap_or_default(),
            mark: if weights.is_some_and(|column| column.as_numbers().is_some()) {
                Some(DecimalMark::Point)
            } else {
                options.decimal.or_else(proven)
            },
            separator,
            clock,
            types: EdgeTypes::new(options),
            blank_weights: 0,
            zero_ratings: 0,
            unrated: 0,
            non_edges: 0,
            odd_times: (0, String::new()),
        }
    }

    #[inline]
    pub fn read<'a>(
        &mut self,
        builder: &mut GraphBuilder,
        cell: &impl Fn(usize) -> Cow<'a, str>,
    ) -> Result<Values> {
        let (columns, mut values) = (&self.columns, self.usual);
        let [weight, sign, mark, edge_type, time, direction] =
            [columns.weight, columns.sign, columns.mark, columns.edge_type, columns.time, columns.direction];
        if let Some(at) = weight {
            values.weight = self.weight(&cell(at))?;
        }
        if sign.is_some_and(|at| is_negative(&cell(at))) {
            values.weight = -values.weight.abs();
        }
        if mark.is_some_and(|at| truth(&cell(at)) == Some(false)) {
            values.weight = 0.0;
            self.non_edges += 1;
        }
        if let Some(name) = edge_type.map(cell) {
            values.edge_type = self.types.of(&name, builder)?;
        }
        if let Some(time) = time.map(cell) {
            values.time = self.clock.seconds(&time);
            if values.time.is_none() && !is_missing(&time) {
                self.odd_times.0 += 1;
                if self.odd_times.0 == 1 {
                    self.odd_times.1 = shown(&time);
                }
            }
        }
        if let Some(at) = direction.filter(|_| self.columns.is_directed) {
            values.is_mutual = ["undirected", "mutual"].contains(&&*fold(&cell(at)));
        }
        Ok(values)
    }

    fn weight(&mut self, cell: &str) -> Result<f32> {
        let spelled = if cell.starts_with('{') { weight_in_dictionary(cell).unwrap_or("1") } else { cell };
        let refusal = |problem: Error| {
            problem.after(format_args!("column {}: weight {} ", self.weight_name, shown(spelled)))
        };
        match Number::parse(spelled) {
            Some(number) => match number.value(self.mark.or(number.usual_mark(self.separator))) {
                Some(0.0) if self.columns.keeps_zeros => {
                    self.zero_ratings += 1;
                    Ok(self.weight_of_zero())
                }
                Some(value) if Some(value) == self.columns.unrated.map(f64::from) => {
                    self.unrated += 1;
                    Ok(1.0)
                }
                Some(value) => checked_weight(value, self.columns.allows_negative).map_err(refusal),
                None => Err(refusal(nettention_table::settling(Error::new(number.doubt()), spelled))),
            },
            None if is_missing(spelled) => {
                self.blank_weights += 1;
                Ok(1.0)
            }
            None => truth(spelled).map(f32::from).ok_or_else(|| refusal(unusable("is not a number"))),
        }
    }

    fn weight_of_zero(&self) -> f32 {
        1.0 / 10_f32.powi(self.columns.zero_places.min(9).into())
    }

    pub fn into_notes(self) -> Vec<Note> {
        let mut notes = Vec::new();
        let edges = |count| counted(count, "edge");
        if self.blank_weights > 0 {
            notes.push(Note::statement(format_args!(
                "{} without a weight got the weight 1",
                edges(self.blank_weights)
            )));
        }
        if self.zero_ratings > 0 {
            let (rows, weight) = (counted(self.zero_ratings, "row"), self.weight_of_zero());
            notes.push(Note::statement(format_args!(
                "{rows} with 0 in {} got the weight {weight}",
                self.weight_name
            )));
        }
        if let Some(code) = self.columns.unrated.filter(|_| self.unrated > 0) {
            let said =
                format!("the rating {code} is read as none, so {} got the weight 1", edges(self.unrated));
            notes.push(Note::statement(said).advise([Choice::Switch("signed", true)], "reads them as foes"));
        }
        if self.non_edges > 0 {
            let note = Note::warning(format_args!(
                "left out {} marked as non-edges",
                counted(self.non_edges, "row")
            ));
            notes.push(note.advise([Choice::Switch("unweighted", true)], "keeps them"));
        }
        if let (count @ 1.., first) = &self.odd_times {
            notes.push(Note::warning(format_args!(
                "{} got no time from cells such as {first}",
                edges(*count)
            )));
        }
        notes
    }
}

fn is_negative(cell: &str) -> bool {
    let number = || Number::parse(cell)?.value(Some(DecimalMark::Point)).map(|value| value < 0.0);
    number().or_else(|| is_negative_word(cell)).unwrap_or(false)
}

/// NetworkX writes `{'weight': 2.5}`, or `{'weight': np.float64(2.5)}`.
fn weight_in_dictionary(cell: &str) -> Option<&str> {
    let (_, rest) = cell.split_once("'weight':").or_else(|| cell.split_once("\"weight\":"))?;
    let value = rest.split([',', '}', ')']).next()?;
    Some(value.rsplit('(').next()?.trim_matches([' ', '\'', '"']))
}
