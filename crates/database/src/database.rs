//! Tables whose references are resolved, and whose rows have times.

use std::borrow::Cow;
use std::sync::OnceLock;

use nettention_table::{Cells, Column, Table, find_name};
use rayon::prelude::*;

use crate::keys::KeyIndex;
use crate::parsed::Parsed;
use crate::time::{ALWAYS, Clock, Time, spelled, times, year};
use crate::values::{Categories, NONE, Spelling, Values, is_void};
use crate::{Error, Reference, Schema, TableSchema};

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
        let (tables, schemas) =
            named.into_iter().map(|(table, schema)| (schema.parsed(table), schema)).unzip();
        Self::assemble(tables, schemas)
    }

    /// Parses only what has not been parsed.
    pub(crate) fn assemble(mut tables: Vec<Parsed>, mut schemas: Vec<TableSchema>) -> Result<Self, Error> {
        let own = tables.len();
        imply_tables(&mut tables, &mut schemas)?;
        let wanted = tables.iter_mut().zip(&schemas).map(|(table, schema)| schema.described_by(table));
        let wanted = wanted.collect::<Result<Vec<_>, _>>()?;
        Parsed::parse_all(&mut tables, &wanted);
        let (links, indexes) = follow_references(&tables, &schemas)?;
        let mut database = Self { tables: Vec::new(), clock: Clock::Dates };
        for (((table, schema), wanted), (links, index)) in
            tables.into_iter().zip(schemas).zip(wanted).zip(links.into_iter().zip(indexes))
        {
            let is_implied = database.tables.len() >= own;
            database.tables.push(Rows { links, index, is_implied, ..Rows::of(table, schema, &wanted)? });
        }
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

    /// The latest time of any row, if there is one.
    pub fn latest(&self) -> Option<Time> {
        self.tables.iter().flat_map(Rows::times).copied().filter(|time| time.is_finite()).reduce(f64::max)
    }

    /// What the times are.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The schema, with the spellings that the cells proved. It reads later rows of these tables in the same way.
    pub fn schema(&self) -> Schema {
        let schema = |rows: &Rows| {
            let columns = rows.attributes().map(|(_, name, values)| (name.into(), values.kind())).collect();
            TableSchema { columns, ..rows.schema.clone() }
        };
        Schema::new(self.tables.iter().filter(|rows| !rows.is_implied).map(schema).collect())
    }

    /// The positions of the table and the column that a user means by `TABLE.COLUMN`, or by a `COLUMN` that one table
    /// alone has. A column's exact name, such as `Sepal.Length`, wins.
    ///
    /// # Errors
    /// If there is none, or if several tables have it; the error lists the choices.
    pub fn column(&self, text: &str) -> Result<(usize, usize), Error> {
        let own = self.tables.iter().take_while(|rows| !rows.is_implied);
        let tables = Vec::from_iter(own.map(|rows| (rows.name(), &rows.table)));
        match &crate::lookup::columns(&tables, text)?[..] {
            [(table, columns)] if columns.len() == 1 => Ok((*table, columns[0])),
            [_] => {
                Err(nettention_events::refusal!("{text:?} names several columns, where one is needed").into())
            }
            several => {
                let titles =
                    Vec::from_iter(several.iter().map(|found| format!("{}.{text}", tables[found.0].0)));
                Err(nettention_events::refusal!(
                    "several tables have {text:?}; write {}",
                    titles.join(" or ")
                )
                .into())
            }
        }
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

/// Gives the ids that have no table one of their own, with each id as it is first written.
fn imply_tables(tables: &mut Vec<Parsed>, schemas: &mut Vec<TableSchema>) -> Result<(), Error> {
    let mut implied: Vec<(String, Vec<Cells>)> = Vec::new();
    for (table, schema) in tables.iter().zip(&*schemas) {
        for reference in schema.references.iter().filter(|to| position(tables, &to.table).is_none()) {
            let columns = table.positions(&reference.columns)?;
            let at =
                find_name(implied.iter().map(|table| &*table.0), &reference.table).unwrap_or_else(|| {
                    implied.push((reference.table.clone(), vec![Cells::default(); columns.len()]));
                    implied.len() - 1
                });
            // Another width is refused when the reference is followed.
            if implied[at].1.len() == columns.len() {
                let firsts = table.index(&columns).firsts;
                for (cells, &column) in implied[at].1.iter_mut().zip(&columns) {
                    firsts.iter().for_each(|&row| cells.push(table.column(column).cell(row as usize).trim()));
                }
            }
        }
    }
    for (name, cells) in implied {
        let part = |at: usize| if at == 0 { name.clone() } else { format!("{name} {}", at + 1) };
        let schema = TableSchema::new(&name).keyed((0..cells.len()).map(part));
        let columns = schema.key.iter().zip(cells).map(|(name, cells)| Column::cells(name, cells));
        let all = schema.parsed(Table::new(columns.collect()).expect("each part has a cell for each id"));
        let firsts = all.index(&Vec::from_iter(0..schema.key.len())).firsts;
        tables.push(if firsts.len() == all.table.rows() {
            all
        } else {
            schema.parsed(all.table.select(&firsts))
        });
        schemas.push(schema);
    }
    Ok(())
}

fn position(tables: &[Parsed], name: &str) -> Option<usize> {
    find_name(tables.iter().map(|table| &*table.name), name)
}

type Followed = (Vec<Vec<Link>>, Vec<OnceLock<KeyIndex>>);

/// Each table's links, and its index if a link needed it.
fn follow_references(tables: &[Parsed], schemas: &[TableSchema]) -> Result<Followed, Error> {
    let indexes = Vec::from_iter(tables.iter().map(|_| OnceLock::new()));
    let follow = |from: &Parsed, reference: &Reference| {
        let (table, name) =
            (position(tables, &reference.table).expect("it was implied"), reference.columns.join("+"));
        let (parent, is_own_key) = (&tables[table], reference.key.is_empty());
        let key = parent.positions(if is_own_key { &schemas[table].key } else { &reference.key })?;
        if key.len() != reference.columns.len() || key.is_empty() {
            let (table, parent) = (from.name.clone(), parent.name.clone());
            return Err(Error::KeyWidth { table, columns: name, parent, width: key.len() });
        }
        let index = match is_own_key {
            true => Cow::Borrowed(indexes[table].get_or_init(|| parent.index(&key))),
            false => Cow::Owned(parent.index(&key)),
        };
        Ok(Link { name, table, parents: from.follow(&from.positions(&reference.columns)?, &index) })
    };
    let of_table = |(table, schema): (&Parsed, &TableSchema)| {
        let links: Vec<_> = schema.references.par_iter().map(|reference| follow(table, reference)).collect();
        links.into_iter().collect::<Result<_, _>>()
    };
    let links: Vec<_> = tables.par_iter().zip(schemas).map(of_table).collect();
    let links = links.into_iter().collect::<Result<_, _>>()?;
    for ((table, schema), index) in tables.iter().zip(schemas).zip(&indexes) {
        if let [key] = table.positions(&schema.key)?[..] {
            index.get_or_init(|| table.index(&[key]));
        }
    }
    Ok((links, indexes))
}

impl TableSchema {
    fn parsed(&self, table: Table) -> Parsed {
        Parsed::new(self.name.clone(), table, Spelling { order: self.date_order, mark: self.decimal_mark })
    }

    /// The columns whose values are read: the time, and all that are neither ids nor ignored. A part of a longer key,
    /// such as a line's number, also describes its row.
    fn described_by(&self, table: &mut Parsed) -> Result<Vec<usize>, Error> {
        let time = self.time.as_ref().map(|name| table.time_position(name)).transpose()?;
        let mut skipped = Vec::from_iter(self.ignored.iter().filter_map(|name| table.table.position(name)));
        for ids in self.references.iter().map(|to| &to.columns).chain([&self.key]) {
            skipped.extend(Some(table.positions(ids)?).filter(|ids| ids.len() == 1).into_iter().flatten());
        }
        Ok((0..table.values.len()).filter(|at| time == Some(*at) || !skipped.contains(at)).collect())
    }
}

impl Rows {
    pub(crate) fn new(table: Table, schema: TableSchema) -> Result<Self, Error> {
        let mut tables = [schema.parsed(table)];
        let wanted = [schema.described_by(&mut tables[0])?];
        Parsed::parse_all(&mut tables, &wanted);
        let [table] = tables;
        Self::of(table, schema, &wanted[0])
    }

    fn of(mut parsed: Parsed, schema: TableSchema, wanted: &[usize]) -> Result<Self, Error> {
        let (count, Spelling { order: date_order, mark: decimal_mark }) =
            (parsed.table.rows(), parsed.spelling);
        let mut rows = Self {
            schema: TableSchema { date_order, decimal_mark, ..schema },
            values: parsed.values.iter().map(|_| None).collect(),
            table: parsed.table,
            links: Vec::new(),
            times: vec![ALWAYS; count],
            undated: vec![false; count],
            is_implied: false,
            index: OnceLock::new(),
        };
        for &at in wanted {
            rows.values[at] = parsed.values[at]
                .take()
                .transpose()
                .map_err(|doubt| rows.blame(at, doubt.row, doubt.problem))?;
        }
        Ok(rows)
    }

    fn own_times(&self) -> Result<Option<(Clock, Vec<Time>)>, Error> {
        let Some(at) = self.time_column() else { return Ok(None) };
        let column = &self.table.columns()[at];
        let own = self.values[at].as_ref().and_then(|values| times(&column.name, values));
        let is_unread = |row: usize| match &own {
            Some((_, times)) => times[row].is_nan(),
            None => Clock::Dates.parse(&column.cell(row), self.schema.date_order).is_none(),
        };
        match (0..self.rows()).find(|&row| is_unread(row) && !is_void(&column.cell(row))) {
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

    pub(crate) fn index(&self) -> &KeyIndex {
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
        self.table.position(name).ok_or_else(|| Error::no_column(self.name(), &self.table, name))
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
        let parse = || match Values::of(cells, usual, Some(self.table.separator())) {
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
        self.index().find(id)
    }

    /// A row's key as the table writes it, with `+` between its parts; or without a key, its number from 1.
    pub fn id(&self, row: usize) -> String {
        match &self.key()[..] {
            [] => (row + 1).to_string(),
            key => Vec::from_iter(key.iter().map(|column| column.cell(row).trim().to_owned())).join("+"),
        }
    }
}
