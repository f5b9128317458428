//! Properties of random graphs.

use std::collections::BTreeSet;

use nettention_graph::{Graph, GraphBuilder, Ids};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODES: u32 = 30;

fn edge_lists() -> impl Strategy<Value = Vec<(u32, u32, f32)>> {
    prop::collection::vec((0..NODES - 1, 0..NODES - 1, 0.5f32..4.0), 20..100)
}

fn build(edges: &[(u32, u32, f32)]) -> Graph {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(NODES as usize));
    edges.iter().for_each(|&(a, b, weight)| builder.edge(a, b, weight).unwrap());
    builder.build().0
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn edges_are_the_distinct_pairs(edges in edge_lists()) {
        let graph = build(&edges);
        let expected: BTreeSet<_> = edges.iter().filter(|e| e.0 != e.1).map(|e| (e.0.min(e.1), e.0.max(e.1))).collect();
        prop_assert!(graph.edges().eq(expected));
        prop_assert_eq!(graph.adjacency().transpose_into().to_csr(), graph.adjacency());
    }

    #[test]
    fn no_held_out_edge_is_in_the_training_graph(edges in edge_lists(), seed: u64) {
        let graph = build(&edges);
        let split = graph.split_edges(0.2, seed).unwrap();
        prop_assert_eq!(split.train.edge_count() + split.positives.len(), graph.edge_count());
        prop_assert_eq!(split.negatives.iter().collect::<BTreeSet<_>>().len(), split.positives.len());
        for &(a, b) in &split.positives {
            prop_assert!(graph.has_edge(a, b) && !split.train.has_edge(a, b) && !split.train.has_edge(b, a));
        }
        prop_assert!(split.negatives.iter().all(|&(a, b)| a < b && !graph.has_edge(a, b)));
    }

    #[test]
    fn the_edges_that_stay_keep_their_weights(edges in edge_lists()) {
        let graph = build(&edges);
        let removed: Vec<_> = graph.weighted_edges().step_by(3).collect();
        let rest = graph.without_edges(&removed.iter().map(|&(a, b, _)| (a, b)).collect::<Vec<_>>());
        prop_assert!(rest.weighted_edges().eq(graph.weighted_edges().filter(|edge| !removed.contains(edge))));
    }

    #[test]
    fn walks_follow_edges_and_isolated_nodes_stay(edges in edge_lists(), seed: u64) {
        let graph = build(&edges);
        let roots: Vec<u32> = (0..NODES).collect();
        for (walk, root) in graph.walks(&roots, 6, seed).chunks(6).zip(0..) {
            prop_assert_eq!(walk[0], root);
            let valid = |step: &[u32]| if graph.degree(root) == 0 { step[1] == root } else { graph.has_edge(step[0], step[1]) };
            prop_assert!(walk.windows(2).all(valid));
        }
    }

    #[test]
    fn petgraph_and_subgraph_keep_ids_and_weights(edges in edge_lists()) {
        let graph = build(&edges);
        let copy = Graph::from_petgraph(&graph.to_petgraph(), |&weight| weight).unwrap();
        prop_assert_eq!(copy.ids(), graph.ids());
        prop_assert!(copy.weighted_edges().eq(graph.weighted_edges()));

        let nodes: Vec<u32> = (0..NODES).rev().step_by(2).collect();
        let part = graph.subgraph(&nodes).unwrap();
        for (a, &old_a) in (0..).zip(&nodes) {
            prop_assert_eq!(part.ids().name(a), graph.ids().name(old_a));
            prop_assert!((0..).zip(&nodes).all(|(b, &old_b)| part.has_edge(a, b) == graph.has_edge(old_a, old_b)));
        }
    }
}
