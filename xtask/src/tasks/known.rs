//! The list of tasks, with their targets and the figures that were measured when they were drawn up.

use serde::Deserialize;

use crate::cells::Verb;

#[derive(Deserialize)]
pub struct Known {
    pub task: String,
    /// The command that answers it.
    pub command: Verb,
    pub question: String,
    pub measure: String,
    /// The score of the released vectors, or of the released `links`.
    pub released: f64,
    pub vectors_target: Option<f64>,
    pub peer: String,
    pub best_peer: f64,
    pub recipe: Option<f64>,
    pub target: f64,
}

pub fn known() -> Vec<Known> {
    let mut reader = csv::Reader::from_reader(&include_bytes!("../../peers/tasks/known.csv")[..]);
    reader.deserialize().collect::<Result<_, _>>().expect("the file is part of the program")
}

impl Known {
    /// Vectors are scored on the tasks of `predict`.
    pub fn is_for(&self, verb: Verb) -> bool {
        (self.command == Verb::Links) == (verb == Verb::Links)
    }
}
