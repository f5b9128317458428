//! Suggesting new edges.
//!
//! Two tenths of the edges are hidden. The scorer learns to find the first tenth in the graph without either, and is
//! checked on the second in the graph without that one. Then it ranks the pairs of the whole graph.

mod best;
mod budget;
mod features;
mod finder;
mod paths;
mod scorer;

use ndarray::Array2;
use nettention_graph::{Graph, Pair};
use nettention_random::stream;
use rand::seq::SliceRandom;
use serde::Serialize;

use crate::Error;
use best::Best;
pub use best::Link;
use finder::{Candidates, PairFinder};
use scorer::{Examples, Scorer};

/// With fewer edges, a tenth of them is too little to learn from or to check on.
const FEWEST_EDGES: usize = 200;
/// The scorer learns from, and is checked on, the pairs of at most this many nodes.
const MOST_SAMPLED: usize = 100_000;
const MOST_PAIRS: usize = 10_000_000;

/// Which pairs are wanted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkRequest {
    /// How many.
    pub top: usize,
    /// Only pairs with one of these nodes, which is then the source. Empty for all nodes.
    pub of: Vec<u32>,
    /// Whether each node gets `top` pairs. A pair that both of its nodes choose still appears once.
    pub each: bool,
}

/// The share of hidden edges among the best pairs of three rankings, on a graph without a tenth of its edges.
///
/// Neither the vectors nor the scorer saw those edges. The rankings choose from the same candidates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Precision {
    /// How many of each ranking's pairs were checked: 1,000, 100 or 10, by the number of hidden edges.
    pub top: usize,
    /// The number of nodes whose pairs were ranked: all, or a sample of 100,000.
    pub nodes: usize,
    /// The number of hidden edges.
    pub held_out: usize,
    /// The scorer that ranks the suggestions.
    pub learned: f64,
    /// The sum of `1 / ln(degree)` over common neighbours.
    pub adamic_adar: f64,
    /// The distance of the vectors at unit length.
    pub distance: f64,
}

/// The result of [`suggest_links`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestions {
    /// Distinct pairs without an edge, best first. There are fewer than asked for if the graph has no more.
    pub links: Vec<Link>,
    /// `None` if the graph has too few edges to learn from. A fixed blend of cosine and Adamic-Adar then ranks the
    /// pairs, and their scores are no chances.
    pub precision: Option<Precision>,
}

impl LinkRequest {
    /// The best `top` pairs of the whole graph.
    pub fn new(top: usize) -> Self {
        Self { top, of: Vec::new(), each: false }
    }

    fn sources(&self, nodes: usize) -> Result<Vec<u32>, Error> {
        let mut sources = if self.of.is_empty() { (0..nodes as u32).collect() } else { self.of.clone() };
        sources.sort_unstable();
        sources.dedup();
        if let Some(&node) = sources.last().filter(|&&node| node as usize >= nodes) {
            return Err(Error::Node { node, nodes });
        }
        let wanted = self.top.saturating_mul(if self.each { sources.len() } else { 1 });
        if wanted > MOST_PAIRS {
            return Err(Error::TooManyPairs { wanted, limit: MOST_PAIRS });
        }
        Ok(sources)
    }
}

/// The likeliest new edges of `graph`, by a scorer learned on hidden edges.
///
/// `embed` turns a graph into one vector per node. It is called up to three times, each time with more of the edges,
/// so it may train on its first graph and reuse that model; it must know nothing else of `graph`. `progress` hears a
/// stage's name, its steps done and its steps in all. An error from either ends the search.
///
/// Unless the caller keeps a clone of `graph`, `embed` runs with only one copy of the edges in memory.
pub fn suggest_links<E: From<Error>>(
    mut graph: Graph,
    request: &LinkRequest,
    seed: u64,
    mut embed: impl FnMut(&Graph) -> Result<Array2<f32>, E>,
    progress: impl Fn(&str, usize, usize) -> Result<(), E>,
) -> Result<Suggestions, E> {
    let sources = request.sources(graph.node_count())?;
    let mut finder_in = |graph: Graph| -> Result<PairFinder, E> {
        let vectors = embed(&graph)?;
        progress("finding near nodes", 0, 0)?;
        Ok(PairFinder::new(graph, vectors, seed)?)
    };
    let (mut scorer, mut precision) = (Scorer::fixed(), None);
    if graph.edge_count() >= FEWEST_EDGES {
        let [for_checking, for_learning] = two_tenths(&graph, seed);
        let hidden = for_checking.iter().chain(&for_learning).map(|&(a, b, _)| (a, b));
        graph = graph.without_edges(&hidden.collect::<Vec<Pair>>());
        let finder = finder_in(graph.clone())?;
        graph = graph.with_edges_restored(&{ for_learning });
        let sample = some_nodes(&graph, seed);
        let examples = Examples::collect(finder, &graph, &sample, seed, |done, all| {
            progress("learning to rank", done, all)
        })?;
        let learned = Scorer::learn(examples, seed)?;
        let finder = learned.is_some().then(|| finder_in(graph.clone())).transpose()?;
        graph = graph.with_edges_restored(&for_checking);
        if let Some((learned, finder)) = learned.zip(finder) {
            let progress = |done, all| progress("checking the ranking", done, all);
            precision = check(finder, &graph, &sample, for_checking.len(), &learned, progress)?;
            scorer = learned;
        }
    }
    let finder = finder_in(graph)?;
    let links = rank(&finder, &scorer, &sources, request, |done, all| progress("ranking pairs", done, all))?;
    Ok(Suggestions { links, precision })
}

/// Two random tenths of the edges, with their weights.
fn two_tenths(graph: &Graph, seed: u64) -> [Vec<(u32, u32, f32)>; 2] {
    let (mut edges, tenth) = (graph.weighted_edges().collect::<Vec<_>>(), graph.edge_count() / 10);
    let (hidden, _) = edges.partial_shuffle(&mut stream(seed, "edges hidden from the scorer", 0), 2 * tenth);
    [hidden[..tenth].to_vec(), hidden[tenth..].to_vec()]
}

fn some_nodes(graph: &Graph, seed: u64) -> Vec<u32> {
    let mut nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
    nodes.partial_shuffle(&mut stream(seed, "nodes for the scorer", 0), MOST_SAMPLED).0.to_vec()
}

/// A candidate of `finder` is right if `whole` has its edge.
fn check<E>(
    finder: PairFinder,
    whole: &Graph,
    sources: &[u32],
    held_out: usize,
    scorer: &Scorer,
    progress: impl Fn(usize, usize) -> Result<(), E>,
) -> Result<Option<Precision>, E> {
    let top = [1000, 100].into_iter().find(|top| held_out >= 2 * top).unwrap_or(10);
    let mut rankings = [(); 3].map(|()| Best::new(top));
    let score = |some: Candidates| {
        let column = |feature| some.links(some.features.column(feature).to_vec());
        [some.links(scorer.log_odds(&some.features)), column(features::ADAMIC_ADAR), column(features::COSINE)]
    };
    let keep =
        |scored: [Vec<Link>; 3]| rankings.iter_mut().zip(scored).for_each(|(best, links)| best.extend(links));
    finder.sweep(sources, 0, score, keep, progress)?;
    let rankings = rankings.map(Best::finish);
    let top = rankings[0].len();
    let hits =
        |links: Vec<Link>| links.iter().filter(|link| whole.has_edge(link.source, link.target)).count();
    let [learned, adamic_adar, distance] = rankings.map(|links| hits(links) as f64 / top as f64);
    Ok((top > 0).then_some(Precision { top, nodes: sources.len(), held_out, learned, adamic_adar, distance }))
}

fn rank<E>(
    finder: &PairFinder,
    scorer: &Scorer,
    sources: &[u32],
    request: &LinkRequest,
    progress: impl Fn(usize, usize) -> Result<(), E>,
) -> Result<Vec<Link>, E> {
    // Both of a pair's nodes may offer it.
    let per_node = if request.each { request.top } else { (2 * request.top).div_ceil(sources.len().max(1)) };
    let mut best = Best::new(if request.each { request.top * sources.len() } else { request.top });
    let score = |some: Candidates| {
        let links = some.links(scorer.log_odds(&some.features));
        if !request.each {
            return links;
        }
        let own_best = |own: &[Link]| {
            let mut best = Best::new(request.top);
            best.extend(own.iter().copied());
            best.finish()
        };
        links.chunk_by(|a, b| a.source == b.source).flat_map(own_best).collect()
    };
    finder.sweep(sources, per_node, score, |links| best.extend(links), progress)?;
    let keeps_sides = request.each || !request.of.is_empty();
    let presented = |link: Link| {
        let (source, target) = if keeps_sides { (link.source, link.target) } else { best::pair(&link) };
        Link { source, target, score: 1.0 / (1.0 + (-link.score).exp()) }
    };
    Ok(best.finish().into_iter().map(presented).collect())
}
