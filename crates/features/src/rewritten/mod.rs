//! Columns that hold the state on the day of the export, and so tell every earlier cut-off what came next.
//!
//! There are three signs: a date that moves on, a number that follows a total, and a value that tells the last stretch of
//! activity better than an early one.

mod dates;
mod sample;
mod stretches;
mod totals;
mod tuned;

use nettention_database::Database;
use rayon::prelude::*;

use self::sample::Sample;
use self::tuned::{FEWEST, IS_TOTAL};
use crate::ranks::{pearson, ranks};
use crate::{Error, Leak, Withheld};

/// It reads all rows, since a total is known by the rows that it counts.
pub(crate) fn rewritten_columns(database: &Database, withheld: &Withheld) -> Result<Vec<Leak>, Error> {
    let each: Vec<_> = (0..database.tables().len())
        .into_par_iter()
        .map(|table| examine(database, table, withheld))
        .collect();
    let mut all = each.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    all.sort_by_key(|leak| !leak.is_left_out);
    let mut leaks: Vec<Leak> = Vec::new();
    for leak in all.into_iter().filter(|leak| !withheld.trusts(&leak.table, &leak.column)) {
        if leaks.iter().all(|other| other.name() != leak.name()) {
            leaks.push(leak);
        }
    }
    Ok(leaks)
}

fn examine(database: &Database, table: usize, withheld: &Withheld) -> Result<Vec<Leak>, Error> {
    let sample = Sample::of(database, table)?;
    let suspects = sample.suspects(table, withheld)?;
    let (dates, others): (Vec<_>, Vec<_>) = suspects.iter().partition(|suspect| suspect.is_date);
    let mut leaks = Vec::new();
    for date in dates {
        let Some(leak) = sample.later_date(date) else { continue };
        let filled = Vec::from_iter(date.values.iter().map(|date| f64::from(!date.is_nan())));
        let has_both =
            [0.0, 1.0].iter().all(|side| filled.iter().filter(|&value| value == side).count() >= FEWEST / 2);
        for other in others.iter().filter(|_| has_both) {
            let is_filled = Vec::from_iter(other.values.iter().map(|value| f64::from(!value.is_nan())));
            if [&other.values, &is_filled].iter().any(|values| pearson(values, &filled).0.abs() >= IS_TOTAL) {
                leaks.push(Leak::left_out(
                    other.table,
                    &other.column,
                    format!("it is set along with {}", leak.name()),
                ));
            }
        }
        leaks.push(leak);
    }
    if !others.is_empty() && !sample.lives.is_empty() {
        let totals =
            sample.lives.iter().map(|life| sample.totals(table, life)).collect::<Result<Vec<_>, _>>()?;
        let (mut totals, stretches) = (Vec::from_iter(totals.into_iter().flatten()), sample.stretches());
        // A total of a column that is the same in all of a row's events, such as its price, only repeats that column.
        let is_suspect = |(table, column): &(String, String)| {
            others.iter().any(|suspect| suspect.table == table && suspect.column == *column)
        };
        totals.retain(|total| !total.made_from.iter().any(is_suspect));
        totals.sort_by_key(|total| !total.grows);
        for suspect in others {
            let ranked = ranks(&suspect.values);
            let sign = totals.iter().find_map(|total| total.sign(suspect, &ranked));
            let sign = sign.or_else(|| stretches.iter().find_map(|stretch| stretch.sign(&ranked)));
            leaks.extend(sign.map(|sign| Leak::left_out(suspect.table, &suspect.column, sign)));
        }
    }
    Ok(leaks)
}

fn is_named(column: &str, words: &[&str]) -> bool {
    let column = column
        .to_lowercase()
        .replace("country", "")
        .replace("county", "")
        .replace("account", "")
        .replace("discount", "");
    words.iter().any(|word| column.contains(word))
}

fn share(of: impl Iterator<Item = bool>) -> f64 {
    let (hits, count) = of.fold((0.0, 0.0), |(hits, count), hit| (hits + f64::from(hit), count + 1.0));
    if count == 0.0 { 0.0 } else { hits / count }
}
