//! The reverse of placement: moves a node without attributes towards where nodes with attributes lie that have its
//! structure coordinates. A node's `own` column is 1 if it has no attributes.

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::Sparse;
use nettention_projection::dense::{pick, sample};
use nettention_projection::principal_axes;
use nettention_tensor::kernel::{add_scaled, normalise, normalise_rows, product};

use super::guesser::blanks;
use super::part::{Finished, Frame, Nodes, Part, Restore, Widths};
use crate::model::rounds::cells;
use crate::nettention::constants::filling::*;
use crate::{Error, Stored};

#[derive(Debug)]
pub(crate) struct Filling {
    /// `[coordinates, dim]`.
    map: Array2<f32>,
    weight: f32,
}

impl Filling {
    /// Learns a ridge regression from the nodes that have attributes, and moves the `vectors` of the others.
    pub fn fit(
        weighted: &Sparse,
        coordinates: ArrayView2<f32>,
        vectors: &mut Array2<f32>,
        seed: u64,
    ) -> Result<Self, Error> {
        let (blank, mut known) = (blanks(weighted), sample(vectors.nrows(), SAMPLE, seed, "filling"));
        known.retain(|&node| !blank[node as usize]);
        let (inputs, targets) = (pick(coordinates, &known), pick(vectors.view(), &known));
        let gram = principal_axes(inputs.view())?;
        let inverse = product((&gram.vectors / &(gram.values + RIDGE)).view(), gram.vectors.t());
        let filling =
            Self { map: product(inverse.view(), product(inputs.t(), targets.view()).view()), weight: WEIGHT };
        filling.fill(blank, coordinates, vectors.view_mut());
        Ok(filling)
    }

    fn fill(&self, blank: Vec<bool>, coordinates: ArrayView2<f32>, mut vectors: ArrayViewMut2<f32>) {
        let nodes: Vec<u32> = (0..).zip(blank).filter_map(|(node, blank)| blank.then_some(node)).collect();
        let mut guesses = product(pick(coordinates, &nodes).view(), self.map.view());
        normalise_rows(&mut guesses);
        for (&node, guess) in nodes.iter().zip(guesses.rows()) {
            let vector = cells(vectors.row_mut(node as usize));
            add_scaled(vector, self.weight, guess.to_slice().expect("row-major"));
            normalise(vector);
        }
    }
}

impl Part for Filling {
    fn name(&self) -> &'static str {
        "filling"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: 1, state: 0, code: 0 }
    }

    fn rounds(&self, _depth: usize) -> usize {
        0
    }

    fn start(&self, nodes: &Nodes, mut own: ArrayViewMut2<f32>, _state: ArrayViewMut2<f32>) {
        own.iter_mut().zip(blanks(nodes.weighted)).for_each(|(own, blank)| *own = f32::from(blank));
    }

    fn code(&self, own: ArrayView2<f32>, _state: ArrayView2<f32>) -> Array2<f32> {
        Array2::zeros((own.nrows(), 0))
    }

    fn amend(&self, nodes: &Finished, vectors: ArrayViewMut2<f32>) {
        let blank = nodes.own.iter().map(|&own| own > 0.0).collect();
        self.fill(blank, (nodes.code_of)("structure").view(), vectors);
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("filling.weight", self.weight);
        stored.put_tensor("filling.map", self.map.clone());
    }
}

impl Restore for Filling {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        let Some(weight) = stored.take_value_or("filling.weight", None)? else { return Ok(None) };
        let map = stored.take_tensor("filling.map", [Some(frame.coordinates), Some(frame.dim)])?;
        Ok(Some(Self { map, weight }))
    }
}
