//! Approximate nearest rows for many rows at once: an inverted file over k-means cells, searched by matrix products.

use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use ndarray::{Array2, ArrayView2, Axis};
use nettention_eval::Centres;
use nettention_random::stream;
use nettention_tensor::kernel::Packed;
use rayon::prelude::*;

use crate::Error;
use crate::largest::{NOBODY, Near, merge};
use crate::nearest::length;

/// A row is compared with at least this many others, from the cells nearest to it.
pub(crate) const COMPARED: usize = 3000;
const ROUNDS: usize = 4;
const SAMPLE_PER_CELL: usize = 40;
/// Rows in one matrix product.
const BLOCK: usize = 128;

/// For each row, the `count` other rows of highest cosine, best first; all others if there are fewer.
///
/// Up to 3,000 rows it is exact. Beyond that it costs about `rows^1.5`, and misses some neighbours.
pub fn approximate_nearest(vectors: ArrayView2<f32>, count: usize, seed: u64) -> Result<Array2<Near>, Error> {
    let rows: Vec<u32> = (0..vectors.nrows() as u32).collect();
    Ok(Index::new(vectors.to_owned(), seed)?.search(&rows, count, COMPARED, |_| &[]))
}

pub(crate) struct Index {
    unit: Array2<f32>,
    centres: Packed,
    /// The rows of each centre. A crowded centre has several cells, so that equal rows cost no more than others.
    cells: Vec<Cell>,
    centre_count: usize,
    /// The cell of each row.
    homes: Vec<u32>,
}

struct Cell {
    centre: usize,
    members: Vec<u32>,
}

impl Index {
    pub fn new(vectors: Array2<f32>, seed: u64) -> Result<Self, Error> {
        let unit = at_unit_length(vectors)?;
        let rows: Vec<u32> = (0..unit.nrows() as u32).collect();
        let centre_count = if rows.len() <= COMPARED { 1 } else { rows.len().isqrt() };
        let size = rows.len().min(centre_count * SAMPLE_PER_CELL);
        let sample = rand::seq::index::sample(&mut stream(seed, "cell centres", 0), rows.len(), size);
        let centres = Centres::rough(unit.select(Axis(0), &sample.into_vec()).view(), centre_count, ROUNDS);
        let mut members = vec![Vec::new(); centre_count];
        for (&row, centre) in rows.iter().zip(centres.owners(unit.view())) {
            members[centre].push(row);
        }
        let mut cells = Vec::new();
        for (centre, members) in members.iter().enumerate() {
            cells.extend(members.chunks(2 * COMPARED).map(|some| Cell { centre, members: some.to_vec() }));
        }
        let mut homes = vec![0; rows.len()];
        for (cell, home) in cells.iter().zip(0..) {
            cell.members.iter().for_each(|&row| homes[row as usize] = home);
        }
        Ok(Self { unit, centres: Packed::new(centres.values().t()), cells, centre_count, homes })
    }

    /// A row at unit length.
    #[inline(always)]
    pub fn row(&self, row: u32) -> &[f32] {
        let width = self.unit.ncols();
        &self.unit.as_slice().expect("the rows are contiguous")[row as usize * width..][..width]
    }

    /// `[queries, count]`: the nearest other rows of each query that are not among its ascending `excluded`.
    /// Each query meets at least `compared` rows. Read a list with [`found`].
    pub fn search<'a>(
        &self,
        queries: &[u32],
        count: usize,
        compared: usize,
        excluded: impl Fn(u32) -> &'a [u32] + Sync,
    ) -> Array2<Near> {
        let count = count.min(self.unit.nrows().saturating_sub(1));
        let mut lists = Array2::from_elem((queries.len(), count), NOBODY);
        if count == 0 {
            return lists;
        }
        let visitors = self.visitors(queries, |query| compared.max(2 * count + excluded(query).len()));
        // A query visits a cell once and the cells take turns, so no lock is ever contended.
        let flat = lists.as_slice_mut().expect("the lists are contiguous");
        let locked: Vec<_> = flat.chunks_mut(count).map(Mutex::new).collect();
        for (cell, visitors) in self.cells.iter().zip(visitors).filter(|(_, visitors)| !visitors.is_empty()) {
            let members = Packed::new(gather(&self.unit, &cell.members).t());
            let rows: Vec<u32> = visitors.iter().map(|&at| queries[at as usize]).collect();
            map_scores(&self.unit, &rows, &members, cell.members.len(), |at, scores| {
                let mut list = locked[visitors[at] as usize].lock().unwrap_or_else(PoisonError::into_inner);
                let (query, excluded) = (rows[at], excluded(rows[at]));
                merge(&mut list, &cell.members, scores, |node| {
                    node != query && excluded.binary_search(&node).is_err()
                });
            });
        }
        drop(locked);
        lists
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
        let visits = map_scores(&self.unit, &rows, &self.centres, self.centre_count, |at, scores| {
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

/// The rows in list `at` of [`Index::search`].
pub(crate) fn found(lists: &Array2<Near>, at: usize) -> impl Iterator<Item = Near> + '_ {
    lists.row(at).into_iter().copied().take_while(|near| near.node != NOBODY.node)
}

pub(crate) fn at_unit_length(vectors: Array2<f32>) -> Result<Array2<f32>, Error> {
    let lengths = (0..vectors.nrows()).into_par_iter().map(|row| length(vectors.view(), row));
    let lengths = lengths.collect::<Result<Vec<f64>, Error>>()?;
    let mut unit =
        if vectors.is_standard_layout() { vectors } else { vectors.as_standard_layout().into_owned() };
    for (mut row, length) in unit.rows_mut().into_iter().zip(lengths).filter(|(_, length)| *length > 0.0) {
        row.mapv_inplace(|value| (f64::from(value) * length.recip()) as f32);
    }
    Ok(unit)
}

/// `each(position, products)` for each of `rows`, with its products with the `columns` columns of `right`.
fn map_scores<T: Send>(
    unit: &Array2<f32>,
    rows: &[u32],
    right: &Packed,
    columns: usize,
    each: impl Fn(usize, &[f32]) -> T + Sync,
) -> Vec<T> {
    let block = |(block, rows): (usize, &[u32])| {
        let mut scores = Array2::zeros((rows.len(), columns));
        right.product_into(gather(unit, rows).view(), scores.view_mut());
        let scores = scores.as_slice().expect("the scores are contiguous").chunks(columns);
        scores.enumerate().map(|(at, scores)| each(block * BLOCK + at, scores)).collect::<Vec<T>>()
    };
    rows.par_chunks(BLOCK).enumerate().flat_map_iter(block).collect()
}

fn gather(unit: &Array2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut gathered = Array2::zeros((rows.len(), unit.ncols()));
    for (mut target, &row) in gathered.axis_iter_mut(Axis(0)).zip(rows) {
        target.assign(&unit.row(row as usize));
    }
    gathered
}
