/// Why features cannot be made from a database.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A table or column is absent.
    #[error(transparent)]
    Database(#[from] nettention_database::Error),
    #[error("{table}.{column} referred to another table at fitting, and does not now")]
    NoReference { table: String, column: String },
    #[error("{table}.{column} held {wanted} at fitting, and does not now")]
    OtherType { table: String, column: String, wanted: &'static str },
    #[error("{0:?} cannot be trusted, as it is no TABLE.COLUMN of these tables")]
    NothingToTrust(String),
    /// The parts of a saved recipe do not fit each other.
    #[error("the saved features do not fit each other")]
    Damaged,
}
