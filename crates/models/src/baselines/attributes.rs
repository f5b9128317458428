//! The attribute matrix as it is. Under a logistic regression it is the "LR" row of NETTENTION's tables.

use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use super::inputs::{require_attributes, require_memory};
use crate::settings::Configure;
use crate::{Error, Fitted, Method, Run, Settings};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RawAttributes {}

impl Configure for RawAttributes {
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl Method for RawAttributes {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        run.check()?;
        require_attributes("attributes", graph)?;
        let matrix = graph.attributes().matrix();
        require_memory("attributes", &[matrix.shape()])?;
        run.note(&format!("the vectors are the {} attribute columns, whatever dim is", matrix.cols()))?;
        Ok(Fitted::new(matrix.to_dense()))
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }
}
