//! The paper preset: Algorithm 1, and then a node's vector as the mean code of its walks.

use ndarray::{Array2, Axis, s};
use nettention_graph::{Attributes, Graph};
use nettention_random::stream;
use nettention_tensor::Tape;

use super::algorithm::Algorithm;
use crate::dense::nodes;
use crate::nettention::settings::{Nettention, TableStart};
use crate::projection::{Projection, check_columns};
use crate::weighting::weighted;
use crate::{Error, Fitted, Run};

/// Only the direction of a row of the table counts. A long row turns slowly, and so keeps its attributes.
const START_LENGTH: f32 = 100.0;
const WALKS_PER_NODE: usize = 20;
/// Nodes whose walks are encoded together.
const ROOTS: usize = 12;

pub(crate) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    if graph.attributes().matrix().nnz() == 0 {
        return Err(Error::Unsuitable("the paper preset needs attributes, and this graph has none".into()));
    }
    check_columns(graph.attributes(), run.dim)?;
    let attributes = Attributes::new(weighted(graph.attributes()), graph.attributes().fields().to_vec())?;
    let projected = || Projection::fit(graph.attributes(), false, run.dim, run.seed);
    let projection = (settings.table_start == Some(TableStart::Attributes)).then(projected).transpose()?;
    let start = projection.map(|projection| projection.apply(attributes.matrix()) * START_LENGTH);
    let mut algorithm = Algorithm::new(settings, graph, &attributes, start, run);

    let steps = settings.steps.unwrap_or_default();
    let first =
        run.resumed()?.map(|mut stored| algorithm.trainer.resume(&mut stored)).transpose()?.unwrap_or(0);
    let unwatched = Run::new(run.dim, run.seed);
    run.stage("training", steps)?;
    run.snapshot(first, || mean_walk_codes(&algorithm, graph, &unwatched))?;
    for done in first + 1..=steps {
        let losses = algorithm.step(done - 1)?;
        run.resumable_step(done, &losses, || algorithm.trainer.checkpoint(done))?;
        run.snapshot(done, || mean_walk_codes(&algorithm, graph, &unwatched))?;
    }
    Ok(Fitted::new(mean_walk_codes(&algorithm, graph, run)?))
}

fn mean_walk_codes(algorithm: &Algorithm, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
    let (network, mut vectors) = (&algorithm.network, Array2::zeros((graph.node_count(), run.dim)));
    run.stage("embedding all nodes", graph.node_count().div_ceil(ROOTS))?;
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
        run.step(index + 1, &[])?;
    }
    Ok(vectors)
}
