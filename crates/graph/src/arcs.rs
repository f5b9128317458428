//! Sorting and merging a builder's edges.

use rayon::prelude::*;

use crate::Repeats;

type Link = (u32, u32, f32);

/// So many arcs are sorted within the cache.
const ARCS_PER_RANGE: usize = 1 << 15;
const DIGIT_BITS: u32 = 11;

/// The rows that joined a pair again, in the same direction and in the other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Merged {
    pub repeated: usize,
    pub reversed: usize,
}

/// Both directions of every distinct edge in ascending order, and the counts of the repeated and reversed ones.
///
/// One pass deals the arcs to ranges of nodes, and each range is then sorted and merged alone.
pub(crate) fn distinct_arcs(edges: Vec<Link>, nodes: usize, repeats: Repeats) -> (Vec<Link>, Merged) {
    let bits = |count: usize| count.next_power_of_two().ilog2();
    let node_bits = bits(nodes);
    let shift = node_bits.saturating_sub(bits(2 * edges.len() / ARCS_PER_RANGE).min(DIGIT_BITS));
    let (mut arcs, sizes) =
        deal(&{ edges }, 1 << (node_bits - shift), |node| (u64::from(node) >> shift) as usize);
    let mut rest = &mut arcs[..];
    let ranges: Vec<_> = sizes.iter().filter_map(|&size| rest.split_off_mut(..size)).collect();
    let tidy = |spare: &mut Vec<Link>, arcs: &mut [Link]| {
        radix_sort(arcs, spare, node_bits + shift, |arc| u64::from(arc.0) << node_bits | u64::from(arc.1));
        merge(arcs, repeats)
    };
    let merged: Vec<_> = ranges.into_par_iter().map_init(Vec::new, tidy).collect();
    let (mut length, mut total) = (0, Merged::default());
    for (start, (distinct, counts)) in starts(&sizes).into_iter().zip(merged) {
        if start > length {
            arcs.copy_within(start..start + distinct, length);
        }
        length += distinct;
        total.repeated += counts.repeated;
        total.reversed += counts.reversed;
    }
    arcs.truncate(length);
    (arcs, total)
}

/// Both directions of every edge, grouped by the `range` of the first node, and the size of each group. The added
/// direction has a negative weight.
fn deal(edges: &[Link], ranges: usize, range: impl Fn(u32) -> usize + Sync) -> (Vec<Link>, Vec<usize>) {
    let shares = edges.par_chunks(edges.len().div_ceil(rayon::current_num_threads()).max(ARCS_PER_RANGE));
    let count = |edges: &[Link]| {
        let mut sizes = vec![0; ranges];
        for &(a, b, _) in edges {
            sizes[range(a)] += 1;
            sizes[range(b)] += 1;
        }
        sizes
    };
    let sizes: Vec<Vec<usize>> = shares.clone().map(count).collect();
    let mut arcs = vec![(0, 0, 0.0); 2 * edges.len()];
    let (mut rest, mut slots) = (&mut arcs[..], Vec::from_iter(sizes.iter().map(|_| Vec::new())));
    for at in 0..ranges {
        for (slots, sizes) in slots.iter_mut().zip(&sizes) {
            slots.extend(rest.split_off_mut(..sizes[at]).map(<[Link]>::iter_mut));
        }
    }
    shares.zip(slots).for_each(|(edges, mut slots)| {
        for &(a, b, weight) in edges {
            for arc in [(a, b, weight), (b, a, -weight)] {
                *slots[range(arc.0)].next().expect("each arc was counted") = arc;
            }
        }
    });
    (arcs, (0..ranges).map(|at| sizes.iter().map(|sizes| sizes[at]).sum()).collect())
}

/// Sorts by the lowest `bits` bits of `key`; the higher ones are all alike.
fn radix_sort(arcs: &mut [Link], spare: &mut Vec<Link>, bits: u32, key: impl Fn(&Link) -> u64) {
    spare.clear();
    spare.extend_from_slice(arcs);
    let passes = bits.div_ceil(DIGIT_BITS);
    // The last pass must end in `arcs`.
    let (mut from, mut to) =
        if passes.is_multiple_of(2) { (arcs, &mut spare[..]) } else { (&mut spare[..], arcs) };
    // Equal digits write to as few places at once as the passes allow.
    let width = bits.div_ceil(passes.max(1));
    let mask = (1 << width) - 1;
    for pass in 0..passes {
        let digit = |arc: &Link| ((key(arc) >> (pass * width)) as usize & mask) % (1 << DIGIT_BITS);
        let mut next = [0; 1 << DIGIT_BITS];
        from.iter().for_each(|arc| next[digit(arc)] += 1);
        next.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        for arc in &*from {
            let place = &mut next[digit(arc)];
            to[*place] = *arc;
            *place += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
}

/// Moves the distinct ones of some sorted arcs to the front, each with its merged weight, and counts them.
fn merge(arcs: &mut [Link], repeats: Repeats) -> (usize, Merged) {
    let (mut distinct, mut start, mut counts) = (0, 0, Merged::default());
    while start < arcs.len() {
        let (from, to, first) = arcs[start];
        let (mut weight, mut both_ways, mut end) = (first.abs(), false, start + 1);
        while let Some(copy) = arcs.get(end).filter(|copy| (copy.0, copy.1) == (from, to)) {
            weight = repeats.merged(weight, copy.2.abs());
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
    (distinct, counts)
}

fn starts(sizes: &[usize]) -> Vec<usize> {
    sizes.iter().scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size))).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn arcs_are_sorted_and_merged_across_many_ranges() {
        for nodes in [2, 50, 3000, 1 << 20, u32::MAX] {
            let end = |number: u32| number.wrapping_mul(0x9e37_79b9).rotate_left(13) % nodes;
            let edges = (0..70_000).map(|number| (end(2 * number), end(2 * number + 1), 1.0));
            let edges: Vec<_> = edges.filter(|edge| edge.0 != edge.1).collect();
            let expected: BTreeSet<_> = edges.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]).collect();
            let (arcs, counts) = distinct_arcs(edges.clone(), nodes as usize, Repeats::Max);
            assert_eq!(arcs.len() / 2 + counts.repeated + counts.reversed, edges.len());
            assert!(arcs.into_iter().eq(expected.into_iter().map(|(a, b)| (a, b, 1.0))));
        }
    }
}
