//! Dates that are later than their rows.

use nettention_database::{Clock, DAY};

use super::sample::{Sample, Suspect};
use super::tuned::{FEWEST, LATEST};
use super::{is_named, share};
use crate::Leak;

impl Sample<'_> {
    /// A date that is set once can be read as it stood. One that moves on cannot: where it is still to come, its row
    /// is still to be active.
    pub fn later_date(&self, date: &Suspect) -> Option<Leak> {
        let filled =
            || (0..self.rows.len()).filter(|&at| !date.values[at].is_nan() && self.born[at].is_finite());
        let slack = if self.database.clock() == Clock::Dates { DAY } else { 0.0 };
        if share(filled().map(|at| date.values[at] > self.born[at] + slack)) < 0.02 {
            return None;
        }
        let (start, end) = self.period;
        let still_active = (0..self.rows.len()).filter(|&at| self.last[at] > end - (end - start) / 10.0);
        let keeps_up = |at: usize| date.values[at] >= self.last[at] - (end - start) / 10.0;
        let old = Vec::from_iter(still_active.filter(|&at| self.born[at] < end - (end - start) / 3.0));
        let moves_on = is_named(&date.column, &LATEST)
            || old.len() >= FEWEST / 4 && share(old.into_iter().map(keeps_up)) >= 0.7;
        let sign =
            if moves_on { "it moves on with its row's later activity" } else { "it is later than its row" };
        Some(Leak { is_left_out: moves_on, ..Leak::left_out(date.table, &date.column, sign.into()) })
    }
}
