//! Columns that follow a statistic of their rows' whole histories.

use nettention_database::{Clock, DAY, Examples, Time};

use super::is_named;
use super::sample::{Sample, Suspect};
use super::tuned::{FEWEST, IS_MEAN, IS_THRESHOLD, IS_TOTAL, LIKE_TOTAL, TOTALS};
use crate::cell::{Cell, Reading};
use crate::plan::{Depth, Planner, Purpose};
use crate::ranks::{pearson, ranks, separation};
use crate::recipe::{Feature, Owned, Statistic, When, Window, time_unit};
use crate::{Error, History, Route};

impl Sample<'_> {
    /// What an export might keep of each row's events along one route.
    pub fn totals(&self, table: usize, (route, history): &(Route, History)) -> Result<Vec<Total>, Error> {
        let (database, (start, end)) = (self.database, self.period);
        let span = if database.clock() == Clock::Dates { 90.0 * DAY } else { (end - start) / 16.0 };
        let purpose = Purpose { table, span, ..Purpose::default() };
        let mut planner = Planner { database, purpose: &purpose, families: Vec::new() };
        planner.history(
            &[],
            Owned::Route(route.clone()),
            When::Happened,
            "",
            &route.title(database),
            Depth::Totals,
        );
        let recipe = planner.finish(false);
        let maker = recipe.maker(database, None)?;
        let as_of = |time: &dyn Fn(u32) -> Time| {
            maker
                .features(&self.rows.iter().map(|&row| (row, time(row))).collect::<Examples>(), None, 0)
                .mapv(f64::from)
        };
        let at_export = as_of(&|_| end + time_unit(database.clock()));
        let at_first =
            as_of(&|row| history.before(row, f64::INFINITY).first().map_or(end, |event| event.0).next_up());
        let early = |statistic: Statistic| {
            let column = recipe.features().position(|(_, feature)| feature.statistic == statistic)?;
            Some(ranks(&at_first.column(column).to_vec()))
        };
        let mut totals = Vec::new();
        for (column, (family, Feature { statistic, window, description })) in recipe.features().enumerate() {
            let all = at_export.column(column).to_vec();
            let grows = matches!(statistic, Statistic::Count | Statistic::Days | Statistic::Sum(_))
                && *window == Window::All;
            let rate = |(total, born): (&f64, &Time)| total / (end - born + (end - start) / 8.0);
            let (name, rival) = match statistic {
                Statistic::SinceFirst | Statistic::Overdue => continue,
                Statistic::SinceLast => (&description.topic, self.born.clone()),
                _ if grows => (&description.name, all.iter().zip(&self.born).map(rate).collect()),
                _ => (&description.name, at_first.column(column).to_vec()),
            };
            let cell = statistic.cell().map(|cell| &family.cells[cell]);
            let factor =
                if let Some(Cell { reading: Reading::Times(other), .. }) = cell { Some(other) } else { None };
            let columns = cell.map(|cell| &cell.column).into_iter().chain(factor);
            totals.push(Total {
                name: name.clone(),
                made_from: columns.map(|column| (route.table.clone(), column.clone())).collect(),
                first: statistic.cell().filter(|_| grows).and_then(|cell| early(Statistic::Mean(cell))),
                grows,
                ranks: ranks(&all),
                rival: ranks(&rival),
            });
        }
        Ok(totals)
    }
}

/// One statistic of each sampled row's whole history.
pub struct Total {
    name: String,
    /// The tables and the columns that it is made from.
    pub made_from: Vec<(String, String)>,
    /// Whether it grows with a row's age.
    pub grows: bool,
    ranks: Vec<f64>,
    /// What a lasting trait would follow as well: the rate of a total, or else the same at the row's first event.
    rival: Vec<f64>,
    /// For the sum of a column, its value in the row's first event, which a trait that sets it would follow too.
    first: Option<Vec<f64>>,
}

impl Total {
    pub fn sign(&self, suspect: &Suspect, ranks: &[f64]) -> Option<String> {
        let ((whole, count), rival) = (pearson(ranks, &self.ranks), pearson(ranks, &self.rival).0.abs());
        if self.first.as_ref().is_some_and(|first| pearson(ranks, first).0.abs() > whole - 0.03) {
            return None;
        }
        let is_total = match self.grows {
            // A yes or no is a threshold on the total, or else a trait that merely allows events, as a question allows answers.
            true if let Some(own) = separation(ranks, &self.ranks) => {
                own >= IS_THRESHOLD && Some(own) >= separation(ranks, &self.rival)
            }
            true => {
                let is_like = is_named(&suspect.column, &TOTALS) && whole > rival - 0.05
                    || whole > rival + 0.05 + 1.0 / (count as f64).sqrt();
                whole >= IS_MEAN || whole >= IS_TOTAL && whole > rival || whole >= LIKE_TOTAL && is_like
            }
            false => whole.abs() >= IS_MEAN && rival < whole.abs() - 0.03,
        };
        (is_total && count >= FEWEST).then(|| format!("it follows {} up to the day of the export", self.name))
    }
}
