use ndarray::{ArrayView2, Zip};
use rayon::prelude::*;

use crate::rows::{check_finite, unit_scale};
use crate::{Error, Ranking, metrics};

/// How two vectors score as a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Similarity {
    /// The negated l2 distance of the rows at unit length: NETTENTION's protocol.
    Distance,
    /// The inner product of the rows as they are: AVGAE's protocol.
    InnerProduct,
}

/// How well `similarity` ranks the row pairs `positives` above `negatives`.
pub fn link_prediction(
    vectors: ArrayView2<f32>,
    positives: &[(u32, u32)],
    negatives: &[(u32, u32)],
    similarity: Similarity,
) -> Result<Ranking, Error> {
    check_finite(vectors)?;
    let rows = vectors.nrows();
    let last = positives.iter().chain(negatives).map(|&(a, b)| a.max(b)).max();
    if let Some(node) = last.filter(|&node| node as usize >= rows) {
        return Err(Error::Node { node, rows });
    }
    let score = |&(a, b): &(u32, u32)| {
        let (a, b) = (vectors.row(a as usize), vectors.row(b as usize));
        let both = Zip::from(a).and(b);
        match similarity {
            Similarity::InnerProduct => both.fold(0.0, |sum, &a, &b| sum + f64::from(a) * f64::from(b)),
            // The square ranks as the distance does.
            Similarity::Distance => {
                let (scale_a, scale_b) = (unit_scale(a), unit_scale(b));
                -both.fold(0.0, |sum, &a, &b| sum + (f64::from(a) * scale_a - f64::from(b) * scale_b).powi(2))
            }
        }
    };
    let scores = |pairs: &[(u32, u32)]| pairs.par_iter().map(score).collect::<Vec<f64>>();
    metrics::ranking(&scores(positives), &scores(negatives))
}
