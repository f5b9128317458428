//! Communities by the Louvain method (Blondel et al., 2008).

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig};

/// Each node's community, and their modularity at this `resolution`. Repeated edges add up.
pub fn communities(
    nodes: usize,
    edges: impl IntoIterator<Item = (usize, usize, f64)>,
    resolution: f64,
    seed: u64,
) -> (Vec<usize>, f64) {
    let mut builder = GraphDataBuilder::new(nodes);
    for (a, b, weight) in edges {
        builder.add_edge(a, b, weight).expect("the ends are nodes and the weight is positive");
    }
    // With Leiden's refinement, this crate stops before it has tried to merge whole communities.
    let louvain =
        Leiden::new(LeidenConfig::builder().resolution(resolution).seed(seed).skip_refinement(true).build());
    let found =
        builder.build().and_then(|graph| louvain.run(&graph)).expect("the graph and settings are valid");
    (found.partition.as_slice().to_vec(), found.quality)
}
