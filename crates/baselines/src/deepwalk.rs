//! DeepWalk (Perozzi, Al-Rfou and Skiena, 2014): skip-gram with negative sampling (Mikolov et al., 2013) on walks,
//! without racing updates.
//!
//! The nodes of a walk share their negatives, which turns the walk's gradient into three small matrix products. A
//! batch of walks reads the same tables, and its gradients are then applied in a fixed order.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::Graph;
use nettention_method::{require_memory, settings};
use nettention_random::{Stream, stream};
use nettention_store::{Damaged, Stored};
use nettention_tensor::Real;
use nettention_tensor::kernel::{add_scaled, dot, for_each_row, product, product_into, vectorised};
use nettention_train::{Learner, Loop, Losses};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_distr::WeightedAliasIndex;
use rayon::prelude::*;

use crate::inputs::require_edges;
use crate::{Error, Run, Transductive};

/// Nodes drawn for each walk. Each counts for its share of the walk's negatives.
const SHARED_NEGATIVES: usize = 24;
/// How far one walk may move a vector. A walk that repeats one pair many times would overshoot.
const LONGEST_STEP: f32 = 0.5;
/// Batches in one reported step.
const BATCHES: usize = 32;
/// Walks whose loss a step reports, before it has learned from them.
const SCORED_WALKS: usize = 8;

settings! {
    /// Skip-gram on random walks. The walks and the window are those of NETTENTION's experiments.
    pub struct DeepWalk {
        /// The walks from each node.
        walks: usize = 20, 1..=100_000;
        /// The nodes of a walk.
        walk_length: usize = 30, 2..=1000;
        /// The most steps between a node and its context.
        window: usize = 10, 1..=1000;
        /// The random contexts for each true one.
        negatives: usize = 5, 1..=100;
        /// SGD's first rate, which falls in a line to zero.
        learning_rate: f64 = 0.01, 1e-6..=10.0;
    }
}

/// Fills a walk from its root.
type Walker<'a> = &'a (dyn Fn(u32, &mut [u32], &mut Stream) + Sync);

impl Transductive for DeepWalk {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        self.fit("deepwalk", graph, run, &|root, walk, rng| graph.walk(root, walk, rng))
    }
}

impl DeepWalk {
    pub(crate) fn fit(
        &self,
        method: &str,
        graph: &Graph,
        run: &Run,
        walker: Walker,
    ) -> Result<Array2<f32>, Error> {
        let nodes = graph.node_count();
        require_edges(method, graph)?;
        require_memory(method, &[(2 * nodes, run.dim)])?;
        // Small graphs get small batches, since walks that meet in a batch do not see each other's updates.
        let size = (nodes / 128).clamp(4, 64);
        let mut training = SkipGram {
            corpus: Corpus::new(*self, nodes, run.seed, walker),
            tables: Tables::new(nodes, run.dim, run.seed),
            batch: vec![Gradient::default(); size],
            scratch: vec![Scratch::default(); rayon::current_num_threads()],
        };
        run.main_loop(Loop::new("training", (nodes * self.walks).div_ceil(size * BATCHES)))
            .run(&mut training)?;
        Ok(training.tables.centres)
    }
}

struct SkipGram<'a> {
    corpus: Corpus<'a>,
    tables: Tables,
    batch: Vec<Gradient>,
    scratch: Vec<Scratch>,
}

impl Learner for SkipGram<'_> {
    type Error = Error;

    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let Self { corpus, tables, batch, scratch } = self;
        let (total, size) = (corpus.roots.len() * corpus.settings.walks, batch.len());
        let first_walk = step * size * BATCHES;
        let loss = corpus.loss(first_walk..first_walk + SCORED_WALKS, tables);
        for start in (first_walk..total).step_by(size).take(BATCHES) {
            let batch = &mut batch[..size.min(total - start)];
            corpus.differentiate(start, tables, batch, scratch);
            tables
                .ascend(batch, (corpus.settings.learning_rate * (1.0 - start as f64 / total as f64)) as f32);
        }
        Ok(vec![("loss", loss)])
    }

    fn store(&self, state: &mut Stored) {
        state.put_tensor("centres", self.tables.centres.clone());
        state.put_tensor("contexts", self.tables.contexts.clone());
    }

    fn restore(&mut self, state: &mut Stored) -> Result<(), Damaged> {
        let shape = <[usize; 2]>::from(self.tables.centres.dim()).map(Some);
        self.tables.centres = state.take_tensor("centres", shape)?;
        self.tables.contexts = state.take_tensor("contexts", shape)?;
        Ok(())
    }

    fn snapshot(&self, _done: usize) -> Result<Option<Array2<f32>>, Error> {
        Ok(Some(self.tables.centres.clone()))
    }
}

/// The walks, each drawn when it is needed.
struct Corpus<'a> {
    settings: DeepWalk,
    seed: u64,
    walker: Walker<'a>,
    roots: Vec<u32>,
    noise: WeightedAliasIndex<f64>,
}

impl<'a> Corpus<'a> {
    fn new(settings: DeepWalk, nodes: usize, seed: u64, walker: Walker<'a>) -> Self {
        let mut roots: Vec<u32> = (0..nodes as u32).collect();
        roots.shuffle(&mut stream(seed, "roots", 0));
        let (mut visits, mut walk) = (vec![0.0f64; nodes], vec![0; settings.walk_length]);
        for (index, &root) in roots.iter().enumerate() {
            walker(root, &mut walk, &mut stream(seed, "walk", index as u64));
            walk.iter().for_each(|&node| visits[node as usize] += 1.0);
        }
        let noise = WeightedAliasIndex::new(visits.iter().map(|count| count.powf(0.75)).collect());
        Self { settings, seed, walker, roots, noise: noise.expect("every node starts a walk") }
    }

    /// Fills `batch` with the gradients of the walks from `start` on.
    fn differentiate(&self, start: usize, tables: &Tables, batch: &mut [Gradient], scratch: &mut [Scratch]) {
        let share = batch.len().div_ceil(scratch.len());
        batch.par_chunks_mut(share).zip(scratch).enumerate().for_each(|(at, (gradients, scratch))| {
            for (index, gradient) in (start + at * share..).zip(gradients) {
                self.count_pairs(index, gradient, scratch);
                vectorised(
                    #[inline(always)]
                    || gradient.find(tables, scratch),
                );
            }
        });
    }

    /// The mean cross-entropy of the pairs and negatives of some walks.
    fn loss(&self, walks: Range<usize>, tables: &Tables) -> f32 {
        let (mut gradient, mut scratch) = (Gradient::default(), Scratch::default());
        let (mut total, mut count) = (0.0, 0.0);
        for index in walks {
            self.count_pairs(index, &mut gradient, &mut scratch);
            let centres = gather(&tables.centres, gradient.visited(), &mut scratch.centres);
            let contexts = gather(&tables.contexts, &gradient.nodes, &mut scratch.contexts);
            for (logit, weight) in product(contexts, centres.t()).iter().zip(&scratch.pairs) {
                total -= weight.abs() * (weight.signum() * logit).sigmoid().ln();
                count += weight.abs();
            }
        }
        total / count
    }

    /// Draws a walk and its negatives, and weighs each pair of a distinct node and a context.
    fn count_pairs(&self, index: usize, gradient: &mut Gradient, scratch: &mut Scratch) {
        let DeepWalk { walk_length, window, negatives, .. } = self.settings;
        let (Scratch { walk, pairs, .. }, nodes) = (scratch, &mut gradient.nodes);
        let mut rng = stream(self.seed, "walk", index as u64);
        walk.resize(walk_length, 0);
        (self.walker)(self.roots[index % self.roots.len()], walk, &mut rng);
        nodes.clear();
        for node in walk.iter_mut() {
            let known = nodes.iter().position(|known| known == node).unwrap_or(nodes.len());
            if known == nodes.len() {
                nodes.push(*node);
            }
            *node = known as u32;
        }
        let visited = nodes.len();
        nodes.extend((0..SHARED_NEGATIVES).map(|_| rng.sample(&self.noise) as u32));
        pairs.clear();
        pairs.resize(nodes.len() * visited, 0.0);
        let (seen, drawn) = pairs.split_at_mut(visited * visited);
        for distance in 1..=window.min(walk_length - 1) {
            // The chance that a window of random width reaches this far.
            let weight = (window + 1 - distance) as f32 / window as f32;
            for (&a, &b) in walk.iter().zip(&walk[distance..]) {
                seen[a as usize * visited + b as usize] += weight;
                seen[b as usize * visited + a as usize] += weight;
            }
        }
        let (first, rest) = drawn.split_at_mut(visited);
        for row in seen.chunks_exact(visited) {
            add_scaled(first, -(negatives as f32) / SHARED_NEGATIVES as f32, row);
        }
        rest.chunks_exact_mut(visited).for_each(|row| row.copy_from_slice(first));
    }
}

#[derive(Clone, Default)]
struct Scratch {
    /// Each step's position in [`Gradient::nodes`].
    walk: Vec<u32>,
    /// `[nodes, visited]`: how often each pair counts, negated for the negatives.
    pairs: Vec<f32>,
    slopes: Vec<f32>,
    centres: Vec<f32>,
    contexts: Vec<f32>,
}

/// The ascent direction of one walk.
#[derive(Clone, Default)]
struct Gradient {
    /// The walk's distinct nodes, then its negatives.
    nodes: Vec<u32>,
    centres: Vec<f32>,
    contexts: Vec<f32>,
}

impl Gradient {
    fn visited(&self) -> &[u32] {
        &self.nodes[..self.nodes.len() - SHARED_NEGATIVES]
    }

    #[inline(always)]
    fn find(&mut self, tables: &Tables, scratch: &mut Scratch) {
        let centres = gather(&tables.centres, self.visited(), &mut scratch.centres);
        let contexts = gather(&tables.contexts, &self.nodes, &mut scratch.contexts);
        let shape = (contexts.nrows(), centres.nrows());
        // Laying out the transpose is the dearest part, so the shorter side gets it.
        product_into(contexts, centres.t(), matrix(&mut scratch.slopes, shape));
        for (slope, &weight) in scratch.slopes.iter_mut().zip(&scratch.pairs) {
            // The floor keeps denormals, which are slow, out of the products.
            *slope = weight * (-weight.signum() * *slope).max(-30.0).sigmoid();
        }
        let slopes = matrix(&mut scratch.slopes, shape);
        product_into(slopes.t(), contexts, matrix(&mut self.centres, centres.dim()));
        product_into(slopes.view(), centres, matrix(&mut self.contexts, contexts.dim()));
    }
}

/// A matrix of stale values in `storage`, which grows as needed.
fn matrix(storage: &mut Vec<f32>, shape: (usize, usize)) -> ArrayViewMut2<'_, f32> {
    storage.resize(storage.len().max(shape.0 * shape.1), 0.0);
    ArrayViewMut2::from_shape(shape, storage).expect("the storage is long enough")
}

fn gather<'a>(table: &Array2<f32>, nodes: &[u32], storage: &'a mut Vec<f32>) -> ArrayView2<'a, f32> {
    storage.clear();
    for &node in nodes {
        storage.extend_from_slice(table.row(node as usize).to_slice().expect("row-major"));
    }
    ArrayView2::from_shape((nodes.len(), table.ncols()), storage).expect("one row a node")
}

/// Each node's vector as the centre of a window, and as a context.
struct Tables {
    centres: Array2<f32>,
    contexts: Array2<f32>,
}

impl Tables {
    fn new(nodes: usize, dim: usize, seed: u64) -> Self {
        let mut centres = Array2::zeros((nodes, dim));
        for_each_row(&mut centres, |node, row| {
            let mut rng = stream(seed, "centres", node as u64);
            row.fill_with(|| rng.gen_range(-1.0..1.0) / dim as f32);
        });
        Self { centres, contexts: Array2::zeros((nodes, dim)) }
    }

    /// Each thread owns a run of nodes, and takes the walks in their order.
    fn ascend(&mut self, batch: &[Gradient], rate: f32) {
        let (height, dim) =
            (self.centres.nrows().div_ceil(rayon::current_num_threads()), self.centres.ncols());
        let [centres, contexts] = [&mut self.centres, &mut self.contexts]
            .map(|table| table.as_slice_mut().expect("row-major").par_chunks_mut(height * dim));
        centres.zip(contexts).enumerate().for_each(|(share, (centres, contexts))| {
            vectorised(
                #[inline(always)]
                || {
                    for gradient in batch {
                        let moves = [
                            (&mut *centres, gradient.visited(), &gradient.centres),
                            (&mut *contexts, &gradient.nodes, &gradient.contexts),
                        ];
                        for (table, nodes, rows) in moves {
                            for (&node, row) in nodes.iter().zip(rows.chunks_exact(dim)) {
                                let local = (node as usize).wrapping_sub(share * height);
                                if local < height {
                                    let rate = rate.min(LONGEST_STEP / dot(row, row).sqrt());
                                    add_scaled(&mut table[local * dim..][..dim], rate, row);
                                }
                            }
                        }
                    }
                },
            )
        });
    }
}
