#![doc = include_str!("../README.md")]

mod answers;
mod best;
mod caller;
mod check;
mod detailed;
mod error;
mod link;
mod lists;
mod network;
mod plain;
mod ranker;
mod request;
mod shape;

use std::cell::RefCell;

use ndarray::Array2;
use nettention_graph::Graph;

use caller::Caller;
pub use caller::VectorOrigin;
pub use check::{Precision, Ranking, RankingRecall, Recall, Split};
pub use error::Error;
pub use link::{Link, Reason};
pub use ranker::LinkRanker;
use ranker::{Learned, Summary};
pub use request::{LinkRequest, Question};
pub use shape::GraphShape;
pub use {ndarray, nettention_graph as graph};

/// The answer to a [`LinkRequest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestions {
    /// Distinct pairs without an edge, best first; or the answers to each question in turn. There are fewer than
    /// asked for if the graph has no more.
    pub links: Vec<Link>,
    /// The check of a plain graph. If this and `recall` are `None`, the graph has too few edges to learn from. A fixed
    /// blend then ranks the pairs, and their scores are no chances.
    pub precision: Option<Precision>,
    /// The check of a graph with direction, kinds, types, signs or times.
    pub recall: Option<Recall>,
    /// The positions of the questions whose source has no target left, or none of that type.
    pub unanswered: Vec<usize>,
}

/// Where the ranking of [`rank_links`] comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Teaching<'a> {
    /// It is learned on edges that `seed` hides.
    Learn { seed: u64, vectors: VectorOrigin },
    /// It was learned before, and nothing is trained.
    Reuse(&'a LinkRanker),
}

/// [`rank_links`] with a ranking that is learned, on vectors that `embed` trains.
pub fn suggest_links<E: From<Error>>(
    graph: Graph,
    request: &LinkRequest,
    seed: u64,
    embed: impl FnMut(&Graph) -> Result<Array2<f32>, E>,
    progress: impl Fn(&str, usize, usize) -> Result<(), E>,
) -> Result<Suggestions, E> {
    Ok(rank_links(graph, request, Teaching::Learn { seed, vectors: VectorOrigin::Trained }, embed, progress)?
        .0)
}

/// The likeliest new edges of `graph`, and the ranker that found them.
///
/// `embed` turns a graph into one vector per node. It is called up to four times, each time with more of the edges,
/// so it may train on its first graph and reuse that model; it must know nothing else of `graph`, unless its vectors
/// are declared [`VectorOrigin::ReadyMade`]. `progress` hears a stage's name, its steps done and its steps in all. An
/// error from either ends the search.
///
/// Unless the caller keeps a clone of a plain `graph`, `embed` runs with only one copy of the edges in memory.
pub fn rank_links<E: From<Error>>(
    graph: Graph,
    request: &LinkRequest,
    teaching: Teaching,
    mut embed: impl FnMut(&Graph) -> Result<Array2<f32>, E>,
    progress: impl Fn(&str, usize, usize) -> Result<(), E>,
) -> Result<(Suggestions, LinkRanker), E> {
    // The caller's error waits here, so that the search is compiled once, in this crate.
    let failure = RefCell::new(None);
    let stop = |error: E| {
        failure.replace(Some(error));
        Error::Stopped
    };
    let (seed, origin, saved) = match teaching {
        Teaching::Learn { seed, vectors } => (seed, vectors, None),
        Teaching::Reuse(ranker) => (ranker.summary.seed, ranker.vectors(), Some(ranker)),
    };
    let embed = &mut |graph: &Graph| embed(graph).map_err(stop);
    let progress = &|name: &str, done, all| progress(name, done, all).map_err(stop);
    let outcome = search(graph, request, saved, &mut Caller { seed, origin, embed, progress });
    outcome.map_err(|error| failure.take().unwrap_or_else(|| error.into()))
}

fn search(
    graph: Graph,
    request: &LinkRequest,
    saved: Option<&LinkRanker>,
    caller: &mut Caller,
) -> Result<(Suggestions, LinkRanker), Error> {
    saved.map_or(Ok(()), |saved| saved.check_serves(&graph))?;
    let (shape, seed, vectors) = (GraphShape::of(&graph), caller.seed, caller.origin);
    let summary = |learned| Summary { shape, seed, vectors, learned };
    let (links, unanswered, ranker) = match saved.map(|saved| (&saved.summary.learned, saved)) {
        Some((Learned::Pairs(learned), saved)) => {
            let (links, unanswered, _) = plain::rank(graph, request, Some(learned.clone()), caller)?;
            (links, unanswered, saved.clone())
        }
        Some((Learned::Targets(learned), saved)) => {
            let ranked =
                detailed::rank(&graph, request, Some((learned.clone(), saved.forms_for(&graph))), caller)?;
            (ranked.links, ranked.unanswered, saved.clone())
        }
        None if shape.is_plain() => {
            let (links, unanswered, learned) = plain::rank(graph, request, None, caller)?;
            (links, unanswered, LinkRanker::new(summary(Learned::Pairs(learned)), None))
        }
        None => {
            let detailed::Ranked { ranker, forms, links, unanswered } =
                detailed::rank(&graph, request, None, caller)?;
            (links, unanswered, LinkRanker::new(summary(Learned::Targets(ranker)), forms.zip(Some(&graph))))
        }
    };
    Ok((
        Suggestions { links, precision: ranker.precision(), recall: ranker.recall().cloned(), unanswered },
        ranker,
    ))
}
