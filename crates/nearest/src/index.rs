//! Approximate nearest rows for many rows at once: an inverted file over k-means cells, searched by matrix products.

use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use ndarray::{Array2, ArrayView2, Axis};
use nettention_random::stream;
use nettention_tensor::kernel::normalise_rows;
use rayon::prelude::*;

use crate::pool::{NOBODY, gather};
use crate::{Error, Near, Pool, at_unit_length};

/// A row is compared with at least this many others, from the cells nearest to it.
pub const COMPARED: usize = 3000;
const ROUNDS: usize = 4;
const SAMPLE_PER_CELL: usize = 40;
/// Rows in one matrix product.
const BLOCK: usize = 128;

/// For each row, the `count` other rows of highest cosine, best first; all others if there are fewer.
///
/// Up to 3,000 rows it is exact. Beyond that it costs about `rows^1.5`, and misses some neighbours.
///
/// # Errors
/// If a value is not finite.
pub fn approximate_nearest(vectors: ArrayView2<f32>, count: usize, seed: u64) -> Result<Array2<Near>, Error> {
    let rows: Vec<u32> = (0..vectors.nrows() as u32).collect();
    Ok(Index::new(vectors.to_owned(), seed)?.search(&rows, count, |_| COMPARED, |_, _| true))
}

/// Rows at unit length, sorted into cells of like ones.
///
/// ```
/// use ndarray::array;
/// use nettention_nearest::{COMPARED, Index};
///
/// let index = Index::new(array![[1.0, 0.0], [1.0, 0.1], [1.0, 1.0]], 0)?;
/// let lists = index.search(&[0], 2, |_| COMPARED, |_, other| other != 1);
/// assert!(Index::found(&lists, 0).map(|near| near.node).eq([2]));
/// # Ok::<(), nettention_nearest::Error>(())
/// ```
pub struct Index {
    unit: Array2<f32>,
    centres: Pool,
    /// The rows of each centre. A crowded centre has several cells, so that equal rows cost no more than others.
    cells: Vec<Cell>,
    /// The cell of each row.
    homes: Vec<u32>,
}

struct Cell {
    centre: usize,
    members: Vec<u32>,
}

impl Index {
    /// `seed` draws the cells.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn new(vectors: Array2<f32>, seed: u64) -> Result<Self, Error> {
        let unit = at_unit_length(vectors)?;
        let rows: Vec<u32> = (0..unit.nrows() as u32).collect();
        let centre_count = if rows.len() <= COMPARED { 1 } else { rows.len().isqrt() };
        let size = rows.len().min(centre_count * SAMPLE_PER_CELL);
        let sample = rand::seq::index::sample(&mut stream(seed, "cell centres", 0), rows.len(), size);
        let centres = centres(&unit.select(Axis(0), &sample.into_vec()), centre_count);
        let mut members = vec![Vec::new(); centre_count];
        for (&row, centre) in rows.iter().zip(owners(&unit, &centres)) {
            members[centre as usize].push(row);
        }
        let mut cells = Vec::new();
        for (centre, members) in members.iter().enumerate() {
            cells.extend(members.chunks(2 * COMPARED).map(|some| Cell { centre, members: some.to_vec() }));
        }
        let mut homes = vec![0; rows.len()];
        for (cell, home) in cells.iter().zip(0..) {
            cell.members.iter().for_each(|&row| homes[row as usize] = home);
        }
        Ok(Self { unit, centres, cells, homes })
    }

    /// A row at unit length.
    #[inline(always)]
    pub fn row(&self, row: u32) -> &[f32] {
        let width = self.unit.ncols();
        &self.unit.as_slice().expect("the rows are contiguous")[row as usize * width..][..width]
    }

    /// `[queries, count]`: the nearest other rows of each query that `is_allowed(query, row)`.
    /// A query meets at least `compared(query)` rows. Read a list with [`Self::found`].
    pub fn search(
        &self,
        queries: &[u32],
        count: usize,
        compared: impl Fn(u32) -> usize + Sync,
        is_allowed: impl Fn(u32, u32) -> bool + Sync,
    ) -> Array2<Near> {
        let count = count.min(self.unit.nrows().saturating_sub(1));
        let mut lists = Array2::from_elem((queries.len(), count), NOBODY);
        if count == 0 {
            return lists;
        }
        let visitors = self.visitors(queries, |query| compared(query).max(2 * count));
        // A query visits a cell once and the cells take turns, so no lock is ever contended.
        let flat = lists.as_slice_mut().expect("the lists are contiguous");
        let locked: Vec<_> = flat.chunks_mut(count).map(Mutex::new).collect();
        for (cell, visitors) in self.cells.iter().zip(visitors).filter(|(_, visitors)| !visitors.is_empty()) {
            let members = Pool::new(self.unit.view(), cell.members.clone());
            let rows: Vec<u32> = visitors.iter().map(|&at| queries[at as usize]).collect();
            map_products(&self.unit, &rows, &members, |at, products| {
                let mut list = locked[visitors[at] as usize].lock().unwrap_or_else(PoisonError::into_inner);
                members.merge(&mut list, products, |node| node != rows[at] && is_allowed(rows[at], node));
            });
        }
        drop(locked);
        lists
    }

    /// The rows in list `at` of [`Self::search`], best first.
    pub fn found(lists: &Array2<Near>, at: usize) -> impl Iterator<Item = Near> + '_ {
        lists.row(at).into_iter().copied().take_while(|near| near.node != NOBODY.node)
    }

    /// For each cell, the positions of the queries that must look in it to meet `wanted` rows.
    fn visitors(&self, queries: &[u32], wanted: impl Fn(u32) -> usize + Sync) -> Vec<Vec<u32>> {
        let mut visitors = vec![Vec::new(); self.cells.len()];
        let mut travellers = Vec::new();
        for (&query, at) in queries.iter().zip(0..) {
            let home = self.homes[query as usize] as usize;
            if self.cells[home].members.len() >= wanted(query) {
                &mut visitors[home]
            } else {
                &mut travellers
            }
            .push(at);
        }
        let rows: Vec<u32> = travellers.iter().map(|&at| queries[at as usize]).collect();
        let visits = map_products(&self.unit, &rows, &self.centres, |at, scores| {
            // Positive floats are in the order of their bits.
            let key = |(index, cell): (usize, &Cell)| {
                u64::from((scores[cell.centre] + 2.0).to_bits()) << 32 | index as u64
            };
            let mut nearest_first: BinaryHeap<u64> = self.cells.iter().enumerate().map(key).collect();
            let (mut visited, mut met) = (Vec::new(), 0);
            while let Some(key) = nearest_first.pop().filter(|_| met < wanted(rows[at])) {
                visited.push(key as u32);
                met += self.cells[key as u32 as usize].members.len();
            }
            visited
        });
        for (at, cells) in travellers.into_iter().zip(visits) {
            cells.into_iter().for_each(|cell| visitors[cell as usize].push(at));
        }
        visitors
    }
}

/// Spherical k-means, a few rounds away from the first `count` rows: compact, but not optimal.
fn centres(rows: &Array2<f32>, count: usize) -> Pool {
    let directions = |owners: Vec<u32>| {
        let mut sums = Array2::zeros((count, rows.ncols()));
        for (row, owner) in rows.rows().into_iter().zip(owners) {
            sums.row_mut(owner as usize).scaled_add(1.0, &row);
        }
        normalise_rows(&mut sums);
        Pool::whole(sums.view())
    };
    (0..ROUNDS).fold(directions((0..count as u32).collect()), |centres, _| directions(owners(rows, &centres)))
}

fn owners(rows: &Array2<f32>, centres: &Pool) -> Vec<u32> {
    let all = Vec::from_iter(0..rows.nrows() as u32);
    map_products(rows, &all, centres, |_, products| centres.best(products, 1, |_| true)[0].node)
}

/// `each(position, products)` for each of `rows`, with its products with the members of `pool`.
fn map_products<T: Send>(
    unit: &Array2<f32>,
    rows: &[u32],
    pool: &Pool,
    each: impl Fn(usize, &[f32]) -> T + Sync,
) -> Vec<T> {
    let block = |(block, rows): (usize, &[u32])| {
        let products = pool.products(gather(unit.view(), rows).view());
        let lists = products.axis_iter(Axis(0)).map(|list| list.to_slice().expect("row-major"));
        lists.enumerate().map(|(at, list)| each(block * BLOCK + at, list)).collect::<Vec<T>>()
    };
    rows.par_chunks(BLOCK).enumerate().flat_map_iter(block).collect()
}
