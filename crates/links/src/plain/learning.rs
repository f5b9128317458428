//! Learning the scorer on one tenth of the edges, and checking it on another.

use nettention_graph::{Graph, Pair};
use nettention_random::stream;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::features::{ADAMIC_ADAR, COSINE, COUNT};
use super::finder::{Candidates, PairFinder};
use super::scorer::{Examples, Scorer};
use crate::Error;
use crate::best::Best;
use crate::caller::{Caller, VectorOrigin};
use crate::check::{Precision, Ranking};
use crate::link::Link;

/// With fewer edges, a tenth of them is too little to learn from or to check on.
const FEWEST_EDGES: usize = 200;
/// The scorer learns from, and is checked on, the pairs of at most this many nodes.
const MOST_SAMPLED: usize = 100_000;
/// The standard errors by which a simple ranking must win: a hundred checked pairs often differ by chance.
const MARGIN: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PairRanker {
    scorer: Scorer,
    pub precision: Option<Precision>,
}

impl PairRanker {
    /// It takes edges out of `graph` in place, and gives it back whole.
    pub fn learn(mut graph: Graph, caller: &mut Caller) -> Result<(Self, Graph), Error> {
        let (seed, progress) = (caller.seed, caller.progress);
        let mut ranker = Self { scorer: Scorer::fixed(), precision: None };
        if graph.edge_count() < FEWEST_EDGES {
            return Ok((ranker, graph));
        }
        let [for_checking, for_learning] = two_tenths(&graph, seed);
        let hidden = for_checking.iter().chain(&for_learning).map(|&(a, b, _)| (a, b));
        graph = graph.without_edges(&hidden.collect::<Vec<Pair>>());
        let finder = PairFinder::embedding(graph.clone(), caller)?;
        graph = graph.with_edges_restored(&{ for_learning });
        let sample = some_nodes(&graph, seed);
        let examples = Examples::collect(finder, &graph, &sample, seed, &|done, all| {
            progress("learning to rank", done, all)
        })?;
        let learned = Scorer::learn(examples, seed)?;
        let finder = learned.is_some().then(|| PairFinder::embedding(graph.clone(), caller)).transpose()?;
        graph = graph.with_edges_restored(&for_checking);
        if let Some((scorer, finder)) = learned.zip(finder) {
            let precision = check(finder, &graph, &sample, for_checking.len(), &scorer, caller)?;
            ranker = Self { scorer, precision };
        }
        Ok((ranker, graph))
    }

    /// Whether a stored one takes this program's features.
    pub fn fits(&self) -> bool {
        self.scorer.inputs().is_none_or(|inputs| inputs == COUNT)
    }

    pub fn log_odds(&self, some: &Candidates) -> Vec<f32> {
        let column = |feature| some.features.column(feature).mapv(|value| 3.0 * value - 5.0).to_vec();
        match self.precision.map(|precision| precision.used) {
            Some(Ranking::AdamicAdar) => column(ADAMIC_ADAR),
            Some(Ranking::Distance) => column(COSINE),
            _ => self.scorer.log_odds(&some.features),
        }
    }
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
fn check(
    finder: PairFinder,
    whole: &Graph,
    sources: &[u32],
    held_out: usize,
    scorer: &Scorer,
    caller: &Caller,
) -> Result<Option<Precision>, Error> {
    let top = [1000, 100].into_iter().find(|top| held_out >= 2 * top).unwrap_or(10);
    let mut rankings = [(); 3].map(|()| Best::new(top, true));
    let score = |some: Candidates| {
        let column = |feature| some.links(some.features.column(feature).to_vec());
        [some.links(scorer.log_odds(&some.features)), column(ADAMIC_ADAR), column(COSINE)]
    };
    let keep =
        |scored: [Vec<Link>; 3]| rankings.iter_mut().zip(scored).for_each(|(best, links)| best.extend(links));
    finder.sweep(sources, 0, false, score, keep, &|done, all| {
        (caller.progress)("checking the ranking", done, all)
    })?;
    let rankings = rankings.map(Best::finish);
    let top = rankings[0].len();
    let hits =
        |links: Vec<Link>| links.iter().filter(|link| whole.has_edge(link.source, link.target)).count();
    let [learned, adamic_adar, distance] = rankings.map(|links| hits(links) as f64 / top as f64);

    let unlinked = whole.node_count() * (whole.node_count() - 1) / 2 - whole.edge_count() + held_out;
    let (chance, inflated) = (held_out as f64 / unlinked as f64, caller.origin == VectorOrigin::ReadyMade);
    let (rival, best) = match distance > adamic_adar && !inflated {
        true => (Ranking::Distance, distance),
        false => (Ranking::AdamicAdar, adamic_adar),
    };
    let error = ((best * (1.0 - best) + learned * (1.0 - learned)) / top as f64).sqrt();
    let used = if best - learned > MARGIN * error { rival } else { Ranking::Learned };
    let nodes = sources.len();
    Ok((top > 0).then_some(Precision {
        top,
        nodes,
        held_out,
        learned,
        adamic_adar,
        distance,
        chance,
        used,
        inflated,
    }))
}
