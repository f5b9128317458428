//! Ids that have no table of their own, and the columns that hold the same kind of them.

use nettention_table::find_name;
use rayon::prelude::*;

use super::columns::{Form, spaced};
use super::keys::{Claim, is_named_after_table};
use super::names::{Mark, Sense, Words};
use super::{Arrow, Corrections, Draft, Place, Target, told};
use crate::NONE;

/// Fewer different values are categories, unless the name says that they are ids of something.
const MANY: usize = 25;
/// The share of the smaller column's ids that another must hold, where the names do not say that they are alike.
const COMMON: f64 = 0.2;
/// The share of repeats from which a column holds ids of other things than its rows. Under the name `id`, few suffice.
const OFTEN: f64 = 0.1;
const SOMETIMES: f64 = 0.01;

pub(super) fn find(draft: &mut Draft) {
    let is_open = |place: &Place| {
        draft.plans[place.table].may_refer(place.column) && draft.profile(*place).may_hold_ids()
    };
    let places = Vec::from_iter(draft.places().filter(is_open));
    let members: Vec<(Place, Option<&str>)> =
        places.into_par_iter().filter_map(|place| membership(draft, place)).collect();
    let pairs = |at: usize| {
        Vec::from_iter((0..at).filter(|&other| {
            (members[at].1.is_some() || members[other].1.is_some())
                && are_alike(draft, members[at].0, members[other].0)
        }))
    };
    let alike: Vec<Vec<usize>> = (0..members.len()).into_par_iter().map(pairs).collect();
    let mut groups = Vec::from_iter(0..members.len());
    for (at, others) in alike.into_iter().enumerate() {
        for other in others {
            let (kept, merged) = (groups[at].min(groups[other]), groups[at].max(groups[other]));
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    for group in 0..members.len() {
        let group =
            Vec::from_iter(members.iter().zip(&groups).filter(|pair| *pair.1 == group).map(|pair| *pair.0));
        if let Some(reason) = group.iter().find_map(|member| member.1) {
            let places = Vec::from_iter(group.iter().map(|member| member.0));
            imply(draft, &places, reason);
        }
    }
}

/// `None` for a column that holds no ids. With a reason if it makes an implied table; without, it may join one.
fn membership(draft: &Draft, place: Place) -> Option<(Place, Option<&'static str>)> {
    let (plan, profile) = (&draft.plans[place.table], draft.profile(place));
    let (name, is_text) = (&profile.name, profile.form == Form::Text);
    let is_paired = plan.columns.iter().any(|other| name.pairs_with(&other.name) && other.may_hold_ids());
    let is_named = name.mark > Mark::None || name.sense.is_entity() || name.is_relative;
    let is_time = plan.time.value == Some(place.column) || name.has(Words("date time timestamp"));
    if name.sense == Sense::Category || name.is_measure || is_time || !(is_paired || is_named || is_text) {
        return None;
    }
    let (ids, column) = (draft.ids(place), draft.column(place));
    let is_code = || {
        let is_code = |code| {
            let cell = column.cell(ids.firsts[code] as usize);
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
            cell.len() >= 3 && cell.chars().all(is_plain) && cell.contains(char::is_numeric)
                || cell.contains('@') && !cell.contains(' ')
        };
        is_text
            && spaced(ids.distinct(), 100).filter(|&code| is_code(code)).count() * 10
                >= ids.distinct().min(100) * 9
    };
    if !(is_paired || is_named || is_code()) || ids.distinct() < 2 || counts_within(draft, place).is_some() {
        return None;
    }
    let (is_many, repeats) = (ids.distinct() >= MANY, draft.repeats(place) > OFTEN);
    let is_key = plan
        .candidates
        .iter()
        .any(|candidate| candidate.column == place.column && candidate.claim >= Claim::First);
    // `customer_name` beside `customer_id` holds no further ids, `stock` may be an amount, and `member` yes or no.
    let is_entity = name.sense.is_entity() && {
        let is_marked_twin =
            |other: &super::Profile| other.name.mark > name.mark && other.name.is_about(name);
        !plan.columns.iter().any(is_marked_twin)
            && (name.mark > Mark::None
                || name.noun.len() == 1 && !name.has(Words("stock order")) && ids.distinct() > 3)
    };
    // `user_email` beside `user_id`, but not `user_session`.
    let is_twin = |column: usize| {
        let other = &plan.columns[column].name;
        other.mark == Mark::Strong
            && other.noun.first() == name.noun.first()
            && ids.distinct() * 10 <= draft.ids(Place { column, ..place }).distinct() * 11
    };
    let reason = match name.mark {
        _ if is_paired
            && (is_many || name.mark > Mark::None || name.kind.is_empty() && ids.distinct() > 2) =>
        {
            "by its name"
        }
        _ if is_key => return Some((place, None)),
        Mark::Strong if draft.repeats(place) > SOMETIMES => "by its name",
        _ if is_entity && repeats => "by its name",
        Mark::Weak if repeats && is_many && !name.noun.is_empty() && !draft.is_small(place) => "by its name",
        _ if repeats && ids.distinct() >= 2 * MANY && is_code() && !(0..plan.columns.len()).any(is_twin) => {
            "its values are codes that repeat"
        }
        _ => return Some((place, None)),
    };
    Some((place, Some(reason)))
}

/// The column within whose ids this one counts 1, 2, 3, as the lines of an order do.
pub(super) fn counts_within(draft: &Draft, place: Place) -> Option<usize> {
    let (plan, profile) = (&draft.plans[place.table], draft.profile(place));
    let is_counter = profile.name.mark == Mark::Weak
        || profile.name.has(Words("line seq sequence sequential position pos ordering"));
    if profile.form != Form::Whole || !is_counter && !is_named_after_table(draft, place) {
        return None;
    }
    let ids = draft.ids(place);
    let numbers = ids.numbers()?;
    let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
    if !(0..=1).contains(&least) || most as usize > 2 * numbers.len() || draft.repeats(place) <= SOMETIMES {
        return None;
    }
    let counts_in = |&column: &usize| {
        let owners = draft.ids(Place { column, ..place });
        let (mut groups, mut fitting) = (vec![(0, 0); owners.distinct()], 0);
        for (&owner, &code) in
            owners.codes.iter().zip(&ids.codes).filter(|pair| *pair.0 != NONE && *pair.1 != NONE)
        {
            let (rows, sum) = &mut groups[owner as usize];
            (*rows, *sum) = (*rows + 1, *sum + numbers[code as usize] - least);
        }
        groups
            .iter()
            .for_each(|&(rows, sum): &(i64, i64)| fitting += usize::from(sum == rows * (rows - 1) / 2));
        fitting * 10 >= groups.len() * 9
    };
    let may_own = |&column: &usize| {
        let other = &plan.columns[column];
        column != place.column
            && other.may_hold_ids()
            && (other.name.mark > Mark::None || plan.refers(column))
    };
    (0..plan.columns.len()).filter(may_own).find(counts_in)
}

/// Whether two columns hold ids of one kind.
fn are_alike(draft: &Draft, a: Place, b: Place) -> bool {
    let (a, b) = if draft.ids(a).distinct() <= draft.ids(b).distinct() { (a, b) } else { (b, a) };
    let (first, second, is_one_table) = (&draft.profile(a).name, &draft.profile(b).name, a.table == b.table);
    let is_text = draft.ids(a).numbers().is_none() && draft.ids(b).numbers().is_none();
    let is_paired = is_one_table && first.pairs_with(second);
    let are_namesakes = !is_one_table && first.words == second.words && !first.noun.is_empty()
        || first.mark == second.mark
            && (first.qualifies(second)
                || second.qualifies(first)
                || !first.kind.is_empty() && first.kind == second.kind);
    // `friend_id` beside `user_id`.
    let is_kin = |one: &super::Name, other: &super::Name| {
        (one.is_relative || one.has(Words("friend follower followee followed following")))
            && matches!(other.sense, Sense::Person | Sense::Customer)
    };
    let are_kin = is_one_table && (is_kin(first, second) || is_kin(second, first));
    if !(is_paired || are_namesakes || are_kin)
        && (draft.ids(a).distinct() < 5 || draft.is_small(a) || draft.glance(a, b) == 0.0)
    {
        return false;
    }
    let overlap = draft.overlap(a, b);
    let is_copy = || {
        is_one_table
            && spaced(draft.rows(a.table), 100)
                .all(|row| draft.column(a).cell(row) == draft.column(b).cell(row))
    };
    if is_paired {
        overlap.share > 0.0 || is_text && first.kind.len() + second.kind.len() > 0
    } else if are_namesakes && !is_one_table {
        overlap.share > 0.0
    } else {
        overlap.share >= COMMON && (are_namesakes || are_kin || overlap.is_telling()) && !is_copy()
    }
}

/// Makes some columns refer to one new table.
fn imply(draft: &mut Draft, places: &[Place], reason: &str) -> String {
    let name = table_name(draft, places);
    for &place in places {
        let others =
            places.iter().filter(|other| **other != place).map(|&other| match other.table == place.table {
                true => draft.column(other).name.clone(),
                false => draft.title(other),
            });
        let others = Vec::from_iter(others.take(3)).join(", ");
        let evidence =
            if others.is_empty() { reason.into() } else { format!("the same kind of id as {others}") };
        let plan = &mut draft.plans[place.table];
        plan.arrows.retain(|arrow| arrow.columns != [place.column]);
        plan.arrows.push(Arrow {
            columns: vec![place.column],
            target: Target::Implied(name.clone()),
            evidence,
        });
    }
    name
}

/// The plainest of the columns' names, or both of two ends, unless a table has that name.
fn table_name(draft: &Draft, places: &[Place]) -> String {
    let written = |place: &Place| draft.column(*place).name.clone();
    let is_end = |place: &&Place| {
        places.iter().any(|other| draft.profile(**place).name.pairs_with(&draft.profile(*other).name))
    };
    let plainness = |place: &&Place| {
        let name = &draft.profile(**place).name;
        (name.noun.is_empty(), name.is_relative || name.sense == Sense::Actor, name.words.len())
    };
    let name = match places.iter().filter(|place| !is_end(place)).min_by_key(plainness) {
        Some(place) => written(place),
        None => Vec::from_iter(places.iter().take(2).map(written)).join("_or_"),
    };
    let implied = draft.plans.iter().flat_map(|plan| &plan.arrows).filter_map(|arrow| match &arrow.target {
        Target::Implied(name) => Some(&**name),
        Target::Table(..) => None,
    });
    let taken = Vec::from_iter(draft.tables.iter().map(|table| &*table.name).chain(implied));
    let later = (2..).map(|number| format!("{name}_{number}"));
    let mut tries =
        [name.clone(), format!("{}_{name}", draft.tables[places[0].table].name)].into_iter().chain(later);
    tries
        .find(|name| find_name(taken.iter().copied(), name).is_none())
        .expect("there are more numbers than tables")
}

/// Makes ids of the columns that a question names, and gives each id of an entity a row.
pub(super) fn cover(draft: &mut Draft, corrections: &Corrections) {
    let entities = corrections.entities.iter().map(|text| (text, true));
    for (text, wants_all) in entities.chain(corrections.ids.iter().map(|text| (text, false))) {
        if find_name(draft.tables.iter().map(|table| &*table.name), text).is_some() {
            continue;
        }
        let Ok(found) = told::columns_named(&draft.tables, text) else { continue };
        let places = found
            .iter()
            .filter(|found| found.1.len() == 1)
            .map(|found| Place { table: found.0, column: found.1[0] });
        let mut loose = Vec::new();
        for place in places.filter(|place| draft.column(*place).is_scalar()).collect::<Vec<_>>() {
            let plan = &draft.plans[place.table];
            match plan
                .arrows
                .iter()
                .find(|arrow| arrow.columns == [place.column])
                .map(|arrow| arrow.target.clone())
            {
                Some(Target::Table(table, key)) if wants_all => widen(draft, place, table, &key),
                None if plan.key.value != [place.column] && !plan.ignored.contains(&place.column) => {
                    loose.push(place)
                }
                _ => {}
            }
        }
        if !loose.is_empty() {
            imply(draft, &loose, "the question is about it");
        }
    }
}

/// If a table lacks some of a column's ids, all that refer to it refer to an implied table, which it then describes.
fn widen(draft: &mut Draft, place: Place, table: usize, key: &[usize]) {
    let own = &draft.plans[table].key.value;
    let (&[column], true) = (&own[..], key.is_empty() || key == own) else { return };
    let (key, ids) = (Place { table, column }, draft.ids(place));
    if (0..ids.distinct()).all(|code| draft.ids(key).find_from(draft.column(place), ids, code).is_some()) {
        return;
    }
    let refers = |other: &Place| {
        let is_it = |arrow: &Arrow| matches!(&arrow.target, Target::Table(parent, to) if *parent == table && (to.is_empty() || *to == [column]));
        draft.plans[other.table].arrows.iter().any(|arrow| arrow.columns == [other.column] && is_it(arrow))
    };
    let places = Vec::from_iter(draft.places().filter(refers).chain([key]));
    imply(draft, &places, "");
}
