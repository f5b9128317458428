//! What each source gives.

use std::path::PathBuf;

use nettention_database::{NamedTable, Schema, Table, limits};
use nettention_events::notes::{Choice, Note};
use nettention_events::refusal;
use nettention_table::find_name;

use crate::Result;

#[derive(Default)]
pub(crate) struct Tables {
    pub tables: Vec<NamedTable>,
    pub notes: Vec<Note>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

/// Which tables are worth reading.
pub(crate) struct Wanted<'a> {
    pub ignore: &'a [String],
    pub schema: Option<&'a Schema>,
}

impl Tables {
    /// Those of some tables that are to be read. The others are added without cells, so that their names are known.
    pub fn choose<T>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        name: fn(&T) -> &str,
        wanted: &Wanted,
    ) -> Result<Vec<T>> {
        let mut all = Vec::from_iter(all);
        let position = |wanted: &str| find_name(all.iter().map(name), wanted);
        let mut is_read = vec![wanted.schema.is_none(); all.len()];
        let saved = wanted.schema.into_iter().flat_map(|schema| &schema.tables);
        saved.filter_map(|table| position(&table.name)).for_each(|at| is_read[at] = true);
        wanted.ignore.iter().filter_map(|ignored| position(ignored)).for_each(|at| is_read[at] = false);
        let mut is_read = is_read.into_iter();
        let unread = all.extract_if(.., |_| is_read.next() == Some(false));
        self.tables.extend(unread.map(|table| NamedTable::new(name(&table), Table::default())));
        limits::check_database(all.len(), 0)?;
        Ok(all)
    }
}

/// Refuses rows from a database before they fill the memory.
#[derive(Default)]
pub(crate) struct Budget {
    spent: u64,
}

impl Budget {
    /// The system is asked each time that this many more bytes are read.
    const STEP: u64 = 64 << 20;

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        let steps = self.spent / Self::STEP;
        self.spent += bytes;
        // The parsed values take about as much again.
        match (self.spent / Self::STEP > steps).then(nettention_system::memory_limit).flatten() {
            Some(limit) if self.spent * 2 > limit.bytes => {
                let problem =
                    refusal!("the tables need {} MiB of memory or more, and {limit}", self.spent >> 19);
                Err(problem.advise([Choice::Any("ignore")], "leaves tables out"))
            }
            _ => Ok(()),
        }
    }
}
