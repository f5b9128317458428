//! Whether sources and targets are one kind of node, or have ids of their own.

use std::collections::HashSet;

use nettention_encoding::is_key_name;
use nettention_encoding::notes::{Choice, Note};

use super::evidence::{Circumstances, Evidence, Profile};
use crate::error::{refusal, shown};
use crate::named_table::NamedTable;
use crate::names::is_index_name;
use crate::words::{self, KEYS, Sense};
use crate::{ReadOptions, Result};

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

impl EndKinds {
    /// Whether people stand second, as in `book_id,user_id`. They are the ones who choose, and so the sources.
    pub(super) fn are_reversed(&self) -> bool {
        matches!(self, Self::Two([first, second]) if Sense::of(first) != Sense::Person && Sense::of(second) == Sense::Person)
    }
}

pub(super) fn choose(
    evidence: &Evidence,
    ends: [usize; 2],
    circumstances: Circumstances,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<EndKinds> {
    if let Some([first, second]) = circumstances.kinds {
        return Ok(if first == second {
            EndKinds::One(String::new())
        } else {
            EndKinds::Two([first, second].map(String::from))
        });
    }
    let [source, target] = ends.map(|at| &evidence.columns[at]);
    let groups = group(source).zip(group(target)).map(<[String; 2]>::from);
    let nouns = groups.clone().unwrap_or_else(|| [source.noun(), target.noun()]);
    let one = EndKinds::One(common_noun(&nouns, groups.is_some()));
    let stated = options.two_mode.or(circumstances.two_mode);
    if stated == Some(false) || options.wants_plain_view() {
        return Ok(one);
    }
    if let (Some(first), Some(second)) = (kind_column(evidence, source), kind_column(evidence, target)) {
        return Ok(EndKinds::Columns([first, second]));
    }
    if let Some(saved) = options.saved_decisions()
        && let Some(end_kinds) = &saved.end_kinds
    {
        let are_known = nouns[0] != nouns[1] && nouns.iter().all(|noun| saved.kinds.contains(noun));
        return Ok(EndKinds::Two(if are_known { nouns } else { end_kinds.clone() }));
    }
    if groups.is_some() && nouns[0] != nouns[1] {
        return Ok(EndKinds::Two(nouns));
    }
    let differ =
        nouns.iter().all(|noun| noun.starts_with(char::is_alphabetic) && Sense::of(noun) != Sense::Relative)
            && !nouns[0].split('_').any(|word| nouns[1].split('_').any(|other| other == word))
            && nouns.iter().all(|noun| noun.chars().count() > 2);
    let of_tables = || from_tables([source, target], differ.then_some(&nouns), circumstances, options);
    if stated == Some(true) {
        let plain = || ["source", "target"].map(String::from);
        return Ok(EndKinds::Two(if differ { nouns } else { of_tables().unwrap_or_else(plain) }));
    }
    // Equal names are one node, while equal numbers may be chance.
    let (shared, loops) = (source.shared_with(target), source.loops_with(target));
    if groups.is_some() || shared > 0 && !source.is_whole() || source.mutual_share_with(target) >= 0.7 {
        return Ok(one);
    }
    let senses = nouns.each_ref().map(|noun| Sense::of(noun));
    let are_keys = [source, target].iter().all(|end| end.names_nodes());
    let is_clear = match senses {
        [Sense::Person, Sense::Person] => loops > 0,
        [a, b] if a.is_entity() && b.is_entity() => true,
        _ => are_keys && (loops > 0 || shared == 0 && source.filled >= 8 || senses.contains(&Sense::Thing)),
    };
    let numbers = Numbering::of(evidence, ends);
    let is_likely = numbers.are_unlike(1.5) && !numbers.avoid_loops && (are_keys || loops > 0);
    let of_values =
        || (!evidence.is_named && numbers.are_of_ratings()).then(|| ["user", "item"].map(String::from));
    if let Some(kinds) =
        (differ && (is_clear || is_likely)).then(|| nouns.clone()).or_else(of_tables).or_else(of_values)
    {
        let [first, second] = kinds.each_ref().map(|kind| shown(kind));
        let said = format!("{first} and {second} are two kinds of node, each with ids of its own");
        notes.push(Note::statement(said).advise(ONE_MODE, "makes equal ids one node"));
        return Ok(EndKinds::Two(kinds));
    }
    let may_be_two =
        numbers.have_ratings && numbers.have_times || numbers.are_unlike(1.5) && source.filled >= 10;
    let are_unknown =
        differ && are_keys && senses != [Sense::Person; 2] && shared > 0 && !numbers.avoid_loops;
    if !evidence.is_named && numbers.meet_by_chance && may_be_two || are_unknown && !numbers.are_often_mutual
    {
        return Err(refusal!("a source and a target with the same number may be one node or two")
            .advise(TWO_MODE, "keeps them apart, as for users and items")
            .advise(ONE_MODE, "makes them one"));
    }
    let has_doubt = differ && (are_keys || loops > 0) || numbers.have_ratings && numbers.meet_by_chance;
    if shared > 0 && has_doubt && !numbers.avoid_loops {
        let note = Note::warning("a source and a target with the same number are read as one node");
        notes.push(note.advise(TWO_MODE, "keeps them apart, as for users and items"));
    }
    Ok(one)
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

/// What two columns of whole numbers show of whether they count the same things.
#[derive(Default)]
struct Numbering {
    /// The largest number of each, the smaller first, if both count from near the start.
    ranges: Option<[f64; 2]>,
    /// Whether some rows have equal ends, and no more than chance would give.
    meet_by_chance: bool,
    /// Whether none has, although chance would give several.
    avoid_loops: bool,
    are_often_mutual: bool,
    have_ratings: bool,
    have_times: bool,
}

impl Numbering {
    fn of(evidence: &Evidence, ends: [usize; 2]) -> Self {
        let [source, target] = ends.map(|at| &evidence.columns[at]);
        if !source.is_whole() || !target.is_whole() {
            return Self::default();
        }
        let others =
            || (0..evidence.columns.len()).filter(|at| !ends.contains(at)).map(|at| &evidence.columns[at]);
        let ranges = [source.largest().min(target.largest()), source.largest().max(target.largest())];
        let (loops, by_chance) = (source.loops_with(target) as f64, source.chance_loops_with(target));
        Self {
            ranges: (source.least().max(target.least()) <= 1.0 + ranges[0] / 100.0).then_some(ranges),
            meet_by_chance: loops > 0.0 && loops <= 3.0 * by_chance + 2.0 && loops * 10.0 >= by_chance,
            avoid_loops: loops == 0.0 && by_chance >= 4.0,
            are_often_mutual: source.mutual_share_with(target) >= 0.3,
            have_ratings: others().any(Profile::holds_ratings),
            have_times: others().any(Profile::holds_times),
        }
    }

    fn are_unlike(&self, factor: f64) -> bool {
        self.ranges.is_some_and(|[smaller, larger]| larger >= factor * smaller + 1.0)
    }

    /// Users, items and marks, as in MovieLens: nobody rates themselves, and there are not as many of each.
    fn are_of_ratings(&self) -> bool {
        let are_apart = self.meet_by_chance || self.have_times && !self.avoid_loops && !self.are_often_mutual;
        self.have_ratings && are_apart && self.are_unlike(1.1)
    }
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
