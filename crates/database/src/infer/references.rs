//! References of one column to a table, by names and values together.

use nettention_events::notes::Choice;
use nettention_events::{listed, refusal};
use rayon::prelude::*;

use super::columns::{Form, Overlap};
use super::keys::{Candidate, Claim, is_named_after_table};
use super::names::{Mark, Sense, Words};
use super::{Arrow, Draft, Place, Target};
use crate::Error;

/// The share of a column's ids that a table must hold, where the names leave doubt.
const NEARLY_ALL: f64 = 0.9;

/// What speaks for a reference besides its values, from the weakest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    None,
    /// `author_id` for `users`, `ReportsTo`, or `source` beside `target`, with how well the kinds fit.
    Role(u8),
    /// `customer`, without a word such as `id`.
    Unmarked,
    /// `OwnerUserId`, with the number of words that name the table.
    Qualified(usize),
    /// `customer_id`
    Named,
}

#[derive(Clone, Copy)]
struct Match {
    key: Place,
    claim: Claim,
    sign: Sign,
    overlap: Overlap,
}

pub(super) fn find(draft: &mut Draft) -> Result<(), Error> {
    let is_open = |place: &Place| {
        let profile = draft.profile(*place);
        draft.plans[place.table].may_refer(place.column)
            && (profile.may_hold_ids() || profile.form == Form::Blank)
    };
    let places = Vec::from_iter(draft.places().filter(is_open));
    let mut found: Vec<(Place, Vec<Match>)> =
        places.into_par_iter().map(|place| (place, matches(draft, place))).collect();
    // A table that only adds columns to another is known to do so before any third has to choose between them. And a
    // column that is sure of its table comes before the copies of that table's other columns.
    found.sort_by_key(|(place, matches)| {
        (
            candidate(draft, *place).is_none(),
            std::cmp::Reverse(matches.iter().map(|found| (found.sign, found.claim)).max()),
        )
    });
    for (place, mut matches) in found {
        let own = &draft.plans[place.table];
        matches.retain(|found| {
            let is_other_key = |arrow: &Arrow| match &arrow.target {
                Target::Table(table, key) => {
                    *table == found.key.table
                        && *key != [found.key.column]
                        && (found.claim < Claim::Own || !key.is_empty())
                }
                Target::Implied(_) => false,
            };
            !own.arrows.iter().any(is_other_key)
                || found.sign >= Sign::Qualified(0) && draft.profile(place).name.mark == Mark::Strong
        });
        if let Some(found) = best(draft, place, matches)? {
            let evidence = match found.sign {
                _ if found.overlap.tried == 0 => "by its name alone",
                Sign::None => "by its values",
                Sign::Role(_) => "by its values and the sense of its name",
                _ => "by its name and values",
            };
            let target = Target::Table(found.key.table, vec![found.key.column]);
            draft.plans[place.table].arrows.push(Arrow {
                columns: vec![place.column],
                target,
                evidence: evidence.into(),
            });
        }
    }
    Ok(())
}

fn candidate(draft: &Draft, place: Place) -> Option<&Candidate> {
    draft.plans[place.table].candidates.iter().find(|candidate| candidate.column == place.column)
}

/// Every key that a column could refer to.
fn matches(draft: &Draft, place: Place) -> Vec<Match> {
    let mut found = Vec::new();
    for (table, plan) in draft.plans.iter().enumerate() {
        for (rank, &Candidate { column, claim }) in plan.candidates.iter().enumerate() {
            let key = Place { table, column };
            let is_named = || plan.columns[column].name.is_about(&plan.name);
            let is_main = rank == 0 && (claim > Claim::None || is_named()) || claim >= Claim::First;
            let Some(sign) = sign(draft, place, key, is_main).filter(|_| key != place) else { continue };
            if sign == Sign::None && draft.is_small(place)
                || sign < Sign::Unmarked && draft.glance(place, key) < 0.5
            {
                continue;
            }
            let candidate = Match { key, claim, sign, overlap: draft.overlap(place, key) };
            if is_borne_out(draft, place, &candidate) && !is_the_owner(draft, place, &candidate) {
                found.push(candidate);
            }
        }
    }
    found
}

/// What the names say. `None` if they, or the forms of the values, rule the reference out.
fn sign(draft: &Draft, place: Place, key: Place, is_main: bool) -> Option<Sign> {
    let (profile, key_profile) = (draft.profile(place), draft.profile(key));
    let (name, key_name, table) = (&profile.name, &key_profile.name, &draft.plans[key.table].name);
    let (is_marked, is_self) = (name.mark > Mark::None, place.table == key.table);
    let own_claim = candidate(draft, place).map(|candidate| candidate.claim);
    let is_own_key = own_claim == Some(Claim::Own) || own_claim == Some(Claim::First) && is_marked;
    let is_same = name.words == key_name.words && !name.words.is_empty()
        || is_marked && name.mark == key_name.mark && name.is_about(key_name);
    let is_generic = name.is_generic;
    let is_keylike = is_main || key_name.mark > Mark::None;
    // `city` may hold the names in `cities`, as well as their keys.
    let is_its_name = profile.form == Form::Text && key_name.words.last().is_some_and(|word| word == "name");
    let qualified = [table, key_name]
        .into_iter()
        .filter(|other| name.qualifies(other))
        .map(|other| other.noun.len())
        .max();
    let abbreviates = name.abbreviates(table) && !is_named_after_table(draft, place);
    let is_paired = || draft.plans[place.table].columns.iter().any(|other| name.pairs_with(&other.name));
    if name.is_measure && profile.form != Form::Text {
        return None;
    }
    Some(match qualified {
        _ if !is_self && is_marked && (is_same && !is_generic || is_keylike && name.is_about(table)) => {
            Sign::Named
        }
        Some(words) if is_marked && is_keylike && !is_own_key && !(is_self && name.is_about(table)) => {
            Sign::Qualified(words)
        }
        _ if is_marked && is_main && !is_self && !is_own_key && abbreviates => Sign::Qualified(0),
        _ if profile.form == Form::Blank => return None,
        // Several rows for each `id`, beside a table that has one.
        _ if is_same
            && is_main
            && !is_self
            && own_claim.is_none()
            && (!is_generic || name.mark == Mark::Strong) =>
        {
            Sign::Unmarked
        }
        Some(_) if (is_keylike || is_its_name) && !is_own_key && !(is_self && name.is_about(table)) => {
            Sign::Unmarked
        }
        _ if is_main && !is_own_key && name.is_relative && is_self && name.kind.len() <= 2 => Sign::Role(3),
        _ if is_main
            && !is_own_key
            && (is_marked || name.noun.len() <= 2)
            && name.sense.fit(table.sense) > 0
            && !is_self =>
        {
            Sign::Role(name.sense.fit(table.sense))
        }
        _ if is_main
            && !is_self
            && (name.kind.is_empty() || name.has(Words("node vertex")))
            && is_paired() =>
        {
            Sign::Role(0)
        }
        // `ShipVia` for `shippers`.
        _ if is_main
            && name.has(Words("via by"))
            && name.noun[0].len() >= 4
            && table.noun.concat().starts_with(&name.noun[0]) =>
        {
            Sign::Role(2)
        }
        _ if is_keylike
            && (profile.form == Form::Text
                || (is_same || is_marked && !is_own_key) && name.sense != Sense::Category
                || name.is_nameless && own_claim.is_none()) =>
        {
            Sign::None
        }
        _ => return None,
    })
}

/// Whether the values say enough, beside what the names say.
fn is_borne_out(draft: &Draft, place: Place, found: &Match) -> bool {
    let (Match { key, sign, overlap, .. }, ids) = (*found, draft.ids(place));
    let (mark, key_mark) = (draft.profile(place).name.mark, draft.profile(key).name.mark);
    let is_text = ids.numbers().is_none();
    let spreads = || overlap.is_telling() || draft.spreads_over(place, key);
    if place.table == key.table {
        let (cells, keys) = (draft.column(place), draft.column(key));
        let copies = super::columns::spaced(cells.rows(), 100)
            .filter(|&row| cells.cell(row) == keys.cell(row))
            .count();
        if copies * 10 > cells.rows().min(100) * 9 {
            return false;
        }
    }
    match sign {
        Sign::Named | Sign::Qualified(_) if overlap.tried == 0 => {
            mark == Mark::Strong && found.claim >= Claim::First
        }
        // `order_number` may count a customer's orders.
        Sign::Named | Sign::Qualified(_) if mark == Mark::Weak && key_mark != mark => {
            overlap.share >= 0.5 && spreads()
        }
        Sign::Named => overlap.share > 0.0,
        Sign::Qualified(_) => overlap.share >= 0.5,
        Sign::Unmarked if is_text => overlap.share >= 0.5,
        Sign::Unmarked => {
            (overlap.share >= 0.75 || overlap.share >= 0.5 && overlap.is_telling()) && spreads()
        }
        Sign::Role(_) if is_text => overlap.share >= 0.5 && overlap.tried > 1 || overlap.share == 1.0,
        Sign::Role(3) => overlap.share >= 0.75,
        Sign::Role(_) => overlap.share >= NEARLY_ALL && spreads(),
        Sign::None if is_text => {
            let letters = |code: usize| {
                draft
                    .column(place)
                    .cell(ids.firsts[code] as usize)
                    .chars()
                    .filter(|c| c.is_alphabetic())
                    .count()
            };
            let is_short = (0..ids.distinct().min(20))
                .all(|code| draft.column(place).cell(ids.firsts[code] as usize).len() < 2);
            let is_numerals = (0..ids.distinct().min(20)).filter(|&code| letters(code) == 0).count() * 2
                > ids.distinct().min(20)
                && draft.profile(key).form == Form::Whole;
            let least = if overlap.tried >= 20 { 0.5 } else { NEARLY_ALL };
            overlap.tried >= 3 && overlap.share >= least && !is_short && !is_numerals
        }
        Sign::None => {
            let is_nameless = draft.profile(place).name.is_nameless;
            overlap.tried >= 5
                && overlap.share >= NEARLY_ALL
                && (overlap.is_telling() || is_nameless && draft.spans(place, key))
        }
    }
}

/// Where two tables have one row for each of the same ids, the one that they belong to does not refer to the other.
fn is_the_owner(draft: &Draft, place: Place, found: &Match) -> bool {
    let standing = |place: Place, claim: Claim| {
        let is_named = draft.profile(place).name.is_about(&draft.plans[place.table].name);
        let is_declared = draft.plans[place.table].key.value == [place.column]
            && !draft.plans[place.table].refers(place.column);
        let is_main = draft.plans[place.table].candidates[0].column == place.column;
        (
            is_named,
            is_main,
            draft.ids(place).distinct() == draft.rows(place.table),
            claim,
            is_declared,
            draft.ids(place).distinct(),
            draft.plans[place.table].columns.len(),
            std::cmp::Reverse(place),
        )
    };
    candidate(draft, place).is_some_and(|own| standing(place, own.claim) > standing(found.key, found.claim))
}

/// The one match that is clearly the best, unless its table holds under half of the ids.
fn best(draft: &Draft, place: Place, mut matches: Vec<Match>) -> Result<Option<Match>, Error> {
    // A key that refers on only passes for the table that it refers to.
    let tables = Vec::from_iter(matches.iter().map(|found| found.key.table));
    matches.retain(|found| {
        let leads_to_rival = |arrow: &Arrow| {
            arrow.columns == [found.key.column] && matches!(arrow.target, Target::Table(table, _) if table != found.key.table && tables.contains(&table))
        };
        !draft.plans[found.key.table].arrows.iter().any(leads_to_rival)
    });
    let rank = |found: &Match| {
        let is_named = draft.profile(place).name.is_about(&draft.plans[found.key.table].name);
        (found.sign, found.overlap.share >= 0.5 || found.overlap.tried == 0, is_named, found.claim)
    };
    let top = matches.iter().map(rank).max();
    matches.retain(|found| Some(rank(found)) == top);
    let most = matches.iter().map(|found| found.overlap.share).fold(0.0, f64::max);
    matches.retain(|found| found.overlap.share >= most - 0.02);
    // Of keys that hold the same ids, a much longer one is the less likely to have given them.
    let fewest = matches.iter().map(|found| draft.ids(found.key).distinct()).min().unwrap_or(0);
    matches.retain(|found| draft.ids(found.key).distinct() * 4 <= fewest * 5);
    matches.dedup_by_key(|found| found.key.table);
    match matches[..] {
        [] => Ok(None),
        [found, ..] if found.overlap.share < 0.5 && found.overlap.tried > 0 => Ok(None),
        [found] => Ok(Some(found)),
        // Nothing is lost by a blank column, and a unique one only joins tables that hold the same ids.
        [found, ..] if found.overlap.tried == 0 || candidate(draft, place).is_some() => Ok(Some(found)),
        _ => {
            let (title, names) =
                (draft.title(place), matches.iter().map(|found| &draft.tables[found.key.table].name));
            let mut refusal =
                refusal!("the ids of {title} fit the tables {} equally well", listed(names.clone()));
            for name in names {
                refusal = refusal
                    .advise([Choice::Text("refer", format!("{title}={name}"))], format_args!("takes {name}"));
            }
            Err(refusal.advise([Choice::Text("refer", format!("{title}=none"))], "takes neither").into())
        }
    }
}
