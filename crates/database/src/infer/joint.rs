//! Keys and references of several columns, and those that are dates.

use std::collections::HashSet;

use rayon::prelude::*;

use super::columns::Form;
use super::implied::counts_within;
use super::names::{Mark, Words};
use super::{Arrow, Decision, Draft, Place, Target};
use crate::NONE;

/// The columns of one table among which a key is looked for.
const MOST_PARTS: usize = 8;
/// The first rows, on which each combination is tried before all are.
const FIRST_ROWS: usize = 20_000;
/// The combinations of one table that are tried on all rows.
const MOST_TRIES: usize = 3;
pub(super) const UNIQUE: &str = "no two rows share them all";
const PERIODS: Words = Words("year season quarter month week day hour round lap");

pub(super) fn find(draft: &mut Draft) {
    for parent in 0..draft.plans.len() {
        for child in (0..draft.plans.len()).filter(|&child| child != parent) {
            refer(draft, child, parent);
        }
        if draft.plans[parent].key.is_open() {
            // Two ids and a moment are seldom equal by chance, which makes them no key.
            let parts = parts(draft, parent)
                .into_iter()
                .filter(|&column| draft.plans[parent].time.value != Some(column));
            if let Some(key) =
                unique(draft, parent, &Vec::from_iter(parts), 0).or_else(|| series(draft, parent))
            {
                draft.plans[parent].key = Decision::new(key, UNIQUE);
            }
        }
    }
}

/// A table's one reference and its time, if it has one row for each where chance would give several.
fn series(draft: &Draft, table: usize) -> Option<Vec<usize>> {
    let plan = &draft.plans[table];
    let ([Arrow { columns, .. }], Some(time)) = (&plan.arrows[..], plan.time.value) else { return None };
    let mut key = [columns, &[time][..]].concat();
    let kinds: f64 = key.iter().map(|&column| draft.tables[table].ids(column).distinct() as f64).product();
    let repeats_by_chance = (draft.rows(table) as f64).powi(2) / 2.0 / kinds;
    key.sort_unstable();
    key.dedup();
    unique(draft, table, &key, 0).filter(|_| repeats_by_chance >= 5.0)
}

/// The columns that may be part of a key.
fn parts(draft: &Draft, table: usize) -> Vec<usize> {
    let plan = &draft.plans[table];
    let is_part = |&column: &usize| {
        let profile = &plan.columns[column];
        let is_named =
            profile.name.mark > Mark::None || profile.name.words.len() == 1 && profile.name.has(PERIODS);
        profile.filled == draft.rows(table)
            && !plan.ignored.contains(&column)
            && (plan.refers(column)
                || plan.time.value == Some(column)
                || profile.may_hold_ids()
                    && (is_named || counts_within(draft, Place { table, column }).is_some()))
    };
    let mut parts = Vec::from_iter((0..plan.columns.len()).filter(is_part));
    parts.sort_by_key(|&column| !(plan.refers(column) || plan.time.value == Some(column)));
    parts.truncate(MOST_PARTS);
    parts.sort_unstable();
    parts
}

/// The first of the shortest combinations of two or more `parts` that at most `most_repeats` rows repeat.
fn unique(draft: &Draft, table: usize, parts: &[usize], most_repeats: usize) -> Option<Vec<usize>> {
    let rows = draft.rows(table);
    let mut combinations =
        Vec::from_iter((0..1_u32 << parts.len()).filter(|set| (2..=5).contains(&set.count_ones())));
    combinations.sort_by_key(|set| set.count_ones());
    let columns =
        |set: u32| Vec::from_iter((0..parts.len()).filter(|at| set >> at & 1 == 1).map(|at| parts[at]));
    let prints = |columns: &[usize]| {
        let codes = Vec::from_iter(columns.iter().map(|&column| &draft.tables[table].ids(column).codes));
        let mix = |print: u64, code: u32| {
            (print.rotate_left(29) ^ u64::from(code)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        move |row: usize| codes.iter().fold(0, |print, codes| mix(print, codes[row]))
    };
    let starts_well = |columns: &Vec<usize>| {
        let (print, mut seen) = (prints(columns), HashSet::new());
        (0..rows.min(FIRST_ROWS)).filter(|&row| !seen.insert(print(row))).nth(most_repeats).is_none()
    };
    let holds = |columns: &Vec<usize>| {
        let mut all = Vec::from_iter((0..rows).map(prints(columns)));
        all.par_sort_unstable();
        all.windows(2).filter(|pair| pair[0] == pair[1]).count() <= most_repeats
    };
    combinations
        .into_iter()
        .map(columns)
        .filter(|_| rows > 1)
        .filter(starts_well)
        .take(MOST_TRIES)
        .find(holds)
}

/// The column of `child` that has the name of one of `parent`, or that is its time as well.
fn namesake(draft: &Draft, child: usize, parent: Place) -> Option<usize> {
    let (plan, profile) = (&draft.plans[child], draft.profile(parent));
    let is_same = |other: &super::Profile| {
        other.name.words == profile.name.words
            && !profile.name.is_nameless
            && (other.form == profile.form || other.may_hold_ids() && profile.may_hold_ids())
    };
    let named = plan
        .columns
        .iter()
        .position(is_same)
        .filter(|_| profile.may_hold_ids() || profile.form == Form::Date);
    named.or(plan.time.value.filter(|_| draft.plans[parent.table].time.value == Some(parent.column)))
}

/// Adds the reference from several columns of `child`, or from a date, to `parent`, if there is one.
fn refer(draft: &mut Draft, child: usize, parent: usize) {
    let plan = &draft.plans[parent];
    let namesake = |column: usize| namesake(draft, child, Place { table: parent, column });
    let is_linked = draft.plans[child].parents().any(|other| other == parent)
        || plan.parents().any(|other| other == child);
    let rows = draft.rows(parent);
    let key = if is_linked
        || !plan.key.is_open() && plan.key.value.len() < 2 && plan.time.value.as_slice() != plan.key.value
    {
        return;
    } else if !plan.key.is_open() {
        plan.key.value.clone()
    } else {
        let mut shared = Vec::from_iter((0..plan.columns.len()).filter(|&column| namesake(column).is_some()));
        shared.sort_by_key(|&column| !(plan.refers(column) || plan.time.value == Some(column)));
        shared.truncate(MOST_PARTS);
        // A calendar, or a price for each day.
        let is_daily = |time: &usize| {
            plan.arrows.is_empty()
                && shared.contains(time)
                && draft.tables[parent].ids(*time).distinct() == rows
        };
        let has_ids = shared.iter().any(|&column| plan.refers(column) || plan.time.value == Some(column))
            || shared.iter().filter(|&&column| plan.columns[column].name.mark > Mark::None).count() > 1;
        match plan.time.value.filter(is_daily) {
            Some(time) => vec![time],
            None if has_ids => unique(draft, parent, &shared, rows / 1_000).unwrap_or_default(),
            None => return,
        }
    };
    let Some(columns) =
        key.iter().map(|&column| namesake(column)).collect::<Option<Vec<_>>>().filter(|_| !key.is_empty())
    else {
        return;
    };
    let own = &draft.plans[child];
    let is_told =
        own.plain.iter().any(|plain| HashSet::<&usize>::from_iter(plain) == HashSet::from_iter(&columns));
    if is_told || own.arrows.iter().any(|arrow| arrow.columns == columns) {
        return;
    }
    let parents = draft.tables[child].follow(&columns, &draft.tables[parent].index(&key));
    let mut found = Vec::from_iter(parents.iter().filter(|&&row| row != NONE));
    let share = found.len() as f64 / parents.len().max(1) as f64;
    let (count, is_timed) = (
        found.len(),
        key.iter().any(|&column| {
            plan.time.value == Some(column) || plan.columns[column].name.has(Words("year season month week"))
        }),
    );
    found.par_sort_unstable();
    found.dedup();
    // People tag films that they also rate, yet a tag does not refer to a rating.
    if found.len() * 10 >= count * 9 || share < if is_timed { 0.5 } else { 0.99 } {
        return;
    }
    if plan.key.is_open() {
        draft.plans[parent].key =
            Decision::new(key.clone(), "others refer to it, and it tells the rows apart");
    }
    let evidence = "by its names and values".into();
    draft.plans[child].arrows.push(Arrow { columns, target: Target::Table(parent, key), evidence });
}
