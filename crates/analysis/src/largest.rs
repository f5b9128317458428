//! Keeping the best of many scores.

use std::cmp::Ordering;

/// A node, and the cosine between its vector and another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Near {
    /// The node's row.
    pub node: u32,
    /// From -1 to 1; 0 for a vector of zeros.
    pub similarity: f32,
}

/// Fills the end of a list for which too few rows were found.
pub(crate) const NOBODY: Near = Near { node: u32::MAX, similarity: f32::NEG_INFINITY };

/// Leaves the first `count` items of an order, sorted.
pub(crate) fn keep_first<T>(items: &mut Vec<T>, count: usize, order: impl Fn(&T, &T) -> Ordering) {
    if count < items.len() {
        items.select_nth_unstable_by(count, &order);
        items.truncate(count);
    }
    items.sort_unstable_by(order);
}

/// Lets the allowed `nodes` into a full list, best first; the earlier wins a tie.
pub(crate) fn merge(list: &mut [Near], nodes: &[u32], scores: &[f32], is_allowed: impl Fn(u32) -> bool) {
    let last = list.len() - 1;
    for (nodes, scores) in nodes.chunks(16).zip(scores.chunks(16)) {
        let floor = list[last].similarity;
        // Without a branch, so that the common case is one vector comparison.
        if !scores.iter().fold(false, |any, &score| any | (score > floor)) {
            continue;
        }
        for (&node, &similarity) in nodes.iter().zip(scores) {
            if similarity > list[last].similarity && is_allowed(node) {
                let place = list.partition_point(|near| near.similarity >= similarity);
                list.copy_within(place..last, place + 1);
                list[place] = Near { node, similarity };
            }
        }
    }
}
