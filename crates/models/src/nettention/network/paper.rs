//! The paper preset: Algorithm 1, and then a node's vector as the mean code of its walks.

use ndarray::{Array2, Axis, s};
use nettention_graph::{Attributes, Graph};
use nettention_projection::dense::nodes;
use nettention_projection::weighted;
use nettention_random::stream;
use nettention_tensor::Tape;
use nettention_train::Loop;

use super::algorithm::Algorithm;
use crate::inputs::{check_columns, mean_weight, project};
use crate::model::edge_reading::EdgeReading;
use crate::nettention::constants::paper::*;
use crate::nettention::settings::{Nettention, TableStart};
use crate::{Error, Fitted, Run};

/// Nodes whose walks are encoded together.
const ROOTS: usize = 12;

pub(crate) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    if graph.attributes().matrix().nnz() == 0 {
        return Err(Error::Unsuitable("the paper preset needs attributes, and this graph has none".into()));
    }
    check_columns(graph.attributes(), run.dim)?;
    let attributes = Attributes::new(weighted(graph.attributes()), graph.attributes().fields().to_vec())?;
    let projected = || project(graph.attributes(), false, run.dim, run.seed);
    let projection = (settings.table_start == Some(TableStart::Attributes)).then(projected).transpose()?;
    let start = projection.map(|projection| projection.apply(attributes.matrix()) * START_LENGTH);
    let graph = EdgeReading::in_units_of(mean_weight(graph)).view(graph)?;
    let mut algorithm = Algorithm::new(settings, &graph, &attributes, start, run);
    run.main_loop(Loop::new("training", settings.steps.unwrap_or_default())).run(&mut algorithm)?;
    Ok(Fitted::new(mean_walk_codes(&algorithm, run)?))
}

pub(super) fn mean_walk_codes(algorithm: &Algorithm, run: &Run) -> Result<Array2<f32>, Error> {
    let network = &algorithm.network;
    let mut vectors = Array2::zeros((network.nodes, run.dim));
    run.stage("embedding all nodes", network.nodes.div_ceil(ROOTS))?;
    for (index, mut means) in vectors.axis_chunks_iter_mut(Axis(0), ROOTS).enumerate() {
        let count = means.nrows();
        let roots = nodes(index * ROOTS..index * ROOTS + count).repeat(WALKS_PER_NODE);
        let walks = network.sampler.walks(&roots, false, &mut stream(run.seed, "final walks", index as u64));
        let mut tape = Tape::new(&algorithm.trainer.params, &[]);
        let codes = network.walk_codes(&mut tape, &walks);
        for walk in 0..WALKS_PER_NODE {
            let codes = tape.value(codes).slice_move(s![walk * count..(walk + 1) * count, ..]);
            means.scaled_add(1.0 / WALKS_PER_NODE as f32, &codes);
        }
        run.step(index + 1)?;
    }
    Ok(vectors)
}
