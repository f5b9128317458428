/// Why a map could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The vectors do not match the nodes, or hold a value that is not finite.
    #[error(transparent)]
    Vectors(#[from] nettention_nearest::Error),
    /// The layout could not be started.
    #[error("cannot lay out the map: {0}")]
    Layout(String),
}
