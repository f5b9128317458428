use ndarray::{ArrayView2, Zip};
use nettention_random::stream;
use rand::Rng;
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

/// How well `similarity` ranks the row pairs `positives` above `negatives`. The crate's front page has an example.
///
/// # Errors
/// If a vector is not finite, a pair names a row that is not there, or either list is empty.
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

/// Non-edges that pair the ends of `edges` anew, so that nothing which marks those ends tells the two apart. Each edge
/// keeps one end, and takes from another edge an end of the kind that it gave up. An edge for which 32 draws find no
/// such non-edge has none.
pub fn matched_non_edges(
    edges: &[(u32, u32)],
    is_edge: impl Fn(u32, u32) -> bool,
    kind: impl Fn(u32) -> u8,
    seed: u64,
) -> Vec<(u32, u32)> {
    let mut rng = stream(seed, "matched non-edges", 0);
    let turned: Vec<(u32, u32)> =
        edges.iter().map(|&(a, b)| if rng.r#gen() { (a, b) } else { (b, a) }).collect();
    let mut partners = std::collections::BTreeMap::<(u8, u8), Vec<u32>>::new();
    for (a, b) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        partners.entry((kind(a), kind(b))).or_default().push(b);
    }
    let anew = |(kept, given_up): (u32, u32)| {
        let partners = &partners[&(kind(kept), kind(given_up))];
        let mut draws = (0..32).map(|_| (kept, partners[rng.gen_range(0..partners.len())]));
        draws.find(|&(a, b)| a != b && !is_edge(a, b))
    };
    turned.into_iter().filter_map(anew).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matched_non_edges_join_the_same_ends_and_kinds() {
        let edges: Vec<(u32, u32)> = (0..50).map(|user| (user, 100 + user % 10)).collect();
        let is_edge = |a: u32, b: u32| edges.contains(&(a.min(b), a.max(b)));
        let pairs = matched_non_edges(&edges, is_edge, |node| u8::from(node >= 100), 0);
        assert_eq!(pairs.len(), 50);
        assert!(
            pairs.iter().all(|&(a, b)| !is_edge(a, b) && a.min(b) < 50 && (100..110).contains(&a.max(b)))
        );
        assert_eq!(matched_non_edges(&[(0, 1)], |_, _| true, |_| 0, 0), []);
    }
}
