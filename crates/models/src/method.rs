use std::fmt::Debug;

use ndarray::Array2;
use nettention_baselines::Transductive;
use nettention_graph::Graph;

use crate::{Error, Model, Run, Settings};

/// A way to embed a graph, with its settings. [`method`](crate::method()) finds one by name.
pub trait Method: Debug + Send + Sync {
    /// Learns one vector per node. One seed gives the same bytes at any thread count.
    ///
    /// # Errors
    /// [`Error::Unsuitable`] if the graph lacks the edges or attributes that the method needs, or is too large;
    /// [`Error::Setting`] for a `dim` out of range; [`Error::Diverged`]; and those of the observer and the checkpoints.
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error>;

    /// Every setting with its value, defaults included.
    fn settings(&self) -> Settings;

    /// Whether [`Fitted::model`] will be there, to embed nodes that `fit` never saw.
    fn places_new_nodes(&self) -> bool {
        false
    }

    /// Rises with every change that makes the same data, settings and seed train otherwise. A checkpoint resumes
    /// only under the revision that wrote it.
    fn revision(&self) -> u32 {
        1
    }
}

impl<M: Transductive> Method for M {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        self.embed(graph, run).map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }

    fn revision(&self) -> u32 {
        M::REVISION
    }
}

/// What [`Method::fit`] learned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// One finite row per node of the training graph.
    pub vectors: Array2<f32>,
    /// The map from any graph to vectors, if the method [places new nodes](Method::places_new_nodes).
    pub model: Option<Model>,
    /// What the method chose for this graph, such as its step count.
    pub choices: Settings,
}

impl Fitted {
    /// Vectors without a model.
    pub fn new(vectors: Array2<f32>) -> Self {
        Self { vectors, model: None, choices: Settings::new() }
    }
}
