#![doc = include_str!("../README.md")]

mod apply;
mod bins;
mod encoding;
mod error;
mod fit;
mod guess;
mod meaning;
mod scan;
mod sentences;
mod truth;
mod vocabulary;
mod words;

pub use apply::{Encoded, Unseen};
pub use encoding::Encoding;
pub use error::Error;
pub use fit::{Dropped, FitOptions, Fitted};
pub use meaning::Meaning;
pub use nettention_events::notes;
pub use nettention_table::{
    Cells, Column, Date, DateOrder, DecimalMark, Number, Table, find_name, fold, is_date, is_key_name,
    is_missing,
};
pub use sentences::{EncoderFailure, EncoderIdentity, TextEncoder};
