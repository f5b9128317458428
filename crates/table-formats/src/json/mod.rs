//! Tables in JSON.

mod document;
mod table;

pub use document::{Document, flattened, spelled};
use nettention_events::refuse;
use serde_json::Value;
use table::are_columns_of_ids;
pub use table::{Rows, are_columns, into_list, without_row_numbers};

use crate::{Clues, Input, Key, Options, Result, StatedTable};

pub(super) fn table(input: &Input, clues: &dyn Clues, options: &Options) -> Result<StatedTable> {
    let document = without_row_numbers(Document::parse(input, options)?, clues);
    let rows = Rows::of(document, |entries| are_columns_of_ids(entries, clues))?;
    if rows.ids.is_none() && !rows.rows.iter().all(Value::is_object) {
        refuse!("a list must hold records with ids; feature lists go in a map such as {{\"ada\": [3, 17]}}");
    }
    let key = if rows.ids.is_some() { Key::First } else { Key::Unknown };
    Ok(StatedTable::new(rows.into_table(input.bytes.len())?).keyed(key))
}
