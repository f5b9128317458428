use nettention_events::Interrupted;
use nettention_events::notes::{Message, Wording};

/// Why there is no forecast.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question cannot be answered from these tables. The message names the cause, and the options that would help.
    #[error("{0}")]
    Refused(Message),
    /// A table or column is absent, or is not what it was at fitting.
    #[error(transparent)]
    Features(#[from] nettention_features::Error),
    /// The learners failed, or were asked to stop.
    #[error(transparent)]
    Learn(#[from] nettention_learn::Error),
    /// A forecaster cannot be saved or loaded.
    #[error(transparent)]
    Store(#[from] nettention_store::Error),
}

impl Error {
    /// The message, with its options spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        if let Self::Refused(message) = self {
            message.worded(wording)
        } else {
            Message::new(self).worded(wording)
        }
    }

    /// Whether the observer asked to stop.
    pub fn is_interrupted(&self) -> bool {
        matches!(self, Self::Learn(nettention_learn::Error::Interrupted))
    }

    pub(crate) fn refused(text: impl std::fmt::Display) -> Self {
        Self::Refused(Message::new(text))
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Refused(message)
    }
}

impl From<nettention_database::Error> for Error {
    fn from(error: nettention_database::Error) -> Self {
        Self::Features(error.into())
    }
}

impl From<Interrupted> for Error {
    fn from(interrupted: Interrupted) -> Self {
        Self::Learn(interrupted.into())
    }
}
