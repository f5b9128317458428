//! Files that a release wrote must stay readable. A new format gets new files beside the old ones.

use nettention::Embedder;

use crate::resume::interrupt;
use crate::support::{Folder, PEOPLE, fixture, largest_difference};

/// Each is `NAME.safetensors`, with its vectors in `NAME.csv`.
const MODELS: [(&str, &str); 2] = [("nettention-1", "--set steps=3"), ("smoothed-1", "--method smoothed")];
const CHECKPOINT: &str = "checkpoint-1.safetensors";

#[test]
fn models_of_format_1_give_the_vectors_that_they_gave() {
    for (name, _) in MODELS {
        let folder = Folder::new();
        std::fs::copy(fixture(&format!("{name}.safetensors")), folder.path("model")).unwrap();
        folder.ok(&format!("apply {PEOPLE} --model model --out v.csv"));
        let expected = nettention::read_vectors(&fixture(&format!("{name}.csv"))).unwrap();
        assert!(largest_difference(&expected, &folder.vectors("v.csv")) < 1e-4, "{name}");
    }
}

/// Only the release that wrote a checkpoint resumes it, but every later one can say whose it is.
#[test]
fn a_checkpoint_of_format_1_is_understood() {
    let folder = Folder::new();
    std::fs::copy(fixture(CHECKPOINT), folder.path("v.csv.checkpoint")).unwrap();
    folder.refuses(&format!("embed {PEOPLE} --seed 1 --out v.csv"), 1, "this checkpoint is of a run with");
}

#[test]
#[ignore = "writes the fixtures of the newest format anew"]
fn write_fixtures() {
    let folder = Folder::new();
    for (name, flags) in MODELS {
        folder.ok(&format!("embed {PEOPLE} --dim 4 {flags} --out {name}.csv --model {name}.safetensors"));
    }
    // Of all states, this method's is the smallest.
    interrupt(&folder, &Embedder::new("deepwalk").dim(4), 1);
    std::fs::rename(folder.path("v.csv.checkpoint"), folder.path(CHECKPOINT)).unwrap();
    for name in &folder.new_files() {
        std::fs::copy(folder.path(name), fixture(name)).unwrap();
    }
}
