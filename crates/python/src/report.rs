//! Pages.

use std::path::PathBuf;

use nettention::{Error, Network, Opened, ReportOptions};
use pyo3::prelude::*;

use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::model::FittedModel;
use crate::work::{Progress, watched};

/// A file for a page, which is none of the inputs.
pub struct PageFile(PathBuf);

impl PageFile {
    pub fn checked(path: Option<PathBuf>, network: &Network) -> PyResult<Option<Self>> {
        path.map(|path| network.check_output(&path).map(|()| Self(path))).transpose().map_err(exception)
    }

    /// [`Self::checked`] for a database.
    pub fn beside(path: Option<PathBuf>, opened: &Opened) -> Result<Option<Self>, Error> {
        Ok(path
            .map(|path| nettention_io::check_output(&path, &opened.files).map(|()| Self(path)))
            .transpose()?)
    }

    /// A page is headed by its file's name.
    pub fn options(&self) -> ReportOptions {
        ReportOptions::new(self.0.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn write(&self, page: &str) -> Result<(), Error> {
        Ok(nettention_io::write_whole(&self.0, |file| file.write_all(page.as_bytes()))?)
    }
}

/// The arguments of the Python function.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted<'py> {
    out: Option<PathBuf>,
    title: String,
    show: Option<String>,
    scores: bool,
    model: Option<PyRef<'py, FittedModel>>,
}

#[pyfunction]
pub fn report(
    py: Python,
    method: &CheckedMethod,
    network: &LoadedGraph,
    wanted: Wanted,
    progress: Progress,
) -> PyResult<String> {
    let (embedder, network) = (method.embedder.clone(), network.0.clone());
    let (file, model) = (PageFile::checked(wanted.out, &network)?, wanted.model.map(|model| model.0.clone()));
    let mut options = ReportOptions::new(wanted.title);
    options.scores = wanted.scores;
    wanted.show.iter().try_for_each(|column| options.show(&network, column)).map_err(exception)?;
    watched(py, method.threads, progress, move |observer| {
        let page = match model {
            Some(model) => nettention::report_model(&network, &model, &options, observer),
            None => nettention::report(&network, &embedder, &options, observer),
        }?;
        file.map_or(Ok(()), |file| file.write(&page)).map(|()| page)
    })
}
