//! `nettention._native`: the library as Python classes. `python/nettention` turns callers' objects into their
//! arguments, and `_native.pyi` there declares their types.

#![cfg(feature = "extension")]

mod arguments;
mod classify;
mod clusters;
mod database;
mod error;
mod forecast;
mod graph;
mod links;
mod method;
mod model;
mod parts;
mod predict;
mod predictor_steps;
mod reading;
mod report;
mod rows;
mod shards;
mod steps;
mod table;
mod table_steps;
mod values;
mod vectors;
mod work;

use pyo3::prelude::*;

/// Lets the command end with a message when memory runs out. Outside the command it is the system's allocator.
#[global_allocator]
static ALLOCATOR: nettention::cli::Allocator = nettention::cli::Allocator;

/// Runs the `nettention` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| nettention::cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<database::Data>()?;
    module.add_class::<database::Database>()?;
    module.add_class::<forecast::FittedForecaster>()?;
    module.add_class::<graph::EdgeList>()?;
    module.add_class::<graph::LoadedGraph>()?;
    module.add_class::<links::SavedLinks>()?;
    module.add_class::<method::CheckedMethod>()?;
    module.add_class::<model::FittedModel>()?;
    module.add_class::<predict::FittedPredictor>()?;
    module.add_class::<predictor_steps::PredictorSteps>()?;
    module.add_class::<reading::Reading>()?;
    module.add_class::<steps::ModelSteps>()?;
    module.add_class::<rows::FittedRowPredictor>()?;
    module.add_class::<rows::Rows>()?;
    module.add_class::<table::Column>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<table_steps::TableSteps>()?;
    module.add_class::<table_steps::TableShard>()?;
    module.add_class::<vectors::Vectors>()?;
    module.add_function(wrap_pyfunction!(classify::classify, module)?)?;
    module.add_function(wrap_pyfunction!(clusters::clusters, module)?)?;
    module.add_function(wrap_pyfunction!(links::links, module)?)?;
    module.add_function(wrap_pyfunction!(method::methods, module)?)?;
    module.add_function(wrap_pyfunction!(model::unpickle, module)?)?;
    module.add_function(wrap_pyfunction!(parts::edges_in_rows, module)?)?;
    module.add_function(wrap_pyfunction!(parts::edges_part, module)?)?;
    module.add_function(wrap_pyfunction!(parts::part_files, module)?)?;
    module.add_function(wrap_pyfunction!(parts::part_graph, module)?)?;
    module.add_function(wrap_pyfunction!(parts::part_ids, module)?)?;
    module.add_function(wrap_pyfunction!(parts::part_key, module)?)?;
    module.add_function(wrap_pyfunction!(parts::part_spans, module)?)?;
    module.add_function(wrap_pyfunction!(parts::table_part, module)?)?;
    module.add_function(wrap_pyfunction!(report::report, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(shards::add_neighbours, module)?)?;
    module.add_function(wrap_pyfunction!(shards::saved_kind, module)?)?;
    Ok(())
}
