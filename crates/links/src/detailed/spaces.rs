//! The signals that are an inner product of a question's vector with a target's.

use ndarray::{Array2, ArrayView2};
use nettention_graph::Sparse;
use nettention_tensor::kernel::{add_scaled, for_each_row, normalise};
use nettention_tensor::linalg::truncated_svd;

use super::complex::Complex;
use super::snapshot::{Snapshot, Step};
use crate::Error;
use crate::lists::Lists;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// The source's row in a truncated SVD of all edges.
    Svd,
    /// The same from its recent edges.
    RecentSvd,
    /// How like the source's targets a node is.
    Profile,
    /// How like the source itself it is.
    Likeness,
    /// How like the source the node's own sources are.
    Audience,
    /// ComplEx.
    Complex,
}

pub const PRODUCTS: [Product; 6] = [
    Product::Svd,
    Product::RecentSvd,
    Product::Profile,
    Product::Likeness,
    Product::Audience,
    Product::Complex,
];

/// What each node is like, apart from its edges. It may have no columns.
#[derive(Clone, Copy)]
pub struct Codes<'a> {
    pub rows: &'a Array2<f32>,
    /// A code that saw the edges says little more than they do, so it then speaks only for a source without edges.
    pub saw_edges: bool,
}

pub struct Spaces<'a> {
    factors: Array2<f32>,
    codes: Codes<'a>,
    audiences: Array2<f32>,
    complex: Option<&'a Complex>,
}

impl<'a> Spaces<'a> {
    pub fn new(
        snapshot: &Snapshot,
        codes: Codes<'a>,
        complex: Option<&'a Complex>,
        seed: u64,
    ) -> Result<Self, Error> {
        let factors = truncated_svd(&strengths(snapshot), snapshot.settings.widths[0], seed)?.vectors;
        let mut audiences = Array2::zeros(codes.rows.dim());
        if !audiences.is_empty() {
            for_each_row(&mut audiences, |node, audience| {
                sum(
                    codes.rows.view(),
                    snapshot.into.first(node as u32, snapshot.settings.newest.1),
                    |step| step.strength,
                    audience,
                );
            });
        }
        Ok(Self { factors, codes, audiences, complex })
    }

    /// A row for each node; no columns if the graph lacks this signal.
    pub fn targets(&self, product: Product) -> ArrayView2<'_, f32> {
        match product {
            Product::Svd | Product::RecentSvd => self.factors.view(),
            Product::Profile | Product::Likeness => self.codes.rows.view(),
            Product::Audience => self.audiences.view(),
            Product::Complex => {
                self.complex.map_or(self.factors.slice(ndarray::s![.., ..0]), |complex| complex.nodes.view())
            }
        }
    }

    /// A row for each question, which is zero where this signal has nothing to say.
    pub fn questions(&self, snapshot: &Snapshot, product: Product, asked: &[(u32, u16)]) -> Array2<f32> {
        let targets = self.targets(product);
        let mut rows = Array2::zeros((asked.len(), targets.ncols()));
        for (row, &(source, edge_type)) in
            rows.rows_mut().into_iter().zip(asked).filter(|(row, _)| !row.is_empty())
        {
            let (row, steps) = (
                row.into_slice().expect("row-major"),
                snapshot.out.first(source, snapshot.settings.newest.1),
            );
            let recency = |step: &Step| snapshot.own_recency(step.place, steps.len());
            match product {
                Product::Svd => sum(targets, steps, |step| step.strength, row),
                Product::RecentSvd if snapshot.timed => sum(targets, steps, recency, row),
                Product::Profile => sum(targets, steps, |step| step.strength * (0.25 + recency(step)), row),
                Product::Likeness | Product::Audience if steps.is_empty() || !self.codes.saw_edges => {
                    row.copy_from_slice(node_row(self.codes.rows.view(), source));
                }
                Product::Complex => self
                    .complex
                    .iter()
                    .for_each(|complex| complex.query(source, edge_type, snapshot.backwards, row)),
                _ => {}
            }
        }
        rows
    }
}

#[inline(always)]
pub fn node_row(rows: ArrayView2<'_, f32>, node: u32) -> &[f32] {
    &rows.to_slice().expect("row-major")[node as usize * rows.ncols()..][..rows.ncols()]
}

/// The weighted sum of the rows that `steps` lead to, at unit length.
#[inline(always)]
fn sum(rows: ArrayView2<f32>, steps: &[Step], weight: impl Fn(&Step) -> f32, total: &mut [f32]) {
    steps.iter().for_each(|step| add_scaled(total, weight(step), node_row(rows, step.node)));
    normalise(total);
}

/// Sparse, sources by targets, over all types.
fn strengths(snapshot: &Snapshot) -> Sparse {
    let fill = |(): &mut (), source, cells: &mut Vec<(u32, f32)>| {
        cells.extend(snapshot.out.of(source).iter().map(|step| (step.node, step.strength)));
        cells.sort_by_key(|cell| cell.0);
        cells.dedup_by_key(|cell| cell.0);
    };
    let (nodes, cells) = (snapshot.nodes(), Lists::built(snapshot.nodes(), || (), fill));
    let mut starts = vec![0];
    (0..nodes).for_each(|node| starts.push(starts[node] + cells.of(node as u32).len()));
    let (columns, values) = cells.iter().map(|(_, &cell)| cell).unzip();
    Sparse::new((nodes, nodes), starts, columns, values)
}
