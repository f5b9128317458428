//! Features of a database that no one process holds.
//!
//! A history lies whole in the shard of its owner. An asked row's own shard makes the features of its own histories.
//! For those of another row, such as its latest product, it sends an errand to that row's shard, and gets the features
//! back. The caller moves the rows as a [`Plan`] says, and knows nothing else of databases.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ndarray::{Array2, ArrayView2, Axis, s};
use nettention_database::{Column, Database, Examples, NONE, Rows, Time, canonical_id, id_hash};
use serde::Serialize;

use crate::maker::Bound;
use crate::recipe::{Events, Owned, Step};
use crate::{Error, Maker, Route};

/// The column that numbers a table's rows from 0, across all its parts. Shards keep their rows in that order.
pub const ROW: &str = "(row)";

/// The rows of `table` whose `columns` hold what some rows at hand have in `by`. If `by` is empty, they are those whose
/// columns [hash](hashes) to the shard.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Join {
    pub table: String,
    pub columns: Vec<String>,
    pub by: Vec<String>,
}

/// Joins, each from the rows of the one before.
pub type Chain = Vec<Join>;

/// Which rows a shard needs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plan {
    /// Each way to cut the database, as the chains whose rows a shard gets. The first is by the asked table.
    pub cuts: Vec<Vec<Chain>>,
    /// For each errand, the cut that answers it.
    pub errands: Vec<usize>,
    /// For each table, the joins to the rows that it refers to. A shard gets those too.
    pub parents: BTreeMap<String, Vec<Join>>,
    /// The chain of the first cut that ends in the rows whose moments all shards must know.
    pub timed: Chain,
}

/// One of several shards.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

/// What the shards know of time together.
#[derive(Clone, Copy, Debug)]
pub struct Calendar<'a> {
    /// Those of the [`Plan::timed`] rows, ascending and each once.
    pub moments: &'a [Time],
    /// How many rows each has.
    pub counts: &'a [u64],
    /// The latest time in any table; minus infinity without any.
    pub latest: Time,
}

/// Each row's hash of its ids in some columns. Its remainder is the row's shard. Rows with a blank id are spread by
/// their `numbers`.
pub fn hashes(columns: &[&Column], numbers: &Column) -> Vec<u64> {
    (0..numbers.rows()).map(|row| hash(columns, Some(numbers), row)).collect()
}

fn hash(columns: &[&Column], numbers: Option<&Column>, row: usize) -> u64 {
    let joined = |all: u64, column: &&Column| Some(all.rotate_left(21) ^ id_hash(&column.cell(row))?);
    columns.iter().try_fold(0, joined).or_else(|| id_hash(&numbers?.cell(row))).unwrap_or(0)
}

/// The columns by which a table's own rows are cut.
fn home(rows: &Rows) -> Vec<String> {
    Some(rows.schema().key.clone()).filter(|key| !key.is_empty()).unwrap_or_else(|| vec![ROW.into()])
}

/// The columns behind the name of a reference or a category.
fn columns_of(rows: &Rows, name: &str) -> Vec<String> {
    let mut references = rows.schema().references.iter();
    let found = references.find(|to| to.columns.join("+").eq_ignore_ascii_case(name));
    found.map_or_else(|| vec![name.into()], |to| to.columns.clone())
}

fn columns<'a>(rows: &'a Rows, names: &[String]) -> Result<Vec<&'a Column>, Error> {
    names.iter().map(|name| Ok(&rows.table().columns()[rows.position(name)?])).collect()
}

fn numbers(rows: &Rows) -> Option<&Column> {
    Some(&rows.table().columns()[rows.table().position(ROW)?])
}

/// What a row is called in every shard.
fn names(rows: &Rows) -> impl Fn(usize) -> String {
    let key = numbers(rows).map_or_else(|| Vec::from_iter(rows.table().columns()), |numbers| vec![numbers]);
    move |row| {
        let parts = key.iter().map(|column| canonical_id(&column.cell(row)).unwrap_or_default().to_owned());
        Vec::from_iter(parts).join("\x1f")
    }
}

fn start(rows: &Rows, columns: Vec<String>) -> Chain {
    vec![Join { table: rows.name().into(), columns, by: Vec::new() }]
}

/// The join from a table's rows to those that its reference at `at` leads to.
fn up(database: &Database, rows: &Rows, at: usize) -> Join {
    let (to, parent) = (&rows.schema().references[at], &database.tables()[rows.references()[at].table]);
    let columns = if to.key.is_empty() { home(parent) } else { to.key.clone() };
    Join { table: parent.name().into(), columns, by: to.columns.clone() }
}

/// From the owners of a route down to its rows.
fn down(database: &Database, route: &Route) -> Result<Chain, Error> {
    let mut chain = Vec::new();
    for (rows, link) in route.steps(database)?.into_iter().rev() {
        let at =
            rows.references().iter().position(|other| std::ptr::eq(other, link)).ok_or(Error::Damaged)?;
        let (Join { columns: mut by, by: columns, .. }, parent) =
            (up(database, rows, at), &database.tables()[link.table]);
        if chain.is_empty() && by == home(parent) {
            by.clear();
        } else if chain.is_empty() {
            chain = start(parent, home(parent));
        }
        chain.push(Join { table: rows.name().into(), columns, by });
    }
    Ok(chain)
}

/// Families with one way, whose features another shard makes.
struct Errand {
    families: Vec<usize>,
    /// The columns of the way's last row that tell that shard.
    by: Vec<String>,
}

/// What the errands of some asked rows brought back.
pub(crate) struct Answers<'a> {
    /// The place of each asked row in the matrices.
    places: HashMap<u32, usize>,
    of_families: HashMap<usize, ArrayView2<'a, f32>>,
}

impl Answers<'_> {
    pub fn of(&self, family: usize, rows: &[u32]) -> Option<Array2<f32>> {
        let values = self.of_families.get(&family)?;
        Some(values.select(Axis(0), &Vec::from_iter(rows.iter().map(|row| self.places[row]))))
    }
}

/// One errand for each example.
#[derive(Clone, Debug, Default)]
pub struct Requests {
    /// The row whose features are wanted; empty for none.
    pub names: Vec<String>,
    /// Its remainder is the shard that has them.
    pub hashes: Vec<u64>,
}

impl<'a> Maker<'a> {
    fn errands(&self) -> Vec<Errand> {
        let mut errands: Vec<Errand> = Vec::new();
        for (at, Bound { family, end, .. }) in self.families.iter().enumerate() {
            let by = match &family.events {
                Some(Events { owned: Owned::Alike { own, .. }, .. }) => columns_of(end, &own[0]),
                // An id without a table is as old as its first mention, which only its own shard is sure to hold.
                events if !family.way.is_empty() && (events.is_some() || end.is_implied()) => home(end),
                _ => continue,
            };
            let is_same = |errand: &&mut Errand| {
                errand.by == by && self.families[errand.families[0]].family.way == family.way
            };
            match errands.iter_mut().find(is_same) {
                Some(errand) => errand.families.push(at),
                None => errands.push(Errand { families: vec![at], by }),
            }
        }
        errands
    }

    /// The rows that each shard needs. `timed` is the route of an outcome; without one, the asked rows are timed.
    ///
    /// # Errors
    /// If the database is not the one that it was made for.
    pub fn plan(&self, database: &Database, timed: Option<&Route>) -> Result<Plan, Error> {
        let near = |rows: &Rows| Ok::<_, Error>(Route::all_to(database, database.position(rows.name())?, 1));
        let cut = |owners: &Rows, by: Vec<String>, families: &[usize], mut routes: Vec<Route>| {
            let mut chains = Vec::from_iter((!owners.is_implied()).then(|| start(owners, by)));
            for events in families.iter().filter_map(|&at| self.families[at].family.events.as_ref()) {
                match &events.owned {
                    Owned::Route(route) => routes.push(route.clone()),
                    Owned::Alike { theirs, .. } => chains.push(start(owners, columns_of(owners, &theirs[0]))),
                }
            }
            routes.iter().try_for_each(|route| down(database, route).map(|chain| chains.push(chain)))?;
            Ok::<_, Error>(chains)
        };
        let errands = self.errands();
        let is_own = |at: &usize| errands.iter().all(|errand| !errand.families.contains(at));
        let mut routes = [near(self.asked)?, Vec::from_iter(timed.cloned())].concat();
        for step in self.families.iter().flat_map(|bound| &bound.family.way) {
            routes.extend(if let Step::Latest(route) = step { Some(route.clone()) } else { None });
        }
        let own = cut(
            self.asked,
            home(self.asked),
            &Vec::from_iter((0..self.families.len()).filter(is_own)),
            routes,
        )?;
        let timed =
            timed.map_or_else(|| Ok(start(self.asked, home(self.asked))), |route| down(database, route))?;

        let (mut plan, mut sites) =
            (Plan { cuts: vec![own], timed, ..Plan::default() }, vec![(self.asked.name(), home(self.asked))]);
        for Errand { families, by } in errands {
            let end = self.families[families[0]].end;
            let site = (end.name(), by.clone());
            let at = sites.iter().position(|known| *known == site).unwrap_or_else(|| {
                sites.push(site);
                plan.cuts.push(Vec::new());
                sites.len() - 1
            });
            plan.cuts[at].extend(cut(
                end,
                by,
                &families,
                if end.is_implied() { near(end)? } else { Vec::new() },
            )?);
            plan.errands.push(at);
        }
        for rows in database.tables().iter().filter(|rows| !rows.is_implied()) {
            let has_table = |&at: &usize| !database.tables()[rows.references()[at].table].is_implied();
            let joins = (0..rows.references().len()).filter(has_table).map(|at| up(database, rows, at));
            plan.parents.insert(rows.name().into(), joins.collect());
        }
        Ok(plan)
    }

    /// For each row of the asked table, whether this shard answers for it. It holds others only as they are referred to.
    ///
    /// # Errors
    /// If a table without a key lacks the column [`ROW`].
    pub fn is_at_home(&self, shard: Shard) -> Result<Vec<bool>, Error> {
        let (key, numbers) = (columns(self.asked, &home(self.asked))?, numbers(self.asked));
        Ok(Vec::from_iter(
            (0..self.asked.rows()).map(|row| hash(&key, numbers, row) % shard.count == shard.number),
        ))
    }

    /// What the examples need of other shards, for each errand of the plan.
    ///
    /// # Errors
    /// As [`Self::is_at_home`].
    pub fn requests(&self, examples: &Examples) -> Result<Vec<Requests>, Error> {
        let of_errand = |errand: Errand| {
            let bound = &self.families[errand.families[0]];
            let (by, numbers, name) = (columns(bound.end, &errand.by)?, numbers(bound.end), names(bound.end));
            let request = |(row, place): (u32, u64)| match row {
                NONE => (String::new(), place),
                row => (name(row as usize), hash(&by, numbers, row as usize)),
            };
            let (names, hashes) = self.ends(bound, examples).into_iter().zip(0..).map(request).unzip();
            Ok(Requests { names, hashes })
        };
        self.errands().into_iter().map(of_errand).collect()
    }

    /// The features that an errand asks for, at the cut-offs of rows and of labels.
    ///
    /// # Errors
    /// If there is no such errand, or a row is not in this shard.
    pub fn answer(
        &self,
        errand: usize,
        wanted: &[String],
        cut_offs: [&[Time]; 2],
    ) -> Result<Array2<f32>, Error> {
        let Errand { families, .. } = self.errands().into_iter().nth(errand).ok_or(Error::Damaged)?;
        let end = self.families[families[0]].end;
        let rows: HashMap<String, u32> = (0..end.rows()).map(names(end)).zip(0..).collect();
        let absent =
            |name: &String| Error::refused(format!("the shard lacks the row {name:?} of {}", end.name()));
        let find = |name: &String| {
            if name.is_empty() { Ok(NONE) } else { rows.get(name).copied().ok_or_else(|| absent(name)) }
        };
        let ends = wanted.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let spans = self.spans(&families);
        let mut all = Array2::zeros((ends.len(), spans.last().map_or(0, |span| span.end)));
        for (&family, span) in families.iter().zip(spans) {
            self.fill(&self.families[family], ends.clone(), cut_offs, all.slice_mut(s![.., span]));
        }
        Ok(all)
    }

    /// With the `answers` to the [`Self::requests`] of some `rows`. It then makes features of these rows alone.
    ///
    /// # Errors
    /// If the answers have another shape.
    pub fn answered(self, rows: &[u32], answers: &[ArrayView2<'a, f32>]) -> Result<Self, Error> {
        let mut of_families = HashMap::default();
        for (at, Errand { families, .. }) in self.errands().into_iter().enumerate() {
            let spans = self.spans(&families);
            let shape = (rows.len(), spans.last().map_or(0, |span| span.end));
            let all = *answers.get(at).filter(|all| all.dim() == shape).ok_or(Error::Damaged)?;
            of_families
                .extend(families.into_iter().zip(spans.into_iter().map(|span| all.slice_move(s![.., span]))));
        }
        Ok(Self {
            answers: Some(Answers { places: rows.iter().copied().zip(0..).collect(), of_families }),
            ..self
        })
    }

    /// The columns of some families, side by side.
    fn spans(&self, families: &[usize]) -> Vec<std::ops::Range<usize>> {
        let next = |end: &mut usize, &family: &usize| {
            let start = std::mem::replace(end, *end + self.families[family].family.features.len());
            Some(start..*end)
        };
        families.iter().scan(0, next).collect()
    }
}

/// A saved model at work on one shard's rows.
pub trait Applied {
    /// The shard's rows.
    fn database(&self) -> &Database;
    /// The route of its outcome, if it has one.
    fn outcome(&self) -> Option<&Route>;
    /// Its recipe on this shard.
    fn maker(&self) -> Result<Maker<'_>, Error>;
    /// For each row of the [`Plan::timed`] table, its moment, or NaN.
    fn moments(&self) -> Result<Vec<Time>, Error>;
    /// The examples among the rows that are `at_home`, and the cut-offs of their labels.
    fn asked(&self, at_home: &[bool], calendar: Calendar) -> Result<(Examples, Vec<Time>), Error>;
}
