//! Tables whose references are resolved, and whose rows have times.

use std::borrow::Cow;
use std::sync::OnceLock;

use nettention_encoding::{Cells, Column, Table, find_name, is_missing};
use rayon::prelude::*;

use crate::keys::{KeyIndex, canonical_id, for_each_id};
use crate::time::{ALWAYS, Clock, Time, spelled, times, year};
use crate::values::{Categories, NONE, Spelling, Values};
use crate::{Error, Schema, TableSchema};

/// Tables, their keys and references, and a time for each row.
#[derive(Clone, Debug)]
pub struct Database {
    pub(crate) tables: Vec<Rows>,
    pub(crate) clock: Clock,
}

/// One table of a [`Database`].
#[derive(Clone, Debug)]
pub struct Rows {
    pub(crate) schema: TableSchema,
    pub(crate) table: Table,
    /// `None` for a column that is ignored, or that is part of a key or reference.
    pub(crate) values: Vec<Option<Values>>,
    pub(crate) links: Vec<Link>,
    pub(crate) times: Vec<Time>,
    /// The rows whose date, or that of a row which gives them theirs, is blank.
    pub(crate) undated: Vec<bool>,
    pub(crate) is_implied: bool,
    pub(crate) index: OnceLock<KeyIndex>,
}

/// A reference, followed for every row.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its columns, joined by `+`.
    pub name: String,
    /// The position of the table that it refers to.
    pub table: usize,
    /// For each row, the row that it refers to, or [`NONE`].
    pub parents: Vec<u32>,
}

impl Link {
    /// The row that `row` refers to.
    pub fn parent(&self, row: usize) -> Option<usize> {
        (self.parents[row] != NONE).then(|| self.parents[row] as usize)
    }
}

impl Database {
    /// Parses the cells, follows the references, and gives each row its time. Tables that the schema does not name
    /// are left out, and implied ones come last. The crate's page has an example.
    ///
    /// # Errors
    /// If the schema names a table or column that is absent, if a time is no time, or if a cell has two readings.
    pub fn new(mut tables: Vec<(String, Table)>, schema: Schema) -> Result<Self, Error> {
        let known = Vec::from_iter(tables.iter().map(|(name, _)| name.clone()));
        let take = |schema: TableSchema| match find_name(tables.iter().map(|pair| &*pair.0), &schema.name) {
            Some(at) => Ok((tables.remove(at).1, schema)),
            None => Err(Error::NoTable { name: schema.name, known: known.clone() }),
        };
        let named = schema.tables.into_iter().map(take).collect::<Result<Vec<_>, _>>()?;
        let parsed: Vec<_> = named.into_par_iter().map(|(table, schema)| Rows::new(table, schema)).collect();
        let mut database =
            Self { tables: parsed.into_iter().collect::<Result<_, _>>()?, clock: Clock::Dates };
        database.imply_tables()?;
        database.follow_references()?;
        database.read_times()?;
        database.inherit_times();
        Ok(database)
    }

    /// The tables. A table's position here is how others refer to it.
    pub fn tables(&self) -> &[Rows] {
        &self.tables
    }

    /// The position of a table, spelled so or in another letter case.
    ///
    /// # Errors
    /// If there is none; the error lists the tables.
    pub fn position(&self, name: &str) -> Result<usize, Error> {
        let names = self.tables.iter().map(Rows::name);
        find_name(names.clone(), name)
            .ok_or_else(|| Error::NoTable { name: name.into(), known: names.map(String::from).collect() })
    }

    /// The table of this name.
    pub fn named(&self, name: &str) -> Option<&Rows> {
        Some(&self.tables[self.position(name).ok()?])
    }

    /// What the times are.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The schema, with the spellings that the cells proved. It reads later rows of these tables in the same way.
    pub fn schema(&self) -> Schema {
        Schema::new(
            self.tables.iter().filter(|rows| !rows.is_implied).map(|rows| rows.schema.clone()).collect(),
        )
    }

    /// Gives the ids that have no table one of their own, with each id as it is first written.
    fn imply_tables(&mut self) -> Result<(), Error> {
        let mut implied: Vec<(String, KeyIndex, Vec<Cells>)> = Vec::new();
        for rows in &self.tables {
            for reference in rows.schema.references.iter().filter(|to| self.named(&to.table).is_none()) {
                let columns = rows.columns_named(&reference.columns)?;
                let at = implied.iter().position(|table| table.0 == reference.table).unwrap_or_else(|| {
                    let cells = vec![Cells::default(); columns.len()];
                    implied.push((reference.table.clone(), KeyIndex::default(), cells));
                    implied.len() - 1
                });
                let ((_, index, cells), mut row) = (&mut implied[at], 0);
                for_each_id(&columns, |id| {
                    let next = cells[0].len() as u32;
                    if id.is_some_and(|id| index.insert(id, next) == next) {
                        cells.iter_mut().zip(&columns).for_each(|(to, from)| to.push(from.cell(row).trim()));
                    }
                    row += 1;
                });
            }
        }
        for (name, index, cells) in implied {
            let part = |at: usize| if at == 0 { name.clone() } else { format!("{name} {}", at + 1) };
            let schema = TableSchema::new(&name).keyed((0..cells.len()).map(part));
            let columns = schema.key.iter().zip(cells).map(|(name, cells)| Column::cells(name, cells));
            let table = Table::new(columns.collect()).expect("each part has a cell for each id");
            self.tables.push(Rows { is_implied: true, index: index.into(), ..Rows::new(table, schema)? });
        }
        Ok(())
    }

    fn follow_references(&mut self) -> Result<(), Error> {
        for at in 0..self.tables.len() {
            let rows = &self.tables[at];
            let follow = |reference: &crate::Reference| {
                let (table, name) = (self.position(&reference.table)?, reference.columns.join("+"));
                let (parent, width) = (&self.tables[table], self.tables[table].schema.key.len());
                if width != reference.columns.len() {
                    let (table, parent) = (rows.name().into(), parent.name().into());
                    return Err(Error::KeyWidth { table, columns: name, parent, width });
                }
                let (index, mut parents) = (parent.index(), Vec::with_capacity(rows.rows()));
                for_each_id(&rows.columns_named(&reference.columns)?, |id| parents.push(index.find(id)));
                Ok(Link { name, table, parents })
            };
            let links: Vec<_> = rows.schema.references.par_iter().map(follow).collect();
            self.tables[at].links = links.into_iter().collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// Blank times are NaN until they are inherited.
    fn read_times(&mut self) -> Result<(), Error> {
        let own = self.tables.iter().map(Rows::own_times).collect::<Result<Vec<_>, _>>()?;
        let title =
            |rows: &Rows| format!("{}.{}", rows.name(), rows.schema.time.as_deref().unwrap_or_default());
        let tells = |times: &[Time]| times.iter().any(|time| !time.is_nan());
        let with = |wanted: Clock| {
            own.iter()
                .position(|own| own.as_ref().is_some_and(|(clock, times)| *clock == wanted && tells(times)))
        };
        let (dates, numbers) = (with(Clock::Dates).map(|at| title(&self.tables[at])), with(Clock::Numbers));
        self.clock = if dates.is_none() && numbers.is_some() { Clock::Numbers } else { Clock::Dates };
        for (rows, own) in self.tables.iter_mut().zip(own) {
            match (own, &dates) {
                (Some((Clock::Numbers, numbers)), Some(dates)) => {
                    let mixed = || Error::MixedTimes { dates: dates.clone(), numbers: title(rows) };
                    rows.times = spelled(&numbers, year).ok_or_else(mixed)?;
                }
                (Some((_, times)), _) => rows.times = times,
                (None, _) => {}
            }
        }
        Ok(())
    }
}

impl Rows {
    pub(crate) fn new(table: Table, schema: TableSchema) -> Result<Self, Error> {
        let count = table.rows();
        let mut rows = Self {
            schema,
            table,
            values: Vec::new(),
            links: Vec::new(),
            times: vec![ALWAYS; count],
            undated: vec![false; count],
            is_implied: false,
            index: OnceLock::new(),
        };
        rows.parse()?;
        Ok(rows)
    }

    fn parse(&mut self) -> Result<(), Error> {
        let ids = self.schema.key.iter().chain(self.schema.references.iter().flat_map(|to| &to.columns));
        let mut skipped = ids.map(|name| self.position(name)).collect::<Result<Vec<_>, _>>()?;
        skipped.extend(self.schema.ignored.iter().filter_map(|name| self.table.position(name)));
        let time = self.schema.time.as_ref().map(|name| self.position(name)).transpose()?;
        let mut usual = Spelling { order: self.schema.date_order, mark: self.schema.decimal_mark };
        let parse = |at: usize, usual: Spelling| {
            let column = &self.table.columns()[at];
            let is_read = column.is_scalar() && (time == Some(at) || !skipped.contains(&at));
            is_read.then(|| Values::of(column, usual)).transpose()
        };
        let first: Vec<_> =
            (0..self.table.columns().len()).into_par_iter().map(|at| parse(at, usual)).collect();
        // What one column proves decides the others.
        for (_, proved) in first.iter().flatten().flatten() {
            usual = Spelling { order: usual.order.or(proved.order), mark: usual.mark.or(proved.mark) };
        }
        let again = |(at, first): (usize, Result<_, _>)| match first.or_else(|_| parse(at, usual)) {
            Ok(parsed) => Ok(parsed.map(|(values, _)| values)),
            Err(doubt) => Err(self.blame(at, doubt.row, doubt.problem)),
        };
        self.values = first.into_iter().enumerate().map(again).collect::<Result<_, _>>()?;
        (self.schema.date_order, self.schema.decimal_mark) = (usual.order, usual.mark);
        Ok(())
    }

    fn own_times(&self) -> Result<Option<(Clock, Vec<Time>)>, Error> {
        let Some(at) = self.time_column() else { return Ok(None) };
        let (column, own) = (&self.table.columns()[at], self.values[at].as_ref().and_then(times));
        let is_unread = |row: usize| match &own {
            Some((_, times)) => times[row].is_nan(),
            None => Clock::Dates.parse(&column.cell(row), self.schema.date_order).is_none(),
        };
        match (0..self.rows()).find(|&row| is_unread(row) && !is_missing(&column.cell(row))) {
            None if own.is_some() || self.rows() == 0 => Ok(own),
            row => Err(self.blame(at, row.unwrap_or(0), "is no time like the others in its column".into())),
        }
    }

    fn blame(&self, column: usize, row: usize, problem: String) -> Error {
        let column = &self.table.columns()[column];
        let value = column.cell(row).chars().take(80).collect();
        Error::Value { table: self.name().into(), column: column.name.clone(), row, value, problem }
    }

    fn columns_named(&self, names: &[String]) -> Result<Vec<&Column>, Error> {
        names.iter().map(|name| Ok(&self.table.columns()[self.position(name)?])).collect()
    }

    fn key(&self) -> Vec<&Column> {
        self.columns_named(&self.schema.key).expect("the key's columns were found at first")
    }

    fn index(&self) -> &KeyIndex {
        self.index.get_or_init(|| KeyIndex::of(&self.key()))
    }

    /// The table's name.
    pub fn name(&self) -> &str {
        &self.schema.name
    }

    /// The roles of its columns.
    pub fn schema(&self) -> &TableSchema {
        &self.schema
    }

    /// Its cells as they were read.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.table.rows()
    }

    /// Whether it only lists ids that other tables hold. Each of its rows is known from its first mention on.
    pub fn is_implied(&self) -> bool {
        self.is_implied
    }

    /// The position of a column, spelled so or in another letter case.
    ///
    /// # Errors
    /// If there is none; the error lists the columns.
    pub fn position(&self, name: &str) -> Result<usize, Error> {
        self.table.position(name).ok_or_else(|| Error::NoColumn {
            table: self.name().into(),
            name: name.into(),
            known: self.table.columns().iter().map(|column| column.name.clone()).collect(),
        })
    }

    /// The position of the column that dates its rows.
    pub fn time_column(&self) -> Option<usize> {
        self.table.position(self.schema.time.as_ref()?)
    }

    /// The columns that describe its rows, each with its position: all but ids, the time and ignored ones.
    pub fn attributes(&self) -> impl Iterator<Item = (usize, &str, &Values)> {
        let (columns, time) = (self.table.columns().iter().zip(&self.values).enumerate(), self.time_column());
        columns.filter_map(move |(at, (column, values))| {
            Some((at, &*column.name, values.as_ref().filter(|_| time != Some(at))?))
        })
    }

    /// The values of any column. Those of ids and of ignored columns are parsed on demand.
    pub fn values(&self, column: usize) -> Cow<'_, Values> {
        let usual = Spelling { order: self.schema.date_order, mark: self.schema.decimal_mark };
        let cells = &self.table.columns()[column];
        let parse = || match Values::of(cells, usual) {
            Ok((values, _)) => values,
            Err(_) => Values::Categories(Categories::of(cells)),
        };
        self.values[column].as_ref().map_or_else(|| Cow::Owned(parse()), Cow::Borrowed)
    }

    /// Its references, in the schema's order.
    pub fn references(&self) -> &[Link] {
        &self.links
    }

    /// From when on each row is known; [`ALWAYS`] where nothing dates it.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// When a row happened. A row whose date is blank may be referred to, but happened at no known time.
    pub fn happened(&self, row: usize) -> Option<Time> {
        (!self.undated[row]).then(|| self.times[row])
    }

    /// The row whose key of one column is `id`.
    pub fn find(&self, id: &str) -> Option<usize> {
        Some(self.index().find(canonical_id(id))).filter(|&row| row != NONE).map(|row| row as usize)
    }

    /// A row's key as the table writes it, with `+` between its parts; or without a key, its number from 1.
    pub fn id(&self, row: usize) -> String {
        match &self.key()[..] {
            [] => (row + 1).to_string(),
            key => Vec::from_iter(key.iter().map(|column| column.cell(row).trim().to_owned())).join("+"),
        }
    }
}
