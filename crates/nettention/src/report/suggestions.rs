//! The links that each mapped node may lack.

use nettention_events::Observer;
use nettention_links::{LinkRequest, Question, RankBy, VectorOrigin, rank_links};
use nettention_report::Map;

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
    let request = LinkRequest::asking(map.nodes().iter().map(|&node| Question::new(node)).collect(), SUGGESTIONS);
    let by = RankBy::Fitting { seed, vectors: VectorOrigin::ReadyMade };
    let (found, _) = rank_links(graph, &request, by, |_| Ok::<_, Error>(vectors.values().to_owned()), observer)?;
    found.links.iter().for_each(|link| map.add_suggestion(link.source, link.target));
    Ok(())
}
