pub use nettention_events::{InputError as Error, Place};
pub(crate) use nettention_events::{counted, listed, refusal, refuse, shown};

pub(crate) type Result<T> = std::result::Result<T, Error>;
