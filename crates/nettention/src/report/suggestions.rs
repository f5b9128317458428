//! The links that each mapped node may lack.

use nettention_links::{LinkRequest, suggest_links};
use nettention_models::{Event, Observer};
use nettention_report::Map;

use crate::training::tell;
use crate::{Error, Network, Vectors};

const SUGGESTIONS: usize = 3;

/// Adds none where the map holds under half of the nodes, as most would lead off it.
pub fn add(
    map: &mut Map,
    network: &Network,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<(), Error> {
    let graph = network.graph();
    if 2 * map.nodes().len() < graph.node_count() || graph.edge_count() == 0 {
        return Ok(());
    }
    let mut request = LinkRequest::new(SUGGESTIONS);
    (request.of, request.each) = (map.nodes().to_vec(), true);
    let progress = |name: &str, done, steps| {
        tell(
            observer,
            if done == 0 { Event::Stage { name, steps } } else { Event::Step { done, losses: &[] } },
        )
    };
    let found = suggest_links(graph.clone(), &request, seed, |_| Ok(vectors.values().to_owned()), progress)?;
    // A pair that both of its nodes choose comes once.
    let mut counts = vec![0; graph.node_count()];
    for (source, target) in
        found.links.iter().flat_map(|link| [(link.source, link.target), (link.target, link.source)])
    {
        counts[source as usize] += 1;
        if counts[source as usize] <= SUGGESTIONS {
            map.add_suggestion(source, target);
        }
    }
    Ok(())
}
