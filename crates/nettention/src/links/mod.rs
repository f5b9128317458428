//! Suggesting new edges: what [`links()`] and [`links_with`] take and give.

mod ranker;
mod tables;
mod vectors;

use nettention_events::Observer;
use nettention_links::{GraphShape, LinkRequest, RankBy, Suggestions, VectorOrigin, rank_links};
pub use nettention_links::{
    LinkIds, Question, Questions, Ranking, RankingRecall, Reason, Recall, Split, Targets,
};

use crate::{Embedder, Error, Model, Network, Vectors, with_threads};
pub use ranker::{Ranker, Saved};
use vectors::VectorMaker;

/// What [`links_with`] starts from. Each seed chooses the edges that are held out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RankWith<'a> {
    /// What the command does untold: the default method for a plain graph, and none for one with direction, kinds,
    /// types, signs or times, which has signals of its own.
    Defaults { seed: u64 },
    /// A method to train, as [`links()`] does.
    Method(&'a Embedder),
    /// An embedding model, and a network that was read with its [`read_options`](Model::read_options).
    Model { model: &'a Model, seed: u64 },
    /// Ready-made vectors, matched to the nodes by id.
    Vectors { vectors: &'a Vectors, seed: u64 },
    /// An earlier ranker, and a network that was read with its [`read_options`](Ranker::read_options). Nothing is
    /// trained, and the check is the one of that day.
    Ranker(&'a Ranker),
}

impl<'a> RankWith<'a> {
    /// Whichever of the two was saved. Only a model needs the seed.
    pub fn saved(saved: &'a Saved, seed: u64) -> Self {
        match saved {
            Saved::Model(model) => Self::Model { model, seed },
            Saved::Ranker(ranker) => Self::Ranker(ranker),
        }
    }
}

/// The likeliest new edges, and the check of that ranking on held-out edges.
///
/// The method is trained without those edges: once if it places new nodes, and otherwise for each stage. The
/// embedder's seed also chooses them.
///
/// ```
/// use nettention::{Embedder, LinkRequest, Network};
/// use nettention_graph::generate::Planted;
///
/// let network = Network::from_graph(Planted::default().generate(0).0, None)?;
/// let found = nettention::links(&network, &Embedder::new("smoothed").dim(16), &LinkRequest::new(5), None)?;
/// assert!(found.links.iter().all(|link| !network.graph().has_edge(link.source, link.target)));
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// If the method cannot be trained, if the request names what the graph lacks or wants over ten million pairs, or if
/// the observer asks to stop.
pub fn links(
    network: &Network,
    embedder: &Embedder,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<Suggestions, Error> {
    Ok(links_with(network, RankWith::Method(embedder), request, observer)?.0)
}

/// [`links()`] by the defaults, or from a method, a model, vectors or an earlier ranker. It also returns the ranker,
/// to save or reuse.
///
/// # Errors
/// Also if most nodes have no vector, if the ranker learned on another kind of graph or with a node table that this
/// one lacks, or if a database of more than two kinds of node was read without a source and a target.
pub fn links_with(
    network: &Network,
    with: RankWith,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<(Suggestions, Ranker), Error> {
    let (graph, fitting) = (network.graph(), |seed, vectors| RankBy::Fitting { seed, vectors });
    let tables = graph.kinds().map_or(&[][..], |kinds| kinds.names());
    // Such a graph's edges are mostly references, like an order's customer, and nobody wants another suggested.
    if network.database().is_some() && tables.len() > 2 && request.questions.is_none() {
        return Err(Error::NoEnds { tables: tables.to_vec() });
    }
    let (by, mut maker) = match with {
        RankWith::Defaults { seed } if GraphShape::of(graph).is_plain() => {
            return links_with(network, RankWith::Method(&Embedder::default().seed(seed)), request, observer);
        }
        RankWith::Defaults { seed } => (fitting(seed, VectorOrigin::Absent), VectorMaker::Absent),
        RankWith::Method(embedder) => {
            embedder.checked_settings()?;
            (fitting(embedder.seed, VectorOrigin::Trained), VectorMaker::Untrained { embedder, latest: None })
        }
        RankWith::Model { model, seed } => {
            (fitting(seed, VectorOrigin::ReadyMade), VectorMaker::of_model(model))
        }
        RankWith::Vectors { vectors, seed } => {
            (fitting(seed, VectorOrigin::ReadyMade), VectorMaker::of_vectors(vectors, graph, observer)?)
        }
        RankWith::Ranker(ranker) => (RankBy::Saved(&ranker.core), ranker.vector_maker(graph, observer)?),
    };
    let threads = if let RankWith::Method(embedder) = with { embedder.threads } else { None };
    let embed = |part: &_| maker.embed(network, part, observer);
    let (found, core) = with_threads(threads, || rank_links(graph, request, by, embed, observer))??;
    Ok((found, Ranker::new(core, maker, network.loaded.reading.clone())))
}
