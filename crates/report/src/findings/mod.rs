//! What each question found, in plain words and cards.

mod columns;
mod database;
mod forecast;
mod groups;
mod guesses;
mod label;
mod links;
mod reading;
mod similarity;
mod training;

pub use guesses::doubted;
pub use similarity::Similarity;

/// The summary's headings, before that of the checks.
const CONTENTS: &str = "What is here";
const TRUST: &str = "How far to trust it";
