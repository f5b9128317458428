//! The vectors of each stage of a search for links.

use std::borrow::Cow;

use ndarray::Array2;
use nettention_events::{Observer, Watch};
use nettention_graph::Graph;

use crate::{Embedder, Error, Model, Network, Vectors};

pub enum VectorMaker<'a> {
    /// The ranker takes no vectors.
    Absent,
    /// It stays so if the method has no model. Its `latest` vectors are then kept for a ranker.
    Untrained {
        embedder: &'a Embedder,
        latest: Option<Vectors>,
    },
    Model(Box<Cow<'a, Model>>),
    Vectors(&'a Vectors),
}

impl<'a> VectorMaker<'a> {
    pub fn of_model(model: &'a Model) -> Self {
        Self::Model(Box::new(Cow::Borrowed(model)))
    }

    /// Refuses vectors that most nodes lack, and tells of those that some do.
    pub fn of_vectors(
        vectors: &'a Vectors,
        graph: &Graph,
        observer: Option<&dyn Observer>,
    ) -> Result<Self, Error> {
        let missing = || graph.ids().iter().filter(|id| vectors.ids().index(id).is_none());
        if let Some(example) = missing().next() {
            let (nodes, count) = (graph.node_count(), missing().count());
            if 2 * count > nodes {
                return Err(Error::Unmatched { matched: nodes - count, nodes, missing: example.into() });
            }
            let note = format!(
                "no vector for {count} of the nodes, such as {example:?}: their edges alone rank them"
            );
            Watch::new(observer).note(&note)?;
        }
        Ok(Self::Vectors(vectors))
    }

    /// One row for each node of `part`, which stands in for the graph of `network`.
    pub fn embed(
        &mut self,
        network: &Network,
        part: &Graph,
        observer: Option<&dyn Observer>,
    ) -> Result<Array2<f32>, Error> {
        let partial = || {
            let mut partial = network.clone();
            partial.loaded.graph = part.clone();
            partial
        };
        Ok(match self {
            Self::Absent => Array2::zeros((part.node_count(), 0)),
            Self::Model(model) => model.apply(&partial(), observer)?.into(),
            Self::Vectors(vectors) => in_order(vectors, part),
            Self::Untrained { embedder, latest } => {
                *latest = None;
                let fitted = embedder.fit_with(&partial(), observer, None)?;
                match fitted.model {
                    Some(model) => *self = Self::Model(Box::new(Cow::Owned(model))),
                    None => *latest = Some(fitted.vectors.clone()),
                }
                fitted.vectors.into()
            }
        })
    }
}

/// Zeros for a node without a vector.
fn in_order(vectors: &Vectors, graph: &Graph) -> Array2<f32> {
    let mut rows = Array2::zeros((graph.node_count(), vectors.values().ncols()));
    for (mut row, id) in rows.rows_mut().into_iter().zip(graph.ids().iter()) {
        vectors.get(id).into_iter().for_each(|vector| row.assign(&vector));
    }
    rows
}
