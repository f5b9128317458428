//! The rows that learn straight from attributes: XGBoost, and logistic regression on links.
//!
//! The paper does not say how these predict links. Here they see the element-wise product of two nodes' unit
//! attribute rows, and learn from the training edges and as many non-edges.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use ndarray::Array2;
use nettention_eval::{Logistic, SHARES, TRIALS, metrics, split};
use nettention_graph::{Graph, Pair, Sparse};
use nettention_random::stream;
use rand::RngCore;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::cell::{F1_SCORES, Outcome};
use super::data::LabelledGraph;
use crate::python::{self, Python};
use crate::system::output_of;

/// The reason given when the real XGBoost cannot be had. It is no failure of the run.
#[derive(Debug)]
pub struct NoPython;

impl std::fmt::Display for NoPython {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("no Python environment with XGBoost")
    }
}

/// The protocol's training and test nodes: every trial of the first share, then of the next.
pub fn splits(nodes: usize, seed: u64) -> Vec<(Vec<usize>, Vec<usize>)> {
    SHARES.iter().flat_map(|&share| (0..TRIALS).map(move |trial| split(nodes, share, seed, trial))).collect()
}

pub fn boosted_classes(labelled: &LabelledGraph, seed: u64, python: &Python) -> Result<Outcome> {
    let labels: Vec<usize> =
        labelled.labels.iter().copied().collect::<Option<_>>().context("a node has no label")?;
    let splits = splits(labels.len(), seed);
    let guesses: Vec<Vec<usize>> =
        boost(json!({"labels": labels, "splits": splits}), &labelled.graph, seed, python)?;
    ensure!(
        guesses.len() == splits.len(),
        "XGBoost answered for {} of {} splits",
        guesses.len(),
        splits.len()
    );
    let mut means = [0.0; F1_SCORES.len()];
    for (at, ((_, test), guesses)) in splits.iter().zip(&guesses).enumerate() {
        let f1 = metrics::f1(&test.iter().map(|&node| labels[node]).collect::<Vec<_>>(), guesses)?;
        means[at / TRIALS * 2] += f1.micro / TRIALS as f64;
        means[at / TRIALS * 2 + 1] += f1.macro_ / TRIALS as f64;
    }
    Ok(Outcome::default().with(F1_SCORES.into_iter().zip(means)))
}

/// A score for each of `queries`.
pub fn boosted_links(train: &Graph, queries: &[Pair], seed: u64, python: &Python) -> Result<Vec<f64>> {
    let (pairs, targets) = examples(train, seed)?;
    let problem = json!({"pairs": pairs, "targets": targets, "queries": queries});
    let scores: Vec<f64> = boost(problem, train, seed, python)?;
    ensure!(
        scores.len() == queries.len(),
        "XGBoost answered for {} of {} pairs",
        scores.len(),
        queries.len()
    );
    Ok(scores)
}

/// A score for each of `queries`.
pub fn logistic_links(train: &Graph, queries: &[Pair], seed: u64) -> Result<Vec<f64>> {
    let (attributes, (pairs, targets)) = (train.attributes().matrix(), examples(train, seed)?);
    let model = Logistic::fit(products(attributes, &pairs).view(), &targets, 10.0)?;
    Ok(model.log_odds(products(attributes, queries).view())?.mapv(f64::from).to_vec())
}

fn examples(train: &Graph, seed: u64) -> Result<(Vec<Pair>, Vec<bool>)> {
    // The split's own seed would draw the non-edges of the test again.
    let non_edges = train.non_edges(train.edge_count(), stream(seed, "training non-edges", 0).next_u64())?;
    let edges = train.edges().map(|pair| (pair, true));
    Ok(edges.chain(non_edges.into_iter().map(|pair| (pair, false))).unzip())
}

fn products(attributes: &Sparse, pairs: &[Pair]) -> Array2<f32> {
    let row = |node: u32| attributes.outer_view(node as usize).expect("pairs name nodes");
    let mut products = Array2::zeros((pairs.len(), attributes.cols()));
    for (mut product, &(a, b)) in products.rows_mut().into_iter().zip(pairs) {
        let (a, b) = (row(a), row(b));
        let lengths = (a.l2_norm() * b.l2_norm()).max(f32::MIN_POSITIVE);
        for (column, value) in a.iter() {
            product[column] = b.get(column).map_or(0.0, |other| value * other / lengths);
        }
    }
    products
}

fn boost<T: DeserializeOwned>(mut problem: Value, graph: &Graph, seed: u64, python: &Python) -> Result<T> {
    let mut command = python.command(python::XGBOOST, "boost.py").context(NoPython)?;
    let attributes = graph.attributes().matrix();
    problem["values"] = json!(attributes.data());
    problem["columns"] = json!(attributes.indices());
    problem["starts"] = json!(attributes.proper_indptr());
    problem["shape"] = json!(attributes.shape());
    problem["threads"] = json!(rayon::current_num_threads());
    problem["seed"] = json!(seed);
    let file = tempfile::NamedTempFile::new()?;
    let mut writer = BufWriter::new(&file);
    serde_json::to_writer(&mut writer, &problem)?;
    writer.flush()?;
    Ok(serde_json::from_str(&output_of(command.arg(file.path())).context("XGBoost failed")?)?)
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn shared_attributes_predict_links_and_noise_does_not() {
        let auc = |attribute_signal| {
            let mut planted = Planted::default();
            planted.attribute_signal = attribute_signal;
            let split = planted.generate(0).0.split_edges(0.2, 0).unwrap();
            let scores = |pairs| logistic_links(&split.train, pairs, 0).unwrap();
            metrics::ranking(&scores(&split.positives), &scores(&split.negatives)).unwrap().auc
        };
        assert!(auc(1.0) > 0.7 && auc(0.0) < 0.57, "{} {}", auc(1.0), auc(0.0));
    }
}
