//! A database as it stood at a moment.

use std::borrow::Cow;
use std::ops::Deref;

use rayon::prelude::*;

use crate::{Database, Link, NONE, Rows, Time};

/// The rows of a [`Database`] that were known before a cut-off. It does not hide the later rows but lacks them, so
/// code that is given a view cannot reach them, nor the types and vocabularies that they would bring.
#[derive(Clone, Debug)]
pub struct View<'a> {
    database: Cow<'a, Database>,
    cut_off: Time,
}

impl View<'_> {
    /// Every row is dated before it.
    pub fn cut_off(&self) -> Time {
        self.cut_off
    }
}

impl Deref for View<'_> {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.database
    }
}

impl Database {
    /// Reads a cut-off as a user types it, with day and month in the order that the tables have.
    pub fn moment(&self, text: &str) -> Option<Time> {
        self.clock.parse(text, self.tables.iter().find_map(|rows| rows.schema.date_order))
    }

    /// The rows that are dated before `cut_off`. They keep their order, and are copied only if some row is later.
    pub fn before(&self, cut_off: Time) -> View<'_> {
        if self.tables.iter().all(|rows| rows.times.iter().all(|&time| time < cut_off)) {
            return View { database: Cow::Borrowed(self), cut_off };
        }
        let earlier = |rows: &Rows| {
            Vec::from_iter((0..rows.rows() as u32).filter(|&row| rows.times[row as usize] < cut_off))
        };
        let kept: Vec<Vec<u32>> = self.tables.iter().map(earlier).collect();
        let mut places: Vec<Vec<u32>> = self.tables.iter().map(|rows| vec![NONE; rows.rows()]).collect();
        for (places, kept) in places.iter_mut().zip(&kept) {
            kept.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        }
        let tables =
            self.tables.par_iter().zip(&kept).map(|(rows, kept)| rows.select(kept, &places)).collect();
        View { database: Cow::Owned(Self { tables, clock: self.clock }), cut_off }
    }
}

impl Rows {
    /// `places` has, for each table, the new position of each old row.
    fn select(&self, kept: &[u32], places: &[Vec<u32>]) -> Self {
        let rows = || kept.iter().map(|&row| row as usize);
        let link = |link: &Link| Link {
            name: link.name.clone(),
            table: link.table,
            parents: rows().map(|row| link.parent(row).map_or(NONE, |old| places[link.table][old])).collect(),
        };
        let parsed = Self::new(self.table.select(kept), self.schema.clone());
        // Text that was no date with the later rows can be one of two readings without them.
        let parsed = parsed.unwrap_or_else(|_| self.select_values(kept));
        Self {
            links: self.links.iter().map(link).collect(),
            times: rows().map(|row| self.times[row]).collect(),
            undated: rows().map(|row| self.undated[row]).collect(),
            is_implied: self.is_implied,
            ..parsed
        }
    }

    /// The given rows, with each column of the type that it has here.
    fn select_values(&self, kept: &[u32]) -> Self {
        let numbers = |numbers: &[f64]| kept.iter().map(|&row| numbers[row as usize]).collect();
        let table = self.table.select(kept);
        let select = |(values, column): (&Option<crate::Values>, _)| {
            Some(match values.as_ref()? {
                crate::Values::Numbers(all) => crate::Values::Numbers(numbers(all)),
                crate::Values::Dates(all) => crate::Values::Dates(numbers(all)),
                crate::Values::Categories(_) => crate::Values::Categories(crate::Categories::of(column)),
            })
        };
        let values = self.values.iter().zip(table.columns()).map(select).collect();
        let (schema, index) = (self.schema.clone(), Default::default());
        Self {
            schema,
            table,
            values,
            links: Vec::new(),
            times: Vec::new(),
            undated: Vec::new(),
            index,
            ..*self
        }
    }
}
