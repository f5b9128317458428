//! A cell is one method on one graph with one seed: the unit that is run, kept and resumed.

mod cell;
mod data;
mod measure;
mod one_view;
mod record;
mod runner;
mod store;
mod supervised;

pub use cell::{
    CROSSED_DIM, Cell, DIM, Experiment, F1_SCORES, MATCHED_AUC, Missing, ONE_VIEW_DIM, Outcome, Task, Verb,
    XGBOOST, defaults,
};
pub use data::{Change, Data, LabelledGraph, Sources, digest};
pub use measure::Measurer;
pub use record::Record;
pub use runner::{Budget, Runner};
pub use store::{Series, Store};
pub use supervised::splits;
