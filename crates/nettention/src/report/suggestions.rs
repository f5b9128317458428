//! The links that each mapped node may lack.

use nettention_events::Observer;
use nettention_report::Map;

use crate::links::{Question, RankWith, links_with};
use crate::{Error, LinkRequest, Network, NodeNames};

const SUGGESTIONS: usize = 3;

/// Adds none where the map holds under half of the nodes, as most would lead off it; nor among a database's
/// events, as nobody can be offered another's order.
pub fn add(
    map: &mut Map,
    network: &Network,
    with: RankWith,
    names: Option<&NodeNames>,
    observer: Option<&dyn Observer>,
) -> Result<(), Error> {
    let (graph, lasting) = (network.graph(), super::lasting(network));
    let (acting, has_events) = (lasting.first().copied(), lasting.len() < network.summary().node_kinds.len());
    if 2 * map.nodes().len() < graph.node_count() || graph.edge_count() == 0 || has_events {
        return Ok(());
    }
    // Where edges have a direction, a node that none leaves may be a thing, which acts on nothing.
    let mut acts = vec![!graph.is_directed() || acting.is_some(); graph.node_count()];
    graph.rows().for_each(|edge| acts[edge.source as usize] = true);
    let sources = map
        .nodes()
        .iter()
        .filter(|&&node| acts[node as usize] && acting.is_none_or(|kind| graph.kind(node) == kind));
    let mut request = LinkRequest::asking(sources.map(|&node| Question::new(node)).collect(), SUGGESTIONS);
    request.why = true;
    let name = |node| NodeNames::or_id(names, graph, node).to_string();
    for link in links_with(network, with, &request, observer)?.0.links {
        let reason = link.why(graph, &name);
        map.add_suggestion(link.source, link.target, &reason.unwrap_or_default());
    }
    Ok(())
}
