//! The numbers that may weigh an edge.

use nettention_encoding::notes::Choice;

use crate::{Error, Result};

/// The weight as it is stored, or the end of a message about it.
pub(crate) fn checked_weight(value: f64, allows_negative: bool) -> Result<f32> {
    match value as f32 {
        _ if value < 0.0 && allows_negative => Ok(-checked_weight(-value, false)?),
        _ if value < 0.0 => Err(Error::new("is negative")
            .advise([Choice::Switch("signed", true)], "reads such edges as foes")
            .advise([Choice::Switch("unweighted", true)], "leaves weights out")),
        weight if !weight.is_finite() => Err(unusable("is not finite, or past 3e38")),
        weight if value > 0.0 => Ok(weight.max(f32::MIN_POSITIVE)),
        _ => Ok(0.0),
    }
}

pub(super) fn unusable(problem: &str) -> Error {
    Error::new(problem).advise([Choice::Switch("unweighted", true)], "leaves weights out")
}
