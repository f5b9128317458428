//! The default on a real graph.

use nettention::{Embedder, Network, ReadOptions, evaluate};

/// The floors lie about .01 under the scores of release 0.1.0 with this width and seed, .841 and .952.
#[test]
fn the_default_keeps_its_scores_on_cora() {
    let cora = Network::load("cora", &ReadOptions::default()).unwrap();
    let scores = evaluate(&cora, &Embedder::default().dim(64), None).unwrap();
    let (micro_f1, auc) = (scores.classification[0].micro_f1, scores.links.unwrap().auc);
    assert!(micro_f1 > 0.83 && auc > 0.94, "Micro-F1 at 10% {micro_f1}, AUC {auc}");
}
