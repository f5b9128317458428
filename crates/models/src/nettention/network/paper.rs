//! The paper preset: Algorithm 1, and then a node's vector as the code of its walks.

use ndarray::{Array2, s};
use nettention_graph::{Attributes, Graph};
use nettention_projection::dense::{centre, mean_row};
use nettention_projection::weighted;
use nettention_tensor::kernel::normalise_rows;
use nettention_train::Loop;

use super::algorithm::Algorithm;
use super::expected::ExpectedWalks;
use crate::inputs::{check_columns, mean_weight};
use crate::model::edge_reading::EdgeReading;
use crate::model::passes::has_room;
use crate::model::rounds::{Propagation, map_row_pairs, map_rows};
use crate::nettention::constants::paper::*;
use crate::nettention::parts::own_code::AttributeCoder;
use crate::nettention::settings::{Nettention, TableStart};
use crate::{Error, Fitted, Run};

pub(crate) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    if graph.attributes().matrix().nnz() == 0 {
        return Err(Error::Unsuitable("the paper preset needs attributes, and this graph has none".into()));
    }
    check_columns(graph.attributes(), run.dim)?;
    run.stage("projecting attributes", 0)?;
    let attributes = Attributes::new(weighted(graph.attributes()), graph.attributes().fields().to_vec())?;
    let start = || -> Result<_, Error> {
        let coder = AttributeCoder::fit(graph.attributes(), run.dim, run.seed)?;
        Ok(coder.apply_to_all(&coder.weighted(graph.attributes())?) * START_LENGTH)
    };
    let start = (settings.table_start == Some(TableStart::Attributes)).then(start).transpose()?;
    let graph = EdgeReading::in_units_of(mean_weight(graph)).view(graph)?;
    let mut algorithm = Algorithm::new(settings, &graph, &attributes, start, run);
    run.main_loop(Loop::new("training", settings.steps.unwrap_or_default())).run(&mut algorithm)?;
    Ok(Fitted::new(vectors(&algorithm, run)?))
}

/// The centred code of each node's walks.
pub(super) fn vectors(algorithm: &Algorithm, run: &Run) -> Result<Array2<f32>, Error> {
    let (network, params) = (&algorithm.network, &algorithm.trainer.params);
    let (encoders, graph) = (&network.autoencoders.encoders, network.sampler.graph);
    let walks = ExpectedWalks::new(encoders.clone(), encoders.weights_of(params), STAY);
    let (nodes, rounds) = (graph.node_count(), network.sampler.length - 1);
    run.stage("embedding all nodes", rounds)?;
    let widths = walks.widths(has_room(nodes, walks.widths(true)[0]));
    let [own, state] = map_row_pairs(nodes, widths, |rows, own, state| {
        let mut inputs = params.get(network.table).slice(s![rows, ..]).to_owned();
        normalise_rows(&mut inputs);
        walks.start(inputs, own, state);
    });
    let mut propagation = Propagation::new(graph, own.view(), state);
    for round in 0..rounds {
        propagation.round(|block| walks.advance(block));
        run.step(round + 1)?;
    }
    let state = propagation.end();
    let mut vectors = map_rows((nodes, walks.width()), |rows, mut codes| {
        codes.assign(&walks.unit_codes(state.slice(s![rows, ..])));
    });
    let mean = mean_row(&vectors);
    centre(&mut vectors, &mean);
    Ok(vectors)
}

#[cfg(test)]
mod tests {
    use ndarray::Axis;
    use nettention_graph::generate::Planted;
    use nettention_method::Configure;
    use nettention_random::stream;
    use nettention_tensor::Tape;

    use super::*;
    use crate::Preset;

    #[test]
    fn a_vector_is_the_mean_code_of_the_walks_that_end_at_its_node() {
        let (graph, settings, run) =
            (Planted::default().generate(0).0, Nettention::for_preset(Preset::Paper), Run::new(32, 0));
        let mut algorithm = Algorithm::new(&settings, &graph, graph.attributes(), None, &run);
        Loop::new("training", 20).run(&mut algorithm).unwrap();
        let (network, mut rng) = (&algorithm.network, stream(0, "test", 0));
        let mut sampled = Array2::zeros((graph.node_count(), 32));
        for (node, mut mean) in (0..).zip(sampled.rows_mut()) {
            let mut tape = Tape::new(&algorithm.trainer.params, &[]);
            let codes = network.walk_codes(&mut tape, &network.sampler.walks(&[node; 60], false, &mut rng));
            mean.assign(&tape.value(codes).mean_axis(Axis(0)).unwrap());
        }
        normalise_rows(&mut sampled);
        let mean = mean_row(&sampled);
        centre(&mut sampled, &mean);
        let cosines = (sampled * vectors(&algorithm, &run).unwrap()).sum_axis(Axis(1));
        assert!(cosines.iter().all(|&cosine| cosine > 0.95), "{cosines}");
    }
}
