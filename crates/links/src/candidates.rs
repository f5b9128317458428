//! The targets that are worth scoring for each question, with their signals.

use std::ops::Range;

use nettention_events::Watch;
use rayon::prelude::*;

use crate::detailed::Reached;
use crate::request::Allowed;
use crate::{Error, Link, Ranking, Reason};

/// Questions in one thread's job, and between two reports of progress.
const BLOCK: usize = 16;
const WAVE: usize = 2048;

/// A source and a type, with targets that must be described whatever the signals say.
pub struct Asked {
    pub source: u32,
    pub edge_type: u16,
    pub given: Vec<u32>,
}

/// Which candidates are put forward.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    /// At least this many for each question, if the graph has them. With 0, only the given targets matter.
    pub wanted: usize,
    /// Whether targets that the source has are among them.
    pub again: bool,
    pub allowed: &'a Allowed,
}

/// The targets of a few questions.
#[derive(Default)]
pub struct Candidates {
    pub questions: Vec<Described>,
    /// Each with what joins the source to it. A plain graph's say only whether an edge does.
    pub targets: Vec<(u32, Reached)>,
    /// One row for each target, end to end.
    pub signals: Vec<f32>,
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

impl Candidates {
    pub fn row(&self, row: usize) -> &[f32] {
        let width = self.signals.len() / self.targets.len();
        &self.signals[row * width..][..width]
    }
}

/// Gives the candidates of the questions at some positions. What one gets does not depend on the others.
pub type Describer<'a> = Box<dyn Fn(&[usize]) -> Candidates + Sync + 'a>;

/// The signals of some of a graph's rows. It must read no other row.
pub trait Finder: Sync {
    /// The kinds of node, as bits, that such an edge may reach.
    fn target_kinds(&self, _source: u32, _edge_type: u16) -> u64 {
        1
    }

    /// The types that a question without one stands for.
    fn types_of(&self, _source: u32) -> Vec<u16> {
        vec![0]
    }

    /// The source's targets in this type, ascending.
    fn targets_of(&self, source: u32, edge_type: u16) -> Vec<u32>;

    /// What tells whether the source gains any edge, where a candidate's own signals do not.
    fn source_signals(&self, _source: u32, _edge_type: u16) -> Option<[f32; 3]> {
        None
    }

    /// For those of `asked` whose targets are of these `kinds`.
    fn describer<'a>(
        &'a self,
        asked: &'a [Asked],
        kinds: u64,
        offer: Offer<'a>,
        watch: &Watch,
    ) -> Result<Describer<'a>, Error>;

    /// The fact that speaks most for a candidate in this ranking.
    fn reason(&self, ranking: Ranking, link: &Link, reached: &Reached, signals: &[f32]) -> Reason;
}

/// Calls `work` on the candidates of a few questions at a time, in parallel, and `keep` on the results, in an order
/// that the threads do not change.
pub fn sweep<T: Send>(
    finder: &dyn Finder,
    (asked, offer): (&[Asked], Offer),
    work: &(dyn Fn(Candidates) -> T + Sync),
    keep: &mut dyn FnMut(T),
    (watch, stage): (&Watch, &str),
) -> Result<(), Error> {
    let kinds = |&at: &usize| finder.target_kinds(asked[at].source, asked[at].edge_type);
    let (mut order, mut done) = (Vec::from_iter(0..asked.len()), 0);
    order.sort_by_key(kinds);
    for alike in order.chunk_by(|a, b| kinds(a) == kinds(b)) {
        let describe = finder.describer(asked, kinds(&alike[0]), offer, watch)?;
        watch.reach(stage, done, asked.len())?;
        for wave in alike.chunks(WAVE) {
            let results: Vec<T> = wave.par_chunks(BLOCK).map(|some| work(describe(some))).collect();
            results.into_iter().for_each(&mut *keep);
            done += wave.len();
            watch.reach(stage, done, asked.len())?;
        }
    }
    Ok(())
}
