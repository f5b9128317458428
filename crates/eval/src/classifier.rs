use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use nettention_tensor::kernel::product;
use rayon::prelude::*;

use crate::Error;
use crate::error::{at_least, one_label_a_row};
use crate::logistic::{one_vs_rest, sigmoid};
use crate::rows::{check_finite, distinct, unit_rows, unit_scale};

/// The most classes that a [`Classifier`] takes.
pub const MAX_CLASSES: usize = 1000;
pub(crate) const C: f64 = 10.0;
const BLOCK_ROWS: usize = 1024;

/// The protocol's classifier: one-vs-rest logistic regression with C = 10, on rows that it scales to unit length.
///
/// ```
/// use nettention_eval::Classifier;
/// use nettention_eval::ndarray::array;
///
/// let classifier = Classifier::fit(array![[1.0, 0.0], [0.0, 1.0]].view(), &[3, 7])?;
/// assert_eq!(classifier.predict(array![[0.2, 5.0]].view())?, [7]);
/// # Ok::<(), nettention_eval::Error>(())
/// ```
///
/// # Errors
/// Each function refuses rows that are not finite, or that do not match the labels or the fitted width.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    classes: Vec<usize>,
    /// `[classes, width]`.
    weights: Array2<f32>,
    intercepts: Array1<f32>,
}

impl Classifier {
    /// Learns from one label per row. With a single class, it predicts that class.
    ///
    /// # Errors
    /// If there is not one label a row, a row is not finite, or there are no rows or over [`MAX_CLASSES`] classes.
    pub fn fit(vectors: ArrayView2<f32>, labels: &[usize]) -> Result<Self, Error> {
        one_label_a_row(labels.len(), vectors.nrows())?;
        at_least(1, labels.len(), "labelled node")?;
        Self::fit_unit(unit_rows(vectors, 0..labels.len())?.view(), labels)
    }

    pub(crate) fn fit_unit(unit: ArrayView2<f32>, labels: &[usize]) -> Result<Self, Error> {
        let classes = checked_classes(labels)?;
        let (weights, intercepts) = match classes.len() {
            1 => (Array2::zeros((1, unit.ncols())), Array1::zeros(1)),
            _ => one_vs_rest(unit, &|row, class| labels[row] == class, &classes, C)?,
        };
        Ok(Self { classes, weights, intercepts })
    }

    /// The labels that it saw, ascending: the columns of [`Self::probabilities`].
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The likeliest label of each row.
    ///
    /// # Errors
    /// If the rows have another width than those that it was fitted on, or are not finite.
    pub fn predict(&self, vectors: ArrayView2<f32>) -> Result<Vec<usize>, Error> {
        Ok(self.likeliest(self.log_odds(vectors)?.view()))
    }

    /// `[rows, classes]`: each class's own probability, scaled so that a row sums to 1.
    ///
    /// # Errors
    /// If the rows have another width than those that it was fitted on, or are not finite.
    pub fn probabilities(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let mut probabilities = self.log_odds(vectors)?;
        for mut row in probabilities.rows_mut() {
            let total = row.fold(0.0, |sum, &margin| sum + sigmoid(margin.into()));
            row.mapv_inplace(|margin| (sigmoid(margin.into()) / total) as f32);
        }
        Ok(probabilities)
    }

    pub(crate) fn predict_unit(&self, unit: ArrayView2<f32>) -> Vec<usize> {
        self.likeliest(self.unit_log_odds(unit).view())
    }

    fn unit_log_odds(&self, unit: ArrayView2<f32>) -> Array2<f32> {
        product(unit, self.weights.t()) + &self.intercepts
    }

    fn likeliest(&self, log_odds: ArrayView2<f32>) -> Vec<usize> {
        let best = |row: ArrayView1<f32>| {
            (1..row.len()).fold(0, |best, at| if row[at] > row[best] { at } else { best })
        };
        log_odds.rows().into_iter().map(|row| self.classes[best(row)]).collect()
    }

    fn log_odds(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        if vectors.ncols() != self.weights.ncols() {
            return Err(Error::Width { expected: self.weights.ncols(), found: vectors.ncols() });
        }
        check_finite(vectors)?;
        let mut log_odds = Array2::zeros((vectors.nrows(), self.classes.len()));
        let blocks = log_odds.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter();
        blocks.zip(vectors.axis_chunks_iter(Axis(0), BLOCK_ROWS)).for_each(|(mut log_odds, vectors)| {
            let mut unit = vectors.to_owned();
            for mut row in unit.rows_mut() {
                let scale = unit_scale(row.view());
                row.mapv_inplace(|value| (f64::from(value) * scale) as f32);
            }
            log_odds.assign(&self.unit_log_odds(unit.view()));
        });
        Ok(log_odds)
    }
}

pub(crate) fn checked_classes(labels: &[usize]) -> Result<Vec<usize>, Error> {
    let classes = distinct(labels);
    if classes.len() > MAX_CLASSES {
        return Err(Error::TooManyClasses { found: classes.len(), limit: MAX_CLASSES });
    }
    Ok(classes)
}
