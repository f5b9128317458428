//! Direction, types, signs and times beside the undirected view.

use nettention_graph::{
    Direction, Edge, Error, Graph, GraphBuilder, Ids, MOST_EDGE_TYPES, Relation, Repeats,
};

/// 0 pays 1 twice and is paid back, 1 calls 2, and 3 distrusts 0.
fn payments(repeats: Repeats) -> Graph {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(4));
    builder.set_directed(true);
    builder.set_repeats(repeats);
    let [pays, calls] = ["pays", "calls"].map(|name| builder.edge_type(name).unwrap());
    let rows =
        [(0, 1, 5.0, pays), (0, 1, 7.0, pays), (1, 0, 2.0, pays), (1, 2, 1.0, calls), (3, 0, -4.0, calls)];
    for ((source, target, weight, edge_type), time) in rows.into_iter().zip(0..) {
        builder.add(Edge::new(source, target).weighing(weight).of_type(edge_type).at(time.into())).unwrap();
    }
    builder.build().0
}

fn cells(graph: &Graph, relation: &Relation) -> Vec<(u32, u32, f32)> {
    graph.relation_matrix(relation).iter().map(|(&weight, (a, b))| (a, b, weight)).collect()
}

#[test]
fn the_undirected_view_merges_repeats_and_leaves_out_foes() {
    for (repeats, weight) in [(Repeats::Max, 7.0), (Repeats::Sum, 14.0), (Repeats::Count, 3.0)] {
        assert_eq!(Vec::from_iter(payments(repeats).weighted_edges()), [(0, 1, weight), (1, 2, 1.0)]);
    }
}

#[test]
fn each_relation_has_its_own_edges() {
    let graph = payments(Repeats::Sum);
    let relations = graph.relations();
    assert_eq!(relations.len(), 6);
    assert_eq!(cells(&graph, &relations[0]), [(0, 1, 12.0), (1, 0, 2.0)]);
    assert_eq!(cells(&graph, &relations[1]), [(0, 1, 2.0), (1, 0, 12.0)]);
    assert_eq!(cells(&graph, &Relation::new(None, true, Direction::Out)), [(3, 0, 4.0)]);
    assert_eq!(cells(&graph, &Relation::new(Some("hugs"), false, Direction::Out)), []);
    assert_eq!(graph.relation_matrix(&Relation::new(None, false, Direction::Both)), graph.adjacency());
}

#[test]
fn a_held_out_pair_is_gone_from_every_view() {
    let graph = payments(Repeats::Max);
    let without = graph.without_edges(&[(0, 1)]);
    assert_eq!(Vec::from_iter(without.rows().map(|edge| edge.target)), [2, 0]);
    assert_eq!(cells(&without, &Relation::new(Some("pays"), false, Direction::In)), []);
}

#[test]
fn earlier_rows_and_subgraphs_keep_their_details() {
    let graph = payments(Repeats::Sum);
    let early = graph.keeping_rows(|_, edge| edge.time < Some(1.0));
    assert_eq!(Vec::from_iter(early.weighted_edges()), [(0, 1, 5.0)]);
    assert!(early.is_directed() && early.edge_types() == ["pays", "calls"]);
    let part = graph.subgraph(&[3, 0]).unwrap();
    assert_eq!(Vec::from_iter(part.rows()), [Edge::new(0, 1).weighing(-4.0).of_type(1).at(4.0)]);
}

#[test]
fn types_past_the_limit_and_without_a_name_are_refused() {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(2));
    assert!(matches!(builder.add(Edge::new(0, 1).of_type(1)), Err(Error::TypeIndex { .. })));
    (0..MOST_EDGE_TYPES).for_each(|name| assert!(builder.edge_type(&name.to_string()).is_ok()));
    assert!(matches!(builder.edge_type("one more"), Err(Error::EdgeTypes { .. })));
}
