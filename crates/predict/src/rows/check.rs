//! Which known rows are checked, and which labels each row may see, so that the check imitates the question.

use nettention_database::{Clock, Time};
use nettention_features::duration;
use nettention_learn::matrix::thinned;
use nettention_learn::{Known, stratified};
use nettention_random::stream;
use nettention_split::{Split, pick};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::tuned::*;

/// Which known rows gave the score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The latest ones, since the blanks are the latest rows or there are none. Their model learned from earlier rows.
    Latest {
        /// The time of the first.
        from: String,
        /// The median time by which the labels that a row saw were behind it.
        wait: String,
    },
    /// Some from the times that have blanks, hidden from all others.
    AmongBlanks,
    /// Any, since the rows have no times.
    AtRandom,
}

impl std::fmt::Display for Check {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Latest { from, wait } => {
                write!(
                    out,
                    "the latest, from {from} on, each seeing only labels about {wait} older than itself"
                )
            }
            Self::AmongBlanks => out.write_str("from the same times as the blanks, and hidden like them"),
            Self::AtRandom => out.write_str("drawn at random and hidden, since the rows have no times"),
        }
    }
}

/// When each row of a table happened, and which labels it may see.
pub(super) struct Timing {
    /// Each row's time, or without times its place in a random order, which keeps its own label from it.
    moments: Vec<Time>,
    /// How far behind each known row its labels are.
    waits: Vec<f64>,
    is_dated: bool,
}

/// The check of one table. The splits are positions among the known labels.
pub(super) struct Protocol {
    pub check: Check,
    pub timing: Timing,
    pub folds: Vec<Split>,
}

impl Timing {
    /// That of rows that are only guessed.
    pub fn of_asked(times: Option<&[Time]>, rows: usize) -> Self {
        let moments = times.map_or_else(|| vec![0.0; rows], Vec::from);
        Self { moments, waits: vec![0.0; rows], is_dated: times.is_some() }
    }

    /// From when on each row's label is seen: never for any but the `shown` rows, nor where its date is blank.
    pub fn label_times(&self, shown: &[u32]) -> Vec<Time> {
        let mut times = vec![f64::NAN; self.moments.len()];
        for &row in shown.iter().filter(|&&row| self.moments[row as usize].is_finite()) {
            times[row as usize] = self.moments[row as usize];
        }
        times
    }

    /// For each row, the moment from which labels are hidden from it. It follows the last label that the row sees, so
    /// that recent windows are as full for a row that waits long as for one that does not. `all` has the times of the
    /// labels in all shards.
    pub fn label_cut_offs(&self, label_times: &[Time], all: &[Time]) -> Vec<Time> {
        let mut shown = Vec::from_iter(all.iter().copied().filter(|time| !time.is_nan()));
        shown.sort_unstable_by(f64::total_cmp);
        let cut_off = |row: usize| match self.is_dated || !label_times[row].is_nan() {
            true => last_before(&shown, self.moments[row] - self.waits[row]).next_up(),
            false => f64::MAX,
        };
        (0..self.moments.len()).map(cut_off).collect()
    }
}

fn last_before(sorted: &[Time], time: Time) -> Time {
    sorted[..sorted.partition_point(|&other| other < time)].last().copied().unwrap_or(f64::NEG_INFINITY)
}

impl Protocol {
    /// `known` is in the order of `times`, if there are any. `span` is the time that a window of history has.
    pub fn new(
        times: Option<&[Time]>,
        known: &Known,
        blanks: &[u32],
        (span, clock): (f64, Clock),
        seed: u64,
    ) -> Self {
        let (mut timing, mut rng) =
            (Timing::of_asked(times, known.len() + blanks.len()), stream(seed, "check", 0));
        let Some(times) = times else {
            timing.moments.iter_mut().zip(0..).for_each(|(moment, place)| *moment = f64::from(place));
            timing.moments.shuffle(&mut rng);
            let all = Vec::from_iter(0..known.len() as u32);
            return Self { check: Check::AtRandom, timing, folds: hidden_in_turn(known, &all, seed) };
        };
        let (own, mut asked) = (pick(times, &known.nodes), pick(times, blanks));
        asked.retain(|time| time.is_finite());
        asked.sort_unstable_by(f64::total_cmp);
        // A blank is one of the latest rows if far fewer known rows than blank ones follow it.
        let follow = |all: &[Time], time: Time| all.len() - all.partition_point(|&other| other <= time);
        let is_late = |&time: &Time| 4 * follow(&own, time) <= follow(&asked, time);
        let late = Vec::from_iter(asked.iter().copied().filter(is_late));
        if 2 * late.len() >= asked.len()
            && let Some(split) = latest(known, &own, late.len())
        {
            let mut waits = Vec::from_iter(late.iter().map(|&time| time - last_before(&own, time)));
            // Rows that are yet to come wait for an unknown time.
            waits.extend((0..=8).filter(|_| late.is_empty()).map(|part| span * f64::from(part) / 8.0));
            // No row can show a wait that the history is too short for.
            let longest =
                LONGEST_WAIT * (own[own.len() - 1] - own[own.partition_point(|time| time.is_infinite())]);
            waits.iter_mut().for_each(|wait| *wait = wait.min(longest));
            waits.sort_unstable_by(f64::total_cmp);
            known
                .nodes
                .iter()
                .for_each(|&row| timing.waits[row as usize] = waits[rng.gen_range(0..waits.len())]);
            let (from, wait) =
                (clock.format(own[split.test[0] as usize]), duration(waits[waits.len() / 2], clock));
            return Self { check: Check::Latest { from, wait }, timing, folds: vec![split] };
        }
        // Widened to the earlier rows where the times of the blanks hold too few.
        let [from, to] = [0.02, 0.98].map(|share| asked.get((share * asked.len() as f64) as usize));
        let end = to.map_or(own.len(), |&to| own.partition_point(|&time| time <= to));
        let start = from.map_or(0, |&from| own.partition_point(|&time| time < from));
        let start = start.min(end.saturating_sub(enough(known)));
        let near = Vec::from_iter(start as u32..end.max(start + enough(known)).min(own.len()) as u32);
        Self { check: Check::AmongBlanks, timing, folds: hidden_in_turn(known, &near, seed) }
    }

    /// Within some training examples, those that validate: the latest, or else a share of all.
    pub fn choosing(&self, known: &Known, train: &[u32], seed: u64) -> Split {
        let seen = known.select(train);
        let by_time = matches!(self.check, Check::Latest { .. })
            .then(|| latest(&seen, &pick(&self.timing.moments, &seen.nodes), 0))
            .flatten();
        let inner = by_time.unwrap_or_else(|| fold(&seen, &Vec::from_iter(0..train.len() as u32), 0, seed));
        Split { train: train.into(), ..Split::default() }.validated(|_| inner)
    }
}

/// The rows that it takes for a steady score, which for a rare class are many.
fn enough(known: &Known) -> usize {
    let rarest = if known.is_binary() { known.prior().into_iter().fold(1.0, f32::min) } else { 1.0 };
    ENOUGH_TESTED.0.max((ENOUGH_TESTED.1 as f32 / rarest) as usize)
}

/// Tests as many of the latest rows as are `asked`, within bounds. `None` if a side would hold one label only.
fn latest(known: &Known, times: &[Time], asked: usize) -> Option<Split> {
    let count = asked.max(enough(known)).max(times.len() / 10).min(times.len() / 4);
    let from = times[times.len() - count.max(1)];
    let split = Split::latest(times, from, |example| times[example]);
    let is_fit = |part: &[u32]| part.len() >= 2 && known.select(part).varies();
    (is_fit(&split.train) && is_fit(&split.test) && split.train.len() >= split.test.len()).then_some(split)
}

/// Folds of the `candidates`, until enough of them are tested.
fn hidden_in_turn(known: &Known, candidates: &[u32], seed: u64) -> Vec<Split> {
    let folds = (FOLDS * enough(known)).div_ceil(candidates.len()).clamp(1, FOLDS);
    (0..folds).map(|number| fold(known, candidates, number, seed)).collect()
}

fn fold(known: &Known, candidates: &[u32], number: usize, seed: u64) -> Split {
    let order = stratified(&Known { nodes: candidates.into(), ..known.select(candidates) }, seed).nodes;
    let mut test = pick(&order, &Split::fold(order.len(), FOLDS, number).test);
    test.sort_unstable();
    let train = (0..known.len() as u32).filter(|example| test.binary_search(example).is_err()).collect();
    Split { train, validation: Vec::new(), test }
}

/// The examples that the learners get, of at most about `most`.
pub(super) struct Sample {
    /// Their labels.
    pub known: Known,
    /// Positions among those.
    pub split: Split,
    /// For two classes, what brings the odds of the second back to those of all rows.
    pub odds: f32,
}

impl Sample {
    /// The rarer of two classes keeps all its members, as far as they are under half.
    pub fn of(known: &Known, split: &Split, most: usize) -> Self {
        let class = |example: u32| usize::from(known.is_binary() && known.truth[[example as usize, 1]] > 0.0);
        let second = (0..known.len() as u32).map(class).sum::<usize>();
        let sizes = [known.len() - second, second];
        let room = |class: usize| (most - sizes[1 - class].min(most / 2)).min(sizes[class]);
        let shares = [0, 1].map(|class| room(class) as f64 / sizes[class].max(1) as f64);
        let kept = |part: &[u32]| {
            let of_class = |wanted: usize| {
                let members =
                    Vec::from_iter(part.iter().copied().filter(|&example| class(example) == wanted));
                thinned(&members, ((members.len() as f64 * shares[wanted]).ceil() as usize).max(1))
            };
            let mut kept = [of_class(0), of_class(1)].concat();
            kept.sort_unstable();
            kept
        };
        let (train, test) = (kept(&split.train), kept(&split.test));
        let (middle, end) = (train.len() as u32, (train.len() + test.len()) as u32);
        Self {
            known: known.select(&[train, test].concat()),
            split: Split {
                train: (0..middle).collect(),
                validation: Vec::new(),
                test: (middle..end).collect(),
            },
            odds: if known.is_binary() { (shares[0] / shares[1]) as f32 } else { 1.0 },
        }
    }
}
