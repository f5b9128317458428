//! Whether sources and targets are one kind of node, or have ids of their own.

use std::collections::HashSet;

use nettention_encoding::is_key_name;
use nettention_encoding::notes::{Choice, Note};

use super::evidence::{Circumstances, Evidence, Profile};
use crate::ReadOptions;
use crate::error::shown;
use crate::named_table::NamedTable;
use crate::names::is_index_name;
use crate::words::{self, KEYS, Sense};

const TWO_MODE: [Choice; 1] = [Choice::Switch("two_mode", true)];
const ONE_MODE: [Choice; 1] = [Choice::Switch("two_mode", false)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EndKinds {
    /// With its name, which may be empty. It matters beside files with other kinds.
    One(String),
    Two([String; 2]),
    /// Each row has them in these columns.
    Columns([usize; 2]),
}

pub(super) fn choose(
    evidence: &Evidence,
    ends: [usize; 2],
    circumstances: Circumstances,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> EndKinds {
    let [source, target] = ends.map(|at| &evidence.columns[at]);
    let groups = group(source).zip(group(target)).map(<[String; 2]>::from);
    let nouns = groups.clone().unwrap_or_else(|| [source.noun(), target.noun()]);
    let one = EndKinds::One(common_noun(&nouns, groups.is_some()));
    let stated = options.two_mode.or(circumstances.two_mode);
    if stated == Some(false) || options.wants_plain_view() {
        return one;
    }
    if let (Some(first), Some(second)) = (kind_column(evidence, source), kind_column(evidence, target)) {
        return EndKinds::Columns([first, second]);
    }
    if let Some(saved) = options.saved_decisions()
        && let Some(end_kinds) = &saved.end_kinds
    {
        let are_known = nouns[0] != nouns[1] && nouns.iter().all(|noun| saved.kinds.contains(noun));
        return EndKinds::Two(if are_known { nouns } else { end_kinds.clone() });
    }
    if groups.is_some() && nouns[0] != nouns[1] {
        return EndKinds::Two(nouns);
    }
    let differ =
        nouns.iter().all(|noun| noun.starts_with(char::is_alphabetic) && Sense::of(noun) != Sense::Relative)
            && !nouns[0].split('_').any(|word| nouns[1].split('_').any(|other| other == word))
            && nouns.iter().all(|noun| noun.chars().count() > 2);
    let of_tables = || from_tables([source, target], differ.then_some(&nouns), circumstances, options);
    if stated == Some(true) {
        let plain = || ["source", "target"].map(String::from);
        return EndKinds::Two(if differ { nouns } else { of_tables().unwrap_or_else(plain) });
    }
    // Equal names are one node, while equal numbers may be chance.
    let (shared, loops) = (source.shared_with(target), source.loops_with(target));
    if groups.is_some() || shared > 0 && !source.is_whole() || source.is_mutual_with(target) {
        return one;
    }
    let senses = nouns.each_ref().map(|noun| Sense::of(noun));
    let are_keys = [source, target].iter().all(|end| end.names_nodes());
    let is_clear = match senses {
        [Sense::Person, Sense::Person] => loops > 0,
        [a, b] if a.is_entity() && b.is_entity() => true,
        _ => are_keys && (loops > 0 || shared == 0 && source.filled >= 8 || senses.contains(&Sense::Thing)),
    };
    if let Some(kinds) = (differ && is_clear).then(|| nouns.clone()).or_else(of_tables) {
        let [first, second] = kinds.each_ref().map(|kind| shown(kind));
        let said = format!("sources are {first} and targets {second}, each with ids of its own");
        let is_sure = words::are_things(&kinds) || shared == 0;
        notes.push(
            if is_sure { Note::statement(said) } else { Note::warning(said) }
                .advise(ONE_MODE, "makes equal ids one node"),
        );
        return EndKinds::Two(kinds);
    }
    if shared > 0 && (differ && (are_keys || loops > 0) || seem_numbered_apart(evidence, ends)) {
        let note = Note::warning("a source and a target with the same number are read as one node");
        notes.push(note.advise(TWO_MODE, "keeps them apart, as for users and items"));
    }
    one
}

/// `Player` for Neo4j's `:START_ID(Player)`.
fn group(end: &Profile) -> Option<String> {
    Some(end.name.split_once("_ID(")?.1.split_once(')')?.0.to_owned())
}

/// `user` for `user_id,friend_id` and for `user_1,user_2`.
fn common_noun(nouns: &[String; 2], are_groups: bool) -> String {
    let mut words = nouns.iter().flat_map(|noun| noun.split('_'));
    if are_groups { Some(&*nouns[0]) } else { words.find(|word| Sense::of(word).is_entity()) }
        .unwrap_or("")
        .into()
}

/// `x_type` beside `x_id`.
fn kind_column(evidence: &Evidence, end: &Profile) -> Option<usize> {
    let stem = |column: &Profile, also: &[&str]| {
        let is_idle = |word: &&String| {
            KEYS.has(word) || ["node", "entity"].contains(&&***word) || also.contains(&&***word)
        };
        Vec::from_iter(column.words.iter().filter(|word| !is_idle(word)).cloned())
    };
    let wanted = stem(end, &[]);
    evidence.columns.iter().position(|column| {
        let rest = stem(column, &["type", "kind", "ntype"]);
        !rest.is_empty() && rest == wanted && rest != stem(column, &[]) && column.filled > 0
    })
}

/// Signs of two numberings without a header to name them: ratings, or loops as rare as chance makes them between
/// ranges of unlike size.
fn seem_numbered_apart(evidence: &Evidence, ends: [usize; 2]) -> bool {
    let [source, target] = ends.map(|at| &evidence.columns[at]);
    let others =
        || (0..evidence.columns.len()).filter(|at| !ends.contains(at)).map(|at| &evidence.columns[at]);
    let (smaller, larger) = (source.largest().min(target.largest()), source.largest().max(target.largest()));
    let loops = source.loops_with(target) as f64;
    let has_chance_loops = loops > 0.0 && loops <= 3.0 * source.filled as f64 / larger.max(1.0) + 2.0;
    let has_ratings = others().any(Profile::holds_ratings);
    let are_unlike = larger >= 1.5 * smaller + 1.0
        && source.filled >= 10
        && source.least().max(target.least()) <= 1.0 + smaller / 100.0;
    source.is_whole()
        && target.is_whole()
        && (has_ratings && has_chance_loops
            || !evidence.is_named
                && (has_ratings && others().any(Profile::holds_times) || has_chance_loops && are_unlike))
}

/// The kinds, if the sources have one node table and the targets another.
fn from_tables(
    ends: [&Profile; 2],
    nouns: Option<&[String; 2]>,
    circumstances: Circumstances,
    options: &ReadOptions,
) -> Option<[String; 2]> {
    let of_file = |name: &str| words::noun(words::file_stem(name));
    let named = options.nodes.iter().filter(|path| Sense::of(&of_file(&path.to_string_lossy())).is_entity());
    if nouns.is_none() && named.count() < 2 {
        return None;
    }
    let keys = |input: &NamedTable| {
        let plain = || {
            input.table.columns().iter().filter(|column| column.is_scalar() && !is_index_name(&column.name))
        };
        let key = plain().find(|column| is_key_name(&column.name)).or_else(|| plain().next())?;
        let noun = Some(words::noun(&key.name))
            .filter(|noun| !noun.is_empty())
            .unwrap_or_else(|| of_file(&input.name));
        Some((noun, HashSet::<String>::from_iter((0..key.rows()).map(|row| key.cell(row).into_owned()))))
    };
    let tables: Vec<_> = circumstances.node_tables?().iter().filter_map(keys).collect();
    if let Some(nouns) = nouns {
        let has_table = |noun: &String| {
            tables.iter().any(|table| table.0.trim_end_matches('s') == noun.trim_end_matches('s'))
        };
        return nouns.iter().all(has_table).then(|| nouns.clone());
    }
    let [first, second] = &tables[..] else { return None };
    let fits = |order: &[&(String, HashSet<String>); 2]| {
        (0..2).all(|end| ends[end].distinct.is_subset(&order[end].1))
    };
    let differ = first.0 != second.0 && words::are_things(&[first.0.clone(), second.0.clone()]);
    [[first, second], [second, first]]
        .into_iter()
        .find(fits)
        .filter(|_| differ)
        .map(|order| order.map(|table| table.0.clone()))
}
