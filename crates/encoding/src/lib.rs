#![doc = include_str!("../README.md")]

mod apply;
mod bins;
mod date;
mod encoding;
mod error;
mod fit;
mod guess;
mod meaning;
mod number;
mod rows;
mod scan;
mod sentences;
mod stack;
mod table;
mod vocabulary;
mod words;

pub use apply::{Encoded, Unseen};
pub use date::{Date, DateOrder, is_date};
pub use encoding::Encoding;
pub use error::Error;
pub use fit::{Dropped, FitOptions, Fitted};
pub use meaning::Meaning;
pub use nettention_events::notes;
pub use number::{DecimalMark, Number, is_missing};
pub use sentences::{EncoderFailure, EncoderIdentity, TextEncoder};
pub use table::{Cells, Column, Table, find_name};
pub use words::{fold, is_key_name};
