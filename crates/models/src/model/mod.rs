//! Fit, then apply: what every fitted model shares. It knows no method.

pub(crate) mod edge_reading;
pub(crate) mod fitted;
pub(crate) mod passes;
pub(crate) mod rounds;
pub(crate) mod row_maps;
pub(crate) mod steps;
