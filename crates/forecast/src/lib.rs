#![doc = include_str!("../README.md")]

mod asked;
mod backtest;
mod fit;
mod forecast;
mod forecaster;
mod outcome;
mod past;
mod question;
mod sampling;
mod shard;
mod span;
mod timeline;
mod training;

pub use backtest::{Backtest, Learner, Score, Tenth, Window};
pub use forecast::{Forecast, Summary};
pub use forecaster::Forecaster;
pub use nettention_features::{Account, Error, Influence, Leak, Reason};
pub use nettention_learn::{Lineup, Measure};
pub use question::{Options, Question};
pub use shard::ForecastShard;
pub use training::Training;
