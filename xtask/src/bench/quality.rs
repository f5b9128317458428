//! Scores the vectors that a timed run wrote.

use std::path::Path;

use anyhow::{Context, Result};
use ndarray::Axis;
use nettention_eval::{F1, classification};

use crate::cells::{Data, LabelledGraph, Sources};

pub fn load(name: &str) -> Result<LabelledGraph> {
    Sources::default().load(&Data::named(name), 0)
}

pub fn micro_f1(labelled: &LabelledGraph, file: &Path, shares: &[f64], seed: u64) -> Result<f64> {
    Ok(scores(labelled, file, shares, seed)?.iter().map(|f1| f1.micro).sum::<f64>() / shares.len() as f64)
}

/// The F1 at each of `shares` of the vectors in a file, matched to the graph by id.
pub fn scores(labelled: &LabelledGraph, file: &Path, shares: &[f64], seed: u64) -> Result<Vec<F1>> {
    let (vectors, ids) = (nettention_io::read_vectors(file)?, labelled.graph.ids());
    let row = |node| vectors.ids().index(ids.name(node)).map(|row| row as usize);
    let rows: Option<Vec<usize>> = (0..ids.len() as u32).map(row).collect();
    let vectors = vectors.values().select(Axis(0), &rows.context("a node has no vector")?);
    shares.iter().map(|&share| Ok(classification(vectors.view(), &labelled.labels, share, seed)?)).collect()
}

pub fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "no ▼" }
}
