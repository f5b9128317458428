//! The values and words that set a cluster apart.

use std::fmt;

use nettention_encoding::{Encoding, Meaning};
use nettention_graph::{Graph, Sparse};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Categories, Request};

const MARKS: usize = 8;
/// A mark's log-likelihood ratio must exceed the logarithm of the number of candidates by this much, so that
/// about one cluster in twenty gets a mark by chance at most.
const SIGNIFICANCE: f64 = 3.0;
/// Members must have it this many times as often as others, or lack it this many times as seldom.
const LEAST_ODDS: f64 = 2.0;

/// Something that a cluster's members have more often than other nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The table's column.
    pub column: String,
    /// How their cells relate to `value`.
    pub relation: Relation,
    /// A category, word, feature, number or date.
    pub value: String,
    /// The share of the members for which it holds. For a label, of those that have one.
    pub share: f64,
    /// That share among all other nodes.
    pub elsewhere: f64,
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
        }
    }
}

impl Mark {
    /// Its part in a name. A feature that is known by a number alone has none.
    pub(crate) fn short(&self) -> Option<String> {
        let letters = self.value.chars().filter(|c| c.is_alphabetic()).count();
        let is_answer = ["true", "false", "yes", "no", "none", "other"].contains(&self.value.as_str());
        match self.relation {
            Relation::Is if letters < 3 || is_answer => Some(format!("{} {}", self.column, self.value)),
            Relation::Is => Some(self.value.clone()),
            // Short words are mostly such as "of" and "the".
            Relation::Contains if self.value.is_ascii() && self.value.len() < 4 => None,
            Relation::Contains | Relation::Has => (letters > 0).then(|| self.value.clone()),
            Relation::Lacks => None,
            Relation::AtLeast | Relation::Below => Some(self.to_string()),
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

/// The marks of each list of `members`.
pub(crate) fn marks(graph: &Graph, members: &[Vec<u32>], request: &Request) -> Vec<Vec<Mark>> {
    let everyone: Vec<u32> = (0..graph.node_count() as u32).collect();
    let kinds = graph.kinds().map(|kinds| {
        (kinds.names(), kinds.of_nodes().iter().map(|&kind| Some(kind.into())).collect::<Vec<_>>())
    });
    let kinds = kinds.as_ref().map(|(names, of_nodes)| Categories::new("kind", names, of_nodes));
    let others: Vec<_> =
        kinds.into_iter().chain(request.categories).map(|it| (it, tally(it, &everyone))).collect();
    let attributes = request.encoding.and_then(|encoding| Columns::new(graph, encoding, &everyone));
    let of_cluster = |members: &Vec<u32>| {
        let mut found = attributes.as_ref().map_or(Vec::new(), |columns| columns.candidates(members));
        for (categories, all) in &others {
            let counts = tally(*categories, members).into_iter().zip(all).zip(categories.names);
            found.extend(counts.filter_map(|((own, &all), name)| {
                candidate(own, all, categories.names.len(), (categories.column, Relation::Is, name))
            }));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(MARKS).map(|(_, mark)| mark).collect()
    };
    members.par_iter().map(of_cluster).collect()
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
    let mark = || Mark { column: column.into(), relation, value: value.into(), share, elsewhere };
    (is_sure && stands_out).then(|| (strength, mark()))
}

/// The attribute columns, each of which a node has or has not.
struct Columns<'a> {
    matrix: &'a Sparse,
    meanings: Vec<(&'a str, Meaning<'a>)>,
    /// What a value must pass, away from zero, to count.
    thresholds: Vec<f32>,
    totals: Vec<usize>,
}

impl<'a> Columns<'a> {
    /// `None` if the encoding did not make these attributes.
    fn new(graph: &'a Graph, encoding: &'a Encoding, everyone: &[u32]) -> Option<Self> {
        let (matrix, meanings) = (graph.attributes().matrix(), encoding.meanings());
        if meanings.len() != matrix.cols() {
            return None;
        }
        let mut sums = vec![0.0; matrix.cols()];
        matrix
            .indices()
            .iter()
            .zip(matrix.data())
            .for_each(|(&at, &value)| sums[at as usize] += f64::from(value));
        let threshold = |((_, meaning), sum): (&(_, Meaning), f64)| {
            if matches!(meaning, Meaning::Feature(_)) { (sum / everyone.len() as f64) as f32 } else { 0.0 }
        };
        let thresholds = meanings.iter().zip(sums).map(threshold).collect();
        let columns = Self { matrix, meanings, thresholds, totals: Vec::new() };
        Some(Self { totals: columns.counts(everyone), ..columns })
    }

    /// A number lies between two knots, and counts for the lower one.
    fn counts(&self, nodes: &[u32]) -> Vec<usize> {
        let mut counts = vec![0; self.meanings.len()];
        for row in nodes.iter().filter_map(|&node| self.matrix.outer_view(node as usize)) {
            let mut before = None;
            for (at, &value) in row.iter() {
                let passes = if self.thresholds[at] < 0.0 {
                    value < self.thresholds[at]
                } else {
                    value > self.thresholds[at]
                };
                let is_upper_knot =
                    before.is_some_and(|before: usize| before + 1 == at && self.share_a_scale(before, at));
                counts[at] += usize::from(passes && !is_upper_knot);
                before = Some(at);
            }
        }
        counts
    }

    fn share_a_scale(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.meanings[a], &self.meanings[b]);
        matches!((&a.1, &b.1), (Meaning::Knot(_), Meaning::Knot(_))) && a.0 == b.0
    }

    fn candidates(&self, members: &[u32]) -> Vec<Candidate> {
        let (counts, positions) = (self.counts(members), (0..self.meanings.len()).collect::<Vec<_>>());
        let over = |positions: &[usize], at: usize, relation| {
            let sum = |counts: &[usize], of| Count { with: positions.iter().map(|&at| counts[at]).sum(), of };
            let (column, meaning) = &self.meanings[at];
            let (own, all) = (sum(&counts, members.len()), sum(&self.totals, self.matrix.rows()));
            candidate(own, all, counts.len(), (column, relation, meaning.text()))
        };
        let best = |run: &[usize]| match self.meanings[run[0]].1 {
            Meaning::Knot(_) => {
                let sides = |cut: usize| {
                    [
                        over(&run[..cut], run[cut], Relation::Below),
                        over(&run[cut..], run[cut], Relation::AtLeast),
                    ]
                };
                (1..run.len()).flat_map(sides).flatten().max_by(|a, b| a.0.total_cmp(&b.0))
            }
            Meaning::Coordinate => None,
            Meaning::Category(_) => over(run, run[0], Relation::Is),
            Meaning::Word(_) => over(run, run[0], Relation::Contains),
            _ => {
                over(run, run[0], if self.thresholds[run[0]] < 0.0 { Relation::Lacks } else { Relation::Has })
            }
        };
        positions.chunk_by(|&a, &b| self.share_a_scale(a, b)).filter_map(best).collect()
    }
}
