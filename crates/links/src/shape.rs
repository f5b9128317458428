//! What a graph holds beyond plain edges.

use std::fmt;

use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

/// What a graph holds beyond plain edges. A [`LinkRanker`](crate::LinkRanker) serves graphs of the shape that it learned on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct GraphShape {
    pub directed: bool,
    pub kinds: bool,
    pub types: bool,
    pub signs: bool,
    pub times: bool,
}

impl GraphShape {
    /// The shape of `graph`.
    pub fn of(graph: &Graph) -> Self {
        Self {
            directed: graph.is_directed(),
            kinds: graph.kinds().is_some(),
            types: graph.edge_types().len() > 1,
            signs: graph.is_signed(),
            times: graph.has_times(),
        }
    }

    /// Whether it has none of them. The search for links then needs vectors.
    pub fn is_plain(self) -> bool {
        !(self.directed || self.kinds || self.types || self.signs || self.times)
    }

    /// Negative edges may come and go from one day to the next.
    pub(crate) fn serves(self, other: Self) -> bool {
        self.is_plain() == other.is_plain() && Self { signs: other.signs, ..self } == other
    }
}

impl fmt::Display for GraphShape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { directed, kinds, types, signs, times } = *self;
        let all = [
            (directed, "direction"),
            (kinds, "kinds of node"),
            (types, "edge types"),
            (signs, "signs"),
            (times, "times"),
        ];
        let held: Vec<&str> = all.into_iter().filter(|(held, _)| *held).map(|(_, name)| name).collect();
        if held.is_empty() { f.write_str("plain edges") } else { f.write_str(&held.join(", ")) }
    }
}
