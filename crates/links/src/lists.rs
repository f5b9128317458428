//! The containers that keep work proportional to a node's surroundings, and not to the graph.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Keys in one thread's job.
const BLOCK: usize = 256;

/// At most `most` of `nodes`, evenly spaced.
pub fn evenly(nodes: &[u32], most: usize) -> impl ExactSizeIterator<Item = u32> {
    nodes.iter().copied().step_by(nodes.len().div_ceil(most).max(1))
}

/// A list for each key, in one allocation.
pub struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default + Send + Sync> Lists<T> {
    /// Each item under its key, in the order given.
    pub fn grouped(keys: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        items.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut placed = vec![T::default(); starts[keys + 1]];
        items.for_each(|(key, item)| {
            placed[starts[key as usize + 1]] = item;
            starts[key as usize + 1] += 1;
        });
        starts.pop();
        Self { starts, items: placed }
    }

    /// `fill` writes each key's list into an empty vector, in parallel, with some `scratch` of its thread's.
    pub fn built<S>(
        keys: usize,
        scratch: impl Fn() -> S + Sync + Send,
        fill: impl Fn(&mut S, u32, &mut Vec<T>) + Sync,
    ) -> Self {
        let block = |scratch: &mut S, start: usize| {
            let (mut lengths, mut items, mut list) = (Vec::new(), Vec::new(), Vec::new());
            for key in start..keys.min(start + BLOCK) {
                fill(scratch, key as u32, &mut list);
                lengths.push(list.len());
                items.append(&mut list);
            }
            (lengths, items)
        };
        let blocks: Vec<_> = (0..keys).into_par_iter().step_by(BLOCK).map_init(scratch, block).collect();
        let total = blocks.iter().map(|(_, items)| items.len()).sum();
        let mut lists = Self { starts: vec![0], items: Vec::with_capacity(total) };
        for (lengths, items) in blocks {
            lengths.into_iter().for_each(|length| lists.starts.push(lists.starts[lists.keys()] + length));
            lists.items.extend(items);
        }
        lists
    }

    /// The same lists, each changed by `change`.
    pub fn changed(self, change: impl Fn(&mut Vec<T>) + Sync) -> Self {
        let fill = |(): &mut (), key, list: &mut Vec<T>| {
            list.extend_from_slice(self.of(key));
            change(list);
        };
        Self::built(self.keys(), || (), fill)
    }

    pub fn keys(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn total(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize]..self.starts[key as usize + 1]]
    }

    /// At most `count` from the start of a list.
    #[inline]
    pub fn first(&self, key: u32, count: usize) -> &[T] {
        let all = self.of(key);
        &all[..all.len().min(count)]
    }

    /// Every item with its key.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        (0..self.keys() as u32).flat_map(|key| self.of(key).iter().map(move |item| (key, item)))
    }
}

/// A value for each of a few nodes. Clearing it costs nothing.
pub struct Tally<T> {
    /// For each node, its place in `entries`. A stale place is told by the node that is there.
    places: Vec<u32>,
    entries: Vec<(u32, T)>,
}

impl<T: Default> Tally<T> {
    pub fn new(nodes: usize) -> Self {
        Self { places: vec![0; nodes], entries: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// In the order of first use.
    pub fn entries(&self) -> &[(u32, T)] {
        &self.entries
    }

    #[inline]
    pub fn get(&self, node: u32) -> Option<&T> {
        let entry = self.entries.get(self.places[node as usize] as usize)?;
        (entry.0 == node).then_some(&entry.1)
    }

    #[inline]
    pub fn entry(&mut self, node: u32) -> &mut T {
        if self.get(node).is_none() {
            self.places[node as usize] = self.entries.len() as u32;
            self.entries.push((node, T::default()));
        }
        &mut self.entries[self.places[node as usize] as usize].1
    }

    pub fn largest(&self, count: usize, measure: impl Fn(u32, &T) -> f32) -> std::vec::IntoIter<u32> {
        largest(count, self.entries.iter().map(|(node, value)| (*node, measure(*node, value))))
    }
}

/// Up to `count` nodes of the largest positive measure, in no order.
pub fn largest(count: usize, measures: impl Iterator<Item = (u32, f32)>) -> std::vec::IntoIter<u32> {
    // Positive floats are in the order of their bits.
    let key = |(node, measure): (u32, f32)| {
        (measure > 0.0).then(|| u64::from(!measure.to_bits()) << 32 | u64::from(node))
    };
    let mut keys: Vec<u64> = measures.filter_map(key).collect();
    if count < keys.len() {
        keys.select_nth_unstable(count);
    }
    Vec::from_iter(keys.into_iter().take(count).map(|key| key as u32)).into_iter()
}

/// Scratch space that is as large as the graph, so that threads hand it on.
pub struct Spare<T>(Mutex<Vec<T>>);

impl<T> Spare<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = spare().pop();
        let mut scratch = taken.unwrap_or_else(make);
        let result = work(&mut scratch);
        spare().push(scratch);
        result
    }
}
