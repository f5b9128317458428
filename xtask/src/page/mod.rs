//! The parts of the results page. Each is written once, as a function that asks a [`Page`] for scores:
//! the same function plans the cells, prints the tables of a run, and writes docs/results.md.

mod ablations;
mod avgae;
mod builder;
mod checks;
mod databases;
mod figures;
mod ladder;
mod network;
mod one_view;
pub mod paper;
mod part;
mod plot;
mod rows;
mod sample;
mod scores;
mod table;
mod tables;
mod tasks;

pub use builder::{Page, Selection};
pub use databases::table as databases_table;
pub use part::{INTRODUCTION, Part, whole};
pub use rows::{PAPERS, QUICK, baseline_names, names};
pub use sample::Sample;
pub use table::Table;
pub use tasks::{row as task_row, table as task_table};
