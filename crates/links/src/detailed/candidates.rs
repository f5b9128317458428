//! For each question, the targets that are worth scoring, with their signals.

use std::ops::Range;

use ndarray::Array2;
use nettention_tensor::kernel::{dot, vectorised};
use rayon::prelude::*;

use super::budget::QuestionBudget;
use super::companions::{Companion, companions};
use super::popularity::{Popularity, log_heat};
use super::reach::{PATHS, Path, Reach, Reached};
use super::signals::{Signal, Signals};
use super::snapshot::Snapshot;
use super::spaces::{PRODUCTS, Product, Spaces, node_row};
use crate::Error;
use crate::lists::Lists;
use nettention_nearest::keep_first;

/// Questions in one thread's job, and between two reports of progress.
const BLOCK: usize = 16;
const WAVE: usize = 8192;
/// The most candidates that one signal can be asked for.
const WIDEST: usize = 2000;
/// ComplEx is often the only signal that finds a fact, so it is compared with this many times more targets.
const TYPED_POOL: usize = 4;
/// The least score of ComplEx, against the question's best.
const LEAST_FORM: f32 = -20.0;

/// A source and a type, with targets that must be described whatever the signals say.
pub struct Asked {
    pub source: u32,
    pub edge_type: u16,
    pub given: Vec<u32>,
}

/// Which candidates are put forward.
#[derive(Clone, Copy)]
pub struct Offer {
    /// At least this many for each question, if the graph has them.
    pub wanted: usize,
    /// Whether targets that the source has are among them.
    pub again: bool,
}

/// The targets of a few questions.
#[derive(Default)]
pub struct Candidates {
    pub questions: Vec<Described>,
    pub targets: Vec<(u32, Reached)>,
    pub signals: Vec<Signals>,
}

/// Where one question's rows are.
pub struct Described {
    /// Its place among the questions of the sweep.
    pub at: usize,
    pub offered: Range<usize>,
    pub given: Range<usize>,
    /// The number of nodes that could be suggested.
    pub possible: usize,
}

/// The nodes of some kinds, and those of them that are compared with every question.
struct Pool {
    kinds: u64,
    members: Vec<u32>,
    packed: [Option<nettention_nearest::Pool>; PRODUCTS.len()],
}

/// Everything that the signals are read from.
pub struct Evidence<'a> {
    pub snapshot: &'a Snapshot<'a>,
    spaces: Spaces<'a>,
    popularity: Popularity,
    companions: Lists<Companion>,
    budget: QuestionBudget,
}

impl<'a> Evidence<'a> {
    pub fn new(snapshot: &'a Snapshot, spaces: Spaces<'a>) -> Self {
        let budget = QuestionBudget::new(snapshot.nodes());
        let (popularity, companions) = (Popularity::new(snapshot), companions(snapshot, budget.companions));
        Self { snapshot, spaces, popularity, companions, budget }
    }

    /// Calls `work` on the candidates of a few questions at a time, in parallel, and `keep` on the results, in an
    /// order that the threads do not change. What a question gets does not depend on the others.
    pub fn sweep<T: Send>(
        &self,
        asked: &[Asked],
        offer: Offer,
        work: &(dyn Fn(Candidates) -> T + Sync),
        keep: &mut dyn FnMut(T),
        progress: &dyn Fn(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let kinds = |&at: &usize| self.snapshot.target_kinds(asked[at].source, asked[at].edge_type);
        let (mut order, mut done) = ((0..asked.len()).collect::<Vec<_>>(), 0);
        order.sort_by_key(kinds);
        progress(0, asked.len())?;
        for alike in order.chunk_by(|a, b| kinds(a) == kinds(b)) {
            let pool = self.pool(kinds(&alike[0]));
            for wave in alike.chunks(WAVE) {
                let block = |reach: &mut Reach, some| work(self.candidates(reach, &pool, asked, some, offer));
                let results = wave.par_chunks(BLOCK).map_init(|| Reach::new(self.snapshot.nodes()), block);
                results.collect::<Vec<T>>().into_iter().for_each(&mut *keep);
                done += wave.len();
                progress(done, asked.len())?;
            }
        }
        Ok(())
    }

    fn pool(&self, kinds: u64) -> Pool {
        let snapshot = self.snapshot;
        let members: Vec<u32> =
            (0..snapshot.nodes() as u32).filter(|&node| snapshot.is_among(kinds, node)).collect();
        let room = self.budget.compared * if snapshot.types() > 1 { TYPED_POOL } else { 1 };
        // A quarter of the room is for nodes without edges, which no path finds. Those listed last go first.
        let described =
            |node| node_row(self.spaces.targets(Product::Profile), node).iter().any(|&value| value != 0.0);
        let is_new = |node| snapshot.into.of(node).is_empty() && described(node);
        let first_new =
            members.iter().rev().filter(|&&node| is_new(node)).nth(room / 4).map_or(0, |node| node + 1);
        let claim =
            |node| if node >= first_new && is_new(node) { usize::MAX } else { snapshot.into.of(node).len() };
        let mut claims: Vec<(usize, u32)> = members.iter().map(|&node| (claim(node), node)).collect();
        keep_first(&mut claims, room, |a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
        let compared: Vec<u32> = claims.into_iter().map(|(_, node)| node).collect();
        Pool { kinds, members, packed: PRODUCTS.map(|product| self.spaces.packed(product, &compared)) }
    }

    fn candidates(
        &self,
        reach: &mut Reach,
        pool: &Pool,
        asked: &[Asked],
        some: &[usize],
        offer: Offer,
    ) -> Candidates {
        let questions: Vec<(u32, u16)> =
            some.iter().map(|&at| (asked[at].source, asked[at].edge_type)).collect();
        let queries = PRODUCTS.map(|product| self.spaces.questions(self.snapshot, product, &questions));
        let has_say = |values: &[f32]| values.iter().any(|&value| value != 0.0);
        let compare = |(queries, packed): (&Array2<f32>, &Option<nettention_nearest::Pool>)| {
            let packed = packed.as_ref().filter(|_| has_say(queries.as_slice().expect("row-major")))?;
            Some(packed.products(queries.view()))
        };
        let products: Vec<_> = queries.iter().zip(&pool.packed).map(compare).collect();

        let mut found = Candidates::default();
        for ((&at, &question), row) in some.iter().zip(&questions).zip(0..) {
            reach.follow(self.snapshot, &self.companions, self.budget, question);
            let queries = queries.each_ref().map(|queries| node_row(queries.view(), row));
            let speaking = products.iter().zip(&pool.packed).zip(queries).filter(|(_, query)| has_say(query));
            let products = speaking.filter_map(|((products, packed), _)| {
                Some((packed.as_ref()?, node_row(products.as_ref()?.view(), row)))
            });
            let offered = self.shortlist(reach, pool, question, products, offer);

            let start = found.targets.len();
            let reached = |&node: &u32| (node, reach.nodes.get(node).copied().unwrap_or_default());
            found.targets.extend(offered.iter().chain(&asked[at].given).map(reached));
            found.signals.resize(found.targets.len(), Signals::NONE);
            let (targets, signals) = (&found.targets[start..], &mut found.signals[start..]);
            self.describe(question, targets, signals);
            self.multiply(queries, targets, signals);
            against_the_best(signals, offered.len());
            let (middle, end) = (start + offered.len(), found.targets.len());
            let barred = |(node, reached): &&(u32, Reached)| {
                !reached.may_be_suggested(offer.again) && self.snapshot.is_among(pool.kinds, *node)
            };
            let itself = usize::from(self.snapshot.is_among(pool.kinds, question.0));
            let possible = pool.members.len() - itself - reach.nodes.entries().iter().filter(barred).count();
            found.questions.push(Described { at, offered: start..middle, given: middle..end, possible });
        }
        found
    }

    /// The best few by each signal, ascending.
    fn shortlist<'p>(
        &self,
        reach: &Reach,
        pool: &Pool,
        (source, edge_type): (u32, u16),
        products: impl Iterator<Item = (&'p nettention_nearest::Pool, &'p [f32])>,
        Offer { wanted, again }: Offer,
    ) -> Vec<u32> {
        let (snapshot, count) = (self.snapshot, self.budget.candidates.max(wanted.min(WIDEST)));
        let fits = |node| node != source && snapshot.is_among(pool.kinds, node);
        let allowed =
            |node| fits(node) && reach.nodes.get(node).is_none_or(|reached| reached.may_be_suggested(again));
        let mut targets = Vec::new();
        for order in self.popularity.orders(edge_type) {
            targets.extend(order.iter().copied().filter(|&node| allowed(node)).take(count));
        }
        for path in
            [Path::Common, Path::RecentCommon, Path::Together, Path::RecentTogether, Path::Near, Path::Peers]
        {
            targets.extend(reach.nodes.largest(count, |node, reached| {
                let sum = reached.paths[path as usize];
                if sum > 0.0 && reached.may_be_suggested(again) && fits(node) { sum } else { 0.0 }
            }));
        }
        for steps in [snapshot.out.of(source), snapshot.into.of(source)] {
            targets.extend(steps.iter().map(|step| step.node).filter(|&node| allowed(node)).take(2 * count));
        }
        for (packed, products) in products {
            targets.extend(packed.best(products, count, allowed).iter().map(|near| near.node));
        }
        targets.sort_unstable();
        targets.dedup();
        let others = pool
            .members
            .iter()
            .copied()
            .filter(|&node| allowed(node) && targets.binary_search(&node).is_err());
        let others: Vec<u32> = others.take(wanted.saturating_sub(targets.len())).collect();
        targets.extend(others);
        targets
    }

    fn describe(&self, (source, edge_type): (u32, u16), targets: &[(u32, Reached)], signals: &mut [Signals]) {
        use Signal as S;
        let (snapshot, own) = (self.snapshot, self.popularity.standing(source));
        let in_type = snapshot.out.of(source).iter().filter(|step| step.edge_type == edge_type).count();
        let in_type = (in_type as f32).ln_1p();
        for ((node, reached), row) in targets.iter().zip(signals) {
            let (demand, standing) =
                (self.popularity.demand(*node, edge_type), self.popularity.standing(*node));
            (row[S::Popular], row[S::Strength], row[S::Oldest]) =
                (demand.sources, demand.strength, demand.oldest);
            (row[S::Latest], row[S::Recent]) = (demand.latest, demand.recent);
            (row[S::Lasting], row[S::OwnRecent]) = (demand.lasting, demand.own_recent);
            (row[S::Reached], row[S::Reaching]) = (standing.reached, standing.reaching);
            (row[S::LatestActivity], row[S::RecentActivity]) = (standing.latest, standing.recent);
            (row[S::Foes], row[S::RecentFoes]) = (standing.foes, standing.recent_foes);
            row[S::Newcomer] = f32::from(standing.reached + standing.reaching == 0.0);
            (row[S::SourceReaching], row[S::SourceInType]) = (own.reaching, in_type);
            (row[S::SourceLatest], row[S::SourceRecent]) = (own.latest, own.recent);
            if let Some(step) = reached.before(snapshot, source) {
                (row[S::Before], row[S::BeforeHeat]) = (f32::from(step.repeats).ln_1p(), log_heat(step.heat));
                row[S::BeforeStrength] = step.strength;
            }
            if let Some(step) = reached.back(snapshot, source) {
                (row[S::Back], row[S::BackHeat]) = (step.strength.sqrt(), step.heat.sqrt());
            }
            row[S::OtherType] = f32::from(reached.other(snapshot, source).is_some());
            if reached.paths[Path::Common as usize] > 0.0 {
                row[S::CommonTotal] = reached.paths[Path::Common as usize].ln_1p();
                row[S::RecentCommonTotal] = log_heat(reached.paths[Path::RecentCommon as usize]);
            }
            row.paths_mut().copy_from_slice(&reached.paths);
        }
    }

    fn multiply(
        &self,
        queries: [&[f32]; PRODUCTS.len()],
        targets: &[(u32, Reached)],
        signals: &mut [Signals],
    ) {
        for (product, query) in PRODUCTS.into_iter().zip(queries).filter(|(_, query)| !query.is_empty()) {
            let rows = self.spaces.targets(product);
            vectorised(
                #[inline(always)]
                || {
                    for ((node, _), row) in targets.iter().zip(&mut *signals) {
                        row[product] = dot(query, node_row(rows, *node));
                    }
                },
            );
        }
    }
}

/// Sets the signals without a scale of their own against the best among the first `offered`.
fn against_the_best(signals: &mut [Signals], offered: usize) {
    const LEAST: f32 = 1e-12;
    let mut best = Signals([f32::NEG_INFINITY; super::signals::COUNT]);
    for row in &signals[..if offered > 0 { offered } else { signals.len() }] {
        best.0
            .iter_mut()
            .zip(&row.0)
            .for_each(|(best, &value)| *best = if value > *best { value } else { *best });
    }
    let scales: [f32; PATHS] = std::array::from_fn(|at| best.paths_mut()[at].max(LEAST).recip());
    for row in signals {
        row.paths_mut().iter_mut().zip(scales).for_each(|(sum, scale)| *sum = (*sum * scale).min(2.0).sqrt());
        for product in [Product::Taste, Product::RecentTaste] {
            row[product] = (row[product] / best[product].max(1e-4)).clamp(-1.0, 2.0);
        }
        row[Signal::FormTotal] = row[Product::Form];
        row[Product::Form] = (row[Product::Form] - best[Product::Form]).max(LEAST_FORM);
    }
}
