#![doc = include_str!("../README.md")]

mod aane;
mod attributes;
mod dane;
mod deepwalk;
mod g2g;
mod gae;
mod node2vec;
mod sage;
mod sdne;
mod starred;
mod tadw;

// What several of them share, two of it with AVGAE.
#[doc(hidden)]
pub mod graph_autoencoder;
mod inputs;
#[doc(hidden)]
pub mod network;
mod row_autoencoder;

pub use aane::Aane;
pub use attributes::RawAttributes;
pub use dane::Dane;
pub use deepwalk::DeepWalk;
pub use g2g::G2g;
pub use gae::{Gae, Vgae};
#[doc(hidden)]
pub use inputs::has_attributes;
use ndarray::Array2;
use nettention_graph::Graph;
use nettention_method::{Configure, finite};
pub use nettention_method::{Error, Run};
pub use node2vec::Node2vec;
pub use sage::Sage;
pub use sdne::Sdne;
pub use starred::{Starred, append_attributes};
pub use tadw::Tadw;

/// A method that gives vectors to the nodes that it trains on, and no model for others.
pub trait Transductive: Configure {
    /// Rises with every change that makes the same data, settings and seed train otherwise.
    const REVISION: u32 = 1;

    /// The method itself, for checked settings. Callers use [`Self::embed`].
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error>;

    /// One finite row per node.
    ///
    /// # Errors
    /// [`Error::Setting`] for a value out of range; [`Error::Unsuitable`] if the graph lacks the edges or attributes
    /// that the method needs, or would not fit in memory; and those of the run's observer and checkpoints.
    fn embed(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        self.check()?;
        finite(run.start(|| self.learn(graph, run))?)
    }
}
