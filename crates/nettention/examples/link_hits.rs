//! Hits@100 of `links` on a 70/10/20 split of the edges: the share of the test edges that score above the hundredth
//! best of as many random non-edges. `links` sees the 70% alone, and the 10% go unused.

use clap::Parser;
use nettention::links::Question;
use nettention::{Embedder, Graph, LinkRequest, Network, ReadOptions};

const RANK: usize = 100;

#[derive(Parser)]
struct Arguments {
    /// Each a data set or a graph file
    #[arg(required = true)]
    graphs: Vec<String>,
    /// The seeds to average over
    #[arg(long, value_delimiter = ',', default_value = "0,1,2,3,4")]
    seeds: Vec<u64>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { graphs, seeds } = Arguments::parse();
    println!("| Graph | Hits@100 |\n|---|---|");
    for name in graphs {
        let network = Network::load(&name, &ReadOptions::default())?;
        let hits =
            seeds.iter().map(|&seed| measure(network.graph(), seed)).collect::<anyhow::Result<Vec<f64>>>()?;
        let mean = hits.iter().sum::<f64>() / hits.len() as f64;
        let squares: f64 = hits.iter().map(|one| (one - mean).powi(2)).sum();
        println!("| {name} | {mean:.1} ± {:.1} |", (squares / (hits.len() - 1).max(1) as f64).sqrt());
    }
    Ok(())
}

fn measure(whole: &Graph, seed: u64) -> anyhow::Result<f64> {
    let split = whole.split_edges(0.3, seed)?;
    let tested = 2 * split.positives.len() / 3;
    let pairs = split.positives[..tested].iter().chain(&split.negatives[..tested]);
    let request = LinkRequest::asking(pairs.map(|&(a, b)| Question::new(a).to(b)).collect(), 1);
    let seen = Network::from_graph(split.train, None)?;
    let found = nettention::links(&seen, &Embedder::default().seed(seed), &request, None)?;
    let mut scores: Vec<f32> = found.links.iter().map(|link| link.score).collect();
    let (edges, non_edges) = scores.split_at_mut(tested);
    anyhow::ensure!(tested >= RANK, "there are only {tested} test edges");
    let bar = *non_edges.select_nth_unstable_by(RANK - 1, |a, b| b.total_cmp(a)).1;
    Ok(100.0 * edges.iter().filter(|&&score| score > bar).count() as f64 / tested as f64)
}
