//! One node: finding it by id, and finding its nearest nodes.

use ndarray::{ArrayView1, ArrayView2};
use nettention_graph::Ids;
use rayon::prelude::*;

use crate::Error;
use crate::largest::{Near, keep_first};

const SUGGESTIONS: usize = 5;
/// Edit distance is quadratic, so ids are compared by this many characters.
const COMPARED: usize = 100;

/// The `count` rows nearest to row `node` by cosine, best first, without itself. It compares every row.
pub fn nearest(vectors: ArrayView2<f32>, node: u32, count: usize) -> Result<Vec<Near>, Error> {
    if node as usize >= vectors.nrows() {
        return Err(Error::Node { node, nodes: vectors.nrows() });
    }
    let (own, own_length) = (vectors.row(node as usize), length(vectors, node as usize)?);
    if own_length == 0.0 {
        return Err(Error::ZeroVector);
    }
    let compare = |other: u32| {
        let lengths = own_length * length(vectors, other as usize)?;
        let cosine = if lengths > 0.0 { wide_dot(own, vectors.row(other as usize)) / lengths } else { 0.0 };
        Ok(Near { node: other, similarity: cosine as f32 })
    };
    let others = (0..vectors.nrows() as u32).into_par_iter().filter(|&other| other != node);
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
    let length = wide_dot(vectors.row(row), vectors.row(row)).sqrt();
    if length.is_finite() { Ok(length) } else { Err(Error::NotFinite { row }) }
}

fn wide_dot(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f64 {
    ndarray::Zip::from(a).and(b).fold(0.0, |sum, &a, &b| sum + f64::from(a) * f64::from(b))
}
