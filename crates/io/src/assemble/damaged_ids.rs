//! Ids that a spreadsheet or a column of floats has changed, so that one node would be two, or two would be one.

use nettention_encoding::Column;
use nettention_graph::Ids;

use super::values::first_cells;
use crate::Result;
use crate::error::{refuse, shown};
use crate::node_finder::{whole_number, without_zeros};

/// From here on, a float no longer holds every whole number.
const INEXACT: f64 = (1_u64 << 53) as f64;
/// The digits that a spreadsheet keeps of a number.
const KEPT_DIGITS: usize = 15;

fn rounded(id: &str) -> Result<()> {
    refuse!(
        "the id {} was rounded as a number and has lost digits, which merges or splits nodes; save the ids as text",
        shown(id)
    )
}

/// Refuses `1.23457E+14`, as Excel saves a long number, and `1.3231957838958292e+18`, as pandas does beside a blank.
#[inline]
pub(super) fn check_digits(id: &str) -> Result<()> {
    let [.., b'e' | b'E', b'+', tens @ b'1'..=b'9', ones @ b'0'..=b'9'] = *id.as_bytes() else {
        return Ok(());
    };
    let (exponent, written) =
        (usize::from(tens - b'0') * 10 + usize::from(ones - b'0'), id.len() - "1.E+14".len().min(id.len()));
    match id.replace(',', ".").parse::<f64>() {
        Ok(value) if value >= INEXACT || exponent > 10 && written < exponent => rounded(id),
        _ => Ok(()),
    }
}

/// Refuses floats that are too large to be exact.
pub(super) fn check_floats(ids: &Column) -> Result<()> {
    let is_float = |id: &str| ids.as_numbers().is_some() || whole_number(id) != id;
    let is_inexact = |id: &str| {
        id.len() > KEPT_DIGITS && is_float(id) && id.parse().is_ok_and(|value: f64| value >= INEXACT)
    };
    first_cells(ids).find(|id| is_inexact(id)).map_or(Ok(()), |id| rounded(&id))
}

/// Refuses long numbers that are round at one end only, as they are after a spreadsheet or a float has held them.
pub(super) fn check_last_digits(ends: [&Column; 2]) -> Result<()> {
    let is_long = |id: &str| id.len() > KEPT_DIGITS + 1 && id.bytes().all(|byte| byte.is_ascii_digit());
    let [first, second] = ends.map(|end| Vec::from_iter(first_cells(end).filter(|id| is_long(id))));
    let is_float = |id: &str| id.parse().is_ok_and(|id: u64| id >> 55 > 0 && id as f64 as u64 == id);
    let are_cut = |ids: &[std::borrow::Cow<str>]| {
        ids.iter().all(|id| id.ends_with("00")) || ids.iter().all(|id| is_float(id))
    };
    match (are_cut(&first), are_cut(&second)) {
        (true, false) if first.len() >= 5 => rounded(&first[0]),
        (false, true) if second.len() >= 5 => rounded(&second[0]),
        _ => Ok(()),
    }
}

/// Refuses a graph in which most ids with leading zeros also occur without them. A few such twins may be meant.
pub(super) fn check_zeros(ids: &Ids) -> Result<()> {
    let is_padded = |id: &&str| without_zeros(id) != *id && id.bytes().all(|byte| byte.is_ascii_digit());
    let padded = Vec::from_iter(ids.iter().filter(is_padded));
    let twins = Vec::from_iter(padded.iter().filter(|id| ids.index(without_zeros(id)).is_some()));
    if twins.len() >= 3
        && twins.len() * 2 > padded.len()
        && padded.iter().all(|id| id.len() == padded[0].len())
    {
        let (full, short) = (shown(twins[0]), shown(without_zeros(twins[0])));
        refuse!(
            "{} ids occur with and without leading zeros, such as {full} and {short}; save the ids as text, so that all keep them",
            twins.len()
        );
    }
    Ok(())
}
