use std::fmt::Write;

use serde_json::Value;

use crate::support::{Folder, PEOPLE};

fn score(result: &Value, pointer: &str) -> f64 {
    result.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {pointer} in {result}"))
}

#[test]
fn methods_are_scored_side_by_side() {
    let folder = Folder::planted();
    let flags = format!("{PEOPLE} --label team --dim 8 --method nettention --method smoothed --set steps=5");
    let results = folder.json(&format!("evaluate {flags} --json"))["results"].take();
    let table = folder.ok(&format!("evaluate {flags}")).out;
    for (index, name) in ["nettention", "smoothed"].into_iter().enumerate() {
        let result = &results[index];
        assert_eq!((&result["name"], &result["links"]["inflated"]), (&name.into(), &false.into()));
        for (pointer, least) in [("/classification/2/micro_f1", 0.9), ("/nmi", 0.7), ("/links/auc", 0.65)] {
            assert!(score(result, pointer) > least, "{result}");
            let line = table.lines().find(|line| line.starts_with(name)).unwrap();
            assert!(line.contains(&format!("{:.3}", score(result, pointer))), "{table}");
        }
    }
}

/// No honest method can predict random edges, while vectors that saw them can.
#[test]
fn held_out_edges_never_reach_training() {
    let mut noise = nettention_graph::generate::Planted::default();
    (noise.nodes, noise.edges, noise.edge_signal) = (400, 1200, 0.0);
    let mut edges = String::from("source,target\n");
    noise.generate(100).0.edges().for_each(|(a, b)| writeln!(edges, "{a},{b}").unwrap());
    let folder = Folder::new();
    folder.write("edges.csv", edges);
    let honest = folder.json("evaluate edges.csv --dim 32 --set steps=2 --json");
    assert!(score(&honest, "/results/0/links/auc") < 0.6, "{honest}");
    assert!(honest["results"][0]["notes"][0].as_str().unwrap().contains("--label"));

    folder.ok("embed edges.csv --dim 32 --set steps=2 --out v.npz");
    let printed = folder.ok("evaluate edges.csv --vectors v.npz --json --quiet");
    assert!(printed.err.contains("inflated"));
    assert!(
        score(&serde_json::from_str(&printed.out).unwrap(), "/results/0/links/auc") > 0.8,
        "{}",
        printed.out
    );
}

#[test]
fn ready_made_vectors_are_matched_by_id() {
    let folder = Folder::planted();
    let flags = format!("{PEOPLE} --label team");
    folder.ok(&format!("embed {flags} --method smoothed --dim 8 --out v.csv"));
    let trained = folder.json(&format!("evaluate {flags} --method smoothed --dim 8 --json"));
    let text = folder.text("v.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let keep = |count| {
        folder.write(
            "v.csv",
            format!("{header}\n{}\n", Vec::from_iter(rows.lines().rev().take(count)).join("\n")),
        )
    };
    let evaluate = format!("evaluate {flags} --vectors v.csv --json");

    keep(150);
    assert_eq!(
        folder.json(&evaluate)["results"][0]["classification"],
        trained["results"][0]["classification"]
    );
    keep(140);
    assert!(folder.ok(&evaluate).err.contains("no vector for 10 of the nodes"));
    assert!(score(&folder.json(&evaluate), "/results/0/classification/2/micro_f1") > 0.9);
    keep(10);
    folder.refuses(&evaluate, 1, "only 10 of the graph's 150 nodes");
}

#[test]
fn a_graph_with_nothing_to_score_is_refused() {
    let folder = Folder::new();
    folder.write("edges.csv", "source,target\na,b\n");
    folder.refuses("evaluate edges.csv", 1, "nothing to score");
}

#[test]
fn where_nothing_can_be_learned_the_matched_auc_is_at_chance() {
    let folder = Folder::new();
    folder.write("edges.csv", String::from_iter((0..1000).map(|pair| format!("a{pair},b{pair}\n"))));
    let results = folder.json("evaluate edges.csv --dim 16 --json");
    assert!((score(&results, "/results/0/links/matched_auc") - 0.5).abs() < 0.05, "{results}");
}

#[test]
fn every_score_stands_above_its_chance_level() {
    let folder = Folder::planted();
    folder.write("people.csv", folder.text("people.csv").replace(",team2,", ",team1,"));
    let evaluate = format!("evaluate {PEOPLE} --label team --method smoothed --dim 8");
    let result = folder.json(&format!("{evaluate} --json"))["results"][0].take();
    assert_eq!(folder.text("people.csv").matches(",team1,").count(), 93);
    assert!((score(&result, "/chance/micro_f1") - 93.0 / 150.0).abs() < 1e-9, "{result}");
    assert!(score(&result, "/chance/nmi") < 0.05 && score(&result, "/links/matched_auc") > 0.65, "{result}");
    let table = folder.ok(&evaluate).out;
    let last = table.lines().last().unwrap();
    assert!(
        last.starts_with("by chance") && last.contains("0.620 / 0.383") && last.ends_with("0.500"),
        "{table}"
    );
}

#[test]
fn scoring_reports_each_trial_and_can_be_stopped() {
    use std::ops::ControlFlow;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    let (graph, teams) = nettention_graph::generate::Planted::default().generate(100);
    let vectors = ndarray::Array2::from_shape_fn((teams.len(), 2), |(node, axis)| (node * axis) as f32);
    let vectors = nettention::Vectors::new(graph.ids().clone(), vectors).unwrap();
    let labels = nettention::Labels::new(
        (0..teams.len() as u32).map(|node| Some(node % 2)).collect(),
        vec!["a".into(), "b".into()],
    );
    let network = nettention::Network::from_graph(graph, Some(labels)).unwrap();
    let (stages, furthest) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let observer = |event: nettention::Event| match event {
        nettention::Event::Step { .. } if stages.load(SeqCst) == 2 => ControlFlow::Break(()),
        nettention::Event::Step { done, .. } => ControlFlow::Continue(_ = furthest.fetch_max(done, SeqCst)),
        _ => ControlFlow::Continue(_ = stages.fetch_add(1, SeqCst)),
    };
    let outcome = nettention::evaluate_vectors(&network, &vectors, 0, Some(&observer));
    assert!(matches!(outcome, Err(nettention::Error::Interrupted)));
    assert_eq!(furthest.into_inner(), 30);
}

#[test]
fn several_labels_of_a_node_are_each_learned() {
    let folder = Folder::planted();
    folder.write("people.csv", folder.text("people.csv").replace(",team2,", ",team0|team1,"));
    let evaluate = format!("evaluate {PEOPLE} --label team --method smoothed --dim 8 --json");
    let result = folder.json(&evaluate)["results"][0].take();
    assert!(score(&result, "/classification/2/micro_f1") > 0.95, "{result}");
    assert!(score(&result, "/chance/micro_f1") < 0.7 && result["nmi"].is_null(), "{result}");
}
