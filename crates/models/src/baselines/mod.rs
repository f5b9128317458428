//! The methods that the papers compare with.

pub(crate) mod aane;
pub(crate) mod attributes;
pub(crate) mod dane;
pub(crate) mod deepwalk;
pub(crate) mod g2g;
pub(crate) mod gae;
pub(crate) mod node2vec;
pub(crate) mod sage;
pub(crate) mod sdne;
pub(crate) mod starred;
pub(crate) mod tadw;

// What several of them share.
pub(crate) mod graph_autoencoder;
pub(crate) mod inputs;
mod row_autoencoder;
mod skip_gram;
pub(crate) mod training;
