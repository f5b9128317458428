//! What one column looks like, and how far two hold the same ids.

use super::names::Name;
use super::{Draft, Place};
use crate::Values;
use crate::keys::Ids;
use crate::parsed::Parsed;

/// Longer text is prose, and no id.
const LONGEST_ID: usize = 100;
const SMALL: i64 = 200;
/// The ids on which an overlap is measured.
const SAMPLE: usize = 1_000;
/// Steps from an id to numbers near it. They are odd and even, and no round number.
const NEIGHBOURS: [i64; 4] = [1, -2, 7, -12];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Blank,
    Whole,
    Fraction,
    Date,
    Text,
    /// Prose, lists, or a column that is ignored.
    Other,
}

pub(super) struct Profile {
    pub name: Name,
    pub form: Form,
    /// The rows that have a value.
    pub filled: usize,
}

impl Profile {
    pub fn of(table: &Parsed, at: usize, name: Name) -> Self {
        let filled = |numbers: &[f64]| numbers.iter().filter(|number| !number.is_nan()).count();
        let (form, filled) = match &table.values[at] {
            Some(Ok(Values::Numbers(numbers))) => {
                let is_whole =
                    |&number: &f64| number as i64 as f64 == number || number.is_nan() || number > 9e18;
                (if numbers.iter().all(is_whole) { Form::Whole } else { Form::Fraction }, filled(numbers))
            }
            Some(Ok(Values::Dates(dates))) => (Form::Date, filled(dates)),
            Some(Ok(Values::Categories(texts))) => {
                let names = texts.names.len();
                let long =
                    spaced(names, SAMPLE).filter(|&code| texts.names.get(code).len() > LONGEST_ID).count();
                let filled = texts.codes.iter().filter(|&&code| code != crate::NONE).count();
                (if long * 20 > names.min(SAMPLE) { Form::Other } else { Form::Text }, filled)
            }
            Some(Err(doubt)) => (if doubt.is_date { Form::Date } else { Form::Whole }, table.table.rows()),
            None => (Form::Other, table.table.rows()),
        };
        Self { name, form: if filled == 0 && form != Form::Other { Form::Blank } else { form }, filled }
    }

    pub fn may_hold_ids(&self) -> bool {
        matches!(self.form, Form::Whole | Form::Text)
    }
}

/// At most `most` of the numbers below `count`, evenly spaced.
pub(super) fn spaced(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |at| (at as u64 * count as u64 / taken as u64) as usize)
}

/// How far a column's different ids occur in another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlap {
    /// The ids that were tried.
    pub tried: usize,
    /// The share of them that occurs.
    pub share: f64,
    /// The share of the numbers near them that occurs: what any numbers of that size would reach. It is 0 for text.
    pub chance: f64,
}

impl Overlap {
    /// Whether so many occur that numbers of another meaning could not have done so.
    pub fn is_telling(&self) -> bool {
        let (found, expected) = (self.share * self.tried as f64, self.chance * self.tried as f64);
        let deviation = (expected * (1.0 - self.chance)).sqrt();
        found - expected >= 5.0 * deviation + 3.0
            && (self.share >= 3.0 * self.chance || 1.0 - self.share <= 0.1 * (1.0 - self.chance))
    }
}

impl Draft {
    /// A first look at a few rows, which needs no index of `column`: the share of their ids that `other` holds.
    pub(super) fn glance(&self, column: Place, other: Place) -> f64 {
        let (cells, ids) = (self.column(column), self.ids(other));
        let cells = spaced(cells.rows(), 24)
            .map(|row| cells.cell(row))
            .filter(|cell| crate::canonical_id(cell).is_some_and(|id| !["NA", "0", "-1"].contains(&id)));
        let (found, tried) = cells
            .fold((0, 0), |(found, tried), cell| (found + u32::from(ids.find(&cell).is_some()), tried + 1));
        if tried == 0 { 1.0 } else { f64::from(found) / f64::from(tried) }
    }

    pub(super) fn overlap(&self, column: Place, other: Place) -> Overlap {
        let (cells, ids, others) = (self.column(column), self.ids(column), self.ids(other));
        let (mut tried, mut found, mut near) = (0, 0, 0);
        for code in spaced(ids.distinct(), SAMPLE) {
            let is_found = others.find_from(cells, ids, code).is_some();
            let number = ids.numbers().map(|numbers| numbers[code]);
            // Many programs write these for no id.
            if !is_found && matches!(number, Some(0 | -1)) {
                continue;
            }
            (tried, found) = (tried + 1, found + usize::from(is_found));
            let holds = |number: i64| match others.numbers() {
                Some(_) => others.find_number(number).is_some(),
                None => others.find(&number.to_string()).is_some(),
            };
            near +=
                NEIGHBOURS.iter().filter(|&step| number.is_some_and(|number| holds(number + step))).count();
        }
        let share = |part: usize| part as f64 / tried.max(1) as f64;
        // The ends of a short run of numbers have no neighbours, which makes the run no rarer.
        let is_small = self.is_small(column);
        Overlap {
            tried,
            share: share(found),
            chance: if is_small { 1.0 } else { share(near) / NEIGHBOURS.len() as f64 },
        }
    }

    /// Whether a column's ids reach into the upper half of a key's, as a sample of them would. Counts do not.
    pub(super) fn spreads_over(&self, column: Place, key: Place) -> bool {
        let (Some(numbers), Some(keys)) = (self.ids(column).numbers(), self.ids(key).numbers()) else {
            return true;
        };
        let most = numbers.iter().filter(|&&number| self.ids(key).find_number(number).is_some()).max();
        keys.iter().filter(|&key| Some(key) <= most).count() * 2 >= keys.len()
    }

    /// Whether a column holds most of a long key's numbers, and ends where it does.
    pub(super) fn spans(&self, column: Place, key: Place) -> bool {
        let (ids, keys) = (self.ids(column), self.ids(key));
        let largest = |ids: &Ids| ids.numbers().and_then(|numbers| numbers.iter().max().copied());
        let is_as_large = largest(ids)
            .zip(largest(keys))
            .is_some_and(|(own, key)| own.abs_diff(key) <= key.unsigned_abs() / 100);
        keys.distinct() >= SMALL as usize && ids.distinct() * 2 >= keys.distinct() && is_as_large
    }

    /// The share of a column's ids that an earlier row has too.
    pub(super) fn repeats(&self, column: Place) -> f64 {
        let ids = self.ids(column);
        1.0 - ids.distinct() as f64
            / ids.codes.iter().filter(|&&code| code != crate::NONE).count().max(1) as f64
    }

    /// Whether all of a column's ids are numbers such as counts and ranks also are.
    pub(super) fn is_small(&self, column: Place) -> bool {
        self.ids(column).numbers().is_some_and(|numbers| numbers.iter().all(|number| number.abs() < SMALL))
    }
}
