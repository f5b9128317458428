//! `nettention._native`: the library as Python classes. `python/nettention` turns callers' objects into their
//! arguments, and `_native.pyi` there declares their types.

#![cfg(feature = "extension")]

mod arguments;
mod embedder;
mod error;
mod model;
mod network;
mod shards;
mod table;
mod vectors;
mod work;

use pyo3::prelude::*;

/// Runs the `nettention` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| nettention::cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<embedder::Embedder>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<network::Edges>()?;
    module.add_class::<network::Network>()?;
    module.add_class::<table::Column>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<vectors::Vectors>()?;
    module.add_function(wrap_pyfunction!(embedder::methods, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(shards::add_neighbours, module)?)?;
    module.add_function(wrap_pyfunction!(shards::edges_part, module)?)?;
    module.add_function(wrap_pyfunction!(shards::table_part, module)?)
}

/// A result with several parts, for Python's `json.loads`.
fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data has a JSON form")
}
