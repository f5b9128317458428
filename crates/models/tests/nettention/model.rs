//! Fit, then apply.

use ndarray::{Array2, s};
use nettention_graph::generate::Planted;
use nettention_graph::{Attributes, Graph};
use nettention_models::{Error, Fitted, Model, Run, Steps};
use serde_json::json;

use crate::{DIM, accuracy, fit, largest_gap, planted, try_fit};

/// One of each kind of model, with its training graph.
fn models() -> Vec<(Graph, Fitted)> {
    let graph = planted().0;
    let bare = graph.clone().with_attributes(Attributes::none(graph.node_count())).unwrap();
    let all_parts = json!({
        "depth": 1, "structure_weight": 0.4, "role_weight": 0.5, "neighbour_weight": 0.5, "fill_attributes": true
    });
    let kinds = [
        ("smoothed", json!({}), &graph),
        ("nettention", json!({"steps": 3, "structure_weight": 0.4}), &graph),
        (
            "nettention",
            json!({"steps": 3, "walk_encoder": "mlp", "attention": true, "placement": "encoder", "placement_critic": 1}),
            &graph,
        ),
        ("nettention", json!({}), &bare),
        ("nettention", all_parts, &graph),
    ];
    let fitted = |(name, settings, graph): (_, _, &Graph)| {
        (graph.clone(), try_fit(name, &settings, graph, &Run::new(DIM, 0)).unwrap())
    };
    kinds.map(fitted).into()
}

#[test]
fn a_stored_model_repeats_its_vectors_whole_and_in_rounds() {
    for (graph, fitted) in models() {
        let model = Model::from_stored(fitted.model.unwrap().to_stored()).unwrap();
        assert_eq!(model.apply(&graph, None).unwrap(), fitted.vectors);

        let (own, mut state) = Steps(&Steps(&model).restricted_to(graph.ids())).start(&graph, true).unwrap();
        let steps = Steps(&model);
        let adjacency = graph.adjacency().to_dense();
        // In a plain graph, each relation is the view.
        let relations = steps.relations().as_array().unwrap().len();
        let strengths = adjacency.dot(&Array2::ones((graph.node_count(), 1 + relations)));
        for round in 0..steps.rounds() {
            let columns = (0..state.ncols()).chain((0..relations).flat_map(|_| steps.apart(round)));
            let sums = adjacency.dot(&state).select(ndarray::Axis(1), &Vec::from_iter(columns));
            state = steps.advance(round, own.view(), state.view(), sums.view(), strengths.view()).unwrap();
        }
        assert!(largest_gap(&steps.finish(own.view(), state.view()).unwrap(), &fitted.vectors) < 1e-5);
    }
}

#[test]
fn a_model_with_a_part_missing_or_misshapen_is_refused() {
    for (_, fitted) in models() {
        let whole = fitted.model.unwrap().to_stored();
        for name in whole.values.keys().filter(|name| *name != "walker.shape") {
            let mut stored = whole.clone();
            stored.values[name] = json!([{}]);
            assert!(matches!(Model::from_stored(stored), Err(Error::Damaged(_))), "{name}");
        }
        for (name, tensor) in whole.tensors.iter().filter(|(name, _)| !name.ends_with("anchors")) {
            let mut stored = whole.clone();
            stored.tensors.insert(name.clone(), Array2::zeros((tensor.nrows() + 1, tensor.ncols())));
            assert!(matches!(Model::from_stored(stored), Err(Error::Damaged(_))), "{name}");
        }
    }
}

#[test]
fn new_nodes_land_beside_their_communities() {
    let (graph, communities) = planted();
    let known = graph.subgraph(&(0..240).collect::<Vec<_>>()).unwrap();
    let fitted = fit(json!({"structure_weight": 0.5}), &known);
    let mut vectors = fitted.model.unwrap().apply(&graph, None).unwrap();
    vectors.slice_mut(s![..240, ..]).assign(&fitted.vectors);
    assert!(accuracy(&vectors, &communities, 240) > 0.95);
}

#[test]
fn another_graph_with_the_same_ids_gets_no_remembered_coordinates() {
    let (other, communities) = Planted::default().generate(1);
    let model = fit(json!({"steps": 0, "structure_weight": 3}), &planted().0).model.unwrap();
    assert!(accuracy(&model.apply(&other, None).unwrap(), &communities, 100) > 0.9);

    let strip = |graph: Graph| graph.with_attributes(Attributes::none(300)).unwrap();
    let model = fit(json!({}), &strip(planted().0)).model.unwrap();
    assert!(model.apply(&strip(other), None).unwrap_err().to_string().contains("edges alone"));
}
