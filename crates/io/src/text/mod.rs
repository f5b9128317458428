//! Delimited text, as people and programs save it.

mod header;
mod layout;
mod part;
mod read;
mod records;
mod separator;

pub(crate) use layout::vector_rows;
pub use part::Part;
pub(crate) use read::{edges, sheet};
pub(crate) use records::{Record, Records, leading_number};

/// Whether a line that starts with `#` or `%` is a comment by its look alone. `#rust` may be an id.
pub(crate) fn is_plain_comment(line: &str) -> bool {
    matches!(line.as_bytes().get(1), None | Some(b' ' | b'#' | b'%' | b'!'))
}
