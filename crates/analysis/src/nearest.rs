//! One node: finding it by id, and finding its nearest nodes.

use ndarray::{Array1, ArrayView1, ArrayView2, Zip};
use nettention_graph::Ids;
use rayon::prelude::*;

use crate::Error;
use crate::largest::{Near, keep_first};

const SUGGESTIONS: usize = 5;
/// Edit distance is quadratic, so ids are compared by this many characters.
const COMPARED: usize = 100;

/// The `count` rows nearest to row `node` by cosine, best first, without itself. It compares every row.
pub fn nearest(vectors: ArrayView2<f32>, node: u32, count: usize) -> Result<Vec<Near>, Error> {
    nearest_among(vectors, &[node], count, &|_| true)
}

/// [`nearest`] to the mean direction of several `nodes`, without them, and among the rows that are `allowed`.
pub fn nearest_among(
    vectors: ArrayView2<f32>,
    nodes: &[u32],
    count: usize,
    allowed: &(dyn Fn(u32) -> bool + Sync),
) -> Result<Vec<Near>, Error> {
    let mut sum = Array1::<f64>::zeros(vectors.ncols());
    for &node in nodes {
        if node as usize >= vectors.nrows() {
            return Err(Error::Node { node, nodes: vectors.nrows() });
        }
        let own_length = Some(length(vectors, node as usize)?).filter(|&length| length > 0.0);
        sum.scaled_add(
            own_length.ok_or(Error::ZeroVector)?.recip(),
            &vectors.row(node as usize).mapv(f64::from),
        );
    }
    nearest_to(vectors, sum.view(), count, &|other| !nodes.contains(&other) && allowed(other))
}

/// [`nearest`] to any `direction`, among the rows that are `allowed`.
pub fn nearest_to(
    vectors: ArrayView2<f32>,
    direction: ArrayView1<f64>,
    count: usize,
    allowed: &(dyn Fn(u32) -> bool + Sync),
) -> Result<Vec<Near>, Error> {
    if direction.len() != vectors.ncols() {
        return Err(Error::Width { given: direction.len(), width: vectors.ncols() });
    }
    let own_length =
        Some(direction.dot(&direction).sqrt()).filter(|&length| length > 0.0).ok_or(Error::ZeroVector)?;
    let compare = |other: u32| {
        let lengths = own_length * length(vectors, other as usize)?;
        let product = Zip::from(direction)
            .and(vectors.row(other as usize))
            .fold(0.0, |all, a, &b| all + a * f64::from(b));
        Ok(Near { node: other, similarity: if lengths > 0.0 { (product / lengths) as f32 } else { 0.0 } })
    };
    let others = (0..vectors.nrows() as u32).into_par_iter().filter(|&other| allowed(other));
    let mut found = others.map(compare).collect::<Result<Vec<_>, Error>>()?;
    keep_first(&mut found, count, |a, b| b.similarity.total_cmp(&a.similarity).then(a.node.cmp(&b.node)));
    Ok(found)
}

/// The node called `id`. The error for an unknown id lists ids that are spelled much like it, or that contain it.
pub fn find_node(ids: &Ids, id: &str) -> Result<u32, Error> {
    ids.index(id).ok_or_else(|| Error::UnknownId { id: id.into(), close: close_ids(ids, id) })
}

fn close_ids(ids: &Ids, id: &str) -> Vec<String> {
    let folded = |text: &str| text.trim().chars().take(COMPARED).collect::<String>().to_lowercase();
    let typed = folded(id);
    let typed_length = typed.chars().count();
    let allowed = typed_length.div_ceil(4);
    let distance = |node: u32| {
        let known = folded(ids.name(node));
        let surplus = known.chars().count().abs_diff(typed_length);
        let edits = (surplus <= allowed).then(|| strsim::osa_distance(&typed, &known));
        let contains = || (typed_length >= 3 && known.contains(&typed)).then_some(allowed + surplus);
        Some((edits.filter(|&edits| edits <= allowed).or_else(contains)?, node))
    };
    let mut close: Vec<(usize, u32)> = (0..ids.len() as u32).into_par_iter().filter_map(distance).collect();
    keep_first(&mut close, SUGGESTIONS, Ord::cmp);
    let only_case_differs = close.first().is_some_and(|best| best.0 == 0);
    close.retain(|other| other.0 == 0 || !only_case_differs);
    close.into_iter().map(|(_, node)| ids.name(node).into()).collect()
}

/// In double precision, where no finite row overflows.
pub(crate) fn length(vectors: ArrayView2<f32>, row: usize) -> Result<f64, Error> {
    let length = vectors.row(row).iter().fold(0.0, |sum, &value| sum + f64::from(value).powi(2)).sqrt();
    if length.is_finite() { Ok(length) } else { Err(Error::NotFinite { row }) }
}
