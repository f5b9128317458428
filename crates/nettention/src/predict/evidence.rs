//! What the learners are given of a network, and how they are watched.

use std::ops::ControlFlow;

use nettention_graph::{FieldKind, Graph};
use nettention_models::{Event, Observer};
use nettention_predict::{NumberColumn, Progress, Target};
use rayon::prelude::*;

use crate::Network;

/// The numeric and date columns as they were read, if the network kept its table.
pub(super) fn number_columns(network: &Network) -> Vec<NumberColumn> {
    let (table, encoding) = (&network.loaded.table, network.encoding());
    let fields = network.graph().attributes().fields().par_iter();
    let fields = fields.filter(|field| matches!(field.kind, FieldKind::Numeric | FieldKind::Date));
    let columns = fields.filter_map(|field| {
        let column = &table.columns()[table.position(&field.name)?];
        let number = |row| encoding.number(&field.name, column.cell(row).trim()).unwrap_or(f64::NAN);
        let given = column.as_numbers().filter(|_| field.kind == FieldKind::Numeric);
        Some(NumberColumn::new(
            &field.name,
            given.map_or_else(|| (0..column.rows()).map(number).collect(), Vec::from),
        ))
    });
    columns.collect()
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

pub(super) fn listener(observer: Option<&dyn Observer>) -> impl Fn(Progress) -> ControlFlow<()> + Sync {
    move |progress| match (observer, progress) {
        (Some(observer), Progress::Stage { name, steps }) => observer.observe(Event::Stage { name, steps }),
        (Some(observer), Progress::Step { done }) => observer.observe(Event::Step { done, losses: &[] }),
        _ => ControlFlow::Continue(()),
    }
}
