//! Marks among the members' own attributes.

use nettention_encoding::Meaning;
use nettention_graph::Sparse;

use super::{Candidate, Count, Relation, candidate};
use crate::words::is_telling;

/// The attribute columns, each of which a node has or has not.
pub struct Columns<'a> {
    matrix: &'a Sparse,
    meanings: &'a [(&'a str, Meaning<'a>)],
    /// What a value must pass, away from zero, to count.
    thresholds: Vec<f32>,
    /// The counts among all `members`.
    totals: Vec<usize>,
    members: usize,
}

impl<'a> Columns<'a> {
    pub fn new(matrix: &'a Sparse, meanings: &'a [(&'a str, Meaning<'a>)], everyone: &[u32]) -> Self {
        let mut sums = vec![0.0; matrix.cols()];
        for row in everyone.iter().filter_map(|&node| matrix.outer_view(node as usize)) {
            row.iter().for_each(|(at, &value)| sums[at] += f64::from(value));
        }
        let threshold = |((_, meaning), sum): (&(_, Meaning), f64)| {
            if matches!(meaning, Meaning::Feature(_)) { (sum / everyone.len() as f64) as f32 } else { 0.0 }
        };
        let thresholds = meanings.iter().zip(sums).map(threshold).collect();
        let columns = Self { matrix, meanings, thresholds, totals: Vec::new(), members: everyone.len() };
        Self { totals: columns.counts(everyone), ..columns }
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

    pub fn candidates(&self, members: &[u32]) -> Vec<Candidate> {
        let (counts, positions) = (self.counts(members), (0..self.meanings.len()).collect::<Vec<_>>());
        let over = |positions: &[usize], at: usize, relation| {
            let sum = |counts: &[usize], of| Count { with: positions.iter().map(|&at| counts[at]).sum(), of };
            let (column, meaning) = &self.meanings[at];
            let (own, all) = (sum(&counts, members.len()), sum(&self.totals, self.members));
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
            Meaning::Word(word) if !is_telling(word) => None,
            Meaning::Category(_) => over(run, run[0], Relation::Is),
            Meaning::Word(_) => over(run, run[0], Relation::Contains),
            _ => {
                over(run, run[0], if self.thresholds[run[0]] < 0.0 { Relation::Lacks } else { Relation::Has })
            }
        };
        positions.chunk_by(|&a, &b| self.share_a_scale(a, b)).filter_map(best).collect()
    }
}
