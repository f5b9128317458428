//! A recipe at work on one database.

use std::sync::Arc;

use chrono::{DateTime, Datelike};
use foldhash::{HashMap, HashMapExt};
use ndarray::{Array2, ArrayViewMut2, Axis, s};
use nettention_database::{Categories, DAY, Database, Examples, Link, NONE, Rows, Time, Values};
use nettention_events::Watch;
use rayon::prelude::*;

use crate::cell::{Labels, Reader};
use crate::recipe::{Events, Family, Owned, Recipe, Statistic, Step, When, time_unit};
use crate::route::reference;
use crate::shards::Answers;
use crate::totals::Totals;
use crate::{Error, History};

/// The fewest examples that one thread takes at a time. An owner's running sums are made once for each such chunk.
const CHUNK: usize = 4096;
/// The rows that get their features at a time, without and with reasons.
const BLOCK: [usize; 2] = [1 << 15, 1 << 12];

/// Makes the features of examples. Each example sees only what is dated before its own cut-off, whatever the database
/// holds, and its features do not depend on the examples beside it.
pub struct Maker<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) asked: &'a Rows,
    pub(crate) families: Vec<Bound<'a>>,
    /// In a shard, what other shards have made.
    pub(crate) answers: Option<Answers<'a>>,
}

/// A [`Family`] of one database.
pub(crate) struct Bound<'a> {
    pub family: &'a Family,
    way: Vec<Move<'a>>,
    /// The table where the way ends.
    pub end: &'a Rows,
    history: Option<Arc<History>>,
    /// The owner of each asked row's history, where that is not a row.
    groups: Option<Arc<[u32]>>,
    /// The table that its cells are of.
    read: &'a Rows,
    readers: Vec<Reader<'a>>,
}

enum Move<'a> {
    Up(&'a Link, &'a Rows),
    Latest(Arc<History>),
}

impl Recipe {
    /// Sorts the histories that the features need. `labels` are those of a recipe for a predicted column.
    ///
    /// # Errors
    /// If the database lacks a table, column or reference that the recipe reads, or a column has another type.
    pub fn maker<'a>(
        &'a self,
        database: &'a Database,
        labels: Option<Labels<'a>>,
    ) -> Result<Maker<'a>, Error> {
        let asked = &database.tables()[database.position(&self.table)?];
        let mut binder = Binder { database, asked, labels, histories: Vec::new() };
        let mut wanted = Vec::new();
        for family in &self.families {
            for events in family.way.iter().filter_map(latest).chain(family.events.clone()) {
                wanted.extend((!wanted.contains(&events)).then_some(events));
            }
        }
        let sorted = wanted.into_par_iter().map(|events| Ok((binder.sorted(&events)?, events)));
        binder.histories = sorted.collect::<Result<_, Error>>()?;
        let families =
            self.families.par_iter().map(|family| binder.bind(family)).collect::<Result<_, _>>()?;
        Ok(Maker { recipe: self, asked, families, answers: None })
    }
}

struct Binder<'a> {
    database: &'a Database,
    asked: &'a Rows,
    labels: Option<Labels<'a>>,
    histories: Vec<(Sorted, Events)>,
}

/// A history, and the owner of each asked row's part of it where that is not a row.
type Sorted = (Arc<History>, Option<Arc<[u32]>>);

/// The events among which a step takes the latest.
fn latest(step: &Step) -> Option<Events> {
    let Step::Latest(route) = step else { return None };
    Some(Events { owned: Owned::Route(route.clone()), when: When::Happened })
}

impl<'a> Binder<'a> {
    fn bind(&self, family: &'a Family) -> Result<Bound<'a>, Error> {
        let (database, mut end, mut way) = (self.database, self.asked, Vec::new());
        for step in &family.way {
            way.push(match step {
                Step::Up(name) => {
                    let link = reference(end, name)?;
                    end = &database.tables()[link.table];
                    Move::Up(link, end)
                }
                Step::Latest(route) => {
                    end = &database.tables()[database.position(&route.table)?];
                    Move::Latest(self.history(latest(step)).ok_or(Error::Damaged)?.0)
                }
            });
        }
        let (history, groups) = self.history(family.events.clone()).unzip();
        let read = family.events.as_ref().map_or(Ok(end), |events| self.table_of(events))?;
        let readers = family.cells.iter().map(|cell| cell.reader(database, read, self.labels));
        if family
            .features
            .iter()
            .any(|feature| feature.statistic.cell().is_some_and(|cell| cell >= family.cells.len()))
        {
            return Err(Error::Damaged);
        }
        Ok(Bound {
            family,
            way,
            end,
            history,
            groups: groups.flatten(),
            read,
            readers: readers.collect::<Result<_, _>>()?,
        })
    }

    fn table_of(&self, events: &Events) -> Result<&'a Rows, Error> {
        Ok(match &events.owned {
            Owned::Route(route) => &self.database.tables()[self.database.position(&route.table)?],
            Owned::Alike { .. } => self.asked,
        })
    }

    fn history(&self, events: Option<Events>) -> Option<Sorted> {
        self.histories.iter().find(|known| Some(&known.1) == events.as_ref()).map(|known| known.0.clone())
    }

    fn sorted(&self, events: &Events) -> Result<Sorted, Error> {
        let rows = self.table_of(events)?;
        let column = if let When::Column(name) = &events.when {
            Some(rows.values(rows.position(name)?))
        } else {
            None
        };
        let dates = column.as_ref().and_then(|values| values.as_numbers());
        let labelled = self.labels.map_or(&[][..], |labels| labels.times);
        let time = |row: usize| match events.when {
            When::Happened => rows.happened(row),
            When::WithOwner => Some(rows.times()[row]),
            When::Column(_) => {
                Some(dates?[row]).filter(|date| !date.is_nan()).zip(rows.happened(row)).map(|(a, b)| a.max(b))
            }
            When::Labelled => labelled.get(row).copied().filter(|time| !time.is_nan()),
        };
        match &events.owned {
            Owned::Route(route) => Ok((Arc::new(route.history_at(self.database, time)?), None)),
            Owned::Alike { own, theirs } => {
                let mut groups = HashMap::new();
                let mut group = |key: u64| {
                    let next = groups.len() as u32;
                    if key == u64::MAX { NONE } else { *groups.entry(key).or_insert(next) }
                };
                let event = |(row, key)| time(row).map_or((NONE, 0.0), |time| (group(key), time));
                let events = keys(rows, theirs)?.into_iter().enumerate().map(event).collect();
                let owners =
                    keys(rows, own)?.into_iter().map(|key| groups.get(&key).copied().unwrap_or(NONE));
                Ok((Arc::new(History::new(groups.len(), events)), Some(owners.collect())))
            }
        }
    }
}

/// Each row's values in up to two references or categories as one number, or the largest if one is blank.
fn keys(rows: &Rows, columns: &[String]) -> Result<Vec<u64>, Error> {
    let mut keys = vec![0; rows.rows()];
    for name in columns {
        let codes = match reference(rows, name) {
            Ok(link) => link.parents.clone(),
            Err(_) => match &*rows.values(rows.position(name)?) {
                Values::Categories(texts) => texts.codes.clone(),
                _ => Categories::of(&rows.table().columns()[rows.position(name)?]).codes,
            },
        };
        for (key, code) in keys.iter_mut().zip(codes) {
            *key = if *key == u64::MAX || code == NONE { u64::MAX } else { *key << 32 | u64::from(code) };
        }
    }
    Ok(keys)
}

impl Maker<'_> {
    /// `[examples, features + spare]`, with NaN for a blank. The `spare` last columns are the caller's to fill.
    /// `label_cut_offs`, if given, says for each example from when on labels are hidden from it.
    pub fn features(
        &self,
        examples: &Examples,
        label_cut_offs: Option<&[Time]>,
        spare: usize,
    ) -> Array2<f32> {
        let mut all = Array2::zeros((examples.len(), self.recipe.width() + spare));
        let mut left = 0;
        let moments = [&examples.cut_offs, label_cut_offs.unwrap_or(&examples.cut_offs)];
        for (family, bound) in self.families.iter().enumerate() {
            let width = bound.family.features.len();
            let mut out = all.slice_mut(s![.., left..left + width]);
            match self.answers.as_ref().and_then(|answers| answers.of(family, &examples.rows)) {
                Some(answered) => out.assign(&answered),
                None => self.fill(bound, self.ends(bound, examples), moments, out),
            }
            left += width;
        }
        all
    }

    /// For each example, the row where a family's way ends, or [`NONE`].
    pub(crate) fn ends(&self, bound: &Bound, examples: &Examples) -> Vec<u32> {
        examples.rows.par_iter().zip(&examples.cut_offs).map(|(&row, &at)| self.end(bound, row, at)).collect()
    }

    fn end(&self, bound: &Bound, row: u32, cut_off: Time) -> u32 {
        let seen = if self.recipe.is_own_cut_off { cut_off.next_up() } else { cut_off };
        let known = |rows: &Rows, row: u32| {
            Some(row).filter(|&row| rows.times().get(row as usize).is_some_and(|&time| time < seen))
        };
        let follow = |row: u32, step: &Move| match step {
            Move::Up(link, parents) => known(parents, link.parents[row as usize]),
            Move::Latest(history) => history.before(row, cut_off).last().map(|event| event.1),
        };
        known(self.asked, row).and_then(|row| bound.way.iter().try_fold(row, follow)).unwrap_or(NONE)
    }

    /// One family's features of the rows where its way ends, at the cut-offs of rows and of labels.
    pub(crate) fn fill(
        &self,
        bound: &Bound,
        mut owners: Vec<u32>,
        [cut_offs, label_cut_offs]: [&[Time]; 2],
        mut out: ArrayViewMut2<f32>,
    ) {
        let (unit, family) = (time_unit(self.recipe.clock), bound.family);
        if let Some(groups) = &bound.groups {
            owners
                .iter_mut()
                .filter(|owner| **owner != NONE)
                .for_each(|owner| *owner = groups[*owner as usize]);
        }
        let (Some(history), Some(events)) = (&bound.history, &family.events) else {
            let rows = out.axis_iter_mut(Axis(0)).into_par_iter().enumerate().with_min_len(CHUNK / 4);
            return rows.for_each(|(example, mut out)| {
                let moments = [cut_offs[example], label_cut_offs[example]];
                for (out, feature) in out.iter_mut().zip(&family.features) {
                    *out = narrowed(bound.own_value(feature.statistic, owners[example], moments, unit));
                }
            });
        };
        let cut_off = |example: u32| match events.when {
            When::Labelled => label_cut_offs[example as usize],
            When::WithOwner => cut_offs[example as usize].next_up(),
            _ => cut_offs[example as usize],
        };
        let mut order: Vec<(u32, Time, u32)> =
            (0..).zip(&owners).map(|(at, &owner)| (owner, cut_off(at), at)).collect();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let width = family.features.len().max(1);
        let mut sorted = vec![0.0; order.len() * width];
        let (mut rest, mut room, mut chunks) = (&order[..], &mut sorted[..], Vec::new());
        while let Some(&(owner, at, _)) = rest.get(CHUNK - 1).or(rest.last()) {
            // A hub's chunk grows with its history, which the next chunk would have to sum again.
            let most = rest.len().min(CHUNK + history.before(owner, at).len());
            let count = rest[..most].partition_point(|example| example.0 <= owner);
            chunks.extend(room.split_off_mut(..count * width).zip(rest.split_off(..count)));
        }
        chunks.into_par_iter().for_each(|(out, chunk)| {
            let (mut totals, mut out) = (Totals::new(&family.features, unit), out.chunks_exact_mut(width));
            for same in chunk.chunk_by(|a, b| a.0 == b.0) {
                totals.run(
                    history.before(same[0].0, same[same.len() - 1].1),
                    &bound.readers,
                    bound.read.times(),
                );
                same.iter().zip(&mut out).for_each(|(example, out)| totals.fill(example.1, out));
            }
        });
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, example)| places[example.2 as usize] = place);
        out.axis_iter_mut(Axis(0)).into_par_iter().zip(places).with_min_len(CHUNK).for_each(
            |(mut out, place)| {
                out.assign(&ndarray::aview1(&sorted[place * width..][..out.len()]));
            },
        );
    }
}

impl Bound<'_> {
    /// `moments` are the cut-offs of rows and of labels.
    fn own_value(&self, statistic: Statistic, row: u32, [at, labels_at]: [Time; 2], unit: f64) -> f64 {
        let moment = DateTime::from_timestamp(at as i64, 0).filter(|_| at.is_finite());
        match statistic {
            Statistic::Hour => at.rem_euclid(DAY) / 3600.0,
            Statistic::Weekday => {
                moment.map_or(f64::NAN, |moment| moment.weekday().number_from_monday().into())
            }
            Statistic::Month => moment.map_or(f64::NAN, |moment| moment.month().into()),
            _ if row == NONE => f64::NAN,
            Statistic::Value(cell) => {
                let reader = &self.readers[cell];
                let is_label = matches!(reader.source, crate::cell::Source::Label(..));
                reader.read(row as usize, if is_label { labels_at } else { at }, unit)
            }
            _ => (at - self.end.times()[row as usize]) / unit,
        }
    }
}

/// Gives `work` a few rows at a time, so that their features fit in memory; fewer `with_reasons`.
///
/// # Errors
/// Those of `work`, or if the observer asks to stop.
pub fn in_blocks(
    rows: &[u32],
    with_reasons: bool,
    (stage, watch): (&str, &Watch),
    mut work: impl FnMut(&[u32]) -> Result<(), Error>,
) -> Result<(), Error> {
    let blocks = rows.chunks(BLOCK[usize::from(with_reasons)]);
    watch.stage(stage, blocks.len())?;
    for some in blocks {
        work(some)?;
        watch.step()?;
    }
    Ok(())
}

/// A feature's value as the learners take it: blank unless it is finite, and small enough to be squared.
pub fn narrowed(value: f64) -> f32 {
    if value.is_finite() { value.clamp(-1e18, 1e18) as f32 } else { f32::NAN }
}
