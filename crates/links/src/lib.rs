#![doc = include_str!("../README.md")]

mod answers;
mod attributes;
mod best;
mod candidates;
mod check;
mod detailed;
mod ends;
mod error;
mod examples;
mod fitting;
mod format_1;
mod history;
mod link;
mod lists;
mod measures;
mod network;
mod odds;
mod plain;
mod questions;
mod ranker;
mod request;
mod scorer;
mod scoring;
mod settings;
mod shape;
mod stages;

use std::cell::RefCell;

use ndarray::Array2;
use nettention_events::notes::Note;
use nettention_events::{Observer, Watch};
use nettention_graph::Graph;

pub use check::{Precision, Ranking, RankingRecall, Recall, Split};
pub use ends::{EndFinder, LinkIds};
pub use error::Error;
pub use link::{Link, Reason};
pub use nettention_graph as graph;
pub use questions::{Headers, Questions, Targets};
pub use ranker::{LinkRanker, VectorOrigin};
pub use request::{LinkRequest, Question};
pub use shape::GraphShape;

/// The answer to a [`LinkRequest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestions {
    /// Distinct pairs without an edge, best first; or the answers to each question in turn. There are fewer than
    /// asked for if the graph has no more.
    pub links: Vec<Link>,
    /// How good the best pairs of a plain graph were on held-out edges.
    pub precision: Option<Precision>,
    /// How good each source's first ten were. If it and `precision` are `None`, a note says why.
    pub recall: Option<Recall>,
    /// The positions of the questions whose source has no target left, or none of that type.
    pub unanswered: Vec<usize>,
    /// What a user should know of this ranking.
    pub notes: Vec<Note>,
}

/// Where the ranking of [`rank_links`] comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RankBy<'a> {
    /// It is fitted on edges that `seed` holds out.
    Fitting { seed: u64, vectors: VectorOrigin },
    /// It was fitted before, and nothing is trained.
    Saved(&'a LinkRanker),
}

/// [`rank_links`] with a ranking that is fitted, on vectors that `embed` trains. The crate's page has an example.
///
/// # Errors
/// Those of [`rank_links`].
pub fn suggest_links<E: From<Error>>(
    graph: &Graph,
    request: &LinkRequest,
    seed: u64,
    embed: impl FnMut(&Graph) -> Result<Array2<f32>, E>,
    observer: Option<&dyn Observer>,
) -> Result<Suggestions, E> {
    let by = RankBy::Fitting { seed, vectors: VectorOrigin::Trained };
    Ok(rank_links(graph, request, by, embed, observer)?.0)
}

/// The likeliest new edges of `graph`, and the ranker that found them.
///
/// `embed` turns a graph into one vector per node. It is called up to four times, each time with more of the edges,
/// so it may train on its first graph and reuse that model. If it knows anything else of the edges, declare its
/// vectors [`VectorOrigin::ReadyMade`].
///
/// ```
/// use nettention_links::graph::{Graph, generate::Planted};
/// use nettention_links::{Error, LinkRequest, RankBy, VectorOrigin, rank_links};
///
/// let embed = |graph: &Graph| Ok::<_, Error>(graph.attributes().matrix().to_dense());
/// let [today, tomorrow] = [0, 1].map(|seed| Planted::default().generate(seed).0);
/// let (request, by) = (LinkRequest::new(5), RankBy::Fitting { seed: 0, vectors: VectorOrigin::Trained });
/// let (_, ranker) = rank_links(&today, &request, by, embed, None)?;
/// let (found, _) = rank_links(&tomorrow, &request, RankBy::Saved(&ranker), embed, None)?;
/// assert_eq!(found.links.len(), 5);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If the request names what the graph lacks or wants over ten million pairs, if a saved ranker learned on another
/// kind of graph, if the vectors do not fit the nodes, if `embed` fails, or if the observer asks to stop.
pub fn rank_links<E: From<Error>>(
    graph: &Graph,
    request: &LinkRequest,
    by: RankBy,
    mut embed: impl FnMut(&Graph) -> Result<Array2<f32>, E>,
    observer: Option<&dyn Observer>,
) -> Result<(Suggestions, LinkRanker), E> {
    // The caller's error waits here, so that the search is compiled once, in this crate.
    let failure = RefCell::new(None);
    let embed = &mut |graph: &Graph| {
        embed(graph).map_err(|error| {
            failure.replace(Some(error));
            Error::Interrupted
        })
    };
    let outcome = search(graph, request, by, embed, &Watch::new(observer));
    outcome.map_err(|error| failure.take().unwrap_or_else(|| error.into()))
}

fn search(
    graph: &Graph,
    request: &LinkRequest,
    by: RankBy,
    embed: stages::Embed,
    watch: &Watch,
) -> Result<(Suggestions, LinkRanker), Error> {
    let (mut ranker, is_saved) = match by {
        RankBy::Fitting { seed, vectors } => (LinkRanker::unfitted(graph, seed, vectors), false),
        RankBy::Saved(ranker) => (ranker.clone(), true),
    };
    ranker.check_serves(graph)?;
    watch.stage("ordering the edges", 0)?;
    let history = history::History::new(graph, &ranker.settings, ranker.seed);
    let mut sources = request.sources(graph.node_count(), |node| history.is_source(node));
    let in_shard = request.shard.map(|(number, count)| {
        sources.retain(|source| source % count.max(1) == number);
        LinkRequest {
            questions: Some(sources.iter().copied().map(Question::new).collect()),
            ..request.clone()
        }
    });
    let request = in_shard.as_ref().unwrap_or(request);
    request.check(graph, sources.len())?;
    let allowed = request.allowed(graph.node_count());

    let mut stages = stages::Stages::new(&history, &ranker, is_saved, embed, watch);
    if !is_saved {
        fitting::fit(&mut ranker, &mut stages, request.again, &allowed)?;
    }
    let (links, unanswered) = {
        let asked = request.questions.iter().flatten().map(|question| &question.source);
        let backwards = asked.chain(&sources).any(|&source| history.is_asked_backwards(source));
        let finders = &stages.on_all_rows(backwards)?;
        let scoring =
            scoring::Scoring { ranker: &ranker, history: &history, finders, request, allowed, watch };
        answers::answer(&scoring, &sources)?
    };
    if let Some(complex) = stages.complex.filter(|_| !is_saved) {
        ranker.keep_complex(complex, graph);
    }
    let notes = ranker.notes(&history, request, &unanswered, is_saved);
    let (precision, recall) = (ranker.precision, ranker.recall.clone());
    Ok((Suggestions { links, precision, recall, unanswered, notes }, ranker))
}
