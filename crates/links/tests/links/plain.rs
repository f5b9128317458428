use std::collections::HashSet;

use ndarray::Array2;
use nettention_links::graph::generate::Planted;
use nettention_links::graph::{Graph, GraphBuilder, Ids};
use nettention_links::{Error, LinkRequest, RankBy, Suggestions, VectorOrigin, rank_links, suggest_links};
use nettention_random::stream;
use rand::Rng;

use crate::on_threads;

fn graph_of(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(nodes));
    edges.into_iter().for_each(|(a, b)| builder.edge(a, b, 1.0).unwrap());
    builder.build().0
}

fn communities() -> Graph {
    let mut planted = Planted::default();
    (planted.nodes, planted.communities, planted.edges, planted.hubs) = (400, 10, 4000, true);
    planted.generate(100).0
}

/// Each node's row of the adjacency matrix and a one for itself: vectors that remember every edge.
fn memorised(graph: &Graph) -> Result<Array2<f32>, Error> {
    Ok(graph.adjacency().to_dense() + Array2::<f32>::eye(graph.node_count()) * 3.0)
}

/// Also checks what holds for every answer.
fn suggest(graph: &Graph, request: &LinkRequest) -> Suggestions {
    let found = suggest_links(graph, request, 100, memorised, None).unwrap();
    let mut seen = HashSet::new();
    for link in &found.links {
        assert!(link.source != link.target && !graph.has_edge(link.source, link.target), "{link:?}");
        assert!(
            seen.insert((link.source.min(link.target), link.source.max(link.target))),
            "{link:?} repeats"
        );
        assert!((0.0..=1.0).contains(&link.score));
    }
    assert!(found.links.is_sorted_by(|a, b| a.score >= b.score));
    found
}

#[test]
fn it_finds_edges_that_it_was_never_shown_about_as_often_as_it_says() {
    let whole = communities();
    // One list of a hundred pairs varies by .05, so these are means over four splits.
    let mut means = [0.0; 4];
    for seed in 101..105 {
        let found = suggest(&whole.split_edges(0.1, seed).unwrap().train, &LinkRequest::new(100));
        let hits = found.links.iter().filter(|link| whole.has_edge(link.source, link.target)).count();
        let said = found.precision.unwrap();
        let own = [hits as f64 / 100.0, said.learned, said.adamic_adar, said.distance.unwrap()];
        means.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / 4.0);
    }
    let [hits, learned, adamic_adar, distance] = means;
    assert!(hits > 0.15 && (learned - hits).abs() < 0.12, "{means:?}");
    assert!(learned > adamic_adar.max(distance), "{means:?}");
}

#[test]
fn on_a_random_graph_it_claims_no_precision_even_from_vectors_that_memorise() {
    let mut rng = stream(100, "edges", 0);
    let graph = graph_of(600, (0..2500).map(|_| (rng.gen_range(0..600), rng.gen_range(0..600))));
    let precision = suggest(&graph, &LinkRequest::new(1)).precision.unwrap();
    assert!(
        precision.learned.max(precision.adamic_adar).max(precision.distance.unwrap()) <= 0.03,
        "{precision:?}"
    );
}

#[test]
fn the_embedding_sees_growing_parts_of_the_graph() {
    let (graph, mut seen) = (communities(), Vec::new());
    let embed = |part: &Graph| {
        seen.push(part.edges().collect::<HashSet<_>>());
        memorised(part)
    };
    let found = suggest_links(&graph, &LinkRequest::new(1), 100, embed, None).unwrap();
    let (all, held_out) = (graph.edge_count(), found.precision.unwrap().held_out);
    assert_eq!(seen[1..].iter().map(HashSet::len).collect::<Vec<_>>(), [all - held_out, all]);
    let is_tenth = |edges: usize| edges.abs_diff(all / 10) < all / 50;
    assert!(is_tenth(held_out) && is_tenth(seen[1].len() - seen[0].len()) && seen[0].is_subset(&seen[1]));
}

#[test]
fn a_bipartite_graph_gets_pairs_across_its_sides() {
    // Readers 0 to 299 each have 8 of the 15 books of their own kind. Common neighbours never cross the sides.
    let mut rng = stream(100, "books", 0);
    let mut book = |reader: u32| 300 + reader % 10 * 15 + rng.gen_range(0..15);
    let graph = graph_of(450, (0..2400).map(|at| (at % 300, book(at % 300))));
    let found = suggest(&graph, &LinkRequest::new(100));
    assert!(
        found.links.iter().all(|link| link.target >= 300 && link.source % 10 == (link.target - 300) / 15)
    );
    assert_eq!(found.precision.unwrap().adamic_adar, 0.0);
}

#[test]
fn given_nodes_are_the_sources_and_each_can_have_its_share() {
    let (graph, mut request) = (communities(), LinkRequest::new(300));
    request.of = vec![390, 17, 390];
    let together = suggest(&graph, &request).links;
    assert!(together.len() == 300 && together.iter().all(|link| [17, 390].contains(&link.source)));
    (request.top, request.each) = (4, true);
    let each = suggest(&graph, &request).links;
    assert_eq!([17, 390].map(|node| each.iter().filter(|link| link.source == node).count()), [4, 4]);
}

#[test]
fn only_allowed_targets_are_suggested_and_lists_stay_full() {
    let (graph, mut request) = (communities(), LinkRequest::new(5));
    (request.each, request.of, request.only) = (true, vec![3, 390], Some(Default::default()));
    request.only.as_mut().unwrap().nodes = (200..220).collect();
    let first = suggest(&graph, &request).links[0];
    (request.exclude.nodes, request.exclude.pairs) = (vec![219], vec![(first.source, first.target)]);
    let links = suggest(&graph, &request).links;
    assert!(links.len() == 10 && links.iter().all(|link| (200..219).contains(&link.target)));
    assert!(links.iter().all(|link| (link.source, link.target) != (first.source, first.target)));
}

#[test]
fn vectors_that_saw_the_held_out_edges_inflate_nothing() {
    let mut rng = stream(100, "edges", 0);
    let graph = graph_of(600, (0..2500).map(|_| (rng.gen_range(0..600), rng.gen_range(0..600))));
    let by = RankBy::Fitting { seed: 100, vectors: VectorOrigin::ReadyMade };
    let found = rank_links(&graph, &LinkRequest::new(1), by, |_| memorised(&graph), None).unwrap().0;
    assert!(found.precision.unwrap().learned <= 0.03 && found.links[0].score < 0.1, "{found:?}");
}

#[test]
fn small_and_odd_graphs_give_every_pair_that_they_lack() {
    let complete = |nodes: u32| (0..nodes).flat_map(move |a| (0..a).map(move |b| (a, b)));
    let graphs = [
        graph_of(0, []),
        graph_of(1, []),
        graph_of(5, []),
        graph_of(3, [(0, 1), (1, 2)]),
        graph_of(30, complete(30)),
        graph_of(30, complete(30).skip(1)),
        graph_of(210, (1..210).map(|leaf| (0, leaf))),
        graph_of(400, (0..200).map(|pair| (2 * pair, 2 * pair + 1))),
    ];
    for graph in graphs {
        let lacking = graph.node_count() * graph.node_count().saturating_sub(1) / 2 - graph.edge_count();
        assert_eq!(suggest(&graph, &LinkRequest::new(100_000)).links.len(), lacking);
    }
    let path = suggest(&graph_of(5, [(0, 1), (1, 2), (3, 4)]), &LinkRequest::new(1));
    assert_eq!((path.links[0].source, path.links[0].target, path.precision), (0, 2, None));
}

#[test]
fn the_thread_count_changes_nothing() {
    let graph = communities();
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || suggest(&graph, &LinkRequest::new(500))));
    assert_eq!(one, three);
}

#[test]
fn bad_requests_are_refused_before_any_embedding() {
    let refusal = |request: &LinkRequest| {
        suggest_links::<Error>(&communities(), request, 100, |_| panic!("embedded"), None).unwrap_err()
    };
    assert!(matches!(refusal(&LinkRequest::new(usize::MAX)), Error::TooManyPairs { .. }));
    let mut request = LinkRequest::new(1);
    request.of = vec![400];
    assert!(matches!(refusal(&request), Error::Node { node: 400, .. }));
    let short = suggest_links(&communities(), &LinkRequest::new(1), 100, |_| Ok(Array2::ones((3, 2))), None);
    assert!(matches!(short, Err(Error::Vectors(nettention_nearest::Error::Rows { rows: 3, nodes: 400 }))));
}
