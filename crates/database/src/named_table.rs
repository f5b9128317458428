//! A table as its source gives it.

use nettention_table::Table;

/// A table, its name, and the keys that its source declares, which are believed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedTable {
    /// Its name in the database.
    pub name: String,
    /// Its cells.
    pub table: Table,
    /// The columns of its primary key, if one is declared.
    pub key: Vec<String>,
    /// Its declared foreign keys.
    pub references: Vec<DeclaredReference>,
}

/// A foreign key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredReference {
    /// The columns that hold the ids.
    pub columns: Vec<String>,
    /// The table that they refer to.
    pub table: String,
    /// Its columns that they refer to, or none for its primary key.
    pub key: Vec<String>,
}

impl NamedTable {
    /// A table about which nothing is declared.
    pub fn new(name: impl Into<String>, table: Table) -> Self {
        Self { name: name.into(), table, key: Vec::new(), references: Vec::new() }
    }
}
