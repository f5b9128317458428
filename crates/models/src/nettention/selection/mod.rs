//! What the default chooses for a graph, on held-out edges and without labels: the parts, their weights, the depth
//! and the steps. Nothing here is needed to apply a model.

pub(super) mod contrast;
mod holdout;
pub(super) mod placing;
pub(super) mod plan;
mod pretraining;
pub(super) mod search;
mod stopping;
mod survey;
