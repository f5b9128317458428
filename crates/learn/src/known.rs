//! Labels as the learners take them: one row of outputs for each labelled node.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1};

use crate::Unit;
use crate::matrix::{column_means, largest, rows_of};
use crate::target::{Cell, Target, TargetKind};

/// The least probability that a loss believes.
const TINY: f32 = 1e-7;

/// Some labelled nodes.
#[derive(Clone, Debug)]
pub struct Known {
    /// What the labels are.
    pub kind: TargetKind,
    /// Their rows among the inputs.
    pub nodes: Vec<u32>,
    /// `[nodes, outputs]`: 1 for each class or tag that a node has, or its number in its [`Unit`].
    pub truth: Array2<f32>,
}

impl Known {
    /// The filled cells of a column.
    pub fn of(target: &Target, unit: &Unit) -> Self {
        let nodes: Vec<u32> =
            (0..).zip(&target.cells).filter(|(_, cell)| cell.is_some()).map(|pair| pair.0).collect();
        let mut truth = Array2::zeros((nodes.len(), target.names.len().max(1)));
        for (mut row, cell) in truth.rows_mut().into_iter().zip(target.cells.iter().flatten()) {
            match cell {
                Cell::Labels(labels) => labels.iter().for_each(|&label| row[label as usize] = 1.0),
                Cell::Number(number) => row[0] = unit.output(*number),
            }
        }
        Self { kind: target.kind, nodes, truth }
    }

    /// The number of labels.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The number of classes or tags; 1 for a number.
    pub fn outputs(&self) -> usize {
        self.truth.ncols()
    }

    /// Whether there are two classes.
    pub fn is_binary(&self) -> bool {
        self.kind == TargetKind::Class && self.outputs() == 2
    }

    /// Whether any two labels differ.
    pub fn varies(&self) -> bool {
        self.truth.rows().into_iter().any(|row| row != self.truth.row(0))
    }

    /// Those at the given positions.
    pub fn select(&self, rows: &[u32]) -> Self {
        let nodes = rows.iter().map(|&row| self.nodes[row as usize]).collect();
        Self { kind: self.kind, nodes, truth: rows_of(self.truth.view(), rows) }
    }

    /// The guess of someone who has seen only these labels. No probability is 0 or 1.
    pub fn prior(&self) -> Vec<f32> {
        let (means, count) = (column_means(self.truth.view()), self.len() as f32);
        let rivals = match self.kind {
            TargetKind::Number => return means,
            TargetKind::Class => self.outputs() as f32,
            TargetKind::Tags => 2.0,
        };
        means.iter().map(|mean| (mean * count + 1.0 / rivals) / (count + 1.0)).collect()
    }

    /// The negated log-likelihood of these labels. For numbers it is that of a normal error of the best width.
    pub fn loss(&self, guesses: ArrayView2<f32>) -> f64 {
        let pairs = self.truth.iter().zip(guesses);
        let cost = |probability: f32| -f64::from(probability.max(TINY).ln());
        match self.kind {
            TargetKind::Class => pairs.filter(|pair| *pair.0 > 0.0).map(|(_, &guess)| cost(guess)).sum(),
            TargetKind::Tags => pairs.map(|(truth, guess)| cost((1.0 - truth - guess).abs())).sum(),
            TargetKind::Number => {
                let squares: f64 = pairs.map(|(truth, guess)| f64::from(truth - guess).powi(2)).sum();
                self.len() as f64 / 2.0 * (squares / self.len().max(1) as f64 + 1e-12).ln()
            }
        }
    }
}

impl TargetKind {
    /// Turns a row of raw outputs into probabilities, or leaves a number as it is.
    pub fn link(self, mut row: ArrayViewMut1<f32>) {
        match self {
            Self::Class => {
                let top = row[largest(row.view())];
                row.mapv_inplace(|logit| (logit - top).max(-60.0).exp());
                row /= row.sum();
            }
            Self::Tags => row.mapv_inplace(sigmoid),
            Self::Number => {}
        }
    }

    /// [`Self::link`] for each row.
    pub fn linked(self, mut outputs: Array2<f32>) -> Array2<f32> {
        let is_binary = self == Self::Class && outputs.ncols() == 2;
        match outputs.as_slice_mut() {
            // The same values from one exponential, since boosting spends much of its time here.
            Some(pairs) if is_binary => pairs.chunks_exact_mut(2).for_each(|pair| {
                let (top, odds) =
                    (usize::from(pair[1] > pair[0]), (-(pair[0] - pair[1]).abs()).max(-60.0).exp());
                (pair[top], pair[1 - top]) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
            }),
            _ => outputs.rows_mut().into_iter().for_each(|row| self.link(row)),
        }
        outputs
    }

    /// Undoes [`Self::link`] for one value.
    pub fn unlink(self, guess: f32) -> f32 {
        match self {
            Self::Class => guess.max(TINY).ln(),
            Self::Tags => (guess.max(TINY) / (1.0 - guess).max(TINY)).ln(),
            Self::Number => guess,
        }
    }

    /// The labels that a row of probabilities stands for: the likeliest, and any other tag that is likelier than not.
    pub fn chosen(self, probabilities: ArrayView1<f32>) -> Vec<usize> {
        let best = largest(probabilities);
        let is_chosen = |&at: &usize| at == best || self == Self::Tags && probabilities[at] > 0.5;
        (0..probabilities.len()).filter(is_chosen).collect()
    }
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).min(60.0).exp())
}
