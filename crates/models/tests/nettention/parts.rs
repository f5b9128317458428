//! The parts for graphs whose linked nodes differ, and for nodes that have only one view.

use std::ops::ControlFlow;
use std::sync::Mutex;

use ndarray::{Array2, Axis};
use nettention_graph::generate::Planted;
use nettention_graph::{Attributes, Edge, Graph, GraphBuilder, Ids, NodeKinds, Sparse};
use nettention_models::{Event, Model, Run};
use nettention_random::stream;
use rand::Rng;
use serde_json::{Value, json};

use crate::{accuracy, fit, largest_gap, planted, try_fit};

const NODES: usize = 600;

fn plain() -> Value {
    json!({"role_weight": 0, "neighbour_weight": 0})
}

fn one_hot(values: &[usize], columns: usize) -> Attributes {
    let cells = values.iter().map(|&value| value as u32).collect();
    let starts = (0..=values.len()).collect();
    Attributes::from_matrix(Sparse::new((values.len(), columns), starts, cells, vec![1.0; values.len()]))
        .unwrap()
}

/// Nodes of three colours on a ring. Each has an edge of every type and weight in `kinds`, to a near node of its own.
fn ring(kinds: &[(&str, f32)], directed: bool) -> (Graph, Vec<usize>) {
    let mut rng = stream(100, "ring", 0);
    let colours: Vec<usize> = (0..NODES).map(|_| rng.gen_range(0..3)).collect();
    let mut builder = GraphBuilder::with_ids(Ids::numbered(NODES));
    builder.set_directed(directed);
    for (name, weight) in kinds {
        let edge_type = if name.is_empty() { 0 } else { builder.edge_type(name).unwrap() };
        let reach = 1 + name.len() + 2 * usize::from(*weight < 0.0);
        for node in 0..NODES {
            let edge = Edge::new(node as u32, ((node + reach) % NODES) as u32);
            builder.add(edge.weighing(*weight).of_type(edge_type)).unwrap();
        }
    }
    (builder.build().0.with_attributes(one_hot(&colours, 3)).unwrap(), colours)
}

fn vectors(settings: &Value, graph: &Graph) -> Array2<f32> {
    try_fit("nettention", settings, graph, &Run::new(48, 0)).unwrap().vectors
}

#[test]
fn a_vector_tells_the_colour_at_the_end_of_each_direction_sign_and_type() {
    let cases: [(&[(&str, f32)], usize); 3] =
        [(&[("", 1.0)], 1), (&[("", 1.0), ("", -1.0)], 3), (&[("a", 1.0), ("bb", 1.0)], 3)];
    for (kinds, reach) in cases {
        let (graph, colours) = ring(kinds, true);
        // With its own colour, which would otherwise decide the nearest mean.
        let ahead =
            Vec::from_iter((0..NODES).map(|node| 3 * colours[node] + colours[(node + reach) % NODES]));
        let [with, without] =
            [json!({}), plain()].map(|settings| accuracy(&vectors(&settings, &graph), &ahead, 300));
        assert!(with > 0.9 && without < 0.7, "{kinds:?}: {with} with the parts and {without} without");
    }
}

#[test]
fn leaves_of_distant_stars_are_told_by_their_hubs_degree() {
    let (mut builder, mut sizes) = (GraphBuilder::new(), Vec::new());
    for star in 0..80 {
        let hub = builder.node(&format!("hub {star}"));
        sizes.push(0);
        for leaf in 0..[4, 12][star % 2] {
            let leaf = builder.node(&format!("leaf {star} {leaf}"));
            builder.edge(hub, leaf, 1.0).unwrap();
            sizes.push(1 + star % 2);
        }
    }
    let graph = builder.build().0;
    let [with, without] =
        [json!({}), plain()].map(|settings| accuracy(&vectors(&settings, &graph), &sizes, 360));
    assert!(with > 0.95 && with > without + 0.1, "{with} with roles and {without} without");
}

#[test]
fn the_new_parts_weigh_nothing_where_linked_nodes_are_alike() {
    let mut alike = Planted::default();
    alike.attribute_signal = 0.8;
    let choices = fit(json!({"steps": 0}), &alike.generate(0).0).choices;
    assert!(choices["role_weight"] == 0.0 && choices["neighbour_weight"] == 0.0, "{choices:?}");
}

fn apply(model: &Model, graph: &Graph) -> (Array2<f32>, String) {
    let said = Mutex::new(String::new());
    let observer = |event: Event| {
        if let Event::Note(note) = event {
            said.lock().unwrap().push_str(note);
        }
        ControlFlow::Continue(())
    };
    (model.apply(graph, Some(&observer)).unwrap(), said.into_inner().unwrap())
}

#[test]
fn edge_types_and_kinds_are_matched_by_name() {
    let with_kinds = |graph: Graph, names: [&str; 2]| {
        let of_node = (0..NODES).map(|node| u8::from((node % 5 == 0) == (names[1] == "shop"))).collect();
        graph.with_kinds(NodeKinds::new(names.map(String::from).into(), of_node, false).unwrap()).unwrap()
    };
    let graph = with_kinds(ring(&[("a", 1.0), ("bb", 1.0)], true).0, ["user", "shop"]);
    let fitted = fit(json!({}), &graph);
    let model = Model::from_stored(fitted.model.unwrap().to_stored()).unwrap();

    let reordered = ring(&[("bb", 1.0), ("a", 1.0)], true).0;
    assert_eq!(
        apply(&model, &with_kinds(reordered.clone(), ["shop", "user"])),
        (fitted.vectors.clone(), String::new())
    );
    assert!(largest_gap(&apply(&model, &reordered).0, &fitted.vectors) > 0.01);
    let (renamed, said) =
        apply(&model, &with_kinds(ring(&[("a", 1.0), ("cc", 1.0)], true).0, ["user", "shop"]));
    assert!(largest_gap(&renamed, &fitted.vectors) > 0.01 && said.contains("\"cc\""), "{said}");
    assert!(apply(&model, &ring(&[("a", 1.0), ("bb", 1.0)], false).0).1.contains("directed"));
}

#[test]
fn thousands_of_edge_types_cost_no_more_than_a_dozen() {
    let weights = |types: usize| {
        let (graph, mut builder) = (ring(&[("", 1.0)], true).0, GraphBuilder::with_ids(Ids::numbered(NODES)));
        builder.set_directed(true);
        for row in 0..7 * NODES {
            let edge_type = builder.edge_type(&format!("type {}", row % types)).unwrap();
            let edge = Edge::new((row / 7) as u32, ((row / 7 + 1 + row % 7) % NODES) as u32);
            builder.add(edge.of_type(edge_type)).unwrap();
        }
        let graph = builder.build().0.with_attributes(graph.attributes().clone()).unwrap();
        let stored = fit(json!({}), &graph).model.unwrap().to_stored();
        ["role.basis", "neighbour.basis"].map(|name| stored.tensors[name].len())
    };
    assert_eq!(weights(4000), weights(12));
}

#[test]
fn kinds_with_different_columns_share_one_space() {
    // Each community has users and shops, and only a user and a shop are ever linked.
    let mut rng = stream(100, "shops", 0);
    let mut builder = GraphBuilder::with_ids(Ids::numbered(NODES));
    for user in (0..NODES as u32 / 2).flat_map(|user| [user; 5]) {
        builder.edge(user, 300 + 3 * rng.gen_range(0..100) + user % 3, 1.0).unwrap();
    }
    let communities: Vec<usize> = (0..NODES).map(|node| node % 3).collect();
    let columns: Vec<usize> =
        (0..NODES).map(|node| 6 * (node / 300) + 2 * (node % 3) + rng.gen_range(0..2)).collect();
    let kinds = NodeKinds::new(
        vec!["user".into(), "shop".into()],
        (0..NODES).map(|node| (node / 300) as u8).collect(),
        false,
    );
    let graph =
        builder.build().0.with_attributes(one_hot(&columns, 12)).unwrap().with_kinds(kinds.unwrap()).unwrap();
    let shops_by_users = accuracy(&vectors(&json!({}), &graph), &communities, 300);
    assert!(shops_by_users > 0.95, "{shops_by_users}");
}

#[test]
fn no_single_weight_hub_or_cell_spoils_the_other_nodes() {
    let mut weak_attributes = Planted::default();
    (weak_attributes.nodes, weak_attributes.edges, weak_attributes.attribute_signal) = (1000, 7000, 0.15);
    let (graph, communities) = weak_attributes.generate(100);
    let with_edges = |more: Vec<(u32, u32, f32)>| {
        let mut builder = GraphBuilder::with_ids(graph.ids().clone());
        graph.weighted_edges().chain(more).for_each(|(a, b, weight)| builder.edge(a, b, weight).unwrap());
        builder.build().0.with_attributes(graph.attributes().clone()).unwrap()
    };
    let mut matrix = graph.attributes().matrix().clone();
    matrix.data_mut()[0] = -1.5e30;
    let cases = [
        ("weight", with_edges(vec![(0, 1, 1e7)])),
        ("largest weight", with_edges(vec![(0, 1, f32::MAX)])),
        ("hub", with_edges((1..1000).map(|node| (0, node, 1.0)).collect())),
        ("cell", graph.clone().with_attributes(Attributes::from_matrix(matrix).unwrap()).unwrap()),
    ];
    let clean = fit(json!({}), &graph);
    let (floor, model) = (accuracy(&clean.vectors, &communities, 300) - 0.02, clean.model.unwrap());
    for (name, graph) in cases {
        let scores = [fit(json!({}), &graph).vectors, model.apply(&graph, None).unwrap()]
            .map(|vectors| accuracy(&vectors, &communities, 300));
        assert!(scores.iter().all(|&score| score > floor), "{name}: {scores:?} against {floor}");
    }
}

/// The mean cosine between the vectors of `nodes` in two embeddings.
fn agreement(first: &Array2<f32>, second: &Array2<f32>, nodes: &[usize]) -> f32 {
    (first * second).select(Axis(0), nodes).sum() / nodes.len() as f32
}

#[test]
fn training_places_new_nodes_without_edges_nearer_to_where_their_edges_would() {
    let mut larger = Planted::default();
    (larger.nodes, larger.edges, larger.communities) = (1000, 5000, 6);
    let graph = larger.generate(100).0;
    let known = graph.subgraph(&(0..800).collect::<Vec<_>>()).unwrap();
    let unlinked = graph.without_edges(&graph.edges().filter(|edge| edge.1 >= 800).collect::<Vec<_>>());
    let [none, mlp, encoder] = ["none", "mlp", "encoder"].map(|placement| {
        let model = fit(json!({"placement": placement}), &known).model.unwrap();
        let [with_edges, without] = [&graph, &unlinked].map(|graph| model.apply(graph, None).unwrap());
        agreement(&with_edges, &without, &Vec::from_iter(800..1000))
    });
    assert!(mlp.min(encoder) > none + 0.005, "{none} untrained, {mlp} and {encoder} trained");
}

#[test]
fn the_reverse_map_moves_only_nodes_without_attributes() {
    let (graph, communities) = planted();
    let mut matrix = graph.attributes().matrix().clone();
    matrix.outer_iterator_mut().skip(240).for_each(|mut row| row.map_inplace(|_| 0.0));
    let graph = graph.with_attributes(Attributes::from_matrix(matrix).unwrap()).unwrap();
    let [plain, filled] =
        [false, true].map(|fill| fit(json!({"fill_attributes": fill, "structure_weight": 0.5}), &graph));
    let moved =
        (&plain.vectors - &filled.vectors).map_axis(Axis(1), |gaps| gaps.iter().any(|&gap| gap != 0.0));
    assert!(moved.iter().enumerate().all(|(node, &moved)| moved == (node >= 240)));
    assert!(accuracy(&filled.vectors, &communities, 240) > 0.95);
    assert_eq!(filled.model.unwrap().apply(&graph, None).unwrap(), filled.vectors);
}
