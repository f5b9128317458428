//! What a release stored must open whole in every later one. `fixtures/stored/make.py` wrote the files.
#![cfg(feature = "cli")]

use std::path::{Path, PathBuf};
use std::process::Command;

use nettention::{Model, Network, ReadOptions, Vectors, read_vectors};

const TABLES: &str = "--nodes people.csv.gz --nodes tags.json.gz";
const TRADES: &str = "--nodes traders.csv.gz --nodes shops.csv.gz --directed --signed --repeats sum";
const TWELVE_PEOPLE: &str = "../edges.csv --nodes ../people.csv";

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored").join(name)
}

/// Runs the command among the fixtures with `--out`, and returns the vectors or none, and what it said.
fn run(arguments: &str, out: &Path) -> (Option<Vectors>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nettention"));
    command.current_dir(stored("")).args(arguments.split_whitespace()).arg("--out").arg(out);
    let output = command.output().unwrap();
    (output.status.success().then(|| read_vectors(out).unwrap()), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_gives((found, said): (Option<Vectors>, String), name: &str) {
    let (found, expected) = (found.expect(&said), read_vectors(&stored(name)).unwrap());
    assert_eq!(found.ids().len(), expected.ids().len(), "{name}");
    let gaps = expected.ids().iter().flat_map(|id| &expected.get(id).unwrap() - &found.get(id).unwrap());
    let largest = gaps.map(f32::abs).max_by(f32::total_cmp).unwrap();
    // Processors differ in the last digits.
    assert!(largest < 1e-4, "{name} is off by {largest}");
}

#[test]
fn every_model_gives_its_old_vectors_on_a_graph_with_unseen_nodes() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["lstm-1", "mlp-1", "edges-only-1", "attributes-only-1", "smoothed-1", "parts-2", "maps-2"] {
        let tables = if name.starts_with("edges-only") { "" } else { TABLES };
        let (old, again) = (stored(&format!("{name}.safetensors")), folder.path().join("model"));
        Model::load(&old).unwrap().save(&again).unwrap();
        for model in [old, again] {
            let apply = format!("apply edges.csv.gz {tables} --model {}", model.display());
            assert_gives(run(&apply, &folder.path().join("v.npz")), &format!("{name}.npz"));
        }
    }
}

#[test]
fn models_of_typed_directed_and_dated_edges_give_their_old_vectors_also_when_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["typed-2", "smoothed-2", "typed-3", "smoothed-3"] {
        let (old, again) = (stored(&format!("{name}.safetensors")), folder.path().join("model"));
        Model::load(&old).unwrap().save(&again).unwrap();
        for model in [old, again] {
            let apply = format!(
                "apply trades-{}.csv.gz {TRADES} --model {}",
                &name[name.len() - 1..],
                model.display()
            );
            assert_gives(run(&apply, &folder.path().join("v.npz")), &format!("{name}.npz"));
        }
    }
}

#[test]
fn a_model_of_format_1_knows_its_graph_by_a_third_of_the_edges() {
    let model = Model::load(stored("edges-only-1.safetensors")).unwrap();
    let model = model.core();
    let network = Network::load(stored("edges.csv.gz"), &ReadOptions::default()).unwrap();
    for (percent, recognised) in [(29, false), (38, true)] {
        let kept = network.graph().keeping_rows(|row, _| row % 100 < percent);
        assert_eq!(model.apply(&kept, None).is_ok(), recognised, "with {percent}% of the edges");
    }
}

#[test]
fn a_settings_file_sets_what_it_set() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model");
    let embed = format!("embed {TWELVE_PEOPLE} --config settings-1.toml --model {}", model.display());
    let (vectors, said) = run(&embed, &folder.path().join("v.csv"));
    assert!(vectors.is_some(), "{said}");

    let training = serde_json::to_value(Model::load(model).unwrap().training()).unwrap();
    let file: toml::Table = std::fs::read_to_string(stored("settings-1.toml")).unwrap().parse().unwrap();
    for (key, value) in file {
        let used = training.get(&key).unwrap_or(&training["settings"][&key]);
        assert_eq!(*used, serde_json::to_value(value).unwrap(), "{key}");
    }
}

/// Runs `embed` on a copy of the checkpoint, and also returns what is left of that copy.
fn resume(name: &str, flags: &str) -> ((Option<Vectors>, String), Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("v.csv.checkpoint");
    std::fs::copy(stored(name), &copy).unwrap();
    let outcome = run(&format!("embed {flags}"), &folder.path().join("v.csv"));
    (outcome, std::fs::read(copy).ok())
}

#[test]
fn each_kind_of_state_resumes_to_the_old_vectors() {
    for (name, flags) in [
        ("validated", "--set walk_encoder=mlp --set learning_rate=0.0002"),
        ("sage", "--method sage --set hidden=8 --set steps=30"),
        ("deepwalk", "--method deepwalk --set walks=5"),
    ] {
        let flags = format!("trades-2.csv.gz {TRADES} --dim 6 {flags}");
        let (outcome, _) = resume(&format!("{name}-1.checkpoint"), &flags);
        assert!(outcome.1.contains("resuming"), "{}", outcome.1);
        assert_gives(outcome, &format!("{name}-1.npz"));
    }
}

#[test]
fn a_checkpoint_of_changed_training_is_refused_and_kept() {
    for (name, flags) in [
        (
            "tuned-1.checkpoint",
            "--set steps=1000 --set walk_encoder=mlp --set attention=false --set adversarial_weight=0",
        ),
        (
            "paper-1.checkpoint",
            "--set preset=paper --set steps=40 --set walk_length=5 --set learning_rate=0.1 --set table_start=random",
        ),
    ] {
        let ((vectors, said), left) = resume(name, &format!("{TWELVE_PEOPLE} --dim 4 {flags}"));
        assert!(
            vectors.is_none() && said.contains("release 0.1.0, which trained nettention otherwise"),
            "{said}"
        );
        assert!(left == std::fs::read(stored(name)).ok());
    }
}
