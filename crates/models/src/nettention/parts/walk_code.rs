//! The walk code as a part of the vector: the trained encoders, on walks over the nodes' attribute codes.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_graph::Sparse;
use nettention_projection::dense::{centre, mean_row, pick};
use nettention_tensor::kernel::normalise_rows;
use nettention_tensor::{Params, Tape};
use nettention_train::{restore_weights, store_weights};

use super::metric::measure;
use super::part::{Frame, Nodes, Part, Restore, Widths};
use crate::model::rounds::Block;
use crate::nettention::network::encoders::{Encoders, Shape};
use crate::nettention::network::expected::ExpectedWalks;
use crate::nettention::tied_network::Mix;
use crate::{Error, Stored};

#[derive(Debug)]
pub(crate) struct WalkCode {
    walks: ExpectedWalks,
    /// `[rank, width]`.
    metric: Array2<f32>,
    mix: Mix,
    /// The attribute encoder's mean output.
    learned_mean: Array2<f32>,
    /// The training nodes' mean walk code.
    mean: Array2<f32>,
}

impl WalkCode {
    /// `typical` is a sample of weighted rows.
    pub fn new(
        encoders: Encoders,
        params: Params,
        metric: Array2<f32>,
        mix: Mix,
        typical: &Sparse,
        stay: f32,
    ) -> Self {
        let learned_mean = mean_row(&encoders.attribute_values(&params, typical));
        let mean = Array2::zeros(learned_mean.dim());
        // The copy leaves behind the buffers that the sample needed.
        Self { walks: ExpectedWalks::new(encoders, params.clone(), stay), metric, mix, learned_mean, mean }
    }

    /// Reads each node of a block as a walk of its own, from its weighted row and own code.
    pub fn start_walks(
        &self,
        weighted: &Sparse,
        own_codes: ArrayView2<f32>,
        own: ArrayViewMut2<f32>,
        state: ArrayViewMut2<f32>,
    ) {
        let mut codes = measure(own_codes, &self.metric) * self.mix.projected;
        let learned = self.walks.encoders.attribute_values(&self.walks.params, weighted) - &self.learned_mean;
        codes.scaled_add(self.mix.learned, &learned);
        normalise_rows(&mut codes);
        self.walks.start(codes, own, state);
    }

    /// The code of some nodes, centred on themselves.
    pub fn centred_codes(&self, states: ArrayView2<f32>, nodes: &[u32]) -> Array2<f32> {
        let mut codes = self.walks.unit_codes(pick(states, nodes).view());
        let mean = mean_row(&codes);
        centre(&mut codes, &mean);
        codes
    }
}

impl Part for WalkCode {
    fn name(&self) -> &'static str {
        "walk"
    }

    fn widths(&self, roomy: bool) -> Widths {
        let [own, state] = self.walks.widths(roomy);
        Widths { own, state, code: self.walks.width() }
    }

    fn start(&self, nodes: &Nodes, own: ArrayViewMut2<f32>, state: ArrayViewMut2<f32>) {
        self.start_walks(nodes.weighted, nodes.own_codes, own, state);
    }

    fn advance(&self, block: Block) {
        self.walks.advance(block);
    }

    fn settle(&mut self, state: ArrayView2<f32>, sample: &[u32]) -> Result<(), Error> {
        let hidden = pick(state.slice(s![.., ..self.walks.width()]), sample);
        self.mean = mean_row(&self.walks.unit_codes(hidden.view()));
        Ok(())
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        let mut codes = self.walks.unit_codes(state);
        centre(&mut codes, &self.mean);
        codes
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("walker.shape", &self.walks.encoders.shape);
        stored.put_value("walker.mix", self.mix);
        stored.put_value("walker.stay", self.walks.stay);
        stored.put_tensor("walker.metric", self.metric.clone());
        stored.put_tensor("walker.learned_mean", self.learned_mean.clone());
        store_weights(stored, "walker", &self.walks.params);
        stored.put_tensor("walk_mean", self.mean.clone());
    }

    fn attention(&self, weighted: &Sparse) -> Option<Array2<f32>> {
        self.walks.encoders.interaction.map(&mut Tape::new(&self.walks.params, &[]), weighted)
    }
}

impl Restore for WalkCode {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        if !stored.values.contains_key("walker.shape") {
            return Ok(None);
        }
        let shape: Shape = stored.take_value("walker.shape")?;
        shape.check(frame.columns)?;
        let metric = stored.take_tensor("walker.metric", [Some(frame.rank), Some(shape.width)])?;
        let learned_mean = stored.take_tensor("walker.learned_mean", [Some(1), Some(shape.width)])?;
        let mean = stored.take_tensor("walk_mean", [Some(1), Some(shape.width)])?;
        let (mix, stay) = (stored.take_value("walker.mix")?, stored.take_positive("walker.stay")?);
        let (encoders, mut params) = Encoders::new(shape, 0);
        restore_weights(stored, "walker", &mut params)?;
        Ok(Some(Self { walks: ExpectedWalks::new(encoders, params, stay), metric, mix, learned_mean, mean }))
    }
}
