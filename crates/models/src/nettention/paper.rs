//! The paper preset: a lookup table, SGD, and a node's vector as the mean code of its walks.

use ndarray::{Array2, Axis, s};
use nettention_graph::{Attributes, Graph};
use nettention_nn::Init;
use nettention_random::stream;
use nettention_tensor::Tape;

use super::encoders::{Encoders, Shape};
use super::network::{Inputs, Network};
use super::settings::Nettention;
use super::trainer::Trainer;
use super::walks::Sampler;
use crate::dense::nodes;
use crate::projection::check_columns;
use crate::weighting::weighted;
use crate::{Error, Fitted, Run};

const WALKS_PER_NODE: usize = 20;
/// Nodes whose walks are encoded together.
const ROOTS: usize = 12;

pub(super) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    if graph.attributes().matrix().nnz() == 0 {
        return Err(Error::Unsuitable("the paper preset needs attributes, and this graph has none".into()));
    }
    check_columns(graph.attributes(), run.dim)?;
    let attributes = Attributes::new(weighted(graph.attributes()), graph.attributes().fields().to_vec())?;
    let (encoders, mut params) = Encoders::new(Shape::new(settings, &attributes, run.dim), run.seed);
    let (group, rng) = (params.group(), &mut stream(run.seed, "lookup table", 0));
    let table = Init::new(&mut params, group, rng).uniform("table", (graph.node_count(), run.dim), 0.1);
    let network = Network::new(encoders, &mut params, Inputs::Table(table), &attributes, run.seed);
    let mut trainer = Trainer::new(settings, graph, network, params, run.seed);

    let steps = settings.steps.unwrap_or_default();
    let first = run.resumed()?.map(|mut stored| trainer.resume(&mut stored)).transpose()?.unwrap_or(0);
    let sampler = Sampler::new(graph, settings.walk_length, false);
    let unwatched = Run::new(run.dim, run.seed);
    run.stage("training", steps)?;
    run.snapshot(first, || mean_walk_codes(&trainer, &sampler, graph, &unwatched))?;
    for done in first + 1..=steps {
        let losses = trainer.step(done - 1)?;
        run.resumable_step(done, &losses, || trainer.checkpoint(done))?;
        run.snapshot(done, || mean_walk_codes(&trainer, &sampler, graph, &unwatched))?;
    }
    Ok(Fitted::new(mean_walk_codes(&trainer, &sampler, graph, run)?))
}

fn mean_walk_codes(
    trainer: &Trainer,
    sampler: &Sampler,
    graph: &Graph,
    run: &Run,
) -> Result<Array2<f32>, Error> {
    let mut vectors = Array2::zeros((graph.node_count(), run.dim));
    run.stage("embedding all nodes", graph.node_count().div_ceil(ROOTS))?;
    for (index, mut means) in vectors.axis_chunks_iter_mut(Axis(0), ROOTS).enumerate() {
        let count = means.nrows();
        let roots = nodes(index * ROOTS..index * ROOTS + count).repeat(WALKS_PER_NODE);
        let walks = sampler.walks(&roots, false, &mut stream(run.seed, "final walks", index as u64));
        let mut tape = Tape::new(&trainer.params, &[]);
        let (codes, _) = trainer.network.walk_codes(&mut tape, &walks);
        for walk in 0..WALKS_PER_NODE {
            let codes = tape.value(codes).slice_move(s![walk * count..(walk + 1) * count, ..]);
            means.scaled_add(1.0 / WALKS_PER_NODE as f32, &codes);
        }
        run.step(index + 1, &[])?;
    }
    Ok(vectors)
}
