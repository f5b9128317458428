//! Some rows of one table, what happened to them, and their columns under suspicion.

use nettention_database::{ALWAYS, Database, NONE, Rows, Time, Values};

use super::share;
use super::tuned::{DETAIL, FEWEST, SAMPLE};
use crate::cell::{Cell, Reading};
use crate::columns::cells;
use crate::{Error, History, Route, Withheld};

/// A column as a number for each sampled row.
pub struct Suspect<'a> {
    pub table: &'a str,
    pub column: String,
    /// For a date, the date itself.
    pub values: Vec<f64>,
    pub is_date: bool,
}

/// Some rows of one table, and what happened to them.
pub struct Sample<'a> {
    pub database: &'a Database,
    pub rows: Vec<u32>,
    /// The routes whose rows mostly come later than their owners, the direct ones first.
    pub lives: Vec<(Route, History)>,
    /// For each row, when it became known and when it last had an event.
    pub born: Vec<Time>,
    pub last: Vec<Time>,
    /// The first and the last of all those times.
    pub period: (Time, Time),
}

impl<'a> Sample<'a> {
    pub fn of(database: &'a Database, table: usize) -> Result<Self, Error> {
        let owners = &database.tables()[table];
        let spaced = (0..owners.rows() as u32).step_by(owners.rows().div_ceil(SAMPLE).max(1));
        let rows = Vec::from_iter(spaced.filter(|&row| owners.happened(row as usize).is_some()));
        let (mut born, mut last) = (
            Vec::from_iter(rows.iter().map(|&row| owners.times()[row as usize])),
            vec![f64::NAN; rows.len()],
        );
        let mut lives = Vec::new();
        for route in Route::all_to(database, table, 2) {
            if !database.named(&route.table).is_some_and(Rows::is_dated) {
                continue;
            }
            let history = route.history(database)?;
            let events = |at: usize| history.before(rows[at], f64::INFINITY);
            let is_later =
                |at: usize| events(at).last().map(|event| event.0 > owners.times()[rows[at] as usize]);
            if share((0..rows.len()).filter_map(is_later)) >= 0.1 {
                for (at, events) in
                    (0..rows.len()).map(|at| (at, events(at))).filter(|pair| !pair.1.is_empty())
                {
                    last[at] = last[at].max(events[events.len() - 1].0);
                    born[at] = if born[at] == ALWAYS { events[0].0 } else { born[at].min(events[0].0) };
                }
                lives.push((route, history));
            }
        }
        let times = born.iter().chain(&last).filter(|time| time.is_finite());
        let period = times.fold((f64::MAX, f64::MIN), |(a, b), &time| (a.min(time), b.max(time)));
        Ok(Self { database, rows, lives, born, last, period })
    }

    /// The table's columns, and those of other tables that hold one value for each of its rows, as a joined export does.
    pub fn suspects(&self, table: usize, withheld: &Withheld) -> Result<Vec<Suspect<'a>>, Error> {
        let mut suspects = self.columns(&self.database.tables()[table], &self.rows, withheld, |_| true)?;
        for route in Route::all_to(self.database, table, 1).into_iter().filter(|_| !self.lives.is_empty()) {
            let children = &self.database.tables()[self.database.position(&route.table)?];
            let life = self.lives.iter().find(|life| life.0 == route).map(|life| &life.1);
            let history = match life {
                Some(history) => std::borrow::Cow::Borrowed(history),
                None => std::borrow::Cow::Owned(route.history_at(self.database, |_| Some(0.0))?),
            };
            let events = Vec::from_iter(self.rows.iter().map(|&row| history.before(row, f64::INFINITY)));
            let firsts =
                Vec::from_iter(events.iter().map(|events| events.first().map_or(NONE, |event| event.1)));
            let lasting = Vec::from_iter(
                events
                    .iter()
                    .filter(|events| events.first().map(|first| first.0) < events.last().map(|last| last.0)),
            );
            let is_constant = |column: usize| {
                let column = &children.table().columns()[column];
                let ends_agree = |events: &&&[(Time, u32)]| {
                    column.same_in(events[0].1 as usize, events[events.len() - 1].1 as usize)
                };
                life.is_none() || lasting.len() >= FEWEST && share(lasting.iter().map(ends_agree)) >= 0.99
            };
            if life.is_some() || children.time_column().is_none() {
                suspects.extend(self.columns(children, &firsts, withheld, is_constant)?);
            }
            if life.is_none() && children.time_column().is_none() && !withheld.hides(children.name(), "*") {
                let values = events.iter().map(|events| events.len() as f64).collect();
                suspects.push(Suspect { table: children.name(), column: "*".into(), values, is_date: false });
            }
        }
        Ok(suspects)
    }

    fn columns(
        &self,
        table: &'a Rows,
        rows: &[u32],
        withheld: &Withheld,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Suspect<'a>>, Error> {
        let mut suspects = Vec::new();
        let wanted = Vec::from_iter(
            table.attributes().filter(|found| is_wanted(found.0) && !withheld.hides(table.name(), found.1)),
        );
        let mut add = |column: &str, is_date: bool, value: &dyn Fn(usize) -> f64| {
            let values =
                rows.iter().map(|&row| if row == NONE { f64::NAN } else { value(row as usize) }).collect();
            suspects.push(Suspect { table: table.name(), column: column.into(), values, is_date });
        };
        for &(_, name, values) in &wanted {
            match values {
                Values::Dates(dates) => add(name, true, &|row| dates[row]),
                Values::Numbers(numbers) => add(name, false, &|row| numbers[row]),
                Values::Categories(_) => {}
            }
            if !matches!(values, Values::Dates(_)) {
                add(name, false, &|row| f64::from(values.is_blank(row)));
            }
        }
        let is_level = |cell: &Cell| {
            matches!(cell.reading, Reading::Level(_)) && wanted.iter().any(|found| found.1 == cell.column)
        };
        for cell in (if wanted.is_empty() { Vec::new() } else { cells(table, withheld, DETAIL) })
            .into_iter()
            .filter(is_level)
        {
            let reader = cell.reader(self.database, table, None)?;
            add(&cell.column, false, &|row| reader.read(row, 0.0, 1.0));
        }
        suspects.retain(|suspect| {
            suspect.is_date
                || suspect.values.iter().any(|value| value.to_bits() != suspect.values[0].to_bits())
        });
        Ok(suspects)
    }
}
