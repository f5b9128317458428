#![doc = include_str!("../README.md")]

mod detect;
#[cfg(any(feature = "parquet", feature = "xlsx"))]
mod guard;
mod habits;
mod input;
#[doc(hidden)]
pub mod json;
pub mod limits;
mod lists;
mod options;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod spreadsheet;
mod stated;
#[doc(hidden)]
pub mod text;
mod unread;
#[cfg(feature = "xlsx")]
#[doc(hidden)]
pub mod xlsx;

use std::path::Path;

pub use detect::Format;
pub use input::Input;
pub use nettention_events::InputError as Error;
pub use options::{Clues, Options};
pub use output::{check_output, write_whole};
pub use spreadsheet::{is_formula, write_rows, write_table};
pub use stated::{FrameIndex, Key, StatedTable};
#[cfg(feature = "xlsx")]
pub use xlsx::sheet_names;
// For the readers of graphs, which build on these.
#[doc(hidden)]
pub use {
    habits::{is_index_name, is_total, whole_number},
    input::{encoding_called, extension, line_at},
    lists::{Lists, from_entries},
    output::write_seekable,
    spreadsheet::push_cell,
    stated::{SAMPLE, unused_name},
    unread::refuse_xml,
};

type Result<T> = std::result::Result<T, Error>;

/// Reads the table in a file, with its cells as they are.
///
/// # Errors
/// If the file cannot be opened, is damaged, has a format that is not read, or is past the [`limits`]. The message
/// names the file, and the line if there is one.
pub fn read(path: &Path, options: &Options) -> Result<StatedTable> {
    read_input(&Input::open(path)?, &(), options)
}

/// Like [`read`], for bytes, and with what the caller knows of them.
///
/// # Errors
/// Those of [`read`].
pub fn read_input(input: &Input, clues: &dyn Clues, options: &Options) -> Result<StatedTable> {
    let read = |format| match format {
        Format::Text => text::table(&input.text(options)?, clues, options),
        Format::Json => json::table(input, clues, options),
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::table(input),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => xlsx::table(input, clues, options),
    };
    Format::of(input).and_then(read).map_err(|error| error.within(&input.name))
}
