//! The values and words that set a cluster apart.

mod columns;
mod linked;

use std::fmt;

use nettention_events::excerpt;
use rayon::prelude::*;
use serde::Serialize;

use crate::habits::{Habit, Habits};
use crate::members::Members;
use crate::{Categories, Request};
use columns::Columns;
use linked::Linked;

/// A longer value or name is cut.
pub const LONGEST_VALUE: usize = 80;
const MARKS: usize = 8;
/// A mark's log-likelihood ratio must exceed the logarithm of the number of candidates by this much, so that
/// about one cluster in twenty gets a mark by chance at most.
const SIGNIFICANCE: f64 = 3.0;
/// Members must have it this many times as often as others, or lack it this many times as seldom.
const LEAST_ODDS: f64 = 2.0;

/// Something that a cluster's members have more often than those of the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The table's column, a habit such as `days since last seen`, or the kind of a linked node.
    pub column: String,
    /// How their cells relate to `value`.
    pub relation: Relation,
    /// A category, word, feature, number or date.
    pub value: String,
    /// The share of the members for which it holds. For a label, of those that have one.
    pub share: f64,
    /// That share among the members of the other clusters.
    pub elsewhere: f64,
    #[serde(skip)]
    pub(crate) is_habit: bool,
}

/// How a cell relates to the value of a [`Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Relation {
    /// It is this category.
    Is,
    /// It holds this word.
    Contains,
    /// It has this feature, or more of it than the mean.
    Has,
    /// It has less of this feature than the mean, which is negative.
    Lacks,
    /// It is this number or date, or a later one.
    AtLeast,
    /// It is under this number or date.
    Below,
    /// More of its links than is usual lead to nodes with this category or word.
    Favours,
    /// It is linked to this node.
    LinksTo,
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { column, value, .. } = self;
        match self.relation {
            Relation::Is => write!(out, "{column} is {value}"),
            Relation::Contains => write!(out, "“{value}” in {column}"),
            Relation::Has => write!(out, "{value} in {column}"),
            Relation::Lacks => write!(out, "low {value} in {column}"),
            Relation::AtLeast => write!(out, "{column} ≥ {value}"),
            Relation::Below => write!(out, "{column} < {value}"),
            Relation::Favours => write!(out, "favours “{value}” in {column}"),
            Relation::LinksTo => write!(out, "has the {column} {value}"),
        }
    }
}

/// How many of some nodes have something.
#[derive(Clone, Copy)]
struct Count {
    with: usize,
    of: usize,
}

/// A mark with its strength: the members' share's divergence from that of all nodes.
type Candidate = (f64, Mark);

/// The marks of the members at each list of `positions`, against the other members.
pub(crate) fn marks(
    members: &Members,
    positions: &[Vec<usize>],
    habits: &Habits,
    request: &Request,
    node_name: &dyn Fn(u32) -> String,
) -> Vec<Vec<Mark>> {
    let (everyone, matrix) = (&members.nodes, members.graph.attributes().matrix());
    // An encoding of another width did not make these attributes.
    let meanings =
        request.encoding.map(|encoding| encoding.meanings()).filter(|it| it.len() == matrix.cols());
    let columns = meanings.as_ref().map(|meanings| Columns::new(matrix, meanings, everyone));
    let linked =
        members.acts.then(|| Linked::new(members, meanings.as_deref().unwrap_or_default(), node_name));
    let labels = request.categories.map(|labels| (labels, tally(labels, everyone)));
    let sorted = Vec::from_iter(habits.each.iter().filter(|_| habits.differ).map(Habit::sorted));
    let of_cluster = |positions: &Vec<usize>| {
        let nodes = Vec::from_iter(positions.iter().map(|&at| everyone[at]));
        let mut found = columns.as_ref().map_or(Vec::new(), |columns| columns.candidates(&nodes));
        found.extend(
            habits.each.iter().zip(&sorted).filter_map(|(habit, sorted)| of_habit(habit, sorted, positions)),
        );
        found.extend(linked.iter().flat_map(|linked| linked.candidates(&nodes)));
        if let Some((labels, all)) = &labels {
            let counts = tally(*labels, &nodes).into_iter().zip(all).zip(labels.names);
            found.extend(counts.filter_map(|((own, &all), name)| {
                candidate(own, all, labels.names.len(), (labels.column, Relation::Is, name))
            }));
        }
        strongest(found, MARKS).into_iter().map(|(_, mark)| mark).collect()
    };
    positions.par_iter().map(of_cluster).collect()
}

fn strongest(candidates: impl IntoIterator<Item = Candidate>, most: usize) -> Vec<Candidate> {
    let mut candidates = Vec::from_iter(candidates);
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates.truncate(most);
    candidates
}

fn tally(categories: Categories, nodes: &[u32]) -> Vec<Count> {
    let mut counts = vec![0; categories.names.len()];
    for category in nodes.iter().filter_map(|&node| categories.of_nodes[node as usize]) {
        counts.get_mut(category as usize).into_iter().for_each(|count| *count += 1);
    }
    let of = counts.iter().sum();
    counts.into_iter().map(|with| Count { with, of }).collect()
}

fn candidate(own: Count, all: Count, tried: usize, what: (&str, Relation, &str)) -> Option<Candidate> {
    if own.with < 2 || own.of == all.of {
        return None;
    }
    let (share, overall) = (own.with as f64 / own.of as f64, all.with as f64 / all.of as f64);
    let elsewhere = (all.with - own.with) as f64 / (all.of - own.of) as f64;
    let term = |share: f64, expected: f64| if share > 0.0 { share * (share / expected).ln() } else { 0.0 };
    let strength = term(share, overall) + term(1.0 - share, 1.0 - overall);
    // What all members have and nobody else is worth telling in a cluster of any size.
    let is_sure =
        own.of as f64 * strength > (tried as f64).ln() + SIGNIFICANCE || (share, elsewhere) == (1.0, 0.0);
    let stands_out = share * (1.0 - elsewhere) > LEAST_ODDS * elsewhere * (1.0 - share);
    let (column, relation, value) = what;
    let mark = || {
        let [column, value] = [column, value].map(|text| excerpt(text, LONGEST_VALUE));
        Mark { column, relation, value, share, elsewhere, is_habit: false }
    };
    (is_sure && stands_out).then(|| (strength, mark()))
}

/// The marks of a habit: its members lie above or below one of its deciles.
fn of_habit(habit: &Habit, sorted: &[f64], positions: &[usize]) -> Option<Candidate> {
    let sides = |tenth: usize| {
        let cut = rounded(sorted[sorted.len() * tenth / 10]);
        let under = (
            positions.iter().filter(|&&at| habit.values[at] < cut).count(),
            sorted.partition_point(|&value| value < cut),
        );
        let (own, all) =
            (Count { with: under.0, of: positions.len() }, Count { with: under.1, of: sorted.len() });
        let rest = |Count { with, of }| Count { with: of - with, of };
        [(own, all, Relation::Below), (rest(own), rest(all), Relation::AtLeast)]
            .map(|(own, all, relation)| candidate(own, all, 18, (&habit.name, relation, &cut.to_string())))
    };
    let (strength, mark) = (1..10).flat_map(sides).flatten().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((strength, Mark { is_habit: true, ..mark }))
}

/// To two digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
