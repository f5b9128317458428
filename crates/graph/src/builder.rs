use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::{Attributes, Error, Graph, Ids};

/// What [`GraphBuilder::build`] merged or left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EdgeCounts {
    /// Edges from a node to itself. They are dropped, and the node stays.
    pub self_loops: usize,
    /// Edges given again in the same direction. The largest weight stands.
    pub repeated: usize,
    /// Edges given in both directions. They are one edge, and the largest weight stands.
    pub reversed: usize,
    /// Edges of weight zero. They are dropped, and their nodes stay.
    pub zero_weights: usize,
}

/// Collects nodes and edges as they come, with loops, repeats and both directions.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    ids: Ids,
    edges: Vec<(u32, u32, f32)>,
    counts: EdgeCounts,
}

impl GraphBuilder {
    /// No nodes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from these nodes.
    pub fn with_ids(ids: Ids) -> Self {
        Self { ids, ..Self::default() }
    }

    /// The nodes so far.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The index of the node `id`, which is added if it is new.
    pub fn node(&mut self, id: &str) -> u32 {
        self.ids.insert(id)
    }

    /// [`Self::node`] for many ids, which is several times faster on large graphs.
    pub fn nodes(&mut self, ids: &[&str]) -> Vec<u32> {
        self.ids.insert_all(ids)
    }

    /// Adds an edge between two known nodes.
    pub fn edge(&mut self, from: u32, to: u32, weight: f32) -> Result<(), Error> {
        if from.max(to) as usize >= self.ids.len() {
            return Err(Error::NodeIndex { index: from.max(to), nodes: self.ids.len() });
        }
        if !(weight.is_finite() && weight >= 0.0) {
            return Err(Error::Weight(weight));
        }
        if weight == 0.0 {
            self.counts.zero_weights += 1;
        } else if from == to {
            self.counts.self_loops += 1;
        } else {
            self.edges.push((from, to, weight));
        }
        Ok(())
    }

    /// The graph, without attributes, and what was merged or left out.
    pub fn build(self) -> (Graph, EdgeCounts) {
        let Self { ids, edges, mut counts } = self;
        let mut arcs = sorted_arcs(edges, ids.len());
        let (mut distinct, mut start) = (0, 0);
        while start < arcs.len() {
            let (from, to, first) = arcs[start];
            let (mut weight, mut both_ways, mut end) = (first.abs(), false, start + 1);
            while let Some(copy) = arcs.get(end).filter(|copy| (copy.0, copy.1) == (from, to)) {
                weight = weight.max(copy.2.abs());
                both_ways |= (copy.2 < 0.0) != (first < 0.0);
                end += 1;
            }
            if end - start > 1 && from < to {
                counts.reversed += usize::from(both_ways);
                counts.repeated += end - start - 1 - usize::from(both_ways);
            }
            arcs[distinct] = (from, to, weight);
            (distinct, start) = (distinct + 1, end);
        }
        let attributes = Attributes::none(ids.len());
        (Graph::from_arcs(Arc::new(ids), Arc::new(attributes), &arcs[..distinct]), counts)
    }
}

type Link = (u32, u32, f32);

/// Both directions of every edge, in ascending order; the added direction has a negative weight.
///
/// One pass deals them to ranges of nodes, each of which is then sorted within the cache.
fn sorted_arcs(edges: Vec<Link>, nodes: usize) -> Vec<Link> {
    const ARCS_PER_RANGE: usize = 1 << 15;
    let bits = |count: usize| count.next_power_of_two().ilog2();
    let node_bits = bits(nodes);
    let shift = node_bits.saturating_sub(bits(2 * edges.len() / ARCS_PER_RANGE).min(DIGIT_BITS));
    let range = |node: u32| (u64::from(node) >> shift) as usize;
    let mut sizes = vec![0; 1 << (node_bits - shift)];
    for &(a, b, _) in &edges {
        sizes[range(a)] += 1;
        sizes[range(b)] += 1;
    }
    let (mut arcs, mut next) = (vec![(0, 0, 0.0); 2 * edges.len()], starts(&sizes));
    for (a, b, weight) in edges {
        for arc in [(a, b, weight), (b, a, -weight)] {
            arcs[next[range(arc.0)]] = arc;
            next[range(arc.0)] += 1;
        }
    }
    let mut rest = &mut arcs[..];
    let ranges: Vec<_> = sizes.iter().filter_map(|&size| rest.split_off_mut(..size)).collect();
    ranges.into_par_iter().for_each_init(Vec::new, |spare, arcs| {
        radix_sort(arcs, spare, node_bits + shift, |arc| u64::from(arc.0) << node_bits | u64::from(arc.1));
    });
    arcs
}

const DIGIT_BITS: u32 = 11;

/// Sorts by the lowest `bits` bits of `key`; the higher ones are all alike.
fn radix_sort(arcs: &mut [Link], spare: &mut Vec<Link>, bits: u32, key: impl Fn(&Link) -> u64) {
    spare.clear();
    spare.extend_from_slice(arcs);
    let passes = bits.div_ceil(DIGIT_BITS);
    // The last pass must end in `arcs`.
    let (mut from, mut to) =
        if passes.is_multiple_of(2) { (arcs, &mut spare[..]) } else { (&mut spare[..], arcs) };
    for pass in 0..passes {
        let digit = |arc: &Link| (key(arc) >> (pass * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
        let mut sizes = [0; 1 << DIGIT_BITS];
        from.iter().for_each(|arc| sizes[digit(arc)] += 1);
        let mut next = starts(&sizes);
        for arc in &*from {
            to[next[digit(arc)]] = *arc;
            next[digit(arc)] += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
}

fn starts(sizes: &[usize]) -> Vec<usize> {
    sizes.iter().scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_repeats_and_zero_weights_are_counted() {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(5));
        for (from, to, weight) in
            [(0, 1, 1.0), (0, 1, 3.0), (1, 0, 2.0), (2, 2, 1.0), (2, 3, 0.0), (2, 1, 0.5)]
        {
            builder.edge(from, to, weight).unwrap();
        }
        let (graph, counts) = builder.build();
        assert_eq!(counts, EdgeCounts { self_loops: 1, repeated: 1, reversed: 1, zero_weights: 1 });
        assert_eq!(graph.weighted_edges().collect::<Vec<_>>(), [(0, 1, 3.0), (1, 2, 0.5)]);
        assert_eq!((graph.node_count(), graph.degree(4)), (5, 0));
    }

    #[test]
    fn arcs_are_sorted_across_many_ranges() {
        for nodes in [1, 2, 50, 3000, 1 << 20, u32::MAX] {
            let end = |number: u32| number.wrapping_mul(0x9e37_79b9).rotate_left(13) % nodes;
            let edges: Vec<_> =
                (0..70_000).map(|number| (end(2 * number), end(2 * number + 1), 1.0)).collect();
            let mut expected: Vec<_> = edges.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]).collect();
            expected.sort_unstable();
            assert!(sorted_arcs(edges, nodes as usize).iter().map(|arc| (arc.0, arc.1)).eq(expected));
        }
    }

    #[test]
    fn bad_edges_are_refused() {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(2));
        assert!(matches!(builder.edge(0, 2, 1.0), Err(Error::NodeIndex { .. })));
        for weight in [-1.0, f32::NAN, f32::INFINITY] {
            assert!(matches!(builder.edge(0, 1, weight), Err(Error::Weight(_))));
        }
    }
}
