//! The index of a pandas frame, which Parquet files describe in their metadata.

use nettention_table::Column;
use serde_json::Value;

use crate::FrameIndex;

impl FrameIndex {
    /// An index of evenly spaced integers is stored as a description only. One that has a name joins the `columns`.
    pub(super) fn restore(metadata: &str, columns: &mut Vec<Column>) -> Option<Self> {
        let metadata: Value = serde_json::from_str(metadata).ok()?;
        let levels = metadata["index_columns"].as_array()?;
        let first = levels.first()?;
        let range = first["start"].as_i64().zip(first["step"].as_i64());
        if let Some((range, name)) = range.zip(first["name"].as_str()) {
            columns.push(Self::numbers(name, range, columns.first()?.rows()));
            return Some(Self { levels: vec![name.into()], range: None });
        }
        Some(Self { levels: levels.iter().filter_map(Value::as_str).map(String::from).collect(), range })
    }
}
