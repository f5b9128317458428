//! What the columns of some tables mean to each other.

use nettention_table::{DateOrder, DecimalMark};
use serde::{Deserialize, Serialize};

/// The keys, references and times of some tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    /// The tables that take part.
    pub tables: Vec<TableSchema>,
}

impl Schema {
    /// A schema of these tables.
    pub fn new(tables: Vec<TableSchema>) -> Self {
        Self { tables }
    }
}

/// The roles of one table's columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableSchema {
    /// The table.
    pub name: String,
    /// The columns that together tell its rows apart, if any do.
    pub key: Vec<String>,
    /// The column that says from when on a row is known. Without one, a row is as late as those that it refers to.
    pub time: Option<String>,
    /// Its columns that hold ids of rows.
    pub references: Vec<Reference>,
    /// Columns that nothing may read.
    pub ignored: Vec<String>,
    /// What `01/02/2024` means where no cell of its column tells.
    pub date_order: Option<DateOrder>,
    /// What `1.234` means where no cell of its column tells.
    pub decimal_mark: Option<DecimalMark>,
    /// What each of the other columns held, for [`Schema::differences`]. A schema need not list them.
    #[serde(default)]
    pub columns: Vec<(String, ColumnKind)>,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ColumnKind {
    Blank,
    Numbers,
    Dates,
    Text,
}

/// Columns that hold the key of another row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// In the order of the key's columns.
    pub columns: Vec<String>,
    /// The table that is referred to. A name that no table has stands for an implied table of all those ids.
    pub table: String,
    /// Its columns that hold those ids, where they are not its key.
    #[serde(default)]
    pub key: Vec<String>,
}

impl TableSchema {
    /// A table without a key, a time or references.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// With this key.
    pub fn keyed(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { key: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// With this column of times.
    pub fn dated(self, column: impl Into<String>) -> Self {
        Self { time: Some(column.into()), ..self }
    }

    /// With one more reference.
    pub fn referring(mut self, columns: impl IntoIterator<Item = impl Into<String>>, table: &str) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        self.references.push(Reference { columns, table: table.into(), key: Vec::new() });
        self
    }
}
