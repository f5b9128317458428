//! Logistic regression for each class or tag apart, or ridge regression for a number.

use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};
use nettention_eval::Logistic;
use nettention_store::Matrix;
use nettention_tensor::kernel::product;
use nettention_tensor::linalg::eigen;
use serde::{Deserialize, Serialize};

use crate::known::{Known, sigmoid};
use crate::matrix::{column_means, rows_of, thinned};
use crate::tuned::linear::{C, MOST_ROWS};
use crate::{Error, TargetKind};

/// A weight for each input and output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Linear {
    /// `[inputs, outputs]`.
    pub weights: Matrix,
    /// One for each output.
    pub intercepts: Vec<f32>,
}

impl Linear {
    /// `inputs` has a row for every node.
    pub fn fit(inputs: ArrayView2<f32>, known: &Known) -> Result<Self, Error> {
        Self::with(inputs, known, C)
    }

    /// The same with `c` as the inverse penalty of a logistic regression.
    pub fn with(inputs: ArrayView2<f32>, known: &Known, c: f64) -> Result<Self, Error> {
        let known = known.select(&thinned(&Vec::from_iter(0..known.len() as u32), MOST_ROWS));
        let rows = rows_of(inputs, &known.nodes);
        if known.kind == TargetKind::Number { ridge(rows, &known) } else { logistic(rows.view(), &known, c) }
    }

    /// It reads as many of the last columns of `inputs` as it learned from.
    pub fn guess_for(&self, kind: TargetKind, inputs: ArrayView2<f32>, nodes: &[u32]) -> Array2<f32> {
        self.guess(kind, rows_of(inputs.slice(s![.., inputs.ncols() - self.weights.nrows()..]), nodes).view())
    }

    /// Probabilities, or one number, for each row.
    pub fn guess(&self, kind: TargetKind, rows: ArrayView2<f32>) -> Array2<f32> {
        let mut guesses = product(rows, self.weights.view()) + aview1(&self.intercepts);
        if kind != TargetKind::Number {
            guesses.mapv_inplace(sigmoid);
        }
        if kind == TargetKind::Class {
            guesses.rows_mut().into_iter().for_each(|mut row| row /= row.sum());
        }
        guesses
    }
}

fn logistic(rows: ArrayView2<f32>, known: &Known, c: f64) -> Result<Linear, Error> {
    // An output that all these nodes have, or none, keeps its prior.
    let mut intercepts: Vec<f32> =
        known.prior().into_iter().map(|prior| TargetKind::Tags.unlink(prior)).collect();
    let varies =
        |&output: &usize| known.truth.column(output).iter().any(|&truth| truth != known.truth[[0, output]]);
    let learned: Vec<usize> = (usize::from(known.is_binary())..known.outputs()).filter(varies).collect();
    let members = Array2::from_shape_fn((known.len(), learned.len()), |(row, at)| {
        known.truth[[row, learned[at]]] > 0.0
    });
    let mut weights = Array2::zeros((rows.ncols(), known.outputs()));
    for (&output, fitted) in learned.iter().zip(Logistic::fit_each(rows, members.view(), c)?) {
        weights.column_mut(output).assign(&fitted.weights());
        intercepts[output] = fitted.intercept();
        if known.is_binary() {
            weights.column_mut(0).assign(&-&fitted.weights());
            intercepts[0] = -fitted.intercept();
        }
    }
    Ok(Linear { weights: weights.into(), intercepts })
}

/// The penalty is chosen by generalised cross-validation (Golub, Heath and Wahba, 1979).
fn ridge(mut rows: Array2<f32>, known: &Known) -> Result<Linear, Error> {
    let (means, mean) = (Array1::from(column_means(rows.view())), known.prior()[0]);
    rows -= &means;
    let truth = known.truth.column(0).mapv(|truth| truth - mean);
    let spectrum = eigen(product(rows.t(), rows.view()).view())?;
    let (sizes, reach) =
        (spectrum.values.mapv(|size| size.max(0.0)), spectrum.vectors.t().dot(&rows.t().dot(&truth)));
    let error = |penalty: f32| {
        let freedom: f32 = 1.0 + sizes.iter().map(|size| size / (size + penalty)).sum::<f32>();
        let explained = sizes
            .iter()
            .zip(&reach)
            .map(|(size, reach)| (reach / (size + penalty)).powi(2) * (size + 2.0 * penalty));
        (truth.dot(&truth) - explained.sum::<f32>()).max(1e-6)
            / (known.len() as f32 - 1.2 * freedom).max(1e-3).powi(2)
    };
    let penalties = (-4..=8).map(|step| 10_f32.powf(step as f32 / 2.0));
    let penalty = penalties.min_by(|&a, &b| error(a).total_cmp(&error(b))).expect("there are penalties");
    let weights = spectrum.vectors.dot(&(reach / (sizes + penalty)));
    let intercepts = vec![mean - weights.dot(&means)];
    Ok(Linear { weights: weights.insert_axis(Axis(1)).into(), intercepts })
}
