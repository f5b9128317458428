use nettention_events::Interrupted;
use nettention_events::notes::{Message, Wording};

/// Why a question about a database has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The question does not fit these tables. The message names the cause, and the options that would help.
    #[error("{0}")]
    Refused(Message),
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
    /// The learners failed, or were asked to stop.
    #[error(transparent)]
    Learn(#[from] nettention_learn::Error),
    /// What was learned cannot be saved or loaded.
    #[error(transparent)]
    Store(#[from] nettention_store::Error),
}

impl Error {
    /// The message, with its options spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        if let Self::Refused(message) = self { message.worded(wording) } else { self.to_string() }
    }

    /// A refusal that no option would help.
    pub fn refused(text: impl std::fmt::Display) -> Self {
        Self::Refused(Message::new(text))
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Refused(message)
    }
}

impl From<Interrupted> for Error {
    fn from(interrupted: Interrupted) -> Self {
        Self::Learn(interrupted.into())
    }
}
