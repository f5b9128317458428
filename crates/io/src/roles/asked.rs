//! The roles that the options, or a saved reading, have settled.

use nettention_encoding::notes::Choice;
use nettention_encoding::{Table, fold};

use crate::error::{listed, refusal, shown};
use crate::named_table::{find_column, names};
use crate::{ReadOptions, Result};

/// `None` leaves a role to the evidence, and `Some(None)` gives it to no column.
#[derive(Clone, Copy, Default)]
pub(super) struct Asked {
    pub source: Option<usize>,
    pub target: Option<usize>,
    pub weight: Option<Option<usize>>,
    pub time: Option<Option<usize>>,
    pub edge_type: Option<Option<usize>>,
}

impl Asked {
    pub fn of(table: &Table, has_header: bool, options: &ReadOptions) -> Result<Self> {
        let find = |option, wanted: &Option<String>, others: &[&str]| {
            let Some(wanted) = wanted else { return Ok(None) };
            match find_column(table, wanted) {
                None if !others.contains(&&*fold(wanted)) => Err(refusal!(
                    "there is no column {}; the columns are {}",
                    shown(wanted),
                    listed(names(table))
                )
                .advise([Choice::Any(option)], "names one of them")),
                found => Ok(Some(found)),
            }
        };
        let mut asked = Self {
            weight: find("weight", &options.weight, &[])?,
            source: find("source", &options.source, &[])?.flatten(),
            target: find("target", &options.target, &[])?.flatten(),
            time: find("time", &options.time.last().cloned(), &["none"])?,
            edge_type: find("edge_type", &options.edge_type, &["none", "file"])?,
        };
        asked.fill_from_saved(table, has_header, options);
        let taken = asked.columns();
        if (1..taken.len()).any(|at| taken[..at].contains(&taken[at])) {
            return Err(refusal!("one column has two roles").advise(
                ["source", "target", "weight", "time", "edge_type"].map(Choice::Any),
                "must name different columns",
            ));
        }
        Ok(asked)
    }

    /// A column that the table lacks, or that an option has taken, is guessed anew.
    fn fill_from_saved(&mut self, table: &Table, has_header: bool, options: &ReadOptions) {
        let Some(saved) = options.saved_decisions() else { return };
        let taken = self.columns();
        let find = |name: &Option<String>| match name {
            None => Some(None),
            Some(_) if has_header != saved.has_header => None,
            Some(name) if has_header => table.position(name).filter(|at| !taken.contains(at)).map(Some),
            Some(position) => find_column(table, position).filter(|at| !taken.contains(at)).map(Some),
        };
        let columns = &saved.columns;
        if let (None, None, Some(Some(source)), Some(Some(target))) =
            (self.source, self.target, find(&columns.source), find(&columns.target))
        {
            (self.source, self.target) = (Some(source), Some(target));
        }
        // A matrix or a graph in memory may have had weights, types and times without a column for them.
        let had_no_weights = columns.source.is_some() && !saved.unweighted;
        self.weight = self.weight.or(find(&columns.weight).filter(|at| at.is_some() || had_no_weights));
        self.time = self.time.or(find(&columns.time).filter(|at| at.is_some() || !saved.has_times));
        self.edge_type =
            self.edge_type.or(find(&columns.edge_type).filter(|at| at.is_some() || !saved.has_types));
    }

    pub fn columns(&self) -> Vec<usize> {
        let roles =
            [self.source, self.target, self.weight.flatten(), self.time.flatten(), self.edge_type.flatten()];
        roles.into_iter().flatten().collect()
    }
}
