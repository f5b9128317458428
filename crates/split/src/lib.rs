#![doc = include_str!("../README.md")]

use rand::Rng;
use rand::seq::SliceRandom;

/// Positions among some examples. No example is in two parts, and some may be in none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Split {
    /// What a learner learns from.
    pub train: Vec<u32>,
    /// What stops the training, and chooses among learners.
    pub validation: Vec<u32>,
    /// What is scored, and decides nothing.
    pub test: Vec<u32>,
}

impl Split {
    /// Fold number `fold` of `folds`, which tests every `folds`-th example. Examples that were sorted by class give
    /// stratified folds.
    ///
    /// # Panics
    /// If `folds` is 0.
    pub fn fold(count: usize, folds: usize, fold: usize) -> Self {
        let (test, train) = (0..count as u32).partition(|&example| example as usize % folds == fold);
        Self { train, validation: Vec::new(), test }
    }

    /// Tests `tested` of `count` examples, drawn uniformly and in random order.
    pub fn random(count: usize, tested: usize, rng: &mut impl Rng) -> Self {
        let mut examples = Vec::from_iter(0..count as u32);
        let (test, train) = examples.partial_shuffle(rng, tested);
        Self { train: train.to_vec(), validation: Vec::new(), test: test.to_vec() }
    }

    /// Tests the examples whose time is `from` or later, and trains on the earlier ones whose answer is known by then.
    pub fn latest(times: &[f64], from: f64, answered: impl Fn(usize) -> f64) -> Self {
        let (test, mut train): (Vec<_>, Vec<_>) =
            (0..times.len() as u32).partition(|&example| times[example as usize] >= from);
        train.retain(|&example| answered(example as usize) <= from);
        Self { train, validation: Vec::new(), test }
    }

    /// Splits the training examples again: those that `inner` tests, given them, become the validation.
    pub fn validated(self, inner: impl FnOnce(&[u32]) -> Self) -> Self {
        let inner = inner(&self.train);
        Self { train: pick(&self.train, &inner.train), validation: pick(&self.train, &inner.test), ..self }
    }
}

/// The items at some positions, such as one part of a [`Split`].
///
/// # Panics
/// If there is no such position.
pub fn pick<T: Copy>(items: &[T], positions: &[u32]) -> Vec<T> {
    positions.iter().map(|&position| items[position as usize]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_parts_hold_each_example_once() {
        let random = Split::random(10, 3, &mut nettention_random::stream(0, "test", 0));
        for split in [Split::fold(10, 4, 1), random] {
            let Split { train, validation, test } = split.validated(|train| Split::fold(train.len(), 3, 2));
            assert_eq!((train.len(), validation.len(), test.len()), (5, 2, 3));
            let mut all = [train, validation, test].concat();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(0..10));
        }
    }
}
