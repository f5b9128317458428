//! The counts, sums, means, extremes and recency of each node's edges, by relation.
//!
//! All of them come from [`Totals`], of which those of several parts of an edge list can be merged.

use std::cmp::Reverse;

use ndarray::{Array2, ArrayView2, Axis, Zip};
use nettention_encoding::{Encoding, FitOptions, Table};
use nettention_features::{Description, Form};
use nettention_graph::{Direction, Edge, FieldKind};
use nettention_learn::matrix::{entries, thinned};
use serde::{Deserialize, Serialize};

use super::columns::{Knots, knots, rank};
use super::is_large;
use crate::tuned::{
    MOST_EDGE_COLUMNS, MOST_EDGE_LEVELS, MOST_RELATIONS, MOST_TALLIES, QUANTILES, TYPING_ROWS,
};
use crate::{Data, Target};

const DAY: f64 = 86_400.0;
/// Smaller times are years or steps, and no dates.
const FIRST_DATE: f64 = 1e8;
/// A tally before any edge: the edges, those with a value, their sum, the least and the most.
const NOTHING: [f64; 5] = [0.0, 0.0, 0.0, f64::INFINITY, f64::NEG_INFINITY];

/// What is read of an edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cell {
    Time,
    Number(String),
    /// Whether a column has the category at this position, which is called so.
    Level(String, u32, String),
}

/// One cell, over a node's edges of one type and direction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    edge_type: Option<String>,
    way: Direction,
    pub cell: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    Count,
    Sum,
    Mean,
    Least,
    Most,
}

/// Which features the edges give. The default gives none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EdgeRecipe {
    /// One for each column.
    encodings: Vec<Encoding>,
    pub tallies: Vec<Tally>,
    /// Each one's tally, and the knots of its ranks.
    pub features: Vec<(usize, Statistic, Knots)>,
    has_dates: bool,
}

/// `[nodes, five numbers for each tally]`, and the latest time of the whole graph.
pub(crate) struct Totals {
    pub rows: Array2<f64>,
    pub latest: Option<f64>,
}

impl Cell {
    pub fn column(&self) -> Option<&str> {
        if let Self::Number(column) | Self::Level(column, ..) = self { Some(column) } else { None }
    }
}

/// The columns of numbers or categories. Those of keys, text and dates, and those that cannot be read, are passed over.
fn encodings(table: &Table) -> Vec<Encoding> {
    let sample = table.select(&thinned(&Vec::from_iter(0..table.rows() as u32), TYPING_ROWS));
    let fit = |at| Some(Encoding::fit(&alone(&sample, at)?, &FitOptions::default()).ok()?.encoding);
    let is_read = |encoding: &Encoding| {
        encoding
            .fields()
            .first()
            .is_some_and(|field| matches!(field.kind, FieldKind::Numeric | FieldKind::Categorical))
    };
    (0..sample.columns().len()).filter_map(fit).filter(is_read).take(MOST_EDGE_COLUMNS).collect()
}

fn alone(table: &Table, column: usize) -> Option<Table> {
    let alone = Table::new(vec![table.columns()[column].clone()]).ok()?;
    Some(table.separator().into_iter().fold(alone, Table::separated_by))
}

impl Tally {
    /// Calls `add` with the row and the node of each of its edges' ends.
    fn visit(&self, types: &[&str], edges: &[Edge], mut add: impl FnMut(usize, usize)) {
        let wanted = self.edge_type.as_ref().map(|name| types.iter().position(|other| other == name));
        for (row, edge) in edges.iter().enumerate() {
            if wanted.is_none_or(|wanted| wanted == Some(edge.edge_type.into())) {
                if self.way != Direction::In {
                    add(row, edge.source as usize);
                }
                if self.way == Direction::In || self.way == Direction::Both && edge.source != edge.target {
                    add(row, edge.target as usize);
                }
            }
        }
    }

    /// Such as `outgoing pays edges`.
    fn edges(&self) -> String {
        let way = match self.way {
            Direction::Out => "outgoing ",
            Direction::In => "incoming ",
            Direction::Both => "",
        };
        format!("{way}{}edges", self.edge_type.as_ref().map_or(String::new(), |name| format!("{name} ")))
    }
}

impl EdgeRecipe {
    /// Chooses the tallies that the most labelled nodes have. Which nodes those are counts, and not their labels.
    pub fn choose(data: &Data, target: &Target) -> Self {
        let encodings = data.edges.map(|edges| encodings(edges.1)).unwrap_or_default();
        if encodings.is_empty() && !data.graph.has_times() {
            return Self::default();
        }
        let (edges, types) = (data.edge_rows(), data.graph.edge_types());
        let has_dates = latest(&edges).is_some_and(|latest| latest > FIRST_DATE);
        let mut recipe = Self { encodings, has_dates, ..Self::default() };
        let mut sizes = vec![0_usize; types.len().max(1)];
        edges.iter().for_each(|edge| sizes[usize::from(edge.edge_type)] += 1);
        let mut commonest = Vec::from_iter(0..sizes.len());
        commonest.sort_by_key(|&at| Reverse(sizes[at]));
        let mut names =
            Vec::from_iter(commonest.iter().take(2 * MOST_RELATIONS).map(|&at| types.get(at).copied()));
        if names.len() == 1 {
            names = vec![None];
        }
        let mut candidates = Vec::new();
        for cell in recipe.cells(data) {
            let values = recipe.values(data, &edges, &cell);
            for (name, &way) in names
                .iter()
                .flat_map(|name| Direction::all(data.graph.is_directed()).iter().map(move |way| (name, way)))
            {
                let (tally, mut held) =
                    (Tally { edge_type: name.map(String::from), way, cell: cell.clone() }, [0, 0]);
                tally.visit(&types, &edges, |row, node| {
                    held[usize::from(!target.is_known(node))] += usize::from(values[row].is_finite());
                });
                let order = (held[0] == 0, matches!(cell, Cell::Level(..)), Reverse(held[0]));
                candidates.extend((held != [0, 0]).then_some((order, tally)));
            }
        }
        candidates.sort_by_key(|candidate| candidate.0);
        let most = MOST_TALLIES[usize::from(is_large(data.graph))];
        recipe.tallies = candidates.into_iter().take(most).map(|candidate| candidate.1).collect();
        recipe
    }

    fn cells(&self, data: &Data) -> Vec<Cell> {
        let mut cells = Vec::from_iter(data.graph.has_times().then_some(Cell::Time));
        for encoding in &self.encodings {
            let field = encoding.fields().remove(0);
            if field.kind == FieldKind::Numeric {
                cells.push(Cell::Number(field.name));
                continue;
            }
            // Of two categories, one tells all.
            let most = if field.width == 2 { 1 } else { MOST_EDGE_LEVELS };
            let (codes, mut sizes) =
                (self.column(data, &field.name).unwrap_or_default(), vec![0_usize; field.width]);
            codes.iter().filter(|code| !code.is_nan()).for_each(|&code| sizes[code as usize] += 1);
            let (mut levels, meanings) = (Vec::from_iter(0..field.width), encoding.meanings());
            levels.sort_by_key(|&at| Reverse(sizes[at]));
            let level = |at: usize| Cell::Level(field.name.clone(), at as u32, meanings[at].1.text().into());
            cells.extend(levels.into_iter().skip(usize::from(field.width == 2)).take(most).map(level));
        }
        cells
    }

    /// A column's numbers, or the positions of its categories.
    fn column(&self, data: &Data, name: &str) -> Option<Vec<f64>> {
        let (table, encoding) =
            (data.edges?.1, self.encodings.iter().find(|known| known.columns() == [name])?);
        let encoded = encoding.apply(alone(table, table.position(name)?)?, &FitOptions::default()).ok()?;
        let matrix = encoded.attributes.matrix();
        let code = |row| entries(matrix, row).0.first().map_or(f64::NAN, |&code| code.into());
        Some(match encoded.numbers.first() {
            Some(numbers) => numbers.as_numbers()?.into(),
            None => (0..matrix.rows()).map(code).collect(),
        })
    }

    /// One for each edge. A column that the edges lack is blank.
    fn values(&self, data: &Data, edges: &[Edge], cell: &Cell) -> Vec<f64> {
        let Some(name) = cell.column() else {
            return edges.iter().map(|edge| edge.time.unwrap_or(f64::NAN)).collect();
        };
        let mut values = self.column(data, name).unwrap_or_default();
        values.resize(edges.len(), f64::NAN);
        if let Cell::Level(_, level, _) = cell {
            values
                .iter_mut()
                .filter(|code| !code.is_nan())
                .for_each(|code| *code = f64::from(*code == f64::from(*level)));
        }
        values
    }

    pub fn totals(&self, data: &Data) -> Totals {
        let (mut rows, types) = (self.nothing(data.graph.node_count()), data.graph.edge_types());
        if self.tallies.is_empty() {
            return Totals { rows, latest: None };
        }
        let edges = data.edge_rows();
        for (first, Tally { cell, .. }) in self.tallies.iter().enumerate() {
            if self.tallies[..first].iter().any(|earlier| earlier.cell == *cell) {
                continue;
            }
            let values = self.values(data, &edges, cell);
            for (at, tally) in self.tallies.iter().enumerate().filter(|(_, tally)| tally.cell == *cell) {
                let (width, all) = (rows.ncols(), rows.as_slice_mut().expect("row-major"));
                tally.visit(&types, &edges, |row, node| {
                    let value = values[row];
                    let one = if value.is_finite() {
                        [1.0, 1.0, value, value, value]
                    } else {
                        [1.0, 0.0, 0.0, NOTHING[3], NOTHING[4]]
                    };
                    merge(&mut all[node * width + 5 * at..][..5], &one);
                });
            }
        }
        Totals { rows, latest: latest(&edges) }
    }

    /// The totals of so many nodes, from those that the parts of an edge list gave for the nodes at `places`.
    pub fn merged(&self, nodes: usize, places: &[u32], parts: ArrayView2<f64>) -> Array2<f64> {
        let mut rows = self.nothing(nodes);
        for (&node, part) in places.iter().zip(parts.rows()) {
            merge(rows.row_mut(node as usize).into_slice().expect("row-major"), &part.to_vec());
        }
        rows
    }

    fn nothing(&self, nodes: usize) -> Array2<f64> {
        Array2::from_shape_fn((nodes, 5 * self.tallies.len()), |(_, at)| NOTHING[at % 5])
    }

    /// Chooses the features that vary, but none of the columns that are `left_out`.
    pub fn fit(&mut self, totals: &Totals, left_out: &[&str]) {
        use Statistic::*;
        let mut counted = Vec::new();
        for (at, Tally { edge_type, way, cell }) in self.tallies.iter().enumerate() {
            let statistics: &[Statistic] = match cell {
                _ if cell.column().is_some_and(|column| left_out.contains(&column)) => &[],
                Cell::Time => &[Most, Least, Mean],
                Cell::Number(_) => &[Sum, Mean, Least, Most],
                Cell::Level(..) => &[Mean],
            };
            let count = (!counted.contains(&(edge_type, way))).then_some(Count);
            counted.push((edge_type, way));
            for statistic in count.into_iter().chain(statistics.iter().copied()) {
                let values = Vec::from_iter(
                    (0..totals.rows.nrows()).map(|node| self.value(totals, node, at, statistic)),
                );
                let (knots, _) = knots(&values, QUANTILES[1]);
                self.features.extend((knots.len() > 1).then_some((at, statistic, knots)));
            }
        }
    }

    /// NaN where the node has no such edge. Times count back from the latest.
    pub fn value(&self, totals: &Totals, node: usize, tally: usize, statistic: Statistic) -> f64 {
        let [count, filled, sum, least, most] = [0, 1, 2, 3, 4].map(|at| totals.rows[[node, 5 * tally + at]]);
        let value = match statistic {
            Statistic::Count => return count,
            Statistic::Sum => return sum.clamp(f64::MIN, f64::MAX),
            Statistic::Mean => sum / filled,
            Statistic::Least => least,
            Statistic::Most => most,
        };
        match self.tallies[tally].cell {
            _ if !value.is_finite() => f64::NAN,
            Cell::Time => {
                (totals.latest.unwrap_or(f64::NAN) - value) / if self.has_dates { DAY } else { 1.0 }
            }
            _ => value,
        }
    }

    /// `[nodes, features]`: the ranks, and below all of them the blanks. No time at all is the longest ago.
    pub fn ranks(&self, totals: &Totals) -> Array2<f32> {
        let mut ranks = Array2::zeros((totals.rows.nrows(), self.features.len()));
        Zip::indexed(ranks.axis_iter_mut(Axis(0))).par_for_each(|node, row| {
            for (to, (tally, statistic, knots)) in row.into_iter().zip(&self.features) {
                *to = match self.value(totals, node, *tally, *statistic) {
                    value if !value.is_nan() => rank(knots, value),
                    _ if self.tallies[*tally].cell == Cell::Time => 0.6,
                    _ => -0.6,
                };
            }
        });
        ranks
    }

    /// What a feature is, in the name of its column.
    pub fn describe(&self, tally: usize, statistic: Statistic) -> Description {
        let (tally, time) = (&self.tallies[tally], if self.has_dates { Form::Days } else { Form::Number });
        let edges = tally.edges();
        let column = tally
            .cell
            .column()
            .map(|name| if name.parse::<u32>().is_ok() { format!("column {name}") } else { name.into() });
        let of = |word: &str| {
            (format!("the {word} {} of {edges}", column.as_deref().unwrap_or_default()), Form::Number)
        };
        let (name, form) = match (statistic, &tally.cell) {
            (Statistic::Count, _) => {
                let name = format!("the number of {edges}");
                return Description { topic: name.clone(), name, form: Form::Number };
            }
            (Statistic::Most, Cell::Time) => (edges.clone(), Form::Since { in_days: self.has_dates }),
            (Statistic::Least, Cell::Time) => (format!("the time since the first of its {edges}"), time),
            (_, Cell::Time) => (format!("the mean age of {edges}"), time),
            (_, Cell::Level(column, _, level)) => {
                (format!("the share of {edges} with {column} {level}"), Form::Share)
            }
            (Statistic::Sum, _) => of("total"),
            (Statistic::Mean, _) => of("mean"),
            (Statistic::Least, _) => of("least"),
            (Statistic::Most, _) => of("highest"),
        };
        let topic = column.map_or(format!("the time of {edges}"), |column| format!("{column} of {edges}"));
        Description { topic, name, form }
    }

    /// Whether a stored one fits together.
    pub fn is_sound(&self) -> bool {
        self.features.iter().all(|feature| feature.0 < self.tallies.len())
    }
}

fn latest(edges: &[Edge]) -> Option<f64> {
    edges.iter().filter_map(|edge| edge.time).reduce(f64::max)
}

fn merge(totals: &mut [f64], more: &[f64]) {
    for (total, more) in totals.chunks_exact_mut(5).zip(more.chunks_exact(5)) {
        (0..3).for_each(|at| total[at] += more[at]);
        (total[3], total[4]) = (total[3].min(more[3]), total[4].max(more[4]));
    }
}
