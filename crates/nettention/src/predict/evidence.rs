//! What the learners are given of a network, and how they are watched.

use std::ops::ControlFlow;

use nettention_graph::Graph;
use nettention_models::{Event, Observer};
use nettention_predict::{NumberColumn, Target};

use crate::Network;

/// The numeric and date columns as they were read, if the network kept its table.
pub(super) fn number_columns(network: &Network) -> Vec<NumberColumn> {
    let columns = network.loaded.numbers.iter();
    columns.filter_map(|column| Some(NumberColumn::new(&column.name, column.as_numbers()?.into()))).collect()
}

/// The names of the kinds of node that have a label; none in a graph of one kind.
pub(super) fn labelled_kinds(graph: &Graph, target: &Target) -> Vec<String> {
    let Some(kinds) = graph.kinds() else { return Vec::new() };
    let mut labelled = vec![false; kinds.names().len()];
    for (node, &kind) in kinds.of_nodes().iter().enumerate() {
        labelled[usize::from(kind)] |= target.is_known(node);
    }
    kinds.names().iter().zip(labelled).filter(|pair| pair.1).map(|pair| pair.0.clone()).collect()
}

/// The nodes of these kinds, or all if the graph has no such kind.
pub(super) fn nodes_of(graph: &Graph, wanted: &[String]) -> Vec<u32> {
    let kinds = graph.kinds().filter(|kinds| kinds.names().iter().any(|name| wanted.contains(name)));
    let is_wanted = |&node: &u32| {
        kinds
            .is_none_or(|kinds| wanted.contains(&kinds.names()[usize::from(kinds.of_nodes()[node as usize])]))
    };
    (0..graph.node_count() as u32).filter(is_wanted).collect()
}

pub(super) fn listener(observer: Option<&dyn Observer>) -> impl Fn(Event) -> ControlFlow<()> + Sync {
    move |event| observer.map_or(ControlFlow::Continue(()), |observer| observer.observe(event))
}
