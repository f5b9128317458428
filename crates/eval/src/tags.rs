//! The classification protocol for nodes that have several labels at once.

use std::ops::ControlFlow;

use ndarray::{ArrayView2, Axis};
use nettention_tensor::kernel::product;

use crate::classifier::{C, checked_classes};
use crate::error::one_label_a_row;
use crate::logistic::one_vs_rest;
use crate::metrics::f1_of_sets;
use crate::protocol::{mean_of_trials, sampled_rows};
use crate::{Error, F1};

/// [`classification`](crate::classification) with any number of distinct labels a node. Each label is
/// learned apart. A test node gets those whose probability is over a half, or else its likeliest one; it is not told
/// how many it has. Nodes without a label take no part. `go_on` is asked after each trial, and `None` is the result
/// if it breaks.
///
/// # Errors
/// As for `classification`.
pub fn tagging_while(
    vectors: ArrayView2<f32>,
    labels: &[Vec<usize>],
    share: f64,
    seed: u64,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<Option<F1>, Error> {
    one_label_a_row(labels.len(), vectors.nrows())?;
    checked_classes(&labels.concat())?;
    let labelled = labels.iter().enumerate().filter(|(_, labels)| !labels.is_empty());
    let (unit, labels) = sampled_rows(vectors, labelled.collect(), seed)?;
    mean_of_trials(labels.len(), share, seed, go_on, |train, test| {
        let known: Vec<&[usize]> = train.iter().map(|&row| &labels[row][..]).collect();
        let guesses = guess(unit.select(Axis(0), train).view(), &known, unit.select(Axis(0), test).view())?;
        Ok(f1_of_sets(test.iter().map(|&row| &labels[row][..]).zip(guesses.iter().map(Vec::as_slice))))
    })
}

fn guess(
    train: ArrayView2<f32>,
    known: &[&[usize]],
    test: ArrayView2<f32>,
) -> Result<Vec<Vec<usize>>, Error> {
    let (certain, learned): (Vec<usize>, Vec<usize>) = checked_classes(&known.concat())?
        .into_iter()
        .partition(|label| known.iter().all(|labels| labels.contains(label)));
    if learned.is_empty() {
        return Ok(vec![certain; test.nrows()]);
    }
    let (weights, intercepts) = one_vs_rest(train, &|row, label| known[row].contains(&label), &learned, C)?;
    let log_odds = product(test, weights.t()) + &intercepts;
    let likely = log_odds.rows().into_iter().map(|row| {
        let mut guessed = certain.clone();
        guessed.extend(learned.iter().zip(row).filter(|(_, odds)| **odds > 0.0).map(|(&label, _)| label));
        if guessed.is_empty() {
            guessed
                .extend(learned.iter().zip(row).max_by(|a, b| a.1.total_cmp(b.1)).map(|(&label, _)| label));
        }
        guessed
    });
    Ok(likely.collect())
}

/// The F1 of giving every node the commonest label, for any number of distinct labels a node. `None` without any.
pub fn commonest_f1<L: AsRef<[usize]>>(labels: &[L]) -> Option<F1> {
    let mut all: Vec<usize> = labels.iter().flat_map(L::as_ref).copied().collect();
    all.sort_unstable();
    let commonest = &all.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?[..1];
    let labelled = labels.iter().map(L::as_ref).filter(|labels| !labels.is_empty());
    Some(f1_of_sets(labelled.map(|truth| (truth, commonest))))
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn the_commonest_label_is_scored_on_the_labelled_nodes() {
        let commonest = commonest_f1(&[vec![0], vec![], vec![1], vec![1], vec![1]]).unwrap();
        assert_eq!((commonest.micro, commonest.macro_), (0.75, 3.0 / 7.0));
    }

    #[test]
    fn labels_that_vary_apart_are_learned_apart() {
        let has = |node: usize, bit: usize| bit == 3 || node >> bit & 1 == 1;
        let vectors = Array2::from_shape_fn((200, 3), |(node, bit)| if has(node, bit) { 1.0 } else { -1.0 });
        let labels: Vec<Vec<usize>> =
            (0..200).map(|node| (0..4).filter(|&bit| has(node, bit)).collect()).collect();
        let f1 =
            tagging_while(vectors.view(), &labels, 0.5, 0, &|| ControlFlow::Continue(())).unwrap().unwrap();
        assert_eq!((f1.micro, f1.macro_), (1.0, 1.0));
        assert_eq!(tagging_while(vectors.view(), &labels, 0.5, 0, &|| ControlFlow::Break(())).unwrap(), None);
    }
}
