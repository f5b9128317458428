//! A plain graph with its vectors, and the pairs in it that are worth scoring.

use ndarray::{Array2, Axis};
use nettention_events::Watch;
use nettention_graph::Graph;
use nettention_nearest::{Index, Near};
use nettention_tensor::kernel::{dot, vectorised};
use rayon::prelude::*;

use super::paths::{Bounds, Counter};
use super::signals::{self, ATTRIBUTES, COSINE, NO_THREE_EDGES, NodeSignals, THREE_EDGES};
use crate::attributes::Cosines;
use crate::candidates::{Asked, Candidates, Described, Describer, Finder, Offer};
use crate::detailed::Reached;
use crate::lists::{Spare, largest};
use crate::request::Allowed;
use crate::settings::reasons::ALIKE;
use crate::settings::{Settings, WIDEST};
use crate::{Error, Link, Ranking, Reason};

/// Nodes whose nearest vectors are sought between two reports of progress.
const WAVE: usize = 1 << 16;

/// What each thread reuses, for paths and for attributes.
type Scratch = (Counter, Vec<f64>);

pub struct PairFinder {
    graph: Graph,
    settings: Settings,
    index: Index,
    near: Array2<Near>,
    nodes: Vec<NodeSignals>,
    bounds: Bounds,
    attributes: Cosines,
}

impl PairFinder {
    pub fn new(
        graph: Graph,
        vectors: Array2<f32>,
        settings: Settings,
        seed: u64,
        watch: &Watch,
    ) -> Result<Self, Error> {
        watch.stage("finding near nodes", 0)?;
        let (index, count) = (Index::new(vectors, seed)?, graph.node_count());
        let (all, limits) = (
            Vec::from_iter(0..count as u32),
            (settings.by_vector.of(count), settings.near_compared.0.of(count)),
        );
        let near = nearest(&index, &graph, &all, limits, Allowed::ALL, watch)?;
        let signals_of = |&node: &u32| {
            let total: f32 = Index::found(&near, node as usize).map(|near| near.similarity).sum();
            NodeSignals::of(node, &graph, &index, total / near.ncols().max(1) as f32, &settings, seed)
        };
        let nodes = all.par_iter().map(signals_of).collect();
        Ok(Self {
            bounds: Bounds::new(&graph, &settings),
            attributes: Cosines::new(&graph, &settings),
            graph,
            settings,
            index,
            near,
            nodes,
        })
    }

    /// The distinct nodes among the best by Adamic-Adar, the best by three-edge paths, and `near`.
    fn shortlist(
        &self,
        counter: &Counter,
        source: u32,
        near: impl Iterator<Item = Near>,
        offer: Offer,
    ) -> Vec<u32> {
        let usual = self.settings.by_paths.of(self.nodes.len());
        let count = usual
            .max(self.graph.degree(source) / self.settings.edges_a_candidate)
            .max(offer.wanted.min(WIDEST.0));
        let reached = || counter.targets().iter().filter(|(node, _)| offer.allowed.pair(source, *node));
        let mut targets = Vec::from_iter(near.map(|near| near.node));
        targets.extend(largest(count, reached().map(|(node, paths)| (*node, paths.adamic_adar))));
        targets.extend(largest(count / 2, reached().map(|(node, paths)| (*node, paths.three_edges))));
        targets.sort_unstable();
        targets.dedup();
        let neighbours = if offer.again { self.graph.neighbours(source) } else { &[] };
        targets.extend(neighbours.iter().filter(|&&node| offer.allowed.pair(source, node)));
        targets
    }

    fn describe(&self, source: u32, targets: &[u32], (counter, dense): &mut Scratch, found: &mut Candidates) {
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
        let of_attributes = self.attributes.around(&self.graph, source, targets, dense);

        for (&target, (cosine, of_attributes)) in targets.iter().zip(cosines.into_iter().zip(of_attributes)) {
            let ends = [source, target].map(|node| self.nodes[node as usize]);
            found.signals.extend(signals::of_pair(
                cosine,
                of_attributes,
                counter.to(target),
                ends[0],
                ends[1],
            ));
            found.targets.push((target, Reached::plain(self.graph.has_edge(source, target))));
        }
    }
}

impl Finder for PairFinder {
    fn targets_of(&self, source: u32, _: u16) -> Vec<u32> {
        self.graph.neighbours(source).to_vec()
    }

    fn describer<'a>(
        &'a self,
        asked: &'a [Asked],
        _: u64,
        offer: Offer<'a>,
        watch: &Watch,
    ) -> Result<Describer<'a>, Error> {
        let (nodes, allowed, wanted) = (self.nodes.len(), offer.allowed, offer.wanted.min(WIDEST.0));
        let members = (0..nodes as u32).filter(|&node| allowed.target(node)).count();
        let is_wider = wanted > self.settings.by_vector.of(nodes) || wanted > 0 && allowed.bars_any();
        let wider = is_wider.then(|| {
            // The fewer targets are allowed, the more vectors it takes to meet them.
            let compared =
                self.settings.near_compared.1.max((2 * wanted).saturating_mul(nodes) / members.max(1));
            let (sources, count) =
                (Vec::from_iter(asked.iter().map(|asked| asked.source)), wanted.max(self.near.ncols()));
            nearest(&self.index, &self.graph, &sources, (count, compared), allowed, watch)
        });
        let (wider, spare) = (wider.transpose()?, Spare::new());
        let describe = move |scratch: &mut Scratch, some: &[usize]| {
            let mut found = Candidates::default();
            for &at in some {
                let (source, start) = (asked[at].source, found.targets.len());
                scratch.0.count(&self.graph, &self.bounds, source);
                let (lists, list) = wider.as_ref().map_or((&self.near, source as usize), |wider| (wider, at));
                let shortlist = (wanted > 0)
                    .then(|| self.shortlist(&scratch.0, source, Index::found(lists, list), offer));
                let mut targets = shortlist.unwrap_or_default();
                let middle = start + targets.len();
                targets.extend(&asked[at].given);
                self.describe(source, &targets, scratch, &mut found);
                let own = self
                    .graph
                    .neighbours(source)
                    .iter()
                    .chain([&source])
                    .filter(|&&node| allowed.target(node));
                let (offered, given) = (start..middle, middle..found.targets.len());
                found.questions.push(Described { at, offered, given, possible: members - own.count() });
            }
            found
        };
        let scratch = move || (Counter::new(nodes), vec![0.0; self.graph.attributes().matrix().cols()]);
        Ok(Box::new(move |some| spare.with(scratch, |scratch| describe(scratch, some))))
    }

    fn reason(
        &self,
        _: Ranking,
        &Link { source, target, .. }: &Link,
        _: &Reached,
        signals: &[f32],
    ) -> Reason {
        match Reason::common(&self.graph, source, target) {
            _ if self.graph.has_edge(source, target) => Reason::Before { times: 1 },
            Some(common) => common,
            None if signals[COSINE].max(signals[ATTRIBUTES]) >= ALIKE => Reason::Alike,
            None if signals[THREE_EDGES] > NO_THREE_EDGES.ln() => Reason::ThreeEdges,
            None => Reason::Unrelated,
        }
    }
}

/// For each source, the `count` nearest allowed vectors that are not its neighbours, of at least `compared`.
fn nearest(
    index: &Index,
    graph: &Graph,
    sources: &[u32],
    (count, compared): (usize, usize),
    allowed: &Allowed,
    watch: &Watch,
) -> Result<Array2<Near>, Error> {
    let compared = |source| compared.max(2 * count + graph.degree(source));
    let search = |some| {
        index.search(some, count, compared, |source, node| {
            allowed.pair(source, node) && !graph.has_edge(source, node)
        })
    };
    let mut lists = search(&[]);
    for some in sources.chunks(WAVE) {
        watch.reach("finding near nodes", lists.nrows(), sources.len())?;
        lists.append(Axis(0), search(some).view()).expect("the lists are equally long");
    }
    Ok(lists)
}
