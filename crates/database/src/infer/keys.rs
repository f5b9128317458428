//! Keys of one column.

use std::collections::HashSet;

use rayon::prelude::*;

use super::columns::Form;
use super::names::{Mark, Name, Sense, Words};
use super::{Decision, Draft, Place, Target};

/// The first rows, in which a column must have few repeats to be looked at further.
const FIRST_ROWS: usize = 500;
/// What pandas, R and spreadsheets call a column of row numbers.
const ROW_NUMBERS: Words = Words("unnamed index idx rownames row rowid column");

/// A column whose ids tell its table's rows apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub column: usize,
    pub claim: Claim,
}

/// How much speaks for a column being the key, besides its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    None,
    /// Its name has a word such as `id`.
    Marked,
    /// It comes first.
    First,
    /// It is called `id`, or after its table, or was declared.
    Own,
}

pub(super) fn find_candidates(draft: &mut Draft) {
    let places = Vec::from_iter(draft.places());
    let found: Vec<_> =
        places.into_par_iter().filter_map(|place| Some((place, claim(draft, place)?))).collect();
    for (Place { table, column }, claim) in found {
        draft.plans[table].candidates.push(Candidate { column, claim });
    }
    for plan in &mut draft.plans {
        let rank = |candidate: &Candidate| {
            (plan.key.value == [candidate.column], candidate.claim, plan.columns[candidate.column].name.mark)
        };
        plan.candidates.sort_by_key(|candidate| std::cmp::Reverse(rank(candidate)));
    }
}

/// Whether a column is named after its table, as `customer_id` of `customers` is.
pub(super) fn is_named_after_table(draft: &Draft, place: Place) -> bool {
    let (name, table) = (&draft.profile(place).name, &draft.plans[place.table].name);
    // `emp_no` in `dept_emp` is that of `employees`.
    let is_other = |other: &Name| !other.is_about(table) && (name.is_about(other) || name.abbreviates(other));
    let names_other = || draft.plans.iter().any(|other| is_other(&other.name));
    name.is_about(table)
        || (name.abbreviates(table) || table.qualifies(name) || table.abbreviates(name)) && !names_other()
}

fn is_row_number(draft: &Draft, place: Place) -> bool {
    let (profile, rows) = (draft.profile(place), draft.rows(place.table));
    let is_named =
        profile.name.words.iter().all(|word| ROW_NUMBERS.has(word) || word.starts_with(char::is_numeric));
    let rises = |numbers: &[i64]| numbers.len() == rows && numbers.is_sorted();
    place.column == 0
        && is_named
        && !profile.name.is_nameless
        && profile.form == Form::Whole
        && draft.ids(place).numbers().is_some_and(rises)
}

fn claim(draft: &Draft, place: Place) -> Option<Claim> {
    let (plan, profile, rows) = (&draft.plans[place.table], draft.profile(place), draft.rows(place.table));
    let name = &profile.name;
    if plan.key.value == [place.column] {
        return Some(Claim::Own);
    }
    let is_end = || plan.columns.iter().any(|other| name.pairs_with(&other.name)) && name.kind.is_empty();
    if !(profile.may_hold_ids() || rows == 0)
        || !plan.key.is_open() && plan.key.value.is_empty()
        || name.is_measure
    {
        return None;
    }
    let first = (0..plan.columns.len()).find(|&column| !is_row_number(draft, Place { column, ..place }));
    let is_first = first == Some(place.column);
    let claim = match name.mark {
        Mark::Strong if name.noun.is_empty() => Claim::Own,
        mark if (mark > Mark::None || is_first) && is_named_after_table(draft, place) => Claim::Own,
        _ if name.is_relative && !is_first || is_end() => return None,
        _ if is_first => Claim::First,
        Mark::None => Claim::None,
        _ if is_row_number(draft, place) => Claim::None,
        _ => Claim::Marked,
    };
    // A key that is named so may have a few blanks and repeats, which are then reported.
    let is_enough = |distinct: usize, rows: usize| match claim {
        Claim::Own => distinct * 10 >= rows * 9 || rows > 3 && distinct + 1 >= rows && name.noun.is_empty(),
        Claim::First if profile.form == Form::Text || name.mark > Mark::None => distinct * 100 >= rows * 99,
        _ => distinct == rows,
    };
    if claim < Claim::Own {
        let (column, first_rows) = (draft.column(place), rows.min(FIRST_ROWS));
        let distinct = HashSet::<_>::from_iter((0..first_rows).map(|row| column.cell(row))).len();
        if rows == 0 || distinct * 10 < first_rows * 9 || !is_enough(profile.filled, rows) {
            return None;
        }
    }
    is_enough(draft.ids(place).distinct(), rows).then_some(claim)
}

/// Takes the candidate that most columns refer to, or else one that its name and place speak for.
pub(super) fn choose(draft: &mut Draft) {
    let targets = draft.plans.iter().flat_map(|plan| &plan.arrows).map(|arrow| arrow.target.clone());
    let targets = Vec::from_iter(targets);
    for table in 0..draft.plans.len() {
        let plan = &draft.plans[table];
        let uses = |candidate: &Candidate| {
            let is_it = |target: &&Target| match target {
                Target::Table(parent, key) => {
                    *parent == table
                        && (*key == [candidate.column]
                            || key.is_empty() && candidate.column == plan.candidates[0].column)
                }
                Target::Implied(_) => false,
            };
            targets.iter().filter(is_it).count()
        };
        let stands_alone = |candidate: &&Candidate| {
            let (place, profile) =
                (Place { table, column: candidate.column }, &plan.columns[candidate.column]);
            let counts_rows = || {
                draft
                    .ids(place)
                    .numbers()
                    .is_some_and(|numbers| numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]))
            };
            // In a short table that links two others, an id may well not repeat.
            let is_by_chance =
                plan.refers(candidate.column) && plan.arrows.len() > 1 && draft.rows(table) < 30;
            plan.time.value != Some(candidate.column)
                && match candidate.claim {
                    Claim::Own => true,
                    _ if is_by_chance => false,
                    Claim::First => {
                        profile.form == Form::Text
                            || profile.name.mark > Mark::None
                            || profile.name.sense.is_entity()
                            || plan.refers(candidate.column)
                            || counts_rows()
                    }
                    Claim::Marked => {
                        profile.name.mark == Mark::Strong && profile.name.sense != Sense::Category
                    }
                    Claim::None => false,
                }
        };
        let most_used = plan
            .candidates
            .iter()
            .rev()
            .max_by_key(|candidate| uses(candidate))
            .filter(|best| uses(best) > 0);
        let Some(&best) =
            most_used.or(plan.candidates.iter().find(stands_alone)).filter(|_| plan.key.is_open())
        else {
            continue;
        };
        let is_unique = draft.ids(Place { table, column: best.column }).distinct() == draft.rows(table);
        let reason = match best.claim {
            Claim::Own => "by its name",
            _ if most_used.is_some() => "others refer to it",
            Claim::First => "it comes first",
            _ => "by its name",
        };
        let values = if is_unique { "no two rows share it" } else { "few rows share it" };
        draft.plans[table].key = Decision::new(vec![best.column], format!("{reason}, and {values}"));
    }
}

/// The row numbers of an export say nothing about a row, but for its place in the file.
pub(super) fn ignore_row_numbers(draft: &mut Draft) {
    for place in Vec::from_iter(draft.places()) {
        let (plan, column) = (&draft.plans[place.table], place.column);
        let is_used =
            plan.key.value.contains(&column) || plan.time.value == Some(column) || plan.refers(column);
        // Parquet has pandas' index last.
        let is_index =
            draft.column(place).name == "__index_level_0__" && plan.columns[column].form == Form::Whole;
        if plan.columns.len() > 1 && !is_used && (is_index || is_row_number(draft, place)) {
            draft.plans[place.table].ignored.push(column);
        }
    }
}
