//! Suggestions in a graph of plain undirected edges.
//!
//! Two tenths of the edges are hidden. The scorer learns to find the first tenth in the graph without either, and is
//! checked on the second in the graph without that one. Then it ranks the pairs of the whole graph.

mod budget;
mod features;
mod finder;
mod learning;
mod paths;
mod scorer;
mod scoring;

use nettention_graph::Graph;

use super::answers::answer;
use super::caller::{Caller, VectorOrigin};
use super::link::Link;
use super::request::LinkRequest;
use crate::Error;
use finder::PairFinder;
pub use learning::PairRanker;
use scoring::PairScoring;

/// Learns a ranker unless one is `saved`. Returns the links, the unanswered questions and the ranker.
pub fn rank(
    graph: Graph,
    request: &LinkRequest,
    saved: Option<PairRanker>,
    caller: &mut Caller,
) -> Result<(Vec<Link>, Vec<usize>, PairRanker), Error> {
    let sources = request.sources(graph.node_count(), |_| true);
    request.check(&graph, sources.len())?;
    if caller.origin == VectorOrigin::Absent {
        return Err(Error::NoVectors);
    }
    let (ranker, graph) = match saved {
        Some(saved) => (saved, graph),
        None => PairRanker::learn(graph, caller)?,
    };
    let finder = PairFinder::embedding(graph, caller)?;
    let scoring = PairScoring { finder: &finder, ranker: &ranker, request, progress: caller.progress };
    let (links, unanswered) = answer(&scoring, request, &sources)?;
    Ok((links, unanswered, ranker))
}
