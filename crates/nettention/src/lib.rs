#![doc = include_str!("../README.md")]

mod archive;
mod checkpoint;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod embedder;
mod error;
mod evaluate;
mod model;
mod network;
mod resources;
mod training;

pub use archive::FormatError;
pub use checkpoint::Checkpoint;
pub use embedder::{Embedder, Embedding};
pub use error::Error;
pub use evaluate::{ClassificationScore, LinkScore, Scores, evaluate, evaluate_vectors};
pub use model::Model;
pub use network::Network;
pub use resources::with_threads;
pub use training::{LossCurve, Training};

pub use nettention_graph::{FieldKind, Graph, Vectors};
pub use nettention_io::{Labels, ReadOptions, Summary, read_vectors, write_vectors};
pub use nettention_models::{Event, MethodInfo, Observer, Settings, methods};
pub use {
    ndarray, nettention_encoding as encoding, nettention_eval as eval, nettention_graph as graph,
    nettention_io as io, nettention_models as models,
};
