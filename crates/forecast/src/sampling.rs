//! Examples from the past: who was there at earlier cut-offs, and what they then did.

use nettention_database::{Clock, DAY, Database, Examples, Time, canonical_id};
use nettention_features::{History, Route};
use nettention_random::stream;
use nettention_split::Split;
use rand::{Rng, RngCore};
use rayon::prelude::*;

use crate::Error;
use crate::outcome::Outcome;
use crate::span::Span;

/// The most examples, and those of a quick run. Memory grows with them, and not with the entities.
const BUDGET: [usize; 2] = [80_000, 20_000];
/// The budget is shared among at least so many cut-offs, if there are that many.
const SHARED_BY: usize = 24;
/// Those who had been gone for over a year get up to this share of a cut-off's examples, and are not scored.
const GONE_SHARE: f64 = 0.15;
/// Where times are plain numbers, so many windows stand for a year.
const WINDOWS_A_YEAR: f64 = 6.0;
/// A backtest takes windows until it has so many examples, of which so many have the rarer answer.
const ENOUGH_TESTED: (usize, usize) = (500, 50);
/// It takes so many windows anyway, where they are at most a third of all.
const USUAL_WINDOWS: usize = 3;
/// The fewest examples that train, and that are scored.
const FEWEST: usize = 10;

/// How recently someone must have had an event to count as active.
pub(crate) fn year(clock: Clock, within: Span) -> f64 {
    if clock == Clock::Dates { within.length().max(365.0 * DAY) } else { WINDOWS_A_YEAR * within.length() }
}

/// Who counts as active.
pub(crate) struct Activity<'a> {
    known_from: &'a [Time],
    histories: Vec<History>,
    year: f64,
}

impl<'a> Activity<'a> {
    /// Any dated row that refers to an entity shows it active. But where the only such rows happen once to each, as
    /// cancellations do, everyone who is known counts.
    pub fn of(database: &'a Database, entity: usize, outcome: &Route, within: Span) -> Result<Self, Error> {
        let mut routes = Route::all_to(database, entity, 1);
        routes.extend((outcome.references.len() > 1).then(|| outcome.clone()));
        routes.retain(|route| database.named(&route.table).is_some_and(|rows| rows.is_dated()));
        let mut histories =
            routes.iter().map(|route| route.history(database)).collect::<Result<Vec<_>, _>>()?;
        let recurs = |history: &History| {
            let each = (0..history.owners() as u32).map(|owner| history.before(owner, f64::INFINITY));
            let spans = Vec::from_iter(each.filter_map(|events| Some(events.first()?.0 < events.last()?.0)));
            spans.iter().filter(|&&lasts| lasts).count() * 50 > spans.len()
        };
        if !histories.iter().any(recurs) {
            histories.clear();
        }
        Ok(Self {
            known_from: database.tables()[entity].times(),
            histories,
            year: year(database.clock(), within),
        })
    }

    /// Whether an entity was active in the year before; `None` if it was not there. A table without times lists those
    /// who come later too, and only because they do, so there an entity begins with its first event.
    pub fn at(&self, entity: u32, cut_off: Time) -> Option<bool> {
        let known_from = *self.known_from.get(entity as usize).filter(|&&time| time < cut_off)?;
        let latest = self
            .histories
            .iter()
            .filter_map(|history| history.before(entity, cut_off).last())
            .map(|event| event.0);
        match latest.reduce(f64::max) {
            Some(latest) => Some(latest >= cut_off - self.year),
            None if self.histories.is_empty() => Some(true),
            None => known_from.is_finite().then_some(false),
        }
    }
}

/// Examples with their answers, the earliest first.
#[derive(Default)]
pub(crate) struct Sample {
    pub examples: Examples,
    pub answers: Vec<f64>,
    pub is_active: Vec<bool>,
    /// Where each example's entity stands in an order that depends on its id alone.
    ranks: Vec<u32>,
}

impl Sample {
    /// `cut_offs` has the latest first.
    pub fn draw(
        entities: &nettention_database::Rows,
        activity: &Activity,
        outcome: &Outcome,
        (cut_offs, within): (&[Time], Span),
        (seed, quick): (u64, bool),
    ) -> Self {
        let key = |row: usize| {
            (stream(0, canonical_id(&entities.id(row)).unwrap_or_default(), 0).next_u64(), row as u32)
        };
        let mut order: Vec<(u64, u32)> = (0..entities.rows()).into_par_iter().map(key).collect();
        order.par_sort_unstable();
        let budget = BUDGET[usize::from(quick)];
        let most = budget / cut_offs.len().clamp(1, SHARED_BY);
        let draw = |(number, &cut_off): (usize, &Time)| {
            let (start, end) = (
                stream(seed, "examples", number as u64).gen_range(0..order.len().max(1)),
                within.after(cut_off, 1),
            );
            let (mut active, mut gone) = (Vec::new(), Vec::new());
            for rank in (start..order.len()).chain(0..start) {
                let entity = order[rank].1;
                let Some(is_active) = activity
                    .at(entity, cut_off)
                    .or((!outcome.adds_up() && activity.known_from[entity as usize] < cut_off)
                        .then_some(false))
                else {
                    continue;
                };
                let list = if is_active { &mut active } else { &mut gone };
                if list.len() < most {
                    let answer = outcome.answer(outcome.aggregate(entity, cut_off, end));
                    list.extend(answer.is_finite().then_some((
                        entity,
                        cut_off,
                        answer,
                        is_active,
                        rank as u32,
                    )));
                }
                if active.len() == most {
                    break;
                }
            }
            gone.truncate((GONE_SHARE * active.len() as f64).ceil() as usize);
            [active, gone].concat()
        };
        let (mut drawn, numbered) = (Vec::new(), Vec::from_iter(cut_offs.iter().enumerate()));
        for some in numbered.chunks(8) {
            drawn.par_extend(some.par_iter().copied().map(draw));
            if drawn.iter().map(Vec::len).sum::<usize>() >= budget {
                break;
            }
        }
        let mut sample = Self::default();
        for (entity, cut_off, answer, is_active, rank) in drawn.into_iter().rev().flatten() {
            sample.examples.rows.push(entity);
            sample.examples.cut_offs.push(cut_off);
            sample.answers.push(answer);
            sample.is_active.push(is_active);
            sample.ranks.push(rank);
        }
        sample
    }

    /// The backtest: the latest whole windows, and the examples whose windows ended before them. `None` if either side
    /// would be all but empty.
    pub fn backtest(&self, within: Span, is_comparison: bool) -> Option<Split> {
        let times = &self.examples.cut_offs;
        let split = |from: Time| Split::latest(times, from, |example| within.after(times[example], 1));
        let all_windows = (times.last()? - times[0]) / within.length() + 1.0;
        let (mut test, mut from, mut windows) = (Vec::<u32>::new(), f64::INFINITY, 0);
        let positions = Vec::from_iter(0..times.len() as u32);
        for same in positions.chunk_by(|&a, &b| times[a as usize] == times[b as usize]).rev() {
            let cut_off = times[same[0] as usize];
            if within.after(cut_off, 1) > from {
                continue;
            }
            let holds = test.iter().filter(|&&example| self.answers[example as usize] == 1.0).count();
            let is_enough = test.len() >= ENOUGH_TESTED.0
                && (!is_comparison || holds.min(test.len() - holds) >= ENOUGH_TESTED.1);
            let is_long = windows >= USUAL_WINDOWS || 3.0 * (windows + 1) as f64 > all_windows;
            if windows > 0 && (is_enough && is_long || 2 * split(cut_off).train.len() < times.len()) {
                break;
            }
            test.splice(0..0, same.iter().copied().filter(|&example| self.is_active[example as usize]));
            (from, windows) = (cut_off, windows + 1);
        }
        let train = split(from).train;
        (train.len() >= FEWEST && test.len() >= FEWEST).then_some(Split {
            train,
            validation: Vec::new(),
            test,
        })
    }

    /// Within the backtest's training examples, the latest fifth validates, after a window's gap. Where that would
    /// leave too little, a fifth of the entities does.
    pub fn choosing(&self, train: &[u32], within: Span) -> Split {
        let times = nettention_split::pick(&self.examples.cut_offs, train);
        let by_time =
            Split::latest(&times, times[times.len() * 4 / 5], |example| within.after(times[example], 1));
        let (test, others) = (0..train.len() as u32)
            .partition(|&at| self.ranks[train[at as usize] as usize].is_multiple_of(5));
        let by_entity = Split { train: others, validation: Vec::new(), test };
        let inner = [by_time, by_entity]
            .into_iter()
            .find(|split| 4 * split.train.len() >= train.len() && split.test.len() >= FEWEST / 2);
        Split { train: train.into(), ..Split::default() }
            .validated(|train| inner.unwrap_or_else(|| Split::fold(train.len(), 5, 0)))
    }
}
