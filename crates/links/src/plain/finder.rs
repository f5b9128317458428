//! A graph with its vectors, and the pairs in it that are worth scoring.

use std::sync::{Mutex, PoisonError};

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_tensor::kernel::{dot, vectorised};
use rayon::prelude::*;

use super::budget::NodeBudget;
use super::features::{self, Habits};
use super::paths::{Bounds, Counter, Paths};
use crate::Error;
use crate::caller::Caller;
use crate::link::Link;
use nettention_nearest::{COMPARED, Index, Near};

/// The most candidates of each kind that one node can be asked for.
const WIDEST: usize = 20_000;
/// Sources in one thread's job, and jobs between two reports of progress.
const BLOCK: usize = 16;
const WAVE: usize = 128;

pub struct PairFinder {
    graph: Graph,
    index: Index,
    near: Array2<Near>,
    habits: Vec<Habits>,
    bounds: Bounds,
    budget: NodeBudget,
}

/// Pairs, grouped by source, with a row of features each.
pub struct Candidates {
    pub pairs: Vec<(u32, u32)>,
    pub features: Array2<f32>,
}

impl Candidates {
    pub fn links(&self, scores: Vec<f32>) -> Vec<Link> {
        self.pairs
            .iter()
            .zip(scores)
            .map(|(&(source, target), score)| Link::new(source, 0, target, score))
            .collect()
    }
}

impl PairFinder {
    /// With the vectors that the caller makes of `graph`.
    pub fn embedding(graph: Graph, caller: &mut Caller) -> Result<Self, Error> {
        let (vectors, seed) = ((caller.embed)(&graph)?, caller.seed);
        (caller.progress)("finding near nodes", 0, 0)?;
        if vectors.nrows() != graph.node_count() {
            return Err(
                nettention_nearest::Error::Rows { rows: vectors.nrows(), nodes: graph.node_count() }.into()
            );
        }
        let (index, budget) = (Index::new(vectors, seed)?, NodeBudget::new(graph.node_count()));
        let nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
        let near = search(&index, &graph, &nodes, budget.by_vector, budget.compared);
        let habits_of = |&node: &u32| {
            let total: f32 = Index::found(&near, node as usize).map(|near| near.similarity).sum();
            Habits::of(node, &graph, &index, total / near.ncols().max(1) as f32, budget, seed)
        };
        let habits = nodes.par_iter().map(habits_of).collect();
        Ok(Self { bounds: Bounds::new(&graph), graph, index, near, habits, budget })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Calls `work` on the candidates of a few `sources` at a time, in parallel, and `keep` on the results in order.
    /// Each source offers at least `wanted` candidates, if the graph has them, and with `again` its neighbours too.
    pub fn sweep<T: Send>(
        &self,
        sources: &[u32],
        wanted: usize,
        again: bool,
        work: impl Fn(Candidates) -> T + Sync,
        mut keep: impl FnMut(T),
        progress: &dyn Fn(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        progress(0, sources.len())?;
        let wanted = wanted.min(WIDEST);
        let search = || search(&self.index, &self.graph, sources, wanted, COMPARED);
        let wider = (wanted > self.budget.by_vector).then(search);
        let near = |at: usize| match &wider {
            Some(wider) => Index::found(wider, at),
            None => Index::found(&self.near, sources[at] as usize),
        };
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let block = |start: usize| {
            let mut counter = spare().pop().unwrap_or_else(|| Counter::new(self.habits.len()));
            let (mut pairs, mut rows) = (Vec::new(), Vec::new());
            for (at, &source) in sources.iter().enumerate().skip(start).take(BLOCK) {
                counter.count(&self.graph, &self.bounds, source);
                let by_paths = self.budget.by_paths(self.graph.degree(source)).max(wanted);
                let mut targets = shortlist(counter.targets(), by_paths, near(at));
                targets.extend(if again { self.graph.neighbours(source) } else { &[] });
                self.describe(source, &targets, &counter, &mut rows);
                pairs.extend(targets.into_iter().map(|target| (source, target)));
            }
            spare().push(counter);
            work(Candidates { pairs, features: Array2::from(rows) })
        };
        for start in (0..sources.len()).step_by(BLOCK * WAVE) {
            let end = sources.len().min(start + BLOCK * WAVE);
            (start..end)
                .into_par_iter()
                .step_by(BLOCK)
                .map(block)
                .collect::<Vec<T>>()
                .into_iter()
                .for_each(&mut keep);
            progress(end, sources.len())?;
        }
        Ok(())
    }

    /// The links that `work` makes of the given pairs, which are grouped by source.
    pub fn describe_pairs(
        &self,
        pairs: &[Link],
        work: &(dyn Fn(Candidates) -> Vec<Link> + Sync),
    ) -> Vec<Link> {
        let one_source = |counter: &mut Counter, pairs: &[Link]| {
            let (source, mut rows) = (pairs[0].source, Vec::new());
            counter.count(&self.graph, &self.bounds, source);
            self.describe(
                source,
                &pairs.iter().map(|pair| pair.target).collect::<Vec<_>>(),
                counter,
                &mut rows,
            );
            work(Candidates {
                pairs: pairs.iter().map(|pair| (source, pair.target)).collect(),
                features: rows.into(),
            })
        };
        let sources = pairs.par_chunk_by(|a, b| a.source == b.source);
        sources.map_init(|| Counter::new(self.habits.len()), one_source).flatten_iter().collect()
    }

    fn describe(
        &self,
        source: u32,
        targets: &[u32],
        counter: &Counter,
        rows: &mut Vec<[f32; features::COUNT]>,
    ) {
        // In a loop of their own, the cache misses of several rows overlap.
        let mut cosines = vec![0.0; targets.len()];
        vectorised(
            #[inline(always)]
            || {
                for (cosine, &target) in cosines.iter_mut().zip(targets) {
                    *cosine = dot(self.index.row(source), self.index.row(target));
                }
            },
        );
        let habits = |node: u32| self.habits[node as usize];
        let row =
            |(&target, cosine)| features::of_pair(cosine, counter.to(target), habits(source), habits(target));
        rows.extend(targets.iter().zip(cosines).map(row));
    }
}

/// The nearest vectors of each source that are not its neighbours.
fn search(index: &Index, graph: &Graph, sources: &[u32], count: usize, compared: usize) -> Array2<Near> {
    let compared = |source| compared.max(2 * count + graph.degree(source));
    index.search(sources, count, compared, |source, node| !graph.has_edge(source, node))
}

/// The distinct nodes among the best by Adamic-Adar, the best by three-edge paths, and `near`.
fn shortlist(reached: &[(u32, Paths)], count: usize, near: impl Iterator<Item = Near>) -> Vec<u32> {
    fn best(
        reached: &[(u32, Paths)],
        count: usize,
        measure: impl Fn(&Paths) -> f32,
    ) -> impl Iterator<Item = u32> {
        // Positive floats are in the order of their bits.
        let key =
            |(node, paths): &(u32, Paths)| u64::from(!measure(paths).to_bits()) << 32 | u64::from(*node);
        let mut keys: Vec<u64> = reached.iter().map(key).collect();
        if count < keys.len() {
            keys.select_nth_unstable(count);
        }
        keys.into_iter().take(count).filter(|key| (key >> 32) as u32 != u32::MAX).map(|key| key as u32)
    }
    let by_paths = best(reached, count, |paths| paths.adamic_adar)
        .chain(best(reached, count / 2, |paths| paths.three_edges));
    let mut targets: Vec<u32> = by_paths.chain(near.map(|near| near.node)).collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}
