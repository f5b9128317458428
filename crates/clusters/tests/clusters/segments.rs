//! Customers and products of generated shops.

use nettention_clusters::graph::{Edge, Graph, GraphBuilder, Ids, NodeKinds};
use nettention_clusters::{Clusters, History, Relation, Request, Verdict, find};
use nettention_encoding::{Column, Encoding, FitOptions, Table};
use nettention_random::stream;
use rand::Rng;

use crate::{corners, planted, purity, smoothed};

const CUSTOMERS: usize = 600;
const PRODUCTS: usize = 60;

/// `habits` gives a customer's number of purchases, the day on which they end, their price and perhaps their shelf.
fn shop(habits: impl Fn(usize) -> (usize, f64, f64, Option<usize>)) -> (Graph, Encoding, History) {
    let (mut rng, mut edges, mut prices) = (stream(100, "shop", 0), Vec::new(), Vec::new());
    for customer in 0..CUSTOMERS {
        let (purchases, end, price, shelf) = habits(customer);
        for _ in 0..purchases {
            let product =
                CUSTOMERS + 3 * rng.gen_range(0..PRODUCTS / 3) + shelf.unwrap_or(rng.gen_range(0..3));
            edges.push(
                Edge::new(customer as u32, product as u32).at(1.7e9 + 86_400.0 * rng.gen_range(0.0..end)),
            );
            prices.push(price * rng.gen_range(0.8..1.2));
        }
    }
    let (nodes, options) = (0..CUSTOMERS + PRODUCTS, FitOptions::default());
    let mut builder = GraphBuilder::with_ids(Ids::numbered(nodes.len()));
    edges.iter().for_each(|&edge| builder.add(edge).unwrap());
    let of_nodes = nodes.clone().map(|node| u8::from(node < CUSTOMERS)).collect();
    let kinds = NodeKinds::new(vec!["product".into(), "customer".into()], of_nodes, false).unwrap();
    let shelves =
        nodes.map(|node| if node < CUSTOMERS { "" } else { ["garden", "kitchen", "music"][node % 3] });
    let table = Table::new(vec![Column::text("shelf", shelves)]).unwrap();
    let encoding = Encoding::fit(&table, &options).unwrap().encoding;
    let graph = builder.build().0.with_kinds(kinds).unwrap();
    let graph = graph.with_attributes(encoding.apply(table, &options).unwrap().attributes).unwrap();
    let history =
        History::of_edges(&graph, &edges, &Table::new(vec![Column::numbers("price", prices)]).unwrap());
    (graph, encoding, history)
}

fn grouped(
    shop: &(Graph, Encoding, History),
    entity: Option<&str>,
    count: Option<usize>,
    tastes: &[usize],
) -> Clusters {
    let mut request = Request::default();
    (request.encoding, request.history, request.entity, request.count) =
        (Some(&shop.1), Some(&shop.2), entity, count);
    find(&shop.0, corners(tastes, 3).view(), &request).unwrap()
}

fn names(found: &Clusters) -> Vec<&str> {
    let mut names = Vec::from_iter(found.clusters.iter().map(|cluster| &*cluster.name));
    names.sort_unstable();
    names
}

#[test]
fn customers_are_cut_by_their_habits_and_described_in_words() {
    let shop = shop(|customer| {
        [(60, 365.0, 1.0, None), (10, 365.0, 90.0, None), (3, 100.0, 70.0, None)][customer % 3]
    });
    for count in [None, Some(3)] {
        let found = grouped(&shop, None, count, &[0; CUSTOMERS + PRODUCTS]);
        assert!(found.nodes.iter().copied().eq(0..CUSTOMERS as u32) && found.noun() == "customers");
        assert!(purity(&found, &Vec::from_iter((0..CUSTOMERS).map(|customer| customer % 3))) > 0.97);
        let expected = [
            "buys now and then, spends much, last seen a while ago",
            "buys often, spends little, last seen recently",
            "buys rarely, spends moderately, last seen long ago",
        ];
        assert_eq!(names(&found), expected);
    }
}

#[test]
fn habits_that_differ_by_degrees_give_soft_segments() {
    let shop = shop(|at| (1 + at % 31, 30.0 + (at * 37 % 335) as f64, 1.0 + (at * 13 % 50) as f64, None));
    let found = grouped(&shop, None, None, &[0; CUSTOMERS + PRODUCTS]);
    assert_eq!((found.clusters.len(), found.evidence.verdict), (5, Verdict::Segments));
}

#[test]
fn sharp_tastes_come_first_and_elsewhere_counts_one_kind() {
    let (shop, tastes) =
        (shop(|customer| (8, 365.0, 5.0, Some(customer % 3))), Vec::from_iter((0..660).map(|node| node % 3)));
    let found = grouped(&shop, None, None, &tastes);
    assert_eq!(names(&found), ["favours garden", "favours kitchen", "favours music"]);
    let mark = &found.clusters[0].marks[0];
    assert_eq!((mark.relation, mark.share, mark.elsewhere), (Relation::Favours, 1.0, 0.0));
    assert_eq!(names(&grouped(&shop, Some("Products"), None, &tastes)), ["garden", "kitchen", "music"]);

    let mut request = Request::default();
    request.entity = Some("shelf");
    assert!(request.check(&shop.0).unwrap_err().to_string().ends_with("the kinds are product, customer"));
}

#[test]
fn columns_of_numbers_give_segments_where_the_edges_give_none() {
    let (graph, options) = (planted(400, 1, 100).0, FitOptions::default());
    let vectors = smoothed(&graph);
    let column =
        |name, step: usize| Column::numbers(name, (0..400).map(|node| (node * step % 211) as f64).collect());
    let table = Table::new(vec![column("recency", 17), column("spend", 101)]).unwrap();
    let encoding = Encoding::fit(&table, &options).unwrap().encoding;
    let graph = graph.with_attributes(encoding.apply(table, &options).unwrap().attributes).unwrap();
    let mut request = Request::default();
    request.encoding = Some(&encoding);
    let found = find(&graph, vectors.view(), &request).unwrap();
    assert_eq!((found.clusters.len(), found.evidence.verdict), (5, Verdict::Segments));
    assert!(
        names(&found).iter().all(|name| name.contains("recency") || name.contains("spend")),
        "{:?}",
        names(&found)
    );
}
