//! What features must not read.

use std::fmt::{self, Display};

use nettention_database::Database;
use nettention_events::notes::{Choice, Note};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::rewritten::rewritten_columns;

/// The columns that features must not read, and the dates that they may read ahead of time.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    /// Pairs of a table and a column, or `*` for the whole table.
    pub left_out: Vec<(String, String)>,
    /// Pairs of a table and a column.
    pub trusted: Vec<(String, String)>,
}

impl Withheld {
    /// Trusts some columns, each named `TABLE.COLUMN`, or by itself where it is meant in every table.
    ///
    /// # Errors
    /// If no table has such a column.
    pub fn trusting(database: &Database, names: &[String]) -> Result<Self, Error> {
        let mut trusted = Vec::new();
        for name in names {
            let before = trusted.len();
            for rows in database.tables() {
                let columns = rows.table().columns().iter().map(|column| &*column.name).chain(["*"]);
                let is_meant = |column: &&str| {
                    [*column, &format!("{}.{column}", rows.name())]
                        .iter()
                        .any(|full| full.eq_ignore_ascii_case(name))
                };
                trusted.extend(
                    columns.filter(is_meant).map(|column| (rows.name().to_owned(), column.to_owned())),
                );
            }
            if trusted.len() == before {
                return Err(Error::NothingToTrust(name.clone()));
            }
        }
        Ok(Self { left_out: Vec::new(), trusted })
    }

    /// Finds the columns that an export rewrites, such as `total_orders`, `last_login` and `status`, and leaves out
    /// those that cannot be read as they stood. Trusted columns stay.
    ///
    /// # Errors
    /// Those of [`Recipe::maker`](crate::Recipe::maker), with which it works out the totals.
    pub fn leave_out_rewritten(&mut self, database: &Database) -> Result<Vec<Leak>, Error> {
        let leaks = rewritten_columns(database, self)?;
        self.left_out.extend(
            leaks
                .iter()
                .filter(|leak| leak.is_left_out)
                .map(|leak| (leak.table.clone(), leak.column.clone())),
        );
        Ok(leaks)
    }

    /// Whether a column is left out.
    pub fn hides(&self, table: &str, column: &str) -> bool {
        self.left_out.iter().any(|pair| pair.0 == table && (pair.1 == column || pair.1 == "*"))
    }

    /// Whether a column is trusted.
    pub fn trusts(&self, table: &str, column: &str) -> bool {
        self.trusted.iter().any(|pair| pair.0 == table && pair.1 == column)
    }
}

/// A column that would tell a model what it is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leak {
    /// Its table.
    pub table: String,
    /// Its name, or `*` for all rows of the table.
    pub column: String,
    /// Whether it is left out. If not, it is a date that counts only once it has passed.
    pub is_left_out: bool,
    /// What gave it away.
    pub sign: String,
}

impl Leak {
    /// A column that is left out.
    pub fn left_out(table: &str, column: &str, sign: String) -> Self {
        Self { table: table.into(), column: column.into(), is_left_out: true, sign }
    }

    /// What a user should hear of it, with the option that overrides it.
    pub fn note(&self) -> Note {
        Note::warning(self).advise([Choice::Text("trust", self.name())], "reads it as it is")
    }

    /// `TABLE.COLUMN`.
    pub fn name(&self) -> String {
        format!("{}.{}", self.table, self.column)
    }
}

impl Display for Leak {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fate = if self.is_left_out { "is left out" } else { "is read as it stood at each cut-off" };
        write!(out, "{} {fate}, since {}", self.name(), self.sign)
    }
}
