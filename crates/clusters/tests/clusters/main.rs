//! Clusters of generated graphs, whose groups are known.

mod segments;

use ndarray::Array2;
use nettention_clusters::graph::generate::Planted;
use nettention_clusters::graph::{Graph, GraphBuilder, Ids};
use nettention_clusters::{Clusters, Request, Verdict, find};
use nettention_encoding::{Column, Encoding, FitOptions, Table};
use nettention_random::stream;
use rand::Rng;

fn planted(nodes: usize, communities: usize, seed: u64) -> (Graph, Vec<usize>) {
    let mut planted = Planted::default();
    (planted.nodes, planted.communities, planted.edges) = (nodes, communities, 5 * nodes);
    planted.generate(seed)
}

/// The attributes, summed over the neighbours twice.
fn smoothed(graph: &Graph) -> Array2<f32> {
    let own = graph.attributes().matrix().to_dense();
    let near = &graph.adjacency() * &own + own;
    &graph.adjacency() * &near
}

fn found(graph: &Graph, vectors: &Array2<f32>, count: Option<usize>) -> Clusters {
    let mut request = Request::default();
    (request.count, request.seed) = (count, 100);
    find(graph, vectors.view(), &request).unwrap()
}

/// The share of the nodes whose class is the commonest of their cluster.
fn purity(found: &Clusters, classes: &[usize]) -> f64 {
    let mut counts = Array2::<usize>::zeros((found.clusters.len(), classes.len().min(100)));
    found.of_nodes.iter().zip(classes).for_each(|(&cluster, &class)| counts[[cluster as usize, class]] += 1);
    counts.rows().into_iter().filter_map(|row| row.into_iter().max()).sum::<usize>() as f64
        / classes.len() as f64
}

/// Vectors near one of some corners.
fn corners(classes: &[usize], count: usize) -> Array2<f32> {
    let mut rng = stream(100, "corners", 0);
    Array2::from_shape_fn((classes.len(), count + 8), |(node, at)| {
        f32::from(classes[node] == at) + rng.gen_range(-0.2..0.2)
    })
}

#[test]
fn the_number_of_communities_is_found() {
    for (nodes, count) in [(200, 2), (600, 5), (900, 10)] {
        let (graph, classes) = planted(nodes, count, 100);
        let found = found(&graph, &smoothed(&graph), None);
        let sizes: Vec<usize> = found.clusters.iter().map(|cluster| cluster.size).collect();
        assert_eq!((sizes.len(), found.evidence.verdict), (count, Verdict::Communities), "{sizes:?}");
        assert!(purity(&found, &classes) > 0.95 && found.clusters.is_sorted_by(|a, b| a.size >= b.size));
        let ends: usize = found.clusters.iter().map(|own| 2 * own.edges_inside + own.edges_outside).sum();
        assert_eq!(ends, 2 * graph.edge_count());
    }
}

#[test]
fn nodes_outside_the_sample_join_their_community() {
    let (graph, classes) = planted(14_000, 4, 100);
    let found = found(&graph, &corners(&classes, 4), None);
    assert_eq!((found.clusters.len(), purity(&found, &classes)), (4, 1.0));
}

#[test]
fn a_random_graph_has_no_groups_but_can_be_divided() {
    for seed in 100..104 {
        let graph = planted(400, 1, seed).0;
        let [chosen, told] = [None, Some(4)].map(|count| found(&graph, &smoothed(&graph), count));
        assert_eq!([chosen.evidence.verdict, told.evidence.verdict], [Verdict::NoGroups; 2], "{seed}");
        assert_eq!([chosen.clusters.len(), told.clusters.len()], [1, 4]);
    }
}

#[test]
fn groups_that_the_edges_ignore_are_no_communities() {
    let classes: Vec<usize> = (0..400).map(|node| node % 4).collect();
    let found = found(&planted(400, 1, 100).0, &corners(&classes, 4), None);
    assert_eq!((found.clusters.len(), found.evidence.verdict), (4, Verdict::Lookalikes));
}

#[test]
fn communities_may_show_in_the_weights_alone() {
    let classes: Vec<usize> = (0..60).map(|node| node % 3).collect();
    let mut builder = GraphBuilder::with_ids(Ids::numbered(60));
    for (a, b) in (0..60).flat_map(|a| (0..a).map(move |b| (a, b))) {
        builder.edge(a, b, if a % 3 == b % 3 { 1.0 } else { 0.1 }).unwrap();
    }
    assert_eq!(found(&builder.build().0, &corners(&classes, 3), None).evidence.verdict, Verdict::Communities);
}

#[test]
fn a_node_between_two_clusters_fits_worst_and_is_not_typical() {
    let (graph, classes) = planted(200, 2, 100);
    let mut vectors = corners(&classes, 2);
    vectors.row_mut(7).assign(&ndarray::Array1::from_shape_fn(10, |at| f32::from(at < 2)));
    let found = found(&graph, &vectors, None);
    assert_eq!((0..200).min_by(|&a, &b| found.fit[a].total_cmp(&found.fit[b])), Some(7));
    let mut typical =
        found.clusters.iter().flat_map(|own| own.typical.iter().map(move |&node| (node, own.fit)));
    assert!(typical.all(|(node, mean)| f64::from(found.fit[node as usize]) > mean));
}

#[test]
fn marks_tell_what_differs_with_true_shares_and_nothing_else() {
    let (graph, classes) = planted(300, 3, 100);
    let column = |name, cell: &dyn Fn(usize, usize) -> String| {
        Column::text(name, classes.iter().enumerate().map(|(node, &class)| cell(node, class)))
    };
    let table = Table::new(vec![
        column("city", &|_, class| ["Oslo", "Lima", "Lima"][class].into()),
        column("age", &|node, class| (if class == 1 { 60 + node % 3 } else { 20 + node % 9 }).to_string()),
        column("bio", &|node, class| {
            format!("likes {} and thing{}", ["tea", "tea", "chess"][class], node % 97)
        }),
        column("noise", &|node, _| ["up", "down"][node % 2].into()),
    ]);
    let (table, options) = (table.unwrap(), FitOptions::default());
    let encoding = Encoding::fit(&table, &options).unwrap().encoding;
    let graph = graph.with_attributes(encoding.apply(table, &options).unwrap().attributes).unwrap();
    let mut request = Request::default();
    request.encoding = Some(&encoding);
    let found = find(&graph, corners(&classes, 3).view(), &request).unwrap();
    for (class, expected) in ["city is oslo", "age ≥ 60", "“chess” in bio"].into_iter().enumerate() {
        let member = classes.iter().position(|&own| own == class).unwrap();
        let cluster = &found.clusters[found.of_nodes[member] as usize];
        let mark = &cluster.marks[0];
        assert_eq!((mark.to_string().as_str(), mark.share, mark.elsewhere), (expected, 1.0, 0.0));
        assert!(
            cluster.name.contains(&mark.value) && cluster.marks.iter().all(|mark| mark.column != "noise")
        );
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let graph = planted(700, 4, 100).0;
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| [None, Some(6)].map(|count| found(&graph, &smoothed(&graph), count)))
    };
    assert!(on(1) == on(3));
}

#[test]
fn few_equal_or_huge_vectors_still_get_a_cluster_each() {
    for nodes in [0, 1, 2, 3, 40] {
        let graph = GraphBuilder::with_ids(Ids::numbered(nodes)).build().0;
        let huge = Array2::eye(nodes) * f32::MAX;
        for vectors in [Array2::zeros((nodes, 0)), Array2::zeros((nodes, 3)), Array2::ones((nodes, 3)), huge]
        {
            for count in [None, (nodes > 0).then_some(nodes)] {
                let found = found(&graph, &vectors, count);
                assert_eq!(found.clusters.iter().map(|cluster| cluster.size).sum::<usize>(), nodes);
                assert!(found.fit.iter().all(|fit| (0.0..=1.0).contains(fit)));
            }
        }
    }
}

#[test]
fn vectors_that_do_not_fit_are_refused() {
    let graph = planted(50, 2, 100).0;
    let refusal =
        |vectors: &Array2<f32>| find(&graph, vectors.view(), &Request::default()).unwrap_err().to_string();
    assert_eq!(refusal(&Array2::eye(3)), "there are 3 vectors for 50 nodes");
    let mut vectors = smoothed(&graph);
    vectors[[7, 0]] = f32::NAN;
    assert!(refusal(&vectors).contains("row 7"));
}

#[test]
fn a_column_that_the_edges_ignore_does_not_cut_the_communities() {
    let (graph, classes) = planted(800, 4, 100);
    let ignored = Vec::from_iter((0..800).map(|node| node / 7 % 3));
    let vectors = ndarray::concatenate![ndarray::Axis(1), corners(&classes, 4), corners(&ignored, 3)];
    let found = found(&graph, &vectors, None);
    assert_eq!((found.clusters.len(), found.evidence.verdict), (4, Verdict::Communities));
    assert!(purity(&found, &classes) > 0.99);
}

#[test]
fn real_groups_stay_real_when_they_are_cut_up() {
    let graph = planted(800, 4, 100).0;
    let found = found(&graph, &smoothed(&graph), Some(20));
    let (verdict, natural) = (found.evidence.verdict, found.evidence.natural_count);
    assert_eq!((found.clusters.len(), verdict, natural), (20, Verdict::Communities, Some(4)));
}

#[test]
fn parts_that_no_edge_joins_share_no_cluster_and_lone_nodes_join_none() {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(126));
    for (a, b) in (0..120).flat_map(|a| (a / 10 * 10..a).map(move |b| (a, b))) {
        builder.edge(a, b, 1.0).unwrap();
    }
    // The vectors know nothing of the teams.
    let found = found(&builder.build().0, &corners(&Vec::from_iter((0..126).map(|node| node % 3)), 3), None);
    assert!(
        found.of_nodes.iter().zip(0..).all(|(&cluster, node)| cluster == node / 10),
        "{:?}",
        found.of_nodes
    );
    assert_eq!(
        (found.evidence.verdict, &*found.clusters[12].name),
        (Verdict::Communities, "no links or values")
    );
}

#[test]
fn a_few_strong_directions_do_not_hide_the_communities() {
    let (graph, classes) = planted(900, 9, 100);
    let mut rng = stream(100, "activity", 0);
    let activity = Array2::from_shape_simple_fn((900, 2), || rng.gen_range(-4.0..4.0));
    let found = found(&graph, &ndarray::concatenate![ndarray::Axis(1), corners(&classes, 9), activity], None);
    assert!(purity(&found, &classes) > 0.9, "{}", purity(&found, &classes));
}

#[test]
fn a_name_fits_most_members_and_fillers_are_no_marks() {
    let (graph, classes) = planted(300, 3, 100);
    let text = |(node, &class): (usize, &usize)| match class {
        0 => format!("of the 6 t shirts thing{}", node % 97),
        1 if node % 4 == 0 => format!("skatteminister thing{}", node % 97),
        _ => format!("some thing{}", node % 97),
    };
    let table = Table::new(vec![Column::text("bio", classes.iter().enumerate().map(text))]).unwrap();
    let encoding = Encoding::fit(&table, &FitOptions::default()).unwrap().encoding;
    let graph =
        graph.with_attributes(encoding.apply(table, &FitOptions::default()).unwrap().attributes).unwrap();
    let mut request = Request::default();
    request.encoding = Some(&encoding);
    let found = find(&graph, corners(&classes, 3).view(), &request).unwrap();
    let of = |class| found.of_nodes[classes.iter().position(|&own| own == class).unwrap()];
    let [shirts, ministers] = [0, 1].map(|class| &found.clusters[of(class) as usize]);
    assert_eq!(Vec::from_iter(shirts.marks.iter().map(|mark| &*mark.value)), ["shirts"]);
    assert_eq!((&*shirts.name, &*ministers.marks[0].value), ("shirts", "skatteminister"));
    let hub: u32 = ministers.name.strip_prefix("around ").unwrap().parse().unwrap();
    let is_near = |&node: &u32| {
        graph.has_edge(hub, node) || graph.neighbours(node).iter().any(|&it| graph.has_edge(hub, it))
    };
    assert!(
        2 * (0..300).filter(|&node| classes[node as usize] == 1).filter(is_near).count() >= ministers.size
    );
}

#[test]
fn a_group_is_not_named_around_a_member_that_few_are_near() {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(200));
    (0..199).for_each(|node| builder.edge(node, node + 1, 1.0).unwrap());
    let found =
        found(&builder.build().0, &corners(&Vec::from_iter((0..200).map(|node| node / 100)), 2), Some(2));
    assert!(found.clusters.iter().all(|cluster| cluster.name.starts_with("mixed, including ")));
}
