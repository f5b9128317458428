//! Places a node with few or no edges where its attributes say that it would lie with more.
//!
//! It adds no columns to a vector. It moves the finished one towards a learned guess, and from there towards the
//! nearest vectors of linked nodes. A node keeps its guess, and its state says how far it needs that.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use nettention_graph::{Attributes, Graph, Sparse};
use nettention_projection::dense::{nodes, pick};
use nettention_tensor::kernel::{Packed, add_scaled, for_each_row, normalise_rows, softmax};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::guesser::Guesser;
use super::part::{Finished, Frame, Nodes, Part, Restore, Widths};
use crate::inputs::{mean_weight, strength};
use crate::model::rounds::{Block, cells};
use crate::nettention::constants::placement::*;
use crate::{Error, Stored};

/// Nodes that are placed together.
const BLOCK: usize = 384;

/// How a node without edges moves. Its own vector weighs 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pull {
    guess: f32,
    anchors: f32,
    /// Of the softmax over the cosines with the anchors.
    temperature: f32,
    /// The sum of edge weights at which both have faded to nothing.
    fade: f32,
}

#[derive(Debug)]
pub(crate) struct Placement {
    guesser: Guesser,
    pull: Pull,
    /// Vectors of some linked training nodes.
    anchors: Array2<f32>,
    /// The anchors transposed, and as they are.
    packed: [Packed; 2],
}

impl Placement {
    /// `view` is the training graph with damped weights.
    pub fn new(guesser: Guesser, anchors: Array2<f32>, view: &Graph) -> Self {
        let fade = FADE * mean_weight(view);
        Self::of(
            guesser,
            Pull { guess: GUESS_PULL, anchors: ANCHOR_PULL, temperature: TEMPERATURE, fade },
            anchors,
        )
    }

    fn of(guesser: Guesser, pull: Pull, anchors: Array2<f32>) -> Self {
        Self { guesser, pull, packed: [anchors.t(), anchors.view()].map(Packed::new), anchors }
    }

    /// From 1 without edges to 0.
    fn need(&self, strength: f32) -> f32 {
        (1.0 - strength / self.pull.fade).max(0.0).powi(2)
    }

    /// Moves the rows `needy` of `vectors`. `guesses` has a row for each of those, and `needs` one for every row.
    fn shift(&self, mut vectors: ArrayViewMut2<f32>, needy: &[u32], guesses: Array2<f32>, needs: &[f32]) {
        let add = |rows: &mut Array2<f32>, weight: f32, targets: &Array2<f32>| {
            for ((row, target), &node) in rows.rows_mut().into_iter().zip(targets.rows()).zip(needy) {
                add_scaled(cells(row), weight * needs[node as usize], target.to_slice().expect("row-major"));
            }
        };
        let mut moved = pick(vectors.view(), needy);
        add(&mut moved, self.pull.guess, &guesses);
        let nearest = self.among_anchors(moved.clone());
        add(&mut moved, self.pull.anchors, &nearest);
        normalise_rows(&mut moved);
        // A node without attributes has no guess, and stays.
        for ((&node, moved), guess) in needy.iter().zip(moved.rows()).zip(guesses.rows()) {
            if guess.iter().any(|&value| value != 0.0) {
                vectors.row_mut(node as usize).assign(&moved);
            }
        }
    }

    /// For each row, the direction of the anchors that are most like it.
    fn among_anchors(&self, mut rows: Array2<f32>) -> Array2<f32> {
        normalise_rows(&mut rows);
        rows /= self.pull.temperature;
        let mut shares = Array2::zeros((rows.nrows(), self.anchors.nrows()));
        self.packed[0].product_into(rows.view(), shares.view_mut());
        for_each_row(
            &mut shares,
            #[inline(always)]
            |_, row| _ = softmax(row),
        );
        self.packed[1].product_into(shares.view(), rows.view_mut());
        normalise_rows(&mut rows);
        rows
    }

    /// What [`Part::amend`] would do to the training graph's vectors. It guesses only where that is needed.
    pub fn place(&self, view: &Graph, weighted: &Attributes, vectors: &mut Array2<f32>) {
        let blocks = vectors.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter().enumerate();
        blocks.for_each(|(block, vectors)| {
            let block = nodes(block * BLOCK..block * BLOCK + vectors.nrows());
            let needs: Vec<f32> = block.iter().map(|&node| self.need(strength(view, node))).collect();
            if let Some(needy) = needy(&needs) {
                let guesses = self.guesser.guesses(weighted.select(&block).select(&needy).matrix());
                self.shift(vectors, &needy, guesses, &needs);
            }
        });
    }
}

/// The positions of the needs above zero, if there are any.
fn needy(needs: &[f32]) -> Option<Vec<u32>> {
    let needy: Vec<u32> = (0..).zip(needs).filter_map(|(at, &need)| (need > 0.0).then_some(at)).collect();
    (!needy.is_empty()).then_some(needy)
}

impl Part for Placement {
    fn name(&self) -> &'static str {
        "placement"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: self.anchors.ncols(), state: 1, code: 0 }
    }

    fn rounds(&self, _depth: usize) -> usize {
        1
    }

    fn start(&self, nodes: &Nodes, mut own: ArrayViewMut2<f32>, _state: ArrayViewMut2<f32>) {
        own.assign(&self.guesser.guesses(nodes.weighted));
    }

    fn advance(&self, mut block: Block) {
        block.next.iter_mut().zip(block.strengths).for_each(|(next, &strength)| *next = self.need(strength));
    }

    fn code(&self, own: ArrayView2<f32>, _state: ArrayView2<f32>) -> Array2<f32> {
        Array2::zeros((own.nrows(), 0))
    }

    fn amend(&self, nodes: &Finished, vectors: ArrayViewMut2<f32>) {
        let needs = nodes.state.column(0).to_vec();
        if let Some(needy) = needy(&needs) {
            self.shift(vectors, &needy, pick(nodes.own, &needy), &needs);
        }
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("placement.pull", self.pull);
        stored.put_tensor("placement.anchors", self.anchors.clone());
        self.guesser.store(stored);
    }

    fn attention(&self, weighted: &Sparse) -> Option<Array2<f32>> {
        self.guesser.attention(weighted)
    }
}

impl Restore for Placement {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        let Some(pull) = stored.take_value_or::<Option<Pull>>("placement.pull", None)? else {
            return Ok(None);
        };
        let anchors = stored.take_tensor("placement.anchors", [None, Some(frame.dim)])?;
        if anchors.is_empty() || !(pull.temperature > 0.0 && pull.fade > 0.0) {
            return Err(Error::Damaged(format!(
                "the placement has {} anchors and {pull:?}",
                anchors.nrows()
            )));
        }
        Ok(Some(Self::of(Guesser::restore(stored, frame)?, pull, anchors)))
    }
}
