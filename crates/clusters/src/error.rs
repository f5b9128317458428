/// Why no clusters were found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The vectors do not match the nodes, or hold a value that is not finite.
    #[error(transparent)]
    Vectors(#[from] nettention_nearest::Error),
    /// The number of clusters is zero, or more than the members or than [`MOST_CLUSTERS`](crate::MOST_CLUSTERS).
    #[error("{count} clusters were asked for, and here there can be from 1 to {most}")]
    Count { count: usize, most: usize },
    /// No node is of this kind; `known` are the kinds that there are.
    #[error("no node is of the kind {name:?}; {}", match known.as_slice() {
        [] => "all nodes here are of one kind".into(),
        known => format!("the kinds are {}", known.join(", ")),
    })]
    NoKind { name: String, known: Vec<String> },
    /// A column of categories does not have one cell for each node.
    #[error("the column {column:?} has {cells} cells for {nodes} nodes")]
    Categories { column: String, cells: usize, nodes: usize },
}
