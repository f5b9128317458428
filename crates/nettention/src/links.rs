//! Suggesting new edges with a method's vectors.

use nettention_analysis::{LinkRequest, Suggestions, suggest_links};
use nettention_graph::Graph;
use nettention_models::{Event, Model, Observer};

use crate::training::tell;
use crate::{Embedder, Error, Network, with_threads};

/// The likeliest new edges, and the precision of that ranking on hidden edges.
///
/// The method is trained without the hidden edges: once if it places new nodes, and otherwise three times.
/// The embedder's seed also chooses those edges.
pub fn links(
    network: &Network,
    embedder: &Embedder,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<Suggestions, Error> {
    links_in(network.graph().clone(), embedder, request, observer)
}

/// [`links`] for a caller that gives the graph up, which saves a copy of its edges.
pub(crate) fn links_in(
    graph: Graph,
    embedder: &Embedder,
    request: &LinkRequest,
    observer: Option<&dyn Observer>,
) -> Result<Suggestions, Error> {
    embedder.checked_settings()?;
    let mut model: Option<Model> = None;
    let embed = |graph: &Graph| match &model {
        Some(model) => Ok(model.apply(graph, observer)?),
        None => {
            let fitted = embedder.run(graph, observer, None)?;
            model = fitted.model;
            Ok(fitted.vectors)
        }
    };
    let progress = |name: &str, done, steps| {
        tell(
            observer,
            if done == 0 { Event::Stage { name, steps } } else { Event::Step { done, losses: &[] } },
        )
    };
    with_threads(embedder.threads, || suggest_links(graph, request, embedder.seed, embed, progress))?
}
