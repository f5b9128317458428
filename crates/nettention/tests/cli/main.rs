//! The real binary, on tiny graphs.

mod clusters;
mod databases;
mod embed;
mod evaluate;
mod fixtures;
mod forecast;
mod golden;
mod guides;
#[cfg(unix)]
mod limits;
mod links;
mod models;
mod postgres;
mod predict;
mod predict_reasons;
mod predictors;
mod released;
mod report;
mod resume;
mod rows;
mod schema;
mod support;
mod text;
mod usage;
