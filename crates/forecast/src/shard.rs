//! A forecaster at work on one shard of a database.

use ndarray::{Array2, ArrayView2};
use nettention_database::{Database, Examples, Time};
use nettention_events::Watch;
use nettention_events::notes::Note;
use nettention_features::shards::{Applied, Calendar, Shard};
use nettention_features::{Maker, Route};

use crate::asked::{Asked, cut_off};
use crate::outcome::Definition;
use crate::timeline::Timeline;
use crate::{Error, Forecast, Forecaster, Options};

/// The steps of [`Forecaster::forecast`], for a caller that holds the tables in shards.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct ForecastShard<'a> {
    pub forecaster: &'a Forecaster,
    pub database: &'a Database,
    /// Of these it takes `at` and `why`.
    pub options: &'a Options,
}

impl ForecastShard<'_> {
    fn everyone(&self, at_home: &[bool], calendar: Calendar, notes: &mut Vec<Note>) -> Result<Asked, Error> {
        let Self { forecaster, database, options } = *self;
        let timeline =
            Timeline::of_shards(&forecaster.route.table, calendar, forecaster.clock, forecaster.within)?;
        let at = cut_off(database, &timeline, options, notes)?;
        let asked =
            Asked::everyone(&database.tables()[database.position(forecaster.table())?], at).among(at_home);
        asked.check(forecaster.cut_off, forecaster.clock, &timeline)?;
        Ok(asked)
    }

    /// The forecasts of the shard's own rows, from the `answers` to their errands, and some of their features for
    /// [`Forecaster::guard`].
    ///
    /// # Errors
    /// Those of [`Forecaster::forecast`], but for the guard's.
    pub fn finish(
        &self,
        shard: Shard,
        calendar: Calendar,
        answers: &[ArrayView2<f32>],
    ) -> Result<(Forecast, Array2<f32>), Error> {
        let (Self { forecaster, database, options }, mut notes) = (*self, Vec::new());
        let maker = self.maker()?;
        let asked = self.everyone(&maker.is_at_home(shard)?, calendar, &mut notes)?;
        let outcome =
            Definition::parse(&forecaster.question.outcome, database)?.along(database, &forecaster.route)?;
        let answers = Vec::from_iter(answers.iter().map(|answers| answers.view()));
        let features = forecaster.features(maker.answered(&asked.examples.rows, &answers)?, &outcome);
        let compared = features.of(&forecaster.compared(database, &asked.examples, shard.count as usize)?);
        Ok((
            Forecast { notes, ..forecaster.answer_all(&features, &asked, options.why, &Watch::new(None))? },
            compared,
        ))
    }
}

impl Applied for ForecastShard<'_> {
    fn database(&self) -> &Database {
        self.database
    }

    fn outcome(&self) -> Option<&Route> {
        Some(&self.forecaster.route)
    }

    fn maker(&self) -> Result<Maker<'_>, Error> {
        self.forecaster.check_clock(self.database)?;
        self.forecaster.recipe.maker(self.database, None)
    }

    fn moments(&self) -> Result<Vec<Time>, Error> {
        let rows = &self.database.tables()[self.database.position(&self.forecaster.route.table)?];
        Ok((0..rows.rows()).map(|row| rows.happened(row).unwrap_or(f64::NAN)).collect())
    }

    fn asked(&self, at_home: &[bool], calendar: Calendar) -> Result<(Examples, Vec<Time>), Error> {
        let examples = self.everyone(at_home, calendar, &mut Vec::new())?.examples;
        let cut_offs = examples.cut_offs.clone();
        Ok((examples, cut_offs))
    }
}
