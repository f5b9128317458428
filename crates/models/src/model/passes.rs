//! A model's maps run over a whole graph.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_graph::Graph;
use nettention_projection::dense::nodes;

use super::rounds::{Propagation, map_row_pairs, map_rows};
use super::row_maps::{Layout, NodeBlock, RowMaps};
use crate::{Error, Run};

/// The most values that a whole-graph pass keeps for its nodes to save arithmetic.
const ROOM: usize = 1 << 25;

/// Some nodes between two rounds; [`Layout`] tells what each matrix holds.
pub(crate) struct Rows {
    pub own: Array2<f32>,
    pub state: Array2<f32>,
}

/// Whether `nodes` rows of `width` values are few enough to keep for speed.
pub(crate) fn has_room(nodes: usize, width: usize) -> bool {
    nodes * width <= ROOM
}

/// The rows before the first round, as `start` fills them. It reads no edges.
pub(crate) fn start_rows(
    layout: Layout,
    graph: &Graph,
    recognised: bool,
    start: impl Fn(&NodeBlock, ArrayViewMut2<f32>, ArrayViewMut2<f32>) + Sync,
) -> Rows {
    let [own, state] = map_row_pairs(graph.node_count(), [layout.own, layout.state], |rows, own, state| {
        let nodes = nodes(rows.clone());
        let ids = nodes.iter().map(|&node| recognised.then(|| graph.ids().name(node))).collect();
        let kind = |&node: &u32| {
            graph.kinds().map(|kinds| &*kinds.names()[usize::from(kinds.of_nodes()[node as usize])])
        };
        let (kinds, attributes) = (nodes.iter().map(kind).collect(), graph.attributes().select(&nodes));
        start(&NodeBlock { rows, ids, kinds, attributes }, own, state);
    });
    Rows { own, state }
}

/// The rows after the last round.
pub(crate) fn propagate(
    maps: &dyn RowMaps,
    graph: &Graph,
    recognised: bool,
    run: &Run,
) -> Result<Rows, Error> {
    propagate_from(maps, graph, recognised, |nodes, own, state| maps.start(nodes, own, state), run)
}

/// [`propagate`] with a quicker way to the same start, which is dropped before the rounds.
pub(crate) fn propagate_from(
    maps: &dyn RowMaps,
    graph: &Graph,
    recognised: bool,
    start: impl Fn(&NodeBlock, ArrayViewMut2<f32>, ArrayViewMut2<f32>) + Sync,
    run: &Run,
) -> Result<Rows, Error> {
    let layout = maps.layout(has_room(graph.node_count(), maps.layout(true).own));
    run.stage("embedding all nodes", layout.rounds)?;
    let Rows { own, state } = start_rows(layout, graph, recognised, start);
    let (view, relations) = (maps.edge_reading().view(graph)?, maps.edge_reading().in_graph(graph));
    let mut propagation = Propagation::new(&view, own.view(), state);
    propagation.relations = &relations;
    for round in 0..layout.rounds {
        propagation.round(|block| maps.advance(block));
        run.step(round + 1)?;
    }
    let state = propagation.end();
    Ok(Rows { own, state })
}

/// The vectors.
pub(crate) fn finish_rows(maps: &dyn RowMaps, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
    map_rows((own.nrows(), maps.layout(false).dim), |rows, vectors| {
        maps.finish(own.slice(s![rows.clone(), ..]), state.slice(s![rows, ..]), vectors);
    })
}
