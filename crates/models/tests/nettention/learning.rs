//! What the methods learn.

use std::ops::ControlFlow;
use std::sync::Mutex;

use nettention_graph::generate::{Planted, crossed};
use nettention_graph::{Attributes, GraphBuilder, Ids, Sparse};
use nettention_models::{Event, Run};
use nettention_tensor::linalg::eigen;
use serde_json::json;

use crate::{DIM, accuracy, fit, largest_gap, planted, try_fit};

#[test]
fn every_variant_recovers_planted_communities() {
    let (graph, communities) = planted();
    let variants = [
        ("smoothed", json!({})),
        ("nettention", json!({})),
        ("nettention", json!({"steps": 0})),
        ("nettention", json!({"steps": 10, "attention": true, "adversarial_weight": 1})),
        ("nettention", json!({"steps": 10, "locality_weight": 0})),
        ("nettention", json!({"steps": 10, "walk_encoder": "mlp"})),
    ];
    for (name, settings) in variants {
        let vectors = try_fit(name, &settings, &graph, &Run::new(DIM, 0)).unwrap().vectors;
        let score = accuracy(&vectors, &communities, 100);
        assert!(score > 0.95, "{name} {settings}: {score}");
    }
}

#[test]
fn the_papers_network_learns_a_random_table_and_does_not_spoil_a_good_one() {
    let (graph, communities) = planted();
    let [from_random, from_attributes] = ["random", "attributes"].map(|table_start| {
        [0, 150].map(|steps| {
            let settings =
                json!({"preset": "paper", "table_start": table_start, "steps": steps, "walk_length": 10});
            accuracy(&fit(settings, &graph).vectors, &communities, 100)
        })
    });
    assert!(from_random[1] > 0.85 && 1.0 - from_random[1] < (1.0 - from_random[0]) / 2.0, "{from_random:?}");
    assert!(from_attributes[1] > 0.95 && from_attributes[1] >= from_attributes[0], "{from_attributes:?}");
}

#[test]
fn each_part_of_the_papers_network_changes_the_vectors() {
    let graph = planted().0;
    let with = |key: &str, value| {
        let mut settings = json!({"preset": "paper", "walk_length": 6});
        settings[key] = value;
        fit(settings, &graph).vectors
    };
    let whole = with("attention", json!(true));
    for (key, value) in [
        ("attention", json!(false)),
        ("adversarial_weight", json!(0)),
        ("locality_weight", json!(0)),
        ("walk_encoder", json!("mlp")),
        ("steps", json!(0)),
    ] {
        assert!(largest_gap(&whole, &with(key, value)) > 1e-4, "{key}");
    }
}

#[test]
fn losses_fall_and_codes_do_not_collapse() {
    // The mean code of a node's walks needs only as many directions as there are communities.
    let mut many = Planted::default();
    many.communities = DIM;
    let graph = many.generate(0).0;
    for (preset, rate) in [("tuned", 0.001), ("paper", 0.004)] {
        let history = Mutex::new(Vec::new());
        let observer = |event: Event| {
            if let Event::Step { losses: losses @ [_, ..], .. } = event {
                history.lock().unwrap().push(losses.iter().map(|loss| loss.1).collect::<Vec<_>>());
            }
            ControlFlow::Continue(())
        };
        let mut run = Run::new(DIM, 0);
        run.observer = Some(&observer);
        let settings = json!({"preset": preset, "steps": 100, "walk_length": 6, "learning_rate": rate});
        let vectors = try_fit("nettention", &settings, &graph, &run).unwrap().vectors;

        let history = history.lock().unwrap();
        assert_eq!(history.len(), 100);
        for (loss, name) in ["walk", "locality", "attribute"].into_iter().enumerate() {
            let [early, late] =
                [0, 90].map(|at| history[at..at + 10].iter().map(|step| step[loss]).sum::<f32>());
            assert!(late < early, "{preset}: the {name} loss went from {early} to {late}");
        }
        let spread = eigen(vectors.t().dot(&vectors).view()).unwrap().values;
        let rank = spread.iter().filter(|&&value| value > 1e-3 * spread[0]).count();
        assert!(rank >= DIM / 2, "{preset}: {spread}");
    }
}

#[test]
fn training_draws_the_walk_codes_of_linked_nodes_together() {
    let graph = planted().0;
    let (edges, non_edges) = (graph.edges().collect::<Vec<_>>(), graph.non_edges(1500, 0).unwrap());
    let [start, end] = [0, 60].map(|steps| {
        let settings = json!({
            "steps": steps, "learning_rate": 0.003, "depth": 1, "pretraining": false, "placement": "none",
            "attribute_weight": 0, "structure_weight": 0, "degree_weight": 0, "role_weight": 0, "neighbour_weight": 0,
        });
        let vectors = try_fit("nettention", &settings, &graph, &Run::new(64, 0)).unwrap().vectors;
        let cosine = |&(a, b): &(u32, u32)| vectors.row(a as usize).dot(&vectors.row(b as usize));
        let [linked, apart] = [&edges, &non_edges].map(|pairs| pairs.iter().map(cosine).sum::<f32>() / pairs.len() as f32);
        linked - apart
    });
    assert!(end > start + 0.03, "from {start} to {end}");
}

#[test]
fn the_pretraining_finds_crossed_columns_and_places_nodes_without_edges() {
    let (graph, communities) = crossed(2000, 0);
    let score = |name, settings| {
        accuracy(&try_fit(name, &settings, &graph, &Run::new(32, 0)).unwrap().vectors, &communities, 1800)
    };
    let with = [json!({}), json!({"locality_weight": 0, "placement": "none"})]
        .map(|settings| score("nettention", settings));
    let without = [score("nettention", json!({"pretraining": false})), score("smoothed", json!({}))];
    assert!(
        with.iter().all(|&score| score > 0.9) && without.iter().all(|&score| score < 0.45),
        "{with:?}, {without:?}"
    );
}

#[test]
fn a_side_that_is_noise_or_missing_is_set_aside() {
    let generated = |edge_signal, attribute_signal| {
        let mut planted = Planted::default();
        (planted.edge_signal, planted.attribute_signal) = (edge_signal, attribute_signal);
        planted.generate(0)
    };
    let (noisy_attributes, communities) = generated(0.85, 0.0);
    let bare = noisy_attributes.clone().with_attributes(Attributes::none(communities.len())).unwrap();
    let noisy_edges = generated(0.0, 0.7).0;
    let unlinked = noisy_edges.without_edges(&noisy_edges.edges().collect::<Vec<_>>());
    for (case, graph) in [noisy_attributes, bare, noisy_edges, unlinked].iter().enumerate() {
        let fitted = fit(json!({}), graph);
        let score = accuracy(&fitted.vectors, &communities, 100);
        assert!(
            score > 0.95 && fitted.choices["steps"] == 0,
            "case {case}: {score} with {:?}",
            fitted.choices
        );
    }
}

#[test]
fn tiny_graphs_fill_every_column() {
    for (nodes, edges, columns) in
        [(1, 0, 1), (2, 1, 0), (2, 1, 1), (3, 1, 2), (5, 4, 0), (5, 0, 3), (6, 3, 3)]
    {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(nodes));
        (0..edges).for_each(|node| builder.edge(node, node + 1, 1.0 + node as f32).unwrap());
        let mut graph = builder.build().0;
        if columns > 0 {
            let cells = (0..nodes as u32).map(|node| node % columns as u32).collect();
            let matrix = Sparse::new((nodes, columns), (0..=nodes).collect(), cells, vec![1.0; nodes]);
            graph = graph.with_attributes(Attributes::from_matrix(matrix).unwrap()).unwrap();
        }
        for dim in [1, 7, 300] {
            let vectors =
                try_fit("nettention", &json!({"steps": 2}), &graph, &Run::new(dim, 0)).unwrap().vectors;
            assert_eq!(vectors.dim(), (nodes, dim));
            assert!(vectors.iter().all(|value| value.is_finite()), "{nodes} nodes, {edges} edges: {vectors}");
            let filled = vectors.columns().into_iter().all(|column| column.iter().any(|&value| value != 0.0));
            assert!(filled || nodes == 1, "{nodes} nodes, {edges} edges, {columns} columns: {vectors}");
        }
    }
}
