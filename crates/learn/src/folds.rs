//! Dealing the known labels out, so that every part gets its share of each class.

use ndarray::Array1;
use nettention_random::stream;
use nettention_split::Split;
use rand::seq::SliceRandom;

use crate::TargetKind;
use crate::known::Known;
use crate::matrix::{column_means, largest};
use crate::tuned::labels::VALIDATE_EVERY;

/// The labels shuffled, then ordered by class, rarest tag or number. Every [`Fold`] of them keeps
/// that order.
pub fn stratified(known: &Known, seed: u64) -> Known {
    let rarity = 2.0 - Array1::from(column_means(known.truth.view()));
    let stratum = |row: u32| {
        let row = known.truth.row(row as usize);
        match known.kind {
            TargetKind::Number => row[0],
            _ => largest((&row * &rarity).view()) as f32,
        }
    };
    let mut rows: Vec<(f32, u32)> = (0..known.len() as u32).map(|row| (stratum(row), row)).collect();
    rows.shuffle(&mut stream(seed, "folds", 0));
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    known.select(&rows.into_iter().map(|pair| pair.1).collect::<Vec<_>>())
}

/// The labels that one set of learners may see, and those that score it.
pub struct Fold {
    /// The labels that train or validate.
    pub seen: Known,
    /// The positions in `seen` that train.
    pub train: Vec<u32>,
    /// The positions in `seen` that stop the training and set this fold's blend.
    pub validation: Vec<u32>,
    /// The labels that are scored.
    pub test: Known,
    /// Where `test` stands among all the labels.
    pub places: Vec<u32>,
}

impl Fold {
    /// Fold number `fold` of `folds`, of labels that are [`stratified`].
    pub fn new(known: &Known, folds: usize, fold: usize) -> Self {
        let outer = Split::fold(known.len(), folds, fold);
        let Split { train, test: validation, .. } =
            Split::fold(outer.train.len(), VALIDATE_EVERY, fold % VALIDATE_EVERY);
        let (seen, test) = (known.select(&outer.train), known.select(&outer.test));
        Self { seen, train, validation, test, places: outer.test }
    }
}
