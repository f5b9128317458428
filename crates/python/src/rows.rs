//! A column of a table, and the predictor that fills it in again.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{Error, LabelledRows, Observer, PredictOptions, Prediction, RowPredictor, RowSource};
use nettention_database::{NamedTable, Table};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::error::{exception, invalid};
use crate::graph::Source;
use crate::predict::{Wanted, about, columns};
use crate::reading::Reading;
use crate::report::PageFile;
use crate::table::tables;
use crate::values::{Notes, notes};
use crate::work::{Progress, watched};

#[pyclass(frozen, module = "nettention._native")]
pub struct Rows(Arc<LabelledRows>);

#[pymethods]
impl Rows {
    /// `None` where the label is one of nodes.
    #[staticmethod]
    fn read(
        py: Python,
        source: Source,
        node_tables: Vec<PyRef<crate::table::Table>>,
        reading: &Reading,
        saved: Option<&FittedRowPredictor>,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Option<Self>> {
        let source = match source {
            Source::Edges(_) => return Ok(None),
            Source::Tables(edges) => RowSource::Edges(tables(&edges)),
            Source::Paths(paths) => RowSource::Paths(paths),
            Source::Database(all) => RowSource::Tables(
                all.into_iter().map(|(name, table)| NamedTable::new(name, table.0.clone())).collect(),
            ),
        };
        let (mut options, saved) = (reading.0.clone(), saved.map(|saved| saved.0.clone()));
        options.tables = tables(&node_tables);
        let rows = watched(py, threads, progress, move |_| match saved {
            Some(saved) => LabelledRows::read_for(&saved, &source, &options).map(Some),
            None => LabelledRows::read(&source, &options),
        })?;
        Ok(rows.map(|rows| Self(rows.into())))
    }

    fn table(&self) -> &str {
        self.0.rows().name()
    }

    fn notes(&self) -> Notes {
        notes(&self.0.opened.notes)
    }

    /// `row`, the key, and the column to `show`.
    fn ids<'py>(&self, py: Python<'py>, show: Option<&str>) -> PyResult<Bound<'py, PyDict>> {
        let (mut all, shown) =
            (self.0.ids(), show.map(|name| self.0.column(name)).transpose().map_err(exception)?);
        all.extend(shown.filter(|shown| all.iter().all(|id| id.name != shown.name)).cloned());
        crate::table::columns(py, &Table::new(all).map_err(invalid)?)
    }
}

/// Stored pickles call this class by its Python name, which must stay.
#[pyclass(frozen, module = "nettention._native")]
pub struct FittedRowPredictor(Arc<RowPredictor>);

type Found = (Arc<RowPredictor>, Prediction);

fn answer<'py>(
    py: Python<'py>,
    rows: &Rows,
    wanted: Wanted,
    progress: Progress,
    work: impl FnOnce(&LabelledRows, &PredictOptions, Option<&dyn Observer>) -> Result<Found, Error>
    + Send
    + 'static,
) -> PyResult<(FittedRowPredictor, Bound<'py, PyDict>)> {
    let ((options, why), rows) = (wanted.options()?, rows.0.clone());
    let (predictor, mut found) = watched(py, wanted.threads, progress, move |observer| {
        let file = PageFile::beside(wanted.report, &rows.opened)?;
        let shown = wanted.show.map(|name| rows.column(&name)).transpose()?;
        let (predictor, found) = work(&rows, &options, observer)?;
        if let Some(file) = file {
            file.write(&nettention::report_rows(&rows, &predictor, &found, shown, &file.options()))?;
        }
        Ok((predictor, found))
    })?;
    found.reasons.retain(|_| why);
    Ok((FittedRowPredictor(predictor), columns(py, found)?))
}

#[pymethods]
impl FittedRowPredictor {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| RowPredictor::from_bytes(bytes)).map(|loaded| Self(loaded.into())).map_err(exception)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &self.0.to_bytes()),)
    }

    #[staticmethod]
    fn fit<'py>(
        py: Python<'py>,
        rows: &Rows,
        wanted: Wanted,
        progress: Progress,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        answer(py, rows, wanted, progress, |rows, options, observer| {
            nettention::predict_rows(rows, options, observer)
                .map(|(predictor, found)| (predictor.into(), found))
        })
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        rows: &Rows,
        wanted: Wanted,
        progress: Progress,
    ) -> PyResult<Bound<'py, PyDict>> {
        let predictor = self.0.clone();
        let found = answer(py, rows, wanted, progress, |rows, options, observer| {
            predictor.apply(rows, options, observer).map(|found| (predictor, found))
        });
        Ok(found?.1)
    }

    /// What it learned and how well, as JSON.
    fn about(&self) -> String {
        about(self.0.label(), self.0.names(), self.0.options(), self.0.assessment())
    }

    /// `None` for a file of another kind.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Option<Self>> {
        Ok(py.detach(|| RowPredictor::load(path)).map_err(exception)?.map(|loaded| Self(loaded.into())))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }
}
