//! Which pairs are wanted.

use nettention_events::listed;
use nettention_graph::Graph;

use crate::{Error, Targets};

const MOST_PAIRS: usize = 10_000_000;

/// Which pairs are wanted.
///
/// ```
/// let mut request = nettention_links::LinkRequest::new(10);
/// // Ten for each source, and never node 7.
/// (request.each, request.exclude.nodes) = (true, vec![7]);
/// ```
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
    /// If given, no other node is suggested as a target. Its pairs must be empty.
    pub only: Option<Targets>,
    /// These are never suggested.
    pub exclude: Targets,
    /// With `(number, count)`, one of so many shards of the sources is asked, in place of `questions`. The shards' lists
    /// together are those of asking for every source.
    pub shard: Option<(u32, u32)>,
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
        Self {
            top,
            of: Vec::new(),
            each: false,
            questions: None,
            again: false,
            why: false,
            only: None,
            exclude: Targets::default(),
            shard: None,
        }
    }

    /// Answers to `questions`, with `top` targets for each that names none.
    pub fn asking(questions: Vec<Question>, top: usize) -> Self {
        Self { questions: Some(questions), ..Self::new(top) }
    }

    /// Whether each source gets a list of its own, so that [`Recall`](crate::Recall) is the check that fits.
    pub fn is_for_each_source(&self) -> bool {
        self.each || self.questions.is_some()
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

    pub(crate) fn allowed(&self, nodes: usize) -> Allowed {
        let mut barred = vec![self.only.is_some(); nodes];
        self.only.iter().flat_map(|only| &only.nodes).for_each(|&node| barred[node as usize] = false);
        self.exclude.nodes.iter().for_each(|&node| barred[node as usize] = true);
        let mut pairs = self.exclude.pairs.clone();
        pairs.sort_unstable();
        Allowed { barred: if barred.contains(&true) { barred } else { Vec::new() }, pairs }
    }

    /// `sources` is the number of nodes that `each` stands for.
    pub(crate) fn check(&self, graph: &Graph, sources: usize) -> Result<(), Error> {
        let (nodes, types) = (graph.node_count(), graph.edge_types().len());
        let questions = self.questions.iter().flatten();
        let named =
            questions.clone().flat_map(|question| question.target.into_iter().chain([question.source]));
        let in_lists = self.only.iter().chain([&self.exclude]).flat_map(|targets| &targets.nodes);
        if let Some(only) = self.only.as_ref().filter(|only| only.nodes.is_empty() || !only.pairs.is_empty())
        {
            return Err(Error::Table(match only.pairs.is_empty() {
                true => {
                    format!("no node is among the only targets; unknown ids: {}", listed(&only.unknown_ids))
                }
                false => {
                    "the only targets must be one list for all sources; to score given pairs, ask them".into()
                }
            }));
        }
        if let Some(node) =
            named.chain(in_lists.chain(&self.of).copied()).max().filter(|&node| node as usize >= nodes)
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

/// The targets that a request lets a source get.
pub struct Allowed {
    /// Empty if no node is.
    barred: Vec<bool>,
    /// Sorted.
    pairs: Vec<(u32, u32)>,
}

impl Allowed {
    pub const ALL: &Self = &Self { barred: Vec::new(), pairs: Vec::new() };

    pub fn bars_any(&self) -> bool {
        !(self.barred.is_empty() && self.pairs.is_empty())
    }

    #[inline]
    pub fn target(&self, node: u32) -> bool {
        self.barred.get(node as usize) != Some(&true)
    }

    #[inline]
    pub fn pair(&self, source: u32, target: u32) -> bool {
        self.target(target) && self.pairs.binary_search(&(source, target)).is_err()
    }
}
