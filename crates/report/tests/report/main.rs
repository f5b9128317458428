//! The page as a file, and in a browser.

mod answers;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod chromium;
#[cfg(unix)]
mod firefox;
#[cfg(unix)]
mod panel;
#[cfg(unix)]
mod selection;
#[cfg(unix)]
mod tab;

use ndarray::Array2;
use nettention_report::graph::generate::Planted;
use nettention_report::graph::{Graph, GraphBuilder, Ids};
use nettention_report::{Map, Report};
use serde_json::Value;

/// Text that would do something if it were taken for markup, script or a template.
const HOSTILE: [&str; 7] = [
    "</script><script>window.hit = 1</script>",
    "<img src=x onerror='window.hit = 1'>",
    "<!--<script>",
    "\"'`; window.hit = 1 //",
    "{data} ${window.hit = 1} \\u003c &lt;",
    "line\u{2028}break\0 節 🙂",
    "__proto__",
];

/// Three communities of about 100, with vectors that tell them apart. The first nodes have [`HOSTILE`] ids.
fn communities() -> (Graph, Array2<f32>, Vec<usize>) {
    let (planted, communities) = Planted::default().generate(100);
    let ids = (0..300).map(|node| HOSTILE.get(node).map_or(format!("node{node}"), |id| id.to_string()));
    let mut builder = GraphBuilder::with_ids(Ids::from_distinct(ids).unwrap());
    planted.edges().for_each(|(a, b)| builder.edge(a, b, 1.0).unwrap());
    let attributes = planted.attributes().matrix().to_dense();
    (builder.build().0, &planted.adjacency() * &attributes + &attributes, communities)
}

/// Has every kind of card, and [`HOSTILE`] text wherever text can go.
fn hostile_page() -> String {
    let (graph, vectors, communities) = communities();
    let mut map = Map::new(&graph, vectors.view(), 100, |_, _| ()).unwrap();
    map.add_categories("team", |node| ["red", "green", "blue"][communities[node as usize]]);
    map.add_categories(HOSTILE[1], |node| HOSTILE[node as usize % 7]);
    map.add_scale("age", |node| (node % 70).to_string(), |node| Some((node % 70).into()));
    map.add_text("name", |node| if node == 42 { "Zoë Ångström" } else { HOSTILE[1] });
    map.add_groups(&nettention_clusters::find(&graph, vectors.view(), &Default::default()).unwrap());
    let mut report = Report::new(HOSTILE[0], HOSTILE[1], map);
    let all = HOSTILE.map(String::from).to_vec();
    for text in HOSTILE {
        report.add_fact(text, text);
        report.add_score(text, text, 0.5);
        report.add_finding(text, text);
        report.add_chance(text, 0.25);
        report.add_score_note(text);
        report.add_curve(text, [(1, 2.0), (2, f32::NAN), (3, 1.0)]);
    }
    report.set_influences(HOSTILE[0], all.iter().map(|text| (text.clone(), 0.5)).collect(), HOSTILE[1]);
    report.set_doubts(HOSTILE[0], (0..).zip(&all).map(|(node, text)| (node, text.clone(), text.clone())), "");
    report.set_attention(all.clone(), Array2::eye(7).view());
    report.add_table(HOSTILE[1], vec![all.clone()], all);
    report.to_html()
}

/// The JSON block, cut out where a browser would end it.
fn data(page: &str) -> Value {
    let after = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(after.split_once('<').unwrap().0).unwrap()
}

fn points(page: &str) -> Vec<(f64, f64)> {
    let axis = |name: &str| serde_json::from_value::<Vec<f64>>(data(page)["map"][name].clone()).unwrap();
    axis("x").into_iter().zip(axis("y")).collect()
}

#[test]
fn hostile_text_comes_back_unchanged_and_adds_no_element() {
    let page = hostile_page();
    assert_eq!(data(&page)["map"]["ids"].as_array().unwrap()[..7], HOSTILE);
    assert_eq!([page.matches("<script").count(), page.matches("<img").count()], [2, 0]);
}

#[test]
fn the_map_keeps_communities_together() {
    let (points, communities) = (points(&hostile_page()), communities().2);
    let distance = |a: usize, b: usize| (points[a].0 - points[b].0).hypot(points[a].1 - points[b].1) as u64;
    let nearest = |a: usize| (0..300).filter(|&b| b != a).min_by_key(|&b| distance(a, b)).unwrap();
    let alike = (0..300).filter(|&node| communities[node] == communities[nearest(node)]).count();
    assert!(alike > 270, "{alike}");
}

#[test]
fn the_thread_count_changes_no_byte() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    assert!(pool(1).install(hostile_page) == pool(3).install(hostile_page));
}

#[test]
fn few_or_equal_vectors_still_get_a_point_each() {
    for (nodes, dim, value) in
        [(0, 4, 1.0), (1, 4, 1.0), (2, 1, 1.0), (9, 0, 0.0), (10, 3, 0.0), (80, 3, 1.0)]
    {
        let graph = GraphBuilder::with_ids(Ids::numbered(nodes)).build().0;
        let map = Map::new(&graph, Array2::from_elem((nodes, dim), value).view(), 100, |_, _| ()).unwrap();
        let mut points = points(&Report::new("", "", map).to_html());
        points.dedup();
        assert_eq!(points.len(), nodes, "{points:?}");
    }
}

#[test]
fn a_small_map_parts_its_points_and_calls_no_opposite_similar() {
    let graph = GraphBuilder::with_ids(Ids::numbered(6)).build().0;
    let vectors = Array2::from_shape_fn((6, 2), |(node, _)| if node < 3 { 1.0 } else { -1.0 });
    let page = Report::new("", "", Map::new(&graph, vectors.view(), 100, |_, _| ()).unwrap()).to_html();
    let points = points(&page);
    let mut pairs = (0..6).flat_map(|a| points[..a].iter().zip([points[a]; 6]));
    assert!(pairs.all(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1) > 8000.0), "{points:?}");
    assert_eq!(data(&page)["map"]["similar"][0], serde_json::json!([1, 100, 2, 100]));
}

#[test]
fn vectors_that_do_not_fit_are_refused() {
    let (graph, mut vectors, _) = communities();
    let refusal =
        |vectors: &Array2<f32>| Map::new(&graph, vectors.view(), 100, |_, _| ()).unwrap_err().to_string();
    assert_eq!(refusal(&Array2::eye(3)), "there are 3 vectors for 300 nodes");
    vectors[[7, 0]] = f32::INFINITY;
    assert!(refusal(&vectors).contains("row 7"));
}
