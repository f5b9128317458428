//! A learned ranker at work on a whole plain graph.

use super::features::{COSINE, NO_THREE_EDGES, THREE_EDGES};
use super::finder::{Candidates, PairFinder};
use super::learning::PairRanker;
use crate::Error;
use crate::answers::{Depth, Scoring};
use crate::caller::Progress;
use crate::link::{Link, Reason};
use crate::request::LinkRequest;
use nettention_nearest::keep_first;

/// The cosine from which two vectors are called alike.
const ALIKE: f32 = 0.5;

pub struct PairScoring<'a> {
    pub finder: &'a PairFinder,
    pub ranker: &'a PairRanker,
    pub request: &'a LinkRequest,
    pub progress: Progress<'a>,
}

impl Scoring for PairScoring<'_> {
    fn is_symmetric(&self) -> bool {
        true
    }

    fn types_of(&self, _: u32) -> Vec<u16> {
        vec![0]
    }

    fn best(&self, asked: &[(u32, u16)], depth: Depth, keep: &mut dyn FnMut(Vec<Link>)) -> Result<(), Error> {
        let Self { finder, ranker, request, progress } = *self;
        let sources: Vec<u32> = asked.iter().map(|&(source, _)| source).collect();
        let work = |some: Candidates| links(finder, ranker, &some, depth.kept, request.why);
        finder.sweep(&sources, depth.wanted, request.again, work, keep, &|done, all| {
            progress("ranking pairs", done, all)
        })
    }

    fn scored(&self, pairs: &[Link]) -> Result<Vec<Link>, Error> {
        let Self { finder, ranker, request, progress } = *self;
        progress("scoring pairs", 0, 0)?;
        Ok(finder.describe_pairs(pairs, &|some| links(finder, ranker, &some, usize::MAX, request.why)))
    }
}

/// The best `kept` of each source's candidates.
fn links(finder: &PairFinder, ranker: &PairRanker, some: &Candidates, kept: usize, why: bool) -> Vec<Link> {
    let all: Vec<(Link, usize)> = some.links(ranker.log_odds(some)).into_iter().zip(0..).collect();
    let own_best = |own: &[(Link, usize)]| {
        let mut own = own.to_vec();
        if own.len() > kept {
            keep_first(&mut own, kept, |(a, _), (b, _)| {
                b.score.total_cmp(&a.score).then(a.target.cmp(&b.target))
            });
        }
        own
    };
    let finished = |(link, row): (Link, usize)| {
        let (graph, features, Link { source, target, .. }) = (finder.graph(), some.features.row(row), link);
        let reason = || match Reason::common(graph, source, target) {
            _ if source == target => Reason::Impossible,
            _ if graph.has_edge(source, target) => Reason::Before { times: 1 },
            Some(common) => common,
            None if features[COSINE] >= ALIKE => Reason::Alike,
            None if features[THREE_EDGES] > NO_THREE_EDGES.ln() => Reason::ThreeEdges,
            None => Reason::Unrelated,
        };
        Link {
            score: if source == target { f32::NEG_INFINITY } else { link.score },
            reason: why.then(reason),
            ..link
        }
    };
    all.chunk_by(|a, b| a.0.source == b.0.source).flat_map(own_best).map(finished).collect()
}
