//! Tables that come from memory.

use nettention_graph::{Ids, Sparse};
use nettention_io as io;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use crate::error::{exception, invalid};
use crate::reading::read_options;

#[pyclass(frozen, module = "nettention._native")]
pub struct Column(io::Column);

#[pymethods]
impl Column {
    #[staticmethod]
    fn text(name: String, cells: Vec<PyBackedStr>) -> Self {
        Self(io::Column::text(name, cells))
    }

    #[staticmethod]
    fn numbers(name: String, numbers: PyReadonlyArray1<f64>) -> Self {
        Self(io::Column::numbers(name, numbers.as_array().to_vec()))
    }

    /// `rows` holds a CSR matrix's row starts, columns and values, and `features` may name its columns.
    #[staticmethod]
    fn matrix(
        name: String,
        shape: (usize, usize),
        rows: (PyReadonlyArray1<usize>, PyReadonlyArray1<u32>, PyReadonlyArray1<f32>),
        features: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let (starts, columns, values) =
            (rows.0.as_array().to_vec(), rows.1.as_array().to_vec(), rows.2.as_array().to_vec());
        let matrix =
            Sparse::try_new(shape, starts, columns, values).map_err(|(.., problem)| invalid(problem))?;
        Ok(Self(match features {
            Some(features) => io::Column::features(name, features, matrix).map_err(invalid)?,
            None => io::Column::matrix(name, matrix),
        }))
    }
}

#[pyclass(frozen, module = "nettention._native")]
pub struct Table(pub io::Table);

#[pymethods]
impl Table {
    #[new]
    #[pyo3(signature = (columns, separator = None))]
    fn new(columns: Vec<PyRef<Column>>, separator: Option<char>) -> PyResult<Self> {
        let table =
            io::Table::new(columns.iter().map(|column| column.0.clone()).collect()).map_err(invalid)?;
        Ok(Self(match separator {
            Some(separator) => table.separated_by(u8::try_from(separator).map_err(invalid)?),
            None => table,
        }))
    }

    #[staticmethod]
    fn read(path: std::path::PathBuf) -> PyResult<Self> {
        io::read_table(&path, &Ids::default(), &Default::default()).map(Self).map_err(exception)
    }

    /// The position of the column that holds the `ids` of a graph.
    fn key(&self, ids: Vec<PyBackedStr>, options: &Bound<PyDict>) -> PyResult<usize> {
        let ids = Ids::from_distinct(ids).map_err(exception)?;
        io::key_column(&self.0, &ids, &read_options(options)?).map_err(exception)
    }

    /// The positions of the columns that hold the two ends of the edges, if those are clear.
    fn ends(&self, options: &Bound<PyDict>) -> PyResult<Option<(usize, usize)>> {
        let columns = io::EdgeColumns::of(&self.0, &read_options(options)?);
        Ok(columns.ok().map(|columns| (columns.source, columns.target)))
    }
}

pub fn tables(given: &[PyRef<Table>]) -> Vec<io::Table> {
    given.iter().map(|table| table.0.clone()).collect()
}

/// Each column by its name: an array of numbers, or a list of text.
pub fn columns<'py>(py: Python<'py>, table: &io::Table) -> PyResult<Bound<'py, PyDict>> {
    let all = PyDict::new(py);
    for column in table.columns() {
        match column.as_numbers() {
            Some(numbers) => all.set_item(&column.name, PyArray1::from_slice(py, numbers))?,
            None => {
                all.set_item(&column.name, Vec::from_iter((0..table.rows()).map(|row| column.cell(row))))?
            }
        }
    }
    Ok(all)
}
