//! The measures, defined as in scikit-learn. Each fails if a list is empty, or two that go together differ in length.
//!
//! ```
//! use nettention_eval::metrics::{f1, nmi, ranking};
//!
//! assert_eq!(f1(&[0, 0, 1, 1], &[0, 1, 1, 1])?.micro, 0.75);
//! assert_eq!(ranking(&[0.9, 0.4], &[0.5, 0.1])?.auc, 0.75);
//! assert_eq!(nmi(&[0, 0, 1], &[5, 5, 2])?, 1.0);
//! # Ok::<(), nettention_eval::Error>(())
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{at_least, one_label_a_row};

/// Two means of precision and recall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct F1 {
    /// Over all nodes; with one label a node, this is the accuracy.
    pub micro: f64,
    /// The mean F1 of the classes that are true or guessed at least once.
    #[serde(rename = "macro")]
    pub macro_: f64,
}

/// How well scores put positives before negatives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The area under the ROC curve; a tie counts half.
    pub auc: f64,
    /// Average precision; tied scores enter together.
    pub ap: f64,
}

/// Micro-F1 and Macro-F1 of `guesses`.
///
/// # Errors
/// If the two are empty or differ in length.
pub fn f1(truth: &[usize], guesses: &[usize]) -> Result<F1, Error> {
    check(truth, guesses)?;
    Ok(f1_of_sets(truth.chunks(1).zip(guesses.chunks(1))))
}

/// From each node's true and guessed labels, of which there is at least one.
pub(crate) fn f1_of_sets<'a>(nodes: impl Iterator<Item = (&'a [usize], &'a [usize])>) -> F1 {
    let mut counts = BTreeMap::<usize, [f64; 2]>::new();
    for (truth, guessed) in nodes {
        for &label in truth.iter().chain(guessed) {
            let [hits, mentions] = counts.entry(label).or_default();
            *hits += f64::from(truth.contains(&label) && guessed.contains(&label));
            *mentions += 1.0;
        }
    }
    let total = |column: usize| counts.values().map(|counts| counts[column]).sum::<f64>();
    let macro_ = counts.values().map(|[hits, mentions]| hits / mentions).sum::<f64>() / counts.len() as f64;
    F1 { micro: total(0) / total(1), macro_ }
}

/// AUC and AP, where a higher score should mean a positive.
///
/// # Errors
/// If a side is empty, or a score is NaN.
pub fn ranking(positives: &[f64], negatives: &[f64]) -> Result<Ranking, Error> {
    at_least(1, positives.len(), "positive example")?;
    at_least(1, negatives.len(), "negative example")?;
    let marked = |scores: &[f64], mark: bool| scores.iter().map(|&score| (score, mark)).collect::<Vec<_>>();
    let mut all = [marked(positives, true), marked(negatives, false)].concat();
    if all.iter().any(|(score, _)| score.is_nan()) {
        return Err(Error::Range { name: "a score", value: f64::NAN, range: "a number" });
    }
    all.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut found, mut seen, mut area, mut precisions) = (0.0, 0.0, 0.0, 0.0);
    for tied in all.chunk_by(|a, b| a.0 == b.0) {
        let hits = tied.iter().filter(|(_, positive)| *positive).count() as f64;
        area += (tied.len() as f64 - hits) * (found + hits / 2.0);
        (found, seen) = (found + hits, seen + tied.len() as f64);
        precisions += hits * found / seen;
    }
    Ok(Ranking { auc: area / (found * negatives.len() as f64), ap: precisions / found })
}

/// The mutual information of two partitions over the arithmetic mean of their entropies.
///
/// # Errors
/// If the two are empty or differ in length.
pub fn nmi(truth: &[usize], clusters: &[usize]) -> Result<f64, Error> {
    check(truth, clusters)?;
    let total = entropy(counts(truth.iter())) + entropy(counts(clusters.iter()));
    let joint = entropy(counts(truth.iter().zip(clusters)));
    Ok(if total > 0.0 { (2.0 * (total - joint) / total).clamp(0.0, 1.0) } else { 1.0 })
}

fn check(truth: &[usize], guesses: &[usize]) -> Result<(), Error> {
    one_label_a_row(truth.len(), guesses.len())?;
    at_least(1, truth.len(), "labelled node")
}

fn counts<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, f64> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    counts
}

fn entropy<T>(counts: BTreeMap<T, f64>) -> f64 {
    let total: f64 = counts.values().sum();
    -counts.values().map(|count| count / total * (count / total).ln()).sum::<f64>()
}
