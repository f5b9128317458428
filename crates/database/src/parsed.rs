//! A table whose cells are parsed at most once, whether finding the schema or building the database asks first.

use std::sync::{Arc, OnceLock};

use nettention_table::{Cells, Column, Table};
use rayon::prelude::*;

use crate::Error;
use crate::keys::{Ids, KeyIndex};
use crate::values::{Doubt, Spelling, Values};

pub(crate) struct Parsed {
    pub name: String,
    pub table: Table,
    /// What was told, or else what the cells proved.
    pub spelling: Spelling,
    /// `None` until the column is parsed.
    pub values: Vec<Option<Result<Values, Doubt>>>,
    ids: Vec<OnceLock<Arc<Ids>>>,
}

impl Parsed {
    pub fn new(name: String, table: Table, spelling: Spelling) -> Self {
        let (values, ids) = table.columns().iter().map(|_| (None, OnceLock::new())).unzip();
        Self { name, table, spelling, values, ids }
    }

    /// Parses the `wanted` columns of each table. Where a cell has two readings, its column decides, then its table,
    /// then the other tables if they agree, and last what is usual.
    pub fn parse_all(tables: &mut [Self], wanted: &[Vec<usize>]) {
        tables
            .par_iter_mut()
            .zip(wanted)
            .for_each(|(table, wanted)| table.parse(wanted, table.spelling, false));
        fn agreed<T: PartialEq + Copy>(mut proved: impl Iterator<Item = T>) -> Option<T> {
            proved.next().filter(|first| proved.all(|other| other == *first))
        }
        let others = Spelling {
            order: agreed(tables.iter().filter_map(|table| table.spelling.order)),
            mark: agreed(tables.iter().filter_map(|table| table.spelling.mark)),
        };
        tables
            .par_iter_mut()
            .zip(wanted)
            .for_each(|(table, wanted)| table.parse(wanted, table.spelling.or(others), true));
    }

    fn parse(&mut self, wanted: &[usize], spelling: Spelling, is_last_try: bool) {
        let is_open =
            |at: &&usize| self.column(**at).is_scalar() && !matches!(self.values[**at], Some(Ok(_)));
        let parse = |&at: &usize| {
            (at, Values::of(self.column(at), spelling, is_last_try.then(|| self.table.separator())))
        };
        let parsed: Vec<_> = wanted.par_iter().filter(is_open).map(parse).collect();
        for (at, outcome) in parsed {
            self.values[at] = Some(outcome.map(|(values, used)| {
                self.spelling = self.spelling.or(used);
                values
            }));
        }
    }

    pub fn column(&self, at: usize) -> &Column {
        &self.table.columns()[at]
    }

    pub fn position(&self, name: &str) -> Result<usize, Error> {
        self.table.position(name).ok_or_else(|| Error::no_column(&self.name, &self.table, name))
    }

    pub fn positions(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        names.iter().map(|name| self.position(name)).collect()
    }

    pub fn ids(&self, at: usize) -> &Arc<Ids> {
        let texts = match &self.values[at] {
            Some(Ok(Values::Categories(texts))) => Some(texts),
            _ => None,
        };
        self.ids[at].get_or_init(|| Ids::of(self.column(at), texts).into())
    }

    pub fn index(&self, columns: &[usize]) -> KeyIndex {
        KeyIndex::new(columns.iter().map(|&at| self.ids(at).clone()).collect())
    }

    /// For each row, the row that its ids in `columns` stand for.
    pub fn follow(&self, columns: &[usize], index: &KeyIndex) -> Vec<u32> {
        index.follow(&Vec::from_iter(columns.iter().map(|&at| (self.column(at), &**self.ids(at)))))
    }

    /// The position of a column of times. One such as `year+month+day` or `date+time` is added, if it is new.
    pub fn time_position(&mut self, name: &str) -> Result<usize, Error> {
        if self.table.position(name).is_some() || !name.contains('+') {
            return self.position(name);
        }
        let parts = self.positions(&Vec::from_iter(name.split('+').map(String::from)))?;
        let mut cells = Cells::default();
        for row in 0..self.table.rows() {
            let texts = Vec::from_iter(parts.iter().map(|&at| self.column(at).cell(row)));
            let ids = Vec::from_iter(
                texts.iter().map_while(|text| crate::canonical_id(text).filter(|id| *id != "NA")),
            );
            cells.push(&match ids[..] {
                [year, month] if year.len() == 4 => format!("{year}-{month}-01"),
                [year, month, day] => format!("{year}-{month}-{day}"),
                [year, month, day, hour] => format!("{year}-{month}-{day} {hour}:00"),
                [year] if year.len() == 4 => String::new(),
                _ => ids.join(" "),
            });
        }
        self.table.push(Column::cells(name, cells)).expect("it has a cell for each row");
        self.values.push(None);
        self.ids.push(OnceLock::new());
        Ok(self.values.len() - 1)
    }
}
