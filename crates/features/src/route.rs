//! Ways along references.

use nettention_database::{Database, Link, NONE, Rows, Time};
use serde::{Deserialize, Serialize};

use crate::{Error, History};

/// Tables that refer to each other densely have more ways than anything could learn from.
const MOST_ROUTES: usize = 1000;

/// A way from the rows of one table, along references, to the rows that own them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// The table where it starts.
    pub table: String,
    /// The reference that each step follows.
    pub references: Vec<String>,
}

impl Route {
    /// The routes of up to `most_steps` steps that end at a table, the shortest first. None follows a reference twice,
    /// and only one of a single step starts where it ends.
    pub fn all_to(database: &Database, owner: usize, most_steps: usize) -> Vec<Self> {
        let mut found: Vec<Vec<(usize, usize)>> = vec![Vec::new()];
        let mut next = 0;
        while next < found.len() && found[next].len() < most_steps && found.len() < MOST_ROUTES {
            let later = found[next].clone();
            let parent = later.first().map_or(owner, |step| step.0);
            for (table, rows) in database.tables().iter().enumerate() {
                for (link, _) in rows.references().iter().enumerate().filter(|(_, link)| link.table == parent)
                {
                    if !later.contains(&(table, link))
                        && (later.is_empty() || table != owner && parent != owner)
                    {
                        found.push([&[(table, link)], &later[..]].concat());
                    }
                }
            }
            next += 1;
        }
        let tables = database.tables();
        let route = |steps: &Vec<(usize, usize)>| Self {
            table: tables[steps[0].0].name().into(),
            references: steps
                .iter()
                .map(|&(table, link)| tables[table].references()[link].name.clone())
                .collect(),
        };
        found[1..].iter().map(route).collect()
    }

    /// Each step's table and the reference that it follows.
    ///
    /// # Errors
    /// If the database lacks one of them.
    pub fn steps<'a>(&self, database: &'a Database) -> Result<Vec<(&'a Rows, &'a Link)>, Error> {
        let mut rows = &database.tables()[database.position(&self.table)?];
        let step = |name: &String| {
            let (from, link) = (rows, reference(rows, name)?);
            rows = &database.tables()[link.table];
            Ok((from, link))
        };
        self.references.iter().map(step).collect()
    }

    /// The rows of its table by their owners. A row counts from when it happened and all rows on its way were known.
    ///
    /// # Errors
    /// If the database lacks one of its tables or references.
    pub fn history(&self, database: &Database) -> Result<History, Error> {
        let rows = &database.tables()[database.position(&self.table)?];
        self.history_at(database, |row| rows.happened(row))
    }

    /// The same for rows that count from the given times.
    pub(crate) fn history_at(
        &self,
        database: &Database,
        time: impl Fn(usize) -> Option<Time>,
    ) -> Result<History, Error> {
        let steps = self.steps(database)?;
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else { return Err(Error::Damaged) };
        let owned = |row: usize| {
            let (mut owner, mut time) = (first.1.parent(row)?, time(row)?);
            for (rows, link) in &steps[1..] {
                (owner, time) = (link.parent(owner)?, time.max(rows.times()[owner]));
            }
            Some((owner as u32, time))
        };
        let events = (0..first.0.rows()).map(|row| owned(row).unwrap_or((NONE, 0.0)));
        Ok(History::new(database.tables()[last.1.table].rows(), events.collect()))
    }

    /// What a reader calls its rows: `orders`, or where a table has several ways to one owner, `calls (as callee)`.
    pub fn title(&self, database: &Database) -> String {
        let mut words = Vec::new();
        for (rows, link) in self.steps(database).unwrap_or_default() {
            let has_twin = rows.references().iter().filter(|other| other.table == link.table).count() > 1;
            let is_own = database.tables()[link.table].name() == rows.name();
            words.push(match has_twin || is_own {
                true => format!("{} (as {})", rows.name(), link.name),
                false => rows.name().into(),
            });
        }
        words.join(" of ")
    }
}

/// A table's reference by the name of its columns.
pub(crate) fn reference<'a>(rows: &'a Rows, name: &str) -> Result<&'a Link, Error> {
    let missing = || Error::NoReference { table: rows.name().into(), column: name.into() };
    rows.references().iter().find(|link| link.name.eq_ignore_ascii_case(name)).ok_or_else(missing)
}
