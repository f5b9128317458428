//! The attribute matrix as it is. Under a logistic regression it is the "LR" row of NETTENTION's tables.

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_method::{require_memory, settings};

use crate::inputs::require_attributes;
use crate::{Error, Run, Transductive};

settings! {
    /// The attribute matrix as it is, whatever the dimension.
    pub struct RawAttributes {}
}

impl Transductive for RawAttributes {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_attributes("attributes", graph)?;
        let matrix = graph.attributes().matrix();
        require_memory("attributes", &[matrix.shape()])?;
        run.note(&format!("the vectors are the {} attribute columns, whatever dim is", matrix.cols()))?;
        Ok(matrix.to_dense())
    }
}
