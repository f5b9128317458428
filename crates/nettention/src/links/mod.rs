//! Suggesting new edges: what [`links()`] and [`links_with`] take and give.

mod questions;
mod ranker;
mod sides;
mod vectors;

use nettention_links::{GraphShape, LinkRequest, Suggestions, Teaching, VectorOrigin, rank_links};
use nettention_models::{Event, Observer};

use crate::training::tell;
use crate::{Embedder, Error, Model, Network, Vectors, with_threads};
pub use nettention_links::{Question, Ranking, RankingRecall, Reason, Recall, Split};
pub use questions::Questions;
pub use ranker::{Ranker, Saved};
pub use sides::LinkIds;
use vectors::VectorMaker;

/// What [`links_with`] starts from. Each seed chooses the edges that are hidden.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RankWith<'a> {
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

/// The likeliest new edges, and the check of that ranking on hidden edges.
///
/// The method is trained without the hidden edges: once if it places new nodes, and otherwise for each stage. The
/// embedder's seed also chooses those edges. A graph with direction, kinds, types, signs or times has signals of its
/// own, and trains the method only if its name, width or settings are not the defaults.
pub fn links(
    network: &Network,
    embedder: &Embedder,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<Suggestions, Error> {
    Ok(links_in(network.clone(), RankWith::Method(embedder), request, false, observer)?.0)
}

/// [`links()`] from a method, a model, vectors or an earlier ranker. It also returns the ranker, to save or reuse.
pub fn links_with(
    network: &Network,
    with: RankWith,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<(Suggestions, Ranker), Error> {
    let (found, ranker) = links_in(network.clone(), with, request, true, observer)?;
    Ok((found, ranker.expect("it was asked for")))
}

/// For a caller that gives the network up, which saves a copy of its edges. A ranker may cost a copy of the vectors.
pub(crate) fn links_in(
    mut network: Network,
    with: RankWith,
    request: &LinkRequest,
    wants_ranker: bool,
    observer: Option<&dyn Observer>,
) -> Result<(Suggestions, Option<Ranker>), Error> {
    let edgeless = network.graph().keeping_rows(|_, _| false);
    let graph = std::mem::replace(&mut network.loaded.graph, edgeless);
    let learn = |seed, vectors| Teaching::Learn { seed, vectors };
    let (teaching, mut maker, threads) = match with {
        RankWith::Method(embedder) => {
            embedder.checked_settings()?;
            let Embedder { seed, threads, .. } = *embedder;
            let is_default = *embedder == Embedder { seed, threads, ..Embedder::default() };
            let is_needed = GraphShape::of(&graph).is_plain() || !is_default;
            let origin = if is_needed { VectorOrigin::Trained } else { VectorOrigin::Absent };
            (learn(seed, origin), VectorMaker::Untrained { embedder, latest: None }, threads)
        }
        RankWith::Model { model, seed } => {
            (learn(seed, VectorOrigin::ReadyMade), VectorMaker::of_model(model), None)
        }
        RankWith::Vectors { vectors, seed } => {
            (learn(seed, VectorOrigin::ReadyMade), VectorMaker::of_vectors(vectors, &graph, observer)?, None)
        }
        RankWith::Ranker(ranker) => {
            (Teaching::Reuse(&ranker.core), ranker.vector_maker(&graph, observer)?, None)
        }
    };
    let progress = |name: &str, done, steps| {
        tell(
            observer,
            if done == 0 { Event::Stage { name, steps } } else { Event::Step { done, losses: &[] } },
        )
    };
    let (found, core) = with_threads(threads, || {
        let embed = |part: &_| maker.embed(&mut network, part, wants_ranker, observer);
        rank_links(graph, request, teaching, embed, progress)
    })??;
    Ok((found, wants_ranker.then(|| Ranker::new(core, maker, network.loaded.reading))))
}
