//! What AVGAE and every baseline promise.

use std::ops::ControlFlow;
use std::sync::Mutex;

use ndarray::{Array2, s};
use nettention_eval::classification;
use nettention_graph::generate::Planted;
use nettention_graph::{Attributes, Graph, GraphBuilder, Ids, Sparse};
use nettention_models::{Checkpoints, Error, Event, Method, Run, Stored, append_attributes, method};
use serde_json::{Value, json};

const NEURAL: [&str; 7] = ["avgae", "gae", "vgae", "sdne", "sage", "dane", "g2g"];
const WALKING: [&str; 2] = ["deepwalk", "node2vec"];
const FACTORISING: [&str; 2] = ["tadw", "aane"];
const NEED_ATTRIBUTES: [&str; 3] = ["tadw", "aane", "dane"];

fn trained() -> impl Iterator<Item = &'static str> {
    NEURAL.into_iter().chain(WALKING)
}

fn all() -> impl Iterator<Item = &'static str> {
    trained().chain(FACTORISING)
}

fn with(name: &str, settings: Value) -> Box<dyn Method> {
    method(name, settings.as_object().unwrap()).unwrap()
}

/// A few steps of a method.
fn brief(name: &str) -> Box<dyn Method> {
    let settings = match name {
        "avgae" | "gae" | "vgae" => json!({"epochs": 4}),
        "sdne" | "sage" | "dane" | "g2g" => json!({"steps": 4}),
        "deepwalk" | "node2vec" | "deepwalk*" => json!({"walks": 2}),
        _ => json!({}),
    };
    with(name, settings)
}

/// A whole run of a method, at a size that suits [`planted`].
fn small(name: &str) -> Box<dyn Method> {
    match name {
        "sdne" | "sage" | "dane" | "g2g" => {
            with(name, json!({"hidden": 32, "steps": 150, "learning_rate": 0.01}))
        }
        _ => with(name, json!({})),
    }
}

fn planted() -> (Graph, Vec<usize>) {
    planted_with(|_| ())
}

fn planted_with(change: impl FnOnce(&mut Planted)) -> (Graph, Vec<usize>) {
    let mut plan = Planted::default();
    change(&mut plan);
    plan.generate(0)
}

fn weighted(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Graph {
    let mut builder = GraphBuilder::with_ids(Ids::numbered(nodes));
    edges.into_iter().for_each(|(a, b, weight)| builder.edge(a, b, weight).unwrap());
    builder.build().0
}

/// Every node but the last gets one of two attributes.
fn attributed(graph: Graph) -> Graph {
    let last = graph.node_count() - 1;
    let (starts, columns) =
        ((0..=last).chain([last]).collect(), (0..last as u32).map(|node| node % 2).collect());
    let matrix = Sparse::new((last + 1, 2), starts, columns, vec![1.0; last]);
    graph.with_attributes(Attributes::from_matrix(matrix).unwrap()).unwrap()
}

fn micro_f1(method: &dyn Method, graph: &Graph, communities: &[usize]) -> f64 {
    let labels: Vec<_> = communities.iter().copied().map(Some).collect();
    classification(method.fit(graph, &Run::new(8, 0)).unwrap().vectors.view(), &labels, 0.5, 0).unwrap().micro
}

fn refusal(method: &dyn Method, graph: &Graph, dim: usize) -> String {
    match method.fit(graph, &Run::new(dim, 0)) {
        Err(Error::Unsuitable(message)) => message,
        other => panic!("{method:?} gave {:?}", other.map(|fitted| fitted.vectors.dim())),
    }
}

#[test]
fn planted_communities_are_recovered_better_than_by_the_attributes() {
    let (graph, communities) = planted();
    let floor = micro_f1(&*with("attributes", json!({})), &graph, &communities);
    assert!((0.6..0.9).contains(&floor), "{floor}");
    let paper = with("avgae", json!({"preset": "paper", "epochs": 300}));
    for method in all().chain(["deepwalk*"]).map(small).chain([paper]) {
        let score = micro_f1(&*method, &graph, &communities);
        assert!(score > 0.9, "{method:?}: {score}");
    }
}

#[test]
fn every_loss_falls() {
    let graph = planted().0;
    let paper = with("avgae", json!({"preset": "paper", "epochs": 100}));
    for method in trained().map(small).chain([paper]) {
        let seen = Mutex::new(Vec::new());
        let watch = |event: Event| {
            if let Event::Step { losses: [(_, loss), ..], .. } = event {
                seen.lock().unwrap().push(*loss);
            }
            ControlFlow::Continue(())
        };
        let mut run = Run::new(8, 0);
        run.observer = Some(&watch);
        method.fit(&graph, &run).unwrap();
        let losses = seen.into_inner().unwrap();
        let [early, late] = [&losses[..3], &losses[losses.len() - 3..]].map(|part| part.iter().sum::<f32>());
        assert!(late < 0.95 * early, "{method:?}: {early} to {late}");
    }
}

#[test]
fn weights_alone_can_carry_the_communities() {
    let (graph, communities) =
        planted_with(|plan| (plan.edge_signal, plan.edges, plan.nodes) = (0.0, 3000, 200));
    let weight =
        |a: u32, b: u32| if communities[a as usize] == communities[b as usize] { 5e20 } else { 1e19 };
    let graph = weighted(200, graph.edges().map(|(a, b)| (a, b, weight(a, b))));
    // Graph2Gauss ranks nodes by hops, in which a weight has no part.
    for name in all().filter(|name| !NEED_ATTRIBUTES.contains(name) && *name != "g2g") {
        let settings = match name {
            "sdne" | "sage" => json!({"hidden": 32, "steps": 100, "learning_rate": 0.01}),
            "avgae" | "gae" | "vgae" => json!({"epochs": 50}),
            _ => json!({}),
        };
        let score = micro_f1(&*with(name, settings), &graph, &communities);
        assert!(score > 0.85, "{name}: {score}");
    }
}

#[test]
fn the_seed_changes_the_bytes_and_the_thread_count_does_not() {
    let graph =
        planted_with(|plan| (plan.nodes, plan.edges, plan.attributes, plan.hubs) = (1200, 5000, 600, true)).0;
    for name in all() {
        let on = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| brief(name).fit(&graph, &Run::new(40, seed)).unwrap().vectors)
        };
        let alone = on(1, 0);
        assert!(alone == on(3, 0) && alone != on(1, 1), "{name}");
    }
}

#[test]
fn odd_graphs_give_dim_finite_columns() {
    let graphs = [
        weighted(2, [(0, 1, 1.0)]),
        weighted(3, [(0, 1, 1.0), (1, 2, 1.0), (0, 2, 1.0)]),
        weighted(7, [(1, 2, 3e38), (1, 3, 3e38), (1, 4, 1e-40), (4, 5, 1e-40)]),
    ];
    for (name, graph) in all().flat_map(|name| graphs.iter().map(move |graph| (name, graph))) {
        let bare = (!NEED_ATTRIBUTES.contains(&name)).then(|| graph.clone());
        for (graph, dim) in [(attributed(graph.clone()), 1), (attributed(graph.clone()), 33)]
            .into_iter()
            .chain(bare.zip(Some(3)))
        {
            let vectors = brief(name)
                .fit(&graph, &Run::new(dim, 0))
                .unwrap_or_else(|error| panic!("{name}: {error}"))
                .vectors;
            assert_eq!(vectors.dim(), (graph.node_count(), dim), "{name}");
            assert!(
                vectors.is_standard_layout() && vectors.iter().all(|value| value.is_finite()),
                "{name}: {vectors}"
            );
        }
    }
}

#[test]
fn what_is_missing_is_named() {
    for name in all() {
        for graph in [weighted(0, []), attributed(weighted(3, []))] {
            assert!(refusal(&*brief(name), &graph, 4).contains("learns from edges"), "{name}");
        }
        assert!(
            matches!(brief(name).fit(&planted().0, &Run::new(0, 0)), Err(Error::Setting { .. })),
            "{name}"
        );
    }
    for name in NEED_ATTRIBUTES.into_iter().chain(["attributes", "deepwalk*", "node2vec*", "sdne*"]) {
        assert!(
            refusal(&*brief(name), &weighted(2, [(0, 1, 1.0)]), 4).contains("needs node attributes"),
            "{name}"
        );
    }
}

#[test]
fn what_would_not_fit_is_refused() {
    let nodes = 70_000;
    let wide = Sparse::new((nodes, 1 << 30), (0..=nodes).collect(), vec![0; nodes], vec![1.0; nodes]);
    let graph = weighted(nodes, [(0, 1, 1.0)]);
    assert!(refusal(&*with("avgae", json!({"preset": "paper"})), &graph, 4).contains("quadratic"));
    let graph = graph.with_attributes(Attributes::from_matrix(wide).unwrap()).unwrap();
    for name in ["attributes", "deepwalk*", "tadw", "aane", "dane"] {
        assert!(refusal(&*brief(name), &graph, 4096).contains("GiB"), "{name}");
    }
}

#[test]
fn every_number_has_a_range() {
    for name in all().chain(["sdne*"]) {
        let defaults = with(name, json!({})).settings();
        assert_eq!(method(name, &defaults).unwrap().settings(), defaults);
        for key in defaults.keys() {
            for value in [json!(-1), json!(10_000_000)] {
                let refused = method(name, json!({key: value}).as_object().unwrap());
                assert!(
                    matches!(refused, Err(Error::Setting { key: named, .. }) if named == *key),
                    "{name} {key}"
                );
            }
        }
    }
}

#[derive(Default)]
struct Kept(Mutex<Option<Stored>>);

impl Checkpoints for Kept {
    fn load(&self) -> Result<Option<Stored>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(self.0.lock().unwrap().clone())
    }

    fn is_due(&self) -> bool {
        false
    }

    fn save(&self, state: &Stored) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        *self.0.lock().unwrap() = Some(state.clone());
        Ok(())
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_same_bytes() {
    let graph = planted().0;
    // A run that began again would meet this step again.
    let stop = |event: Event| match event {
        Event::Step { done: 2, .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    for name in all() {
        let (kept, mut run) = (Kept::default(), Run::new(6, 0));
        let whole = brief(name).fit(&graph, &run).unwrap().vectors;
        run.observer = Some(&stop);
        run.checkpoints = Some(&kept);
        assert!(matches!(brief(name).fit(&graph, &run), Err(Error::Interrupted)), "{name}");
        if !FACTORISING.contains(&name) {
            assert!(brief(name).fit(&graph, &run).unwrap().vectors == whole, "{name}");
        }
    }
}

#[test]
fn snapshots_end_in_the_result_and_leave_it_alone() {
    let graph = planted().0;
    for name in NEURAL {
        let seen: Mutex<Vec<(usize, Array2<f32>)>> = Mutex::default();
        let watch = |event: Event| {
            if let Event::Snapshot { done, vectors } = event {
                seen.lock().unwrap().push((done, vectors.to_owned()));
            }
            ControlFlow::Continue(())
        };
        let mut run = Run::new(6, 0);
        let unwatched = brief(name).fit(&graph, &run).unwrap().vectors;
        run.observer = Some(&watch);
        run.snapshot_every = Some(2);
        let watched = brief(name).fit(&graph, &run).unwrap().vectors;
        let (steps, snapshots): (Vec<usize>, Vec<_>) = seen.into_inner().unwrap().into_iter().unzip();
        assert_eq!(steps, [0, 2, 4]);
        assert!(watched == unwatched && snapshots[2] == watched && snapshots[0] != watched, "{name}");
    }
}

#[test]
fn a_star_appends_the_attributes() {
    let (graph, run) = (attributed(weighted(3, [(0, 1, 1.0), (1, 2, 1.0)])), Run::new(4, 0));
    let [plain, starred] =
        ["deepwalk", "deepwalk*"].map(|name| brief(name).fit(&graph, &run).unwrap().vectors);
    assert_eq!(starred, append_attributes(plain.view(), &graph).unwrap());
    assert_eq!(starred.slice(s![.., 4..]), graph.attributes().matrix().to_dense());
    assert!((starred.row(0).dot(&starred.row(0)) - 2.0).abs() < 1e-5);
    assert!(append_attributes(plain.slice(s![1.., ..]), &graph).is_err());
}
