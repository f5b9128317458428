//! Dealing the known labels out, so that every part gets its share of each class.

use ndarray::Array1;
use nettention_random::stream;
use rand::seq::SliceRandom;

use crate::TargetKind;
use crate::known::Known;
use crate::matrix::{column_means, largest};

/// One in so many of a fold's labels checks the learners, and does not teach them.
const CHECK_EVERY: usize = 6;

/// The labels shuffled, then ordered by class, rarest tag or number. Every part of them that [`deal`] makes keeps
/// that order.
pub(crate) fn stratified(known: &Known, seed: u64) -> Known {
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

/// The positions below `count` that are in hand number `hand` of `hands`, and the others.
pub(crate) fn deal(count: usize, hands: usize, hand: usize) -> (Vec<u32>, Vec<u32>) {
    (0..count as u32).partition(|&row| row as usize % hands == hand)
}

/// The labels that one set of learners may see, and those that score it.
pub(crate) struct Fold {
    pub seen: Known,
    /// The positions in `seen` that teach.
    pub taught: Vec<u32>,
    /// The positions in `seen` that stop the training and set this fold's blend.
    pub checked: Vec<u32>,
    pub hidden: Known,
    /// Where `hidden` stands among all the labels.
    pub places: Vec<u32>,
}

impl Fold {
    pub fn new(known: &Known, folds: usize, fold: usize) -> Self {
        let (places, seen) = deal(known.len(), folds, fold);
        let (checked, taught) = deal(seen.len(), CHECK_EVERY, fold % CHECK_EVERY);
        Self { seen: known.select(&seen), taught, checked, hidden: known.select(&places), places }
    }
}
