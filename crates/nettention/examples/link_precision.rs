//! Measures `links` from outside, and prints the rows of the table in docs/links.md.
//!
//! A tenth of the edges is removed before `links` sees the graph. The two other rankings score every pair.

use std::ops::Range;
use std::path::PathBuf;

use clap::Parser;
use ndarray::{Array2, Axis, s};
use nettention::{Embedder, Graph, LinkRequest, Network, ReadOptions};
use nettention_graph::Pair;
use rayon::prelude::*;

/// Rows in one matrix product.
const BLOCK: usize = 256;

#[derive(Parser)]
struct Arguments {
    /// Each a data set or a graph file, or EDGES,NODES,LABEL
    #[arg(required = true)]
    graphs: Vec<String>,
    /// The seeds to average over
    #[arg(long, value_delimiter = ',', default_value = "0,1,2,3,4")]
    seeds: Vec<u64>,
    /// NETTENTION's training steps [default: chosen for each graph]
    #[arg(long)]
    steps: Option<usize>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { graphs, seeds, steps } = Arguments::parse();
    println!("| Graph | Top | `links` | Adamic-Adar | Distance alone | Printed for `links` |");
    println!("|---|---|---|---|---|---|");
    for files in graphs {
        let (mut parts, mut options) = (files.split(','), ReadOptions::default());
        let path = PathBuf::from(parts.next().unwrap_or_default());
        options.nodes.extend(parts.next().map(PathBuf::from));
        options.label = parts.next().map(String::from);
        let graph = Network::load(&path, &options)?.graph().clone();
        let top = if graph.edge_count() < 20_000 { 100 } else { 1000 };
        let mut means = [0.0; 4];
        for &seed in &seeds {
            let precisions = measure(&graph, &Embedder::default().seed(seed).set("steps", steps), top)?;
            eprintln!("{}, seed {seed}: {precisions:?}", path.display());
            means.iter_mut().zip(precisions).for_each(|(mean, one)| *mean += one / seeds.len() as f64);
        }
        let name = path.file_stem().unwrap_or_default().display();
        println!("| {name} | {top} | {} |", means.map(|mean| format!("{mean:.3}")).join(" | "));
    }
    Ok(())
}

fn measure(whole: &Graph, embedder: &Embedder, top: usize) -> anyhow::Result<[f64; 4]> {
    let seen = Network::from_graph(whole.split_edges(0.1, embedder.seed)?.train, None)?;
    let found = nettention::links(&seen, embedder, &LinkRequest::new(top), None)?;
    let rankings = [
        found.links.iter().map(|link| (link.source, link.target)).collect(),
        by_adamic_adar(seen.graph(), top),
        by_distance(seen.graph(), embedder.fit(&seen)?.vectors.values().to_owned(), top),
    ];
    let hits = |pairs: Vec<Pair>| pairs.iter().filter(|&&(a, b)| whole.has_edge(a, b)).count();
    let [links, adamic_adar, distance] = rankings.map(|pairs| hits(pairs) as f64 / top as f64);
    Ok([links, adamic_adar, distance, found.precision.map_or(f64::NAN, |printed| printed.learned)])
}

fn by_adamic_adar(graph: &Graph, top: usize) -> Vec<Pair> {
    best_pairs(graph, top, |sources| {
        let mut scores = Array2::zeros((sources.len(), graph.node_count()));
        for (mut row, source) in scores.rows_mut().into_iter().zip(sources) {
            for &middle in graph.neighbours(source as u32) {
                let rarity = (graph.degree(middle) as f32).ln().recip();
                graph.neighbours(middle).iter().for_each(|&end| row[end as usize] += rarity);
            }
        }
        scores
    })
}

fn by_distance(graph: &Graph, mut vectors: Array2<f32>, top: usize) -> Vec<Pair> {
    let lengths = vectors.map_axis(Axis(1), |row| row.dot(&row).sqrt().max(f32::MIN_POSITIVE));
    vectors /= &lengths.insert_axis(Axis(1));
    best_pairs(graph, top, |sources| vectors.slice(s![sources, ..]).dot(&vectors.t()))
}

/// The `top` pairs without an edge, where `scores` gives `[sources, nodes]`.
fn best_pairs(graph: &Graph, top: usize, scores: impl Fn(Range<usize>) -> Array2<f32> + Sync) -> Vec<Pair> {
    let best = |mut pairs: Vec<(f32, Pair)>| {
        if pairs.len() > top {
            pairs.select_nth_unstable_by(top, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
        pairs[..top.min(pairs.len())].to_vec()
    };
    let block = |first: usize| {
        let scores = scores(first..graph.node_count().min(first + BLOCK));
        let pairs = scores.indexed_iter().map(|((row, b), &score)| (score, ((first + row) as u32, b as u32)));
        best(pairs.filter(|&(score, (a, b))| a < b && score > 0.0 && !graph.has_edge(a, b)).collect())
    };
    let pairs = (0..graph.node_count()).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect();
    best(pairs).into_iter().map(|(_, pair)| pair).collect()
}
