//! Databases, from a path or from tables in memory.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{DatabaseOptions, Opened, open_database, open_tables};
use nettention_database::NamedTable;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::named;
use crate::error::exception;
use crate::reading::read_options;
use crate::table::Table;
use crate::values::{Notes, json, notes};
use crate::work::{Progress, watched};

/// Where the tables are, and how to read them. It is opened later, so that a saved model can add its schema.
#[pyclass(frozen, from_py_object, module = "nettention._native")]
#[derive(Clone)]
pub struct Data {
    /// The data themselves; or, beside `tables`, a `schema.toml`.
    path: Option<PathBuf>,
    tables: Option<Arc<Vec<NamedTable>>>,
    pub options: DatabaseOptions,
}

impl Data {
    /// Opens it with changed options. It does not need the GIL.
    pub fn open_with(&self, options: &DatabaseOptions) -> Result<Opened, nettention::Error> {
        Ok(match (&self.tables, &self.path) {
            (None, Some(path)) => open_database(path, options)?,
            (tables, path) => {
                open_tables(tables.as_deref().cloned().unwrap_or_default(), path.as_deref(), options)?
            }
        })
    }
}

#[pymethods]
impl Data {
    /// `corrections` holds lists of text, and `reading` the keywords for files.
    #[new]
    fn new(
        path: Option<PathBuf>,
        tables: Option<Vec<(String, PyRef<Table>)>>,
        corrections: &Bound<PyDict>,
        reading: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let list = |name: &str| corrections.get_item(name)?.map_or(Ok(Vec::new()), |list| named(name, &list));
        let mut options = DatabaseOptions::default();
        let told = &mut options.told;
        (told.key, told.refer, told.time) = (list("key")?, list("refer")?, list("time")?);
        (told.ignore, told.ids, told.entities) = (list("ignore")?, list("ids")?, list("entities")?);
        options.read = read_options(reading)?;
        let table = |(name, table): (String, PyRef<Table>)| NamedTable::new(name, table.0.clone());
        Ok(Self {
            path,
            tables: tables.map(|tables| Arc::new(tables.into_iter().map(table).collect())),
            options,
        })
    }

    fn open(&self, py: Python, threads: Option<usize>, progress: Progress) -> PyResult<Database> {
        let data = self.clone();
        watched(py, threads, progress, move |_| data.open_with(&data.options))
            .map(|opened| Database(opened.into()))
    }
}

#[pyclass(frozen, module = "nettention._native")]
pub struct Database(pub Arc<Opened>);

#[pymethods]
impl Database {
    fn notes(&self) -> Notes {
        notes(&self.0.notes)
    }

    fn diagram(&self) -> String {
        self.0.diagram.to_string()
    }

    /// As JSON.
    fn outline(&self) -> String {
        json(&self.0.diagram.outline())
    }

    fn save_schema(&self, path: PathBuf) -> PyResult<()> {
        self.0.save_schema(path).map_err(exception)
    }
}
