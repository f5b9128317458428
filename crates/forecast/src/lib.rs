//! Forecasts an outcome for the rows of a table, and backtests it.
