//! The fixed reference without a network: TF-IDF, SVD, then personalised PageRank.

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::Graph;
use nettention_method::{Configure, finite, settings};
use nettention_projection::Projection;
use nettention_projection::dense::{centre, mean_row, rotation};
use nettention_tensor::kernel::product_into;

use crate::inputs::{mean_weight, project};
use crate::model::edge_reading::EdgeReading;
use crate::model::passes::{finish_rows, propagate};
use crate::model::rounds::Block;
use crate::model::row_maps::{Layout, NodeBlock, RowMaps};
use crate::{Error, Fitted, Method, Model, Run, Settings, Stored};

/// The rounds of personalised PageRank and their restart.
const DIFFUSION: (u8, f32) = (10, 0.2);
/// Formats 1 and 2 did not store them.
const FORMAT_1: (u8, f32) = (10, 0.2);

settings! {
    /// It has no settings, so that it stays the same yardstick.
    pub(crate) struct Smoothed {}
}

impl Method for Smoothed {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        run.check()?;
        run.stage("projecting attributes", 0)?;
        let projection = project(graph.attributes(), false, run.dim, run.seed)?;
        let rank = projection.rank();
        if rank == 0 {
            return Err(Error::Unsuitable("smoothed needs attributes, and this graph has none".into()));
        }
        let widening = (rank < run.dim).then(|| rotation(rank, run.dim, run.seed)).transpose()?;
        let mean = Array2::zeros((1, rank));
        let stay = mean_weight(graph);
        let edge_reading = EdgeReading::in_units_of(stay);
        let mut maps = SmoothedMaps { projection, stay, edge_reading, diffusion: DIFFUSION, mean, widening };
        let rows = propagate(&maps, graph, false, run)?;
        maps.mean = mean_row(&rows.state);
        let vectors = finite(finish_rows(&maps, rows.own.view(), rows.state.view()))?;
        Ok(Fitted { model: Some(Model::new(maps)), ..Fitted::new(vectors) })
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }

    fn places_new_nodes(&self) -> bool {
        true
    }
}

#[derive(Debug)]
pub(crate) struct SmoothedMaps {
    projection: Projection,
    /// The weight that a node gives itself, before `edge_reading`, which follows from it.
    stay: f32,
    edge_reading: EdgeReading,
    diffusion: (u8, f32),
    mean: Array2<f32>,
    /// Fills the dimension when the attributes' rank is lower.
    widening: Option<Array2<f32>>,
}

impl SmoothedMaps {
    pub const KIND: &str = "smoothed";

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let projection = Projection::restore(stored)?;
        let rank = Some(projection.rank());
        let widened = stored.tensors.contains_key("widening");
        let stay = stored.take_positive("stay")?;
        Ok(Self {
            projection,
            stay,
            edge_reading: EdgeReading::in_units_of(stay),
            diffusion: stored.take_value_or("diffusion", FORMAT_1)?,
            mean: stored.take_tensor("mean", [Some(1), rank])?,
            widening: widened.then(|| stored.take_tensor("widening", [rank, None])).transpose()?,
        })
    }
}

impl RowMaps for SmoothedMaps {
    fn layout(&self, _roomy: bool) -> Layout {
        let rank = self.projection.rank();
        let dim = self.widening.as_ref().map_or(rank, Array2::ncols);
        Layout {
            columns: self.projection.weighting.columns(),
            own: rank,
            state: rank,
            rounds: self.diffusion.0.into(),
            dim,
        }
    }

    fn start(&self, nodes: &NodeBlock, mut own: ArrayViewMut2<f32>, mut state: ArrayViewMut2<f32>) {
        own.assign(&self.projection.apply(&self.projection.weighting.apply(&nodes.attributes)));
        state.assign(&own);
    }

    fn advance(&self, mut block: Block) {
        block.diffuse(self.edge_reading.damped(self.stay), self.diffusion.1);
    }

    fn finish(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>, mut vectors: ArrayViewMut2<f32>) {
        let mut centred = state.to_owned();
        centre(&mut centred, &self.mean);
        match &self.widening {
            Some(widening) => product_into(centred.view(), widening.view(), vectors),
            None => vectors.assign(&centred),
        }
    }

    fn edge_reading(&self) -> &EdgeReading {
        &self.edge_reading
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("kind", Self::KIND);
        self.projection.store(stored);
        stored.put_value("stay", self.stay);
        stored.put_value("diffusion", self.diffusion);
        stored.put_tensor("mean", self.mean.clone());
        if let Some(widening) = &self.widening {
            stored.put_tensor("widening", widening.clone());
        }
    }
}
