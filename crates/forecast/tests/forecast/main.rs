//! Forecasts on generated shops.

mod future;
mod learning;
mod outcomes;
mod rewritten;
mod shop;
