//! Files that a release wrote must stay readable. A new format gets new files beside the old ones.

use crate::support::{Folder, PEOPLE, fixture, largest_difference};

const CHECKPOINT: &str = "checkpoint-1.safetensors";

#[test]
fn models_of_format_1_give_the_vectors_that_they_gave() {
    for name in ["nettention-1", "smoothed-1"] {
        let folder = Folder::new();
        std::fs::copy(fixture(&format!("{name}.safetensors")), folder.path("model")).unwrap();
        folder.ok(&format!("apply {PEOPLE} --model model --out v.csv"));
        let expected = nettention::read_vectors(&fixture(&format!("{name}.csv"))).unwrap();
        assert!(largest_difference(&expected, &folder.vectors("v.csv")) < 1e-4, "{name}");
    }
}

#[test]
fn a_checkpoint_of_format_1_is_understood() {
    let folder = Folder::new();
    std::fs::copy(fixture(CHECKPOINT), folder.path("v.csv.checkpoint")).unwrap();
    folder.refuses(&format!("embed {PEOPLE} --seed 1 --out v.csv"), 1, "this checkpoint is of a run with");
}
