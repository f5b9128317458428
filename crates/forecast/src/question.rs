//! What is asked, and of whom.

use nettention_database::{Database, Table};
use nettention_events::listed;
use nettention_events::notes::{Choice, Message};
use nettention_features::Route;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most references between the outcome's table and the entity.
const MOST_STEPS: usize = 4;

/// What to forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// The table whose rows get a forecast, or a column of their ids.
    pub entity: String,
    /// A SQL aggregate over one table's rows in the window, alone or compared with a number.
    pub outcome: String,
    /// The window's length, such as `90d` or `3mo`, or a plain number where times are plain numbers.
    pub within: String,
    /// A reference, as `TABLE.COLUMN`, on the way from the outcome's table to the entity, where there are several.
    pub through: Option<String>,
}

impl Question {
    /// A question that takes the shortest way to the entity.
    pub fn new(entity: impl Into<String>, outcome: impl Into<String>, within: impl Into<String>) -> Self {
        Self { entity: entity.into(), outcome: outcome.into(), within: within.into(), through: None }
    }

    /// The position of the entity's table.
    pub(crate) fn entity(&self, database: &Database) -> Result<usize, Error> {
        if let Ok(table) = database.position(&self.entity) {
            return Ok(table);
        }
        let mut found = Vec::new();
        for (table, rows) in database.tables().iter().enumerate() {
            let is_meant = |column: &str| {
                [column, &format!("{}.{column}", rows.name())]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&self.entity))
            };
            found.extend(rows.references().iter().filter(|link| is_meant(&link.name)).map(|link| link.table));
            // A table that only describes some of the ids refers to all of them by its key.
            let key = rows.schema().key.join("+");
            found.extend(
                (is_meant(&key) && rows.references().iter().all(|link| link.name != key)).then_some(table),
            );
        }
        found.sort_unstable();
        found.dedup();
        let names = |tables: &[usize]| listed(tables.iter().map(|&table| database.tables()[table].name()));
        let referred = |&table: &usize| !Route::all_to(database, table, 1).is_empty();
        match found[..] {
            [table] => Ok(table),
            [] => Err(Error::refused(format!(
                "the entity {:?} is no table and no column of ids; other rows refer to {}",
                self.entity,
                names(&Vec::from_iter((0..database.tables().len()).filter(referred)))
            ))),
            _ => {
                Err(Error::refused(format!("the entity {:?} could be any of {}", self.entity, names(&found))))
            }
        }
    }

    /// The way from the outcome's rows to their entities.
    pub(crate) fn route(&self, database: &Database, from: usize, entity: usize) -> Result<Route, Error> {
        let [start, end] = [from, entity].map(|table| database.tables()[table].name());
        let mut routes = Route::all_to(database, entity, MOST_STEPS);
        routes.retain(|route| route.table == start);
        let steps = |route: &Route| {
            Vec::from_iter(
                route
                    .steps(database)
                    .unwrap_or_default()
                    .iter()
                    .map(|(rows, link)| format!("{}.{}", rows.name(), link.name)),
            )
        };
        let passes = |route: &Route, wanted: &str| {
            steps(route).iter().chain(&route.references).any(|step| step.eq_ignore_ascii_case(wanted))
        };
        if routes.is_empty() && from == entity {
            let tables = listed(Route::all_to(database, entity, 1).iter().map(|route| &route.table));
            return Err(Error::refused(format!(
                "the outcome is about {end} itself, and must be about the dated rows that refer to it: {tables}"
            )));
        }
        if routes.is_empty() {
            let problem =
                format!("no reference leads from {start} to {end}, so the outcome belongs to nobody");
            return Err(Message::new(problem).advise([Choice::Any("refer")], "adds one").into());
        }
        if let Some(through) = &self.through {
            let all = listed(routes.iter().map(|route| steps(route).join(" to ")));
            routes.retain(|route| passes(route, through));
            if routes.is_empty() {
                return Err(Error::refused(format!(
                    "no way from {start} to {end} goes through {through:?}; the ways are {all}"
                )));
            }
        }
        let shortest = routes[0].references.len();
        routes.retain(|route| route.references.len() == shortest);
        // An entity that is named by one of several columns of its ids is meant in that column.
        if routes.iter().filter(|route| passes(route, &self.entity)).count() == 1 {
            routes.retain(|route| passes(route, &self.entity));
        }
        if routes.len() == 1 {
            return Ok(routes.remove(0));
        }
        let mut message =
            Message::new(format!("{start} leads to {end} in {} equally short ways", routes.len()));
        for route in &routes {
            let own = steps(route)
                .into_iter()
                .find(|step| routes.iter().filter(|other| passes(other, step)).count() == 1);
            message = message.advise(
                [Choice::Text("through", own.unwrap_or_else(|| steps(route).remove(0)))],
                "takes one",
            );
        }
        Err(message.into())
    }
}

/// How to fit and to forecast.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The cut-off, as it would be typed. Without it, the first one of `ask`, or just after the latest event.
    pub at: Option<String>,
    /// The columns `id` and `at` of those to forecast, each from what came before its own `at`. Without it, everyone who
    /// is known at the cut-off.
    pub ask: Option<Table>,
    /// Gives each forecast its three main reasons.
    pub why: bool,
    /// Gives the whole account of this id's forecast.
    pub of: Option<String>,
    /// Columns, as `TABLE.COLUMN`, that are read as they are although they look rewritten.
    pub trust: Vec<String>,
    /// Lets a saved forecaster go on although a column that mattered has changed.
    pub allow_drift: bool,
    /// Leaves out the network, and learns from fewer examples.
    pub quick: bool,
    /// The root of every random stream. One seed gives the same bytes at any thread count.
    pub seed: u64,
}
