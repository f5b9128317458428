//! What the default chooses for a graph, on held-out edges and without labels: the parts, their weights, the depth
//! and the steps. Nothing here is needed to apply a model.

mod holdout;
pub(super) mod plan;
mod pretraining;
pub(super) mod search;
mod stopping;
mod survey;
