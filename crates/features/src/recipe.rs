//! Which features a table's rows get. It names tables and columns, so it applies to later rows too.

use nettention_database::{Clock, DAY};
use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::{Description, Route};

/// The features of one table's rows, and all that it takes to make them again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub(crate) table: String,
    pub(crate) clock: Clock,
    /// Whether a row is asked about at its own time, and so sees what it refers to at that very time.
    pub(crate) is_own_cut_off: bool,
    pub(crate) families: Vec<Family>,
}

/// Features that share their rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Family {
    /// From the asked row to the row that they describe.
    pub way: Vec<Step>,
    /// `None` for that row's own cells.
    pub events: Option<Events>,
    pub cells: Vec<Cell>,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    /// Along a reference.
    Up(String),
    /// To the latest row of a route.
    Latest(Route),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Events {
    pub owned: Owned,
    pub when: When,
}

/// Which rows make up a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owned {
    Route(Route),
    /// The rows of the asked table whose columns `theirs` hold what the asked row has in `own`.
    Alike {
        own: Vec<String>,
        theirs: Vec<String>,
    },
}

/// From when on a row of a history counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum When {
    Happened,
    /// It is a part of its owner, such as an order's line, and is seen with it.
    WithOwner,
    /// From the date in this column, such as that of its delivery.
    Column(String),
    /// From when its label is known.
    Labelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Feature {
    pub statistic: Statistic,
    pub window: Window,
    pub description: Description,
}

/// The numbers are positions among the family's cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    Value(usize),
    /// The time since the row became known.
    Age,
    Hour,
    Weekday,
    Month,
    Count,
    /// The days, or steps, with any row.
    Days,
    SinceLast,
    SinceFirst,
    /// The mean time between those days.
    Gap,
    /// The time since the last row, in mean gaps.
    Overdue,
    Sum(usize),
    Mean(usize),
    Least(usize),
    Most(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Window {
    All,
    /// So much time before the cut-off.
    Span(f64),
    /// The latest rows.
    Rows(usize),
}

impl Statistic {
    pub fn cell(self) -> Option<usize> {
        match self {
            Self::Value(cell) | Self::Sum(cell) | Self::Mean(cell) | Self::Least(cell) | Self::Most(cell) => {
                Some(cell)
            }
            _ => None,
        }
    }
}

impl Recipe {
    /// The name of the asked table.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// Whether each row is asked about at its own time.
    pub fn is_own_cut_off(&self) -> bool {
        self.is_own_cut_off
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.families.iter().map(|family| family.features.len()).sum()
    }

    /// What each feature is, in the order of their columns.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.features().map(|(_, feature)| &feature.description)
    }

    /// The features that tell only how recently and how often the asked row had events.
    pub fn recency_and_frequency(&self, outcome: &Route) -> Vec<usize> {
        self.columns_where(|family, feature| match &family.events {
            Some(Events { owned: Owned::Route(route), when: When::Happened }) => {
                family.way.is_empty()
                    && feature.statistic.cell().is_none()
                    && (route.references.len() == 1 || route == outcome)
            }
            _ => false,
        })
    }

    /// The features that tell how long ago the asked row last had events.
    pub fn recency(&self) -> Vec<usize> {
        self.columns_where(|family, feature| {
            family.way.is_empty() && feature.statistic == Statistic::SinceLast
        })
    }

    /// The features that need nothing but the asked row's own cells.
    pub fn own_cells(&self) -> Vec<usize> {
        self.columns_where(|family, _| family.way.is_empty() && family.events.is_none())
    }

    pub(crate) fn features(&self) -> impl Iterator<Item = (&Family, &Feature)> {
        self.families.iter().flat_map(|family| family.features.iter().map(move |feature| (family, feature)))
    }

    fn columns_where(&self, is_wanted: impl Fn(&Family, &Feature) -> bool) -> Vec<usize> {
        let wanted = self.features().enumerate().filter(|(_, (family, feature))| is_wanted(family, feature));
        wanted.map(|(column, _)| column).collect()
    }
}

/// What features count time in: days, or the plain numbers themselves.
pub(crate) fn time_unit(clock: Clock) -> f64 {
    if clock == Clock::Dates { DAY } else { 1.0 }
}
