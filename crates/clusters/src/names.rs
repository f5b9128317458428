//! A few words for each cluster, which fit most of its members.

use std::cmp::Reverse;
use std::collections::HashSet;

use nettention_graph::Graph;

use crate::habits::{Habits, rank};
use crate::{Cluster, Mark, Relation};

/// A name takes no further mark once it has this many characters.
const NAME_LENGTH: usize = 24;
const MOST_PARTS: usize = 3;
/// The best linked members that are tried as its hub.
const HUBS: usize = 20;
/// The ranks from which a group's median counts as middling, high and very high.
const LEVELS: [f64; 3] = [0.38, 0.62, 0.9];

/// What a cluster can be named by, beside its marks.
pub struct Naming {
    /// Such as "buys often, spends little, last seen recently", if habits formed it.
    pub habits: Option<String>,
    /// Such as "around NASA".
    pub hub: String,
}

/// Each habit in words, by the median of the members at `positions`. So each holds for at least half of them.
pub fn habits_in_words(habits: &Habits, sorted: &[Vec<f64>], positions: &[usize]) -> String {
    let phrases = habits.each.iter().zip(sorted).map(|(habit, sorted)| {
        let mut own = Vec::from_iter(positions.iter().map(|&at| habit.values[at]));
        let median = *own.select_nth_unstable_by(positions.len() / 2, f64::total_cmp).1;
        // The lowest value is low, however many have it.
        let rank = if median == sorted[0] { 0.0 } else { rank(sorted, median) };
        &*habit.phrases[LEVELS.partition_point(|&level| level <= rank)]
    });
    Vec::from_iter(phrases).join(", ")
}

/// The one of `nodes` that has most of them within two steps, and their number. The best linked may lie in a dense
/// corner, which says nothing of the rest.
pub fn hub(graph: &Graph, nodes: &[u32]) -> (u32, usize) {
    let mut tried = nodes.to_vec();
    tried.sort_by_key(|&node| Reverse(graph.degree(node)));
    let near = |node: u32| graph.neighbours(node).iter().copied().chain([node]);
    let reach = |hub: u32| {
        let reached = HashSet::<u32>::from_iter(near(hub).flat_map(near));
        (hub, nodes.iter().filter(|node| reached.contains(node)).count())
    };
    tried.into_iter().take(HUBS).map(reach).min_by_key(|hub| Reverse(hub.1)).expect("no cluster is empty")
}

/// Gives each cluster a name that no other has.
pub fn name(clusters: &mut [Cluster], namings: &[Naming]) {
    let candidates = |(cluster, naming): (&Cluster, &Naming)| {
        let named = |is_habit| named_by(cluster.marks.iter().filter(move |mark| mark.is_habit == is_habit));
        let marked = named(false).or_else(|| named(true).filter(|_| naming.habits.is_none()));
        let parts = [naming.habits.clone(), marked, Some(naming.hub.clone())];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        Vec::from_iter((1..=parts.len()).map(|count| parts[..count].join(", ")))
    };
    let candidates = Vec::from_iter(clusters.iter().zip(namings).map(candidates));
    for (at, own) in candidates.iter().enumerate() {
        let is_own = |name: &&String| candidates.iter().filter(|other| other.contains(name)).count() == 1;
        clusters[at].name =
            own.iter().find(is_own).cloned().unwrap_or_else(|| format!("{} ({at})", own[own.len() - 1]));
    }
}

fn named_by<'a>(marks: impl Iterator<Item = &'a Mark>) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in marks.filter(|mark| mark.share >= 0.5).filter_map(short) {
        let length: usize = parts.iter().map(|part| part.chars().count()).sum();
        if parts.len() < MOST_PARTS && length < NAME_LENGTH && !parts.contains(&part) {
            parts.push(part);
        }
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// A mark's part in a name. A feature that is known by a number alone has none.
fn short(mark: &Mark) -> Option<String> {
    let Mark { column, value, .. } = mark;
    let letters = value.chars().filter(|c| c.is_alphabetic()).count();
    let is_plain = letters >= 3 && !["true", "false", "yes", "none", "other"].contains(&value.as_str());
    match mark.relation {
        Relation::Is if is_plain => Some(value.clone()),
        Relation::Is => Some(format!("{column} {value}")),
        Relation::Contains | Relation::Has => (letters > 0).then(|| value.clone()),
        Relation::Favours if is_plain => Some(format!("favours {value}")),
        Relation::LinksTo => Some(format!("has {value}")),
        Relation::Lacks => None,
        _ => Some(mark.to_string()),
    }
}
