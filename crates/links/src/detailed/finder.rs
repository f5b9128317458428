//! For each question of a detailed graph, the best few targets by each signal, with all their signals.

use nettention_events::Watch;
use nettention_nearest::{Pool, keep_first};
use nettention_tensor::kernel::{dot, vectorised};

use super::complex::Complex;
use super::item_neighbours::{ItemNeighbour, item_neighbours};
use super::popularity::{Popularity, log_decayed};
use super::reach::{PATHS, Path, Reach, Reached};
use super::signals::{COUNT, PATH_COLUMNS, Signal, Signals};
use super::snapshot::Snapshot;
use super::spaces::{Codes, PRODUCTS, Product, Spaces, node_row};
use crate::candidates::{Asked, Candidates, Described, Describer, Finder, Offer};
use crate::lists::{Lists, Spare};
use crate::settings::{Budget, WIDEST};
use crate::{Error, Link, Ranking, Reason};

/// The nodes that some questions may get.
struct Targets {
    /// For each node, whether it is one of `members`.
    fits: Vec<bool>,
    members: Vec<u32>,
    /// The members by a few measures of their popularity, in each type.
    orders: Vec<Lists<u32>>,
    /// Those of them that are compared with every question.
    pools: [Option<Pool>; PRODUCTS.len()],
}

pub struct TargetFinder<'a> {
    snapshot: Snapshot<'a>,
    spaces: Spaces<'a>,
    popularity: Popularity,
    item_neighbours: Lists<ItemNeighbour>,
    budget: Budget,
}

impl Finder for TargetFinder<'_> {
    fn target_kinds(&self, source: u32, edge_type: u16) -> u64 {
        self.snapshot.target_kinds(source, edge_type)
    }

    fn types_of(&self, source: u32) -> Vec<u16> {
        self.snapshot.types_of(source)
    }

    fn targets_of(&self, source: u32, edge_type: u16) -> Vec<u32> {
        let own = self.snapshot.out.of(source).iter().filter(|step| step.edge_type == edge_type);
        let mut targets = Vec::from_iter(own.map(|step| step.node));
        targets.sort_unstable();
        targets
    }

    fn source_signals(&self, source: u32, edge_type: u16) -> Option<[f32; 3]> {
        let own = self.snapshot.out.of(source).iter().filter(|step| step.edge_type == edge_type);
        let (count, others) = (own.clone().count() as f32, self.snapshot.into.of(source).len() as f32);
        Some([count.ln_1p(), log_decayed(own.map(|step| step.decayed).sum()), others.ln_1p()])
    }

    fn describer<'a>(
        &'a self,
        asked: &'a [Asked],
        kinds: u64,
        offer: Offer<'a>,
        _: &Watch,
    ) -> Result<Describer<'a>, Error> {
        let nodes = self.snapshot.nodes();
        let fits =
            (0..nodes as u32).map(|node| self.snapshot.is_among(kinds, node) && offer.allowed.target(node));
        let (targets, reaches) = (self.targets(fits.collect()), Spare::new());
        Ok(Box::new(move |some| {
            reaches.with(|| Reach::new(nodes), |reach| self.candidates(reach, &targets, asked, some, offer))
        }))
    }

    fn reason(&self, ranking: Ranking, link: &Link, reached: &Reached, signals: &[f32]) -> Reason {
        super::reasons::reason(&self.snapshot, ranking, link, reached, signals)
    }
}

impl<'a> TargetFinder<'a> {
    pub fn new(
        snapshot: Snapshot<'a>,
        codes: Codes<'a>,
        complex: Option<&'a Complex>,
        seed: u64,
        watch: &Watch,
    ) -> Result<Self, Error> {
        watch.stage("factorising the edges", 0)?;
        let (spaces, budget) =
            (Spaces::new(&snapshot, codes, complex, seed)?, snapshot.settings.budget(snapshot.nodes()));
        watch.stage("finding what goes together", 0)?;
        let (popularity, item_neighbours) =
            (Popularity::new(&snapshot), item_neighbours(&snapshot, budget.item_neighbours));
        Ok(Self { snapshot, spaces, popularity, item_neighbours, budget })
    }

    fn targets(&self, fits: Vec<bool>) -> Targets {
        let snapshot = &self.snapshot;
        let members = Vec::from_iter((0..fits.len() as u32).filter(|&node| fits[node as usize]));
        // ComplEx is often the only signal that finds a fact.
        let room = self.budget.compared * if snapshot.types() > 1 { snapshot.settings.compared.1 } else { 1 };
        // A quarter of the room is for nodes without edges, which no path finds. Those listed last go first.
        let described = |node| has_say(node_row(self.spaces.targets(Product::Profile), node));
        let is_new = |node| snapshot.into.of(node).is_empty() && described(node);
        let first_new =
            members.iter().rev().filter(|&&node| is_new(node)).nth(room / 4).map_or(0, |node| node + 1);
        let claim =
            |node| if node >= first_new && is_new(node) { usize::MAX } else { snapshot.into.of(node).len() };
        let mut claims: Vec<(usize, u32)> = members.iter().map(|&node| (claim(node), node)).collect();
        keep_first(&mut claims, room, |a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
        let compared: Vec<u32> = claims.into_iter().map(|(_, node)| node).collect();
        let pool = |product| {
            let rows = self.spaces.targets(product);
            compared
                .iter()
                .any(|&node| has_say(node_row(rows, node)))
                .then(|| Pool::new(rows, compared.clone()))
        };
        let orders = self.popularity.orders(snapshot, |node| fits[node as usize]);
        Targets { fits, members, orders, pools: PRODUCTS.map(pool) }
    }

    fn candidates(
        &self,
        reach: &mut Reach,
        among: &Targets,
        asked: &[Asked],
        some: &[usize],
        offer: Offer,
    ) -> Candidates {
        let questions: Vec<(u32, u16)> =
            some.iter().map(|&at| (asked[at].source, asked[at].edge_type)).collect();
        let queries = PRODUCTS.map(|product| self.spaces.questions(&self.snapshot, product, &questions));
        let compared = queries.iter().zip(&among.pools).filter_map(|(queries, pool)| {
            let pool = pool.as_ref().filter(|_| has_say(queries.as_slice().expect("row-major")))?;
            Some((queries.view(), pool, pool.products(queries.view())))
        });
        let compared = Vec::from_iter(compared);

        let (mut found, mut all_signals) = (Candidates::default(), Vec::<Signals>::new());
        for ((&at, &question), row) in some.iter().zip(&questions).zip(0..) {
            reach.follow(&self.snapshot, &self.item_neighbours, self.budget, question);
            let speaking = compared.iter().filter(|(queries, ..)| has_say(node_row(*queries, row)));
            let products = speaking.map(|(_, pool, products)| (*pool, node_row(products.view(), row)));
            let offered = self.shortlist(reach, among, question, products, offer);

            let start = found.targets.len();
            let reached = |&node: &u32| (node, reach.nodes.get(node).copied().unwrap_or_default());
            found.targets.extend(offered.iter().chain(&asked[at].given).map(reached));
            all_signals.resize(found.targets.len(), [0.0; COUNT]);
            let (targets, signals) = (&found.targets[start..], &mut all_signals[start..]);
            self.describe(question, targets, signals);
            self.multiply(queries.each_ref().map(|queries| node_row(queries.view(), row)), targets, signals);
            against_the_best(signals, offered.len(), self.snapshot.settings.complex_range);
            let (middle, end) = (start + offered.len(), found.targets.len());
            let barred = |(node, reached): &&(u32, Reached)| {
                !reached.may_be_suggested(offer.again) && among.fits[*node as usize]
            };
            let itself = usize::from(among.fits[question.0 as usize]);
            let possible = among.members.len() - itself - reach.nodes.entries().iter().filter(barred).count();
            found.questions.push(Described { at, offered: start..middle, given: middle..end, possible });
        }
        Candidates { signals: all_signals.into_flattened(), ..found }
    }

    /// The best few by each signal, ascending.
    fn shortlist<'p>(
        &self,
        reach: &Reach,
        among: &Targets,
        (source, edge_type): (u32, u16),
        products: impl Iterator<Item = (&'p Pool, &'p [f32])>,
        Offer { wanted, again, allowed }: Offer,
    ) -> Vec<u32> {
        let (snapshot, count) = (&self.snapshot, self.budget.candidates.max(wanted.min(WIDEST.1)));
        let fits = |node| node != source && among.fits[node as usize] && allowed.pair(source, node);
        let is_open =
            |node| fits(node) && reach.nodes.get(node).is_none_or(|reached| reached.may_be_suggested(again));
        let mut targets = Vec::new();
        for order in &among.orders {
            targets
                .extend(order.of(edge_type.into()).iter().copied().filter(|&node| is_open(node)).take(count));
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
            targets.extend(steps.iter().map(|step| step.node).filter(|&node| is_open(node)).take(2 * count));
        }
        for (pool, products) in products {
            targets.extend(pool.best(products, count, is_open).iter().map(|near| near.node));
        }
        targets.sort_unstable();
        targets.dedup();
        let others = among
            .members
            .iter()
            .copied()
            .filter(|&node| is_open(node) && targets.binary_search(&node).is_err());
        let others: Vec<u32> = others.take(wanted.saturating_sub(targets.len())).collect();
        targets.extend(others);
        targets
    }

    fn describe(&self, (source, edge_type): (u32, u16), targets: &[(u32, Reached)], signals: &mut [Signals]) {
        use Signal as S;
        let (snapshot, own) = (&self.snapshot, self.popularity.standing(source));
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
            row[S::Cold] = f32::from(standing.reached + standing.reaching == 0.0);
            (row[S::SourceReaching], row[S::SourceInType]) = (own.reaching, in_type);
            (row[S::SourceLatest], row[S::SourceRecent]) = (own.latest, own.recent);
            if let Some(step) = reached.before(snapshot, source) {
                (row[S::Before], row[S::BeforeDecayed]) =
                    (f32::from(step.repeats).ln_1p(), log_decayed(step.decayed));
                row[S::BeforeStrength] = step.strength;
            }
            if let Some(step) = reached.back(snapshot, source) {
                (row[S::Back], row[S::BackDecayed]) = (step.strength.sqrt(), step.decayed.sqrt());
            }
            row[S::OtherType] = f32::from(reached.other(snapshot, source).is_some());
            if reached.paths[Path::Common as usize] > 0.0 {
                row[S::CommonTotal] = reached.paths[Path::Common as usize].ln_1p();
                row[S::RecentCommonTotal] = log_decayed(reached.paths[Path::RecentCommon as usize]);
            }
            row[PATH_COLUMNS].copy_from_slice(&reached.paths);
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

fn has_say(values: &[f32]) -> bool {
    values.iter().any(|&value| value != 0.0)
}

/// Sets the signals without a scale of their own against the best among the first `offered`.
fn against_the_best(signals: &mut [Signals], offered: usize, complex_range: f32) {
    const LEAST: f32 = 1e-12;
    let mut best = [f32::NEG_INFINITY; COUNT];
    for row in &signals[..if offered > 0 { offered } else { signals.len() }] {
        best.iter_mut().zip(row).for_each(|(best, &value)| *best = if value > *best { value } else { *best });
    }
    let scales: [f32; PATHS] = std::array::from_fn(|at| best[PATH_COLUMNS][at].max(LEAST).recip());
    for row in signals {
        row[PATH_COLUMNS]
            .iter_mut()
            .zip(scales)
            .for_each(|(sum, scale)| *sum = (*sum * scale).min(2.0).sqrt());
        for product in [Product::Svd, Product::RecentSvd] {
            row[product] = (row[product] / best[product].max(1e-4)).clamp(-1.0, 2.0);
        }
        row[Signal::ComplexTotal] = row[Product::Complex];
        row[Product::Complex] = (row[Product::Complex] - best[Product::Complex]).max(-complex_range);
    }
}
