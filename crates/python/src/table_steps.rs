//! A saved forecaster or predictor of rows, one step at a time on shards of a database.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{Error, ForecastOptions, Forecaster, LabelledRows, Opened, RowPredictor, RowSource};
use nettention_database::{ALWAYS, Column, NamedTable, Schema, Table};
use nettention_features::shards::{self, Applied, Calendar, Shard};
use nettention_forecast::ForecastShard;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::exception;
use crate::values::{json, notes};
use crate::work::unwatched;

enum Saved {
    Forecaster(Forecaster, ForecastOptions),
    Rows(RowPredictor, bool),
}

/// The moments, their counts and the latest time.
type GivenCalendar<'py> = (PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, u64>, f64);
type Floats<'py> = Bound<'py, PyArray1<f64>>;
type Hashes<'py> = Bound<'py, PyArray1<u64>>;

const NO_CALENDAR: Calendar = Calendar { moments: &[], counts: &[], latest: ALWAYS };

fn calendar<'a>((moments, counts, latest): &'a GivenCalendar) -> PyResult<Calendar<'a>> {
    Ok(Calendar { moments: moments.as_slice()?, counts: counts.as_slice()?, latest: *latest })
}

#[pyclass(frozen, module = "nettention._native")]
pub struct TableSteps {
    saved: Arc<Saved>,
    threads: Option<usize>,
}

impl TableSteps {
    fn schema(&self) -> &Schema {
        match &*self.saved {
            Saved::Forecaster(forecaster, _) => forecaster.schema(),
            Saved::Rows(predictor, _) => predictor.core().schema(),
        }
    }
}

#[pymethods]
impl TableSteps {
    #[new]
    fn new(path: PathBuf, at: Option<String>, why: bool, threads: Option<usize>) -> PyResult<Self> {
        let mut options = ForecastOptions::default();
        (options.at, options.why) = (at, why);
        let saved = match RowPredictor::load(&path).map_err(exception)? {
            Some(predictor) => Saved::Rows(predictor, why),
            None => Saved::Forecaster(Forecaster::load(&path).map_err(exception)?, options),
        };
        Ok(Self { saved: saved.into(), threads })
    }

    /// The names of the tables that it reads.
    fn tables(&self) -> Vec<&str> {
        self.schema().tables.iter().map(|table| &*table.name).collect()
    }

    /// Reads a Parquet file for each of [`Self::tables`].
    fn open(&self, py: Python, files: Vec<PathBuf>) -> PyResult<TableShard> {
        let open = || {
            let read = |(name, file): (&str, &PathBuf)| {
                Ok(NamedTable::new(name, nettention_io::read_table_with_notes(file, &Default::default())?.0))
            };
            let tables = self.tables().into_iter().zip(&files).map(read).collect::<Result<_, Error>>()?;
            Ok(match &*self.saved {
                Saved::Forecaster(saved, _) => {
                    let reading =
                        nettention::forecast::reading(saved.question(), Some(saved), Default::default());
                    Held::Tables(nettention::open_tables(tables, None, &reading)?)
                }
                Saved::Rows(saved, _) => Held::Rows(LabelledRows::read_for(
                    saved,
                    &RowSource::Tables(tables),
                    &Default::default(),
                )?),
            })
        };
        Ok(TableShard {
            held: unwatched(py, self.threads, open)?,
            saved: self.saved.clone(),
            threads: self.threads,
        })
    }

    /// Refuses features whose columns have changed since the fit.
    fn guard(&self, features: PyReadonlyArray2<f32>) -> PyResult<()> {
        let guard = match &*self.saved {
            Saved::Forecaster(forecaster, _) => forecaster.guard(),
            Saved::Rows(predictor, _) => predictor.core().guard(),
        };
        guard.check(features.as_array()).map_err(exception)
    }
}

enum Held {
    Tables(Opened),
    Rows(LabelledRows),
}

/// One shard's rows. Each table has the column `shards::ROW`.
#[pyclass(frozen, module = "nettention._native")]
pub struct TableShard {
    saved: Arc<Saved>,
    held: Held,
    threads: Option<usize>,
}

impl TableShard {
    fn opened(&self) -> &Opened {
        match &self.held {
            Held::Tables(opened) => opened,
            Held::Rows(rows) => &rows.opened,
        }
    }

    fn step<T: Send>(
        &self,
        py: Python,
        calendar: Calendar,
        work: impl FnOnce(&dyn Applied) -> Result<T, nettention_features::Error> + Send,
    ) -> PyResult<T> {
        unwatched(py, self.threads, || match (&*self.saved, &self.held) {
            (Saved::Forecaster(forecaster, options), _) => {
                Ok(work(&ForecastShard { forecaster, database: &self.opened().database, options })?)
            }
            (Saved::Rows(predictor, _), Held::Rows(rows)) => {
                predictor.on_shard(rows, calendar, |shard| Ok(work(shard)?))
            }
            (Saved::Rows(..), Held::Tables(_)) => unreachable!("a predictor opens its rows"),
        })
    }
}

#[pymethods]
impl TableShard {
    /// As JSON.
    fn plan(&self, py: Python) -> PyResult<String> {
        self.step(py, NO_CALENDAR, |shard| Ok(json(&shard.maker()?.plan(shard.database(), shard.outcome())?)))
    }

    /// The latest time of any row.
    fn latest(&self) -> f64 {
        self.opened().database.latest().unwrap_or(ALWAYS)
    }

    fn hashes<'py>(&self, py: Python<'py>, table: &str, columns: Vec<String>) -> PyResult<Hashes<'py>> {
        let hashes = unwatched(py, self.threads, || {
            let database = &self.opened().database;
            let found = database.position(table).map(|at| &database.tables()[at]).and_then(|rows| {
                let column = |name: &str| Ok(&rows.table().columns()[rows.position(name)?]);
                let ids: Result<Vec<&Column>, nettention_database::Error> =
                    columns.iter().map(|name| column(name)).collect();
                Ok(shards::hashes(&ids?, column(shards::ROW)?))
            });
            Ok(found.map_err(nettention_features::Error::from)?)
        });
        Ok(hashes?.into_pyarray(py))
    }

    fn moments<'py>(&self, py: Python<'py>) -> PyResult<Floats<'py>> {
        Ok(self.step(py, NO_CALENDAR, |shard| shard.moments())?.into_pyarray(py))
    }

    /// The cut-offs of the asked rows and of their labels, and each errand's names and hashes.
    #[expect(clippy::type_complexity)]
    fn requests<'py>(
        &self,
        py: Python<'py>,
        shard: (u64, u64),
        given: GivenCalendar,
    ) -> PyResult<(Floats<'py>, Floats<'py>, Vec<(Vec<String>, Hashes<'py>)>)> {
        let (calendar, (number, count)) = (calendar(&given)?, shard);
        let (cut_offs, of_labels, all) = self.step(py, calendar, |shard| {
            let maker = shard.maker()?;
            let (examples, of_labels) = shard.asked(&maker.is_at_home(Shard { number, count })?, calendar)?;
            let requests = maker.requests(&examples)?;
            Ok((examples.cut_offs, of_labels, requests))
        })?;
        let errands = all.into_iter().map(|requests| (requests.names, requests.hashes.into_pyarray(py)));
        Ok((cut_offs.into_pyarray(py), of_labels.into_pyarray(py), errands.collect()))
    }

    /// For each errand that is given with its names and both cut-offs, the features.
    #[expect(clippy::type_complexity)]
    fn answers<'py>(
        &self,
        py: Python<'py>,
        errands: Vec<(usize, Vec<String>, Vec<f64>, Vec<f64>)>,
    ) -> PyResult<Vec<Bound<'py, PyArray2<f32>>>> {
        let all = self.step(py, NO_CALENDAR, |shard| {
            let maker = shard.maker()?;
            let answer = |(errand, names, rows, labels): &(usize, Vec<String>, Vec<f64>, Vec<f64>)| {
                maker.answer(*errand, names, [rows, labels])
            };
            errands.iter().map(answer).collect::<Result<Vec<_>, _>>()
        })?;
        Ok(all.into_iter().map(|features| features.into_pyarray(py)).collect())
    }

    /// The shard's own answers, and some of their features for the guard.
    fn finish<'py>(
        &self,
        py: Python<'py>,
        shard: (u64, u64),
        given: GivenCalendar,
        answers: Vec<PyReadonlyArray2<f32>>,
    ) -> PyResult<(Bound<'py, PyDict>, Bound<'py, PyArray2<f32>>)> {
        let (shard, calendar) = (Shard { number: shard.0, count: shard.1 }, calendar(&given)?);
        let answers = Vec::from_iter(answers.iter().map(|answers| answers.as_array()));
        let (found, compared) = match (&*self.saved, &self.held) {
            (Saved::Forecaster(forecaster, options), _) => {
                let steps = ForecastShard { forecaster, database: &self.opened().database, options };
                let (forecast, compared) =
                    unwatched(py, self.threads, || Ok(steps.finish(shard, calendar, &answers)?))?;
                let found = PyDict::new(py);
                found.set_item("columns", crate::table::columns(py, &forecast.table())?)?;
                found.set_item("notes", notes(&[forecaster.notes(), forecast.notes].concat()))?;
                (found, compared)
            }
            (Saved::Rows(predictor, why), Held::Rows(rows)) => {
                let mut options = nettention_predict::Options::default();
                options.why = *why;
                let finish = || {
                    predictor.on_shard(rows, calendar, |steps| Ok(steps.finish(shard, &answers, &options)?))
                };
                let (prediction, compared) = unwatched(py, self.threads, finish)?;
                let mut ids = rows.ids();
                ids[0] = rows.column(shards::ROW).map_err(exception)?.clone();
                ids[0].name = "row".into();
                let ids = Table::new(ids).map_err(crate::error::invalid)?.select(&prediction.nodes);
                let found = crate::predict::columns(py, prediction)?;
                found.set_item("ids", crate::table::columns(py, &ids)?)?;
                found.set_item("learned", predictor.names())?;
                (found, compared)
            }
            (Saved::Rows(..), Held::Tables(_)) => unreachable!("a predictor opens its rows"),
        };
        Ok((found, compared.into_pyarray(py)))
    }
}
