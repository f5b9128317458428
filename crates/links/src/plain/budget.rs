//! How much work each node gets. It shrinks on large graphs, where the best pairs are a tiny share of all.

/// Limits for one node.
#[derive(Clone, Copy)]
pub struct NodeBudget {
    /// Vectors that it is compared with, at least.
    pub compared: usize,
    /// Candidates by the cosine of the vectors.
    pub by_vector: usize,
    /// Third edges that are followed.
    pub third_edges: usize,
    /// Two-edge walks that estimate its closure.
    pub wedges: usize,
    /// Neighbours that estimate how like them it is.
    pub neighbours: usize,
    by_paths: usize,
}

impl NodeBudget {
    pub fn new(nodes: usize) -> Self {
        let share = |all: usize, least, most| (all / nodes.max(1)).clamp(least, most);
        Self {
            compared: share(100_000_000, 300, 3000),
            by_vector: share(1_000_000, 5, 20),
            third_edges: share(100_000_000, 100, usize::MAX),
            wedges: share(2_000_000, 8, 32),
            neighbours: share(1_000_000, 4, 16),
            by_paths: share(1_000_000, 4, 200),
        }
    }

    /// Candidates by common neighbours. Half as many again come by paths of three edges.
    pub fn by_paths(self, degree: usize) -> usize {
        self.by_paths.max(degree / 4)
    }
}
