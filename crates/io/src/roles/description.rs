//! Telling the user which roles the columns got.

use nettention_encoding::Table;
use nettention_encoding::notes::{Choice, Note};

use super::ends::ENDS;
use super::kinds::EndKinds;
use super::values::ValueColumns;
use crate::error::{listed, shown};
use crate::names::{bare, is_index_name};
use crate::{EdgeColumnNames, ReadOptions};

/// States a guess at the ends, and returns all columns that identify them.
pub(super) fn describe_ends(
    table: &Table,
    ends: [usize; 2],
    is_evident: bool,
    kinds: &EndKinds,
    notes: &mut Vec<Note>,
) -> Vec<usize> {
    let name = |at: usize| shown(&table.columns()[at].name);
    if !is_evident {
        let note = Note::statement(format_args!("edges join {} and {}", name(ends[0]), name(ends[1])));
        notes.push(note.advise(ENDS, "name other columns"));
    }
    let &EndKinds::Columns([first, second]) = kinds else { return ends.into() };
    let note =
        Note::statement(format_args!("ids count within the kinds in {} and {}", name(first), name(second)));
    notes.push(note.advise([Choice::Switch("two_mode", false)], "makes equal ids one node"));
    [ends, [first, second]].concat()
}

impl ValueColumns {
    /// States each guess, and the columns beside `used` that have no role.
    pub(super) fn describe(
        &self,
        table: &Table,
        has_header: bool,
        used: &[usize],
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) {
        let name = |at: usize| table.columns()[at].name.as_str();
        let mut state = |what: &str, at: Option<usize>, choice: Choice| {
            let said =
                |at| if has_header { format!("the column {}", shown(name(at))) } else { name(at).to_owned() };
            notes.extend(at.map(|at| {
                Note::statement(format_args!("the {what} are {}", said(at)))
                    .advise([choice], "leaves them out")
            }));
        };
        let none = |role| Choice::Text(role, "none".into());
        let weight =
            self.weight.filter(|&at| options.weight.is_none() && has_header && bare(name(at)) != "weight");
        state("weights", weight, Choice::Switch("unweighted", true));
        state("edge types", self.edge_type.filter(|_| options.edge_type.is_none()), none("edge_type"));
        state("times", self.time.filter(|_| options.time.is_empty()), none("time"));
        let used = [used, &self.columns()].concat();
        let unused = (0..table.columns().len()).filter(|at| !used.contains(at)).map(name);
        let unused: Vec<&str> = unused.filter(|name| !is_index_name(name)).collect();
        if !unused.is_empty() && !options.unweighted {
            let note = Note::statement(format_args!("not used: {}", listed(unused)));
            notes.push(if self.weight.is_none() {
                note.advise([Choice::Any("weight")], "names a column of weights")
            } else {
                note
            });
        }
    }

    pub(crate) fn names(&self, table: &Table, has_header: bool) -> EdgeColumnNames {
        let [weight, time, edge_type] =
            [self.weight, self.time, self.edge_type].map(|at| Some(column_name(table, has_header, at?)));
        EdgeColumnNames { source: None, target: None, weight, time, edge_type }
    }
}

pub(super) fn column_name(table: &Table, has_header: bool, at: usize) -> String {
    if has_header { table.columns()[at].name.clone() } else { (at + 1).to_string() }
}
