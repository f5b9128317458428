//! What the plain undirected view leaves out: each edge's direction, type, sign and time.

use serde::{Deserialize, Serialize};

use crate::{Error, Ids};

/// The most edge types that a graph may have.
pub const MOST_EDGE_TYPES: usize = 4096;

/// One row of a table of edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The node that it leaves.
    pub source: u32,
    /// The node that it reaches.
    pub target: u32,
    /// Its strength, which is negative between foes.
    pub weight: f32,
    /// Its position in [`Graph::edge_types`](crate::Graph::edge_types); 0 in a graph without types.
    pub edge_type: u16,
    /// When it arose: seconds since 1970, or any other number that grows with time.
    pub time: Option<f64>,
}

impl Edge {
    /// An edge of weight 1 and of the first type, without a time.
    pub fn new(source: u32, target: u32) -> Self {
        Self { source, target, weight: 1.0, edge_type: 0, time: None }
    }

    /// The same with this weight.
    pub fn weighing(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The same with this type.
    pub fn of_type(self, edge_type: u16) -> Self {
        Self { edge_type, ..self }
    }

    /// The same at this time.
    pub fn at(self, time: f64) -> Self {
        Self { time: Some(time), ..self }
    }
}

/// The weight of a pair of nodes that several rows join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Repeats {
    /// The largest of their weights.
    #[default]
    Max,
    /// The sum of their weights.
    Sum,
    /// Their number.
    Count,
}

impl Repeats {
    /// What one row adds.
    pub(crate) fn share(self, weight: f32) -> f32 {
        if self == Self::Count { 1.0 } else { weight.abs() }
    }

    /// Two shares as one.
    #[inline]
    pub(crate) fn merged(self, a: f32, b: f32) -> f32 {
        if self == Self::Max { a.max(b) } else { (a + b).min(f32::MAX) }
    }
}

/// Edges as they were given, repeats included. A column that no row uses takes no memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeTable {
    pub ends: Vec<(u32, u32, f32)>,
    /// As long as the last row with another type than 0.
    types: Vec<u16>,
    /// As long as the last row with a time; NaN stands for none.
    times: Vec<f64>,
    pub type_names: Ids,
    pub directed: bool,
    pub signed: bool,
    pub repeats: Repeats,
}

impl EdgeTable {
    pub fn edge_type(&mut self, name: &str) -> Result<u16, Error> {
        match self.type_names.index(name) {
            Some(known) => Ok(known as u16),
            None if self.type_names.len() == MOST_EDGE_TYPES => {
                Err(Error::EdgeTypes { most: MOST_EDGE_TYPES })
            }
            None => Ok(self.type_names.insert(name) as u16),
        }
    }

    #[inline]
    pub fn push(&mut self, edge: Edge) {
        if edge.edge_type != 0 {
            self.types.resize(self.ends.len(), 0);
            self.types.push(edge.edge_type);
        }
        if let Some(time) = edge.time {
            self.times.resize(self.ends.len(), f64::NAN);
            self.times.push(time);
        }
        self.signed |= edge.weight < 0.0;
        self.ends.push((edge.source, edge.target, edge.weight));
    }

    pub fn rows(&self) -> impl Iterator<Item = Edge> + '_ {
        self.ends.iter().enumerate().map(|(row, &(source, target, weight))| Edge {
            source,
            target,
            weight,
            edge_type: self.types.get(row).copied().unwrap_or(0),
            time: self.times.get(row).copied().filter(|time| !time.is_nan()),
        })
    }

    pub fn has_times(&self) -> bool {
        !self.times.is_empty()
    }

    /// Whether the undirected view says all that the rows do.
    pub fn is_plain(&self) -> bool {
        !(self.directed || self.signed || self.has_times()) && self.type_names.is_empty()
    }

    /// The same kind of table with other rows.
    pub fn with_rows(&self, rows: impl Iterator<Item = Edge>) -> Self {
        let (type_names, &Self { directed, signed, repeats, .. }) = (self.type_names.clone(), self);
        let mut table = Self { type_names, directed, signed, repeats, ..Self::default() };
        rows.for_each(|edge| table.push(edge));
        table
    }

    /// The rows of the undirected view: the positive ones, each with its share of a pair's weight.
    pub fn ties(&self) -> Vec<(u32, u32, f32)> {
        let positive = self.ends.iter().filter(|row| row.2 > 0.0);
        positive.map(|&(source, target, weight)| (source, target, self.repeats.share(weight))).collect()
    }
}
