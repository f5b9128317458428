//! Which pairs are wanted.

use nettention_graph::Graph;

use crate::Error;

const MOST_PAIRS: usize = 10_000_000;

/// Which pairs are wanted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkRequest {
    /// How many.
    pub top: usize,
    /// Only pairs with one of these nodes, which is then the source. Empty for all nodes.
    pub of: Vec<u32>,
    /// Whether each node gets `top` pairs. Without direction, a pair that both of its nodes choose still appears once.
    pub each: bool,
    /// Questions to answer in their order, in place of `of` and `each`.
    pub questions: Option<Vec<Question>>,
    /// Whether a target that the source already has may be suggested.
    pub again: bool,
    /// Whether each link gets a [`Reason`](crate::Reason).
    pub why: bool,
}

/// A pair to score, or a source whose best targets are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The node that the edge would leave.
    pub source: u32,
    /// A position in [`Graph::edge_types`]. Without one, the best among the types that the source has.
    pub edge_type: Option<u16>,
    /// Without one, the best [`LinkRequest::top`] targets are the answer.
    pub target: Option<u32>,
}

impl Question {
    /// The best targets of `source`.
    pub fn new(source: u32) -> Self {
        Self { source, edge_type: None, target: None }
    }

    /// The same within this type.
    pub fn of_type(self, edge_type: u16) -> Self {
        Self { edge_type: Some(edge_type), ..self }
    }

    /// The score of this one target.
    pub fn to(self, target: u32) -> Self {
        Self { target: Some(target), ..self }
    }
}

impl LinkRequest {
    /// The best `top` pairs of the whole graph.
    pub fn new(top: usize) -> Self {
        Self { top, of: Vec::new(), each: false, questions: None, again: false, why: false }
    }

    /// Answers to `questions`, with `top` targets for each that names none.
    pub fn asking(questions: Vec<Question>, top: usize) -> Self {
        Self { questions: Some(questions), ..Self::new(top) }
    }

    /// The distinct nodes of `of`, or else those that pass `is_source`.
    pub(crate) fn sources(&self, nodes: usize, is_source: impl Fn(u32) -> bool) -> Vec<u32> {
        if self.of.is_empty() {
            return (0..nodes as u32).filter(|&node| is_source(node)).collect();
        }
        let mut sources = self.of.clone();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// `sources` is the number of nodes that `each` stands for.
    pub(crate) fn check(&self, graph: &Graph, sources: usize) -> Result<(), Error> {
        let (nodes, types) = (graph.node_count(), graph.edge_types().len());
        let questions = self.questions.iter().flatten();
        let named =
            questions.clone().flat_map(|question| question.target.into_iter().chain([question.source]));
        if let Some(node) = named.chain(self.of.iter().copied()).max().filter(|&node| node as usize >= nodes)
        {
            return Err(Error::Node { node, nodes });
        }
        let last_type = questions.clone().filter_map(|question| question.edge_type).max();
        if let Some(edge_type) = last_type.filter(|&edge_type| usize::from(edge_type) >= types.max(1)) {
            return Err(Error::EdgeType { edge_type, types });
        }
        let wanted = match self.questions {
            Some(_) => questions
                .fold(0, |all: usize, question| all.saturating_add(question.target.map_or(self.top, |_| 1))),
            None => self.top.saturating_mul(if self.each { sources } else { 1 }),
        };
        if wanted > MOST_PAIRS { Err(Error::TooManyPairs { wanted, limit: MOST_PAIRS }) } else { Ok(()) }
    }
}
