//! Containing the decoders of other crates.

use crate::{Error, Result};

/// Runs another crate's decoder, some of which panic on damaged bytes.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    outcome.unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
}
