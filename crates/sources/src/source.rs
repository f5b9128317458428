//! What `DATA` is.

use std::path::{Path, PathBuf};

use nettention_events::refuse;
use nettention_io::ReadOptions;

use crate::postgresql::{self, Address};
use crate::tables::{Tables, Wanted};
use crate::{Result, folder, sqlite};

pub(crate) enum Source {
    /// A folder of tables, a workbook or one table.
    Files(PathBuf),
    Sqlite(PathBuf),
    Postgres(Address),
}

/// The two sides of the `://` in an address.
fn address(data: &str) -> Option<(&str, &str)> {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+:_".contains(c))
    };
    data.split_once("://").filter(|(scheme, _)| is_scheme(scheme))
}

/// `DATA` as it may be shown and saved: an address loses its password, and a path stays as it is.
///
/// ```
/// let shown = nettention_sources::without_password("postgres://ann:secret@localhost/shop");
/// assert_eq!(shown, "postgres://ann@localhost/shop");
/// ```
pub fn without_password(data: impl AsRef<Path>) -> String {
    let data = data.as_ref().to_string_lossy();
    match address(&data) {
        Some((scheme, rest)) => Address::parse(rest).to_string().replacen("postgres", scheme, 1),
        None => data.into(),
    }
}

impl Source {
    pub fn of(data: &Path) -> Result<Self> {
        let text = data.to_string_lossy();
        let Some((scheme, rest)) = address(&text) else {
            return Ok(if sqlite::is_sqlite(data) {
                Self::Sqlite(data.into())
            } else {
                Self::Files(data.into())
            });
        };
        // SQLAlchemy names a driver after a `+`.
        match &*scheme.split('+').next().unwrap_or(scheme).to_lowercase() {
            "postgres" | "postgresql" => Ok(Self::Postgres(Address::parse(rest))),
            "sqlite" => refuse!("give a SQLite file by its path, and not as an address"),
            _ => refuse!(
                "{scheme}:// cannot be read; use PostgreSQL or SQLite, or export the tables to a folder"
            ),
        }
    }

    pub fn is_address(data: &Path) -> bool {
        address(&data.to_string_lossy()).is_some()
    }

    pub fn read(&self, options: &ReadOptions, wanted: &Wanted) -> Result<Tables> {
        match self {
            Self::Files(path) => folder::read(path, options, wanted),
            Self::Sqlite(path) => sqlite::read(path, wanted),
            Self::Postgres(address) => postgresql::read(address, wanted),
        }
    }
}
