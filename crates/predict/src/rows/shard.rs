//! A predictor of rows at work on one shard of a database.

use ndarray::{Array2, ArrayView2};
use nettention_database::{Database, Examples, Time, View};
use nettention_events::Watch;
use nettention_features::shards::{Applied, Calendar, Shard};
use nettention_features::{Error, Guard, Maker, Route};
use nettention_learn::Known;
use nettention_learn::matrix::thinned;
use nettention_split::pick;

use super::RowPredictor;
use super::check::Timing;
use super::scope::{Features, Scope, own_times};
use crate::{Options, Prediction, Target};

/// The steps of [`RowPredictor::apply`], for a caller that holds the tables in shards.
pub struct RowShard<'a> {
    predictor: &'a RowPredictor,
    view: &'a View<'a>,
    target: &'a Target,
    known: Known,
    scope: Scope<'a>,
}

impl<'a> RowShard<'a> {
    /// `view` ends just after the latest time of all shards.
    ///
    /// # Errors
    /// If the times or the labels are not read as those that it learned from.
    pub fn new(
        predictor: &'a RowPredictor,
        view: &'a View,
        target: &'a Target,
        calendar: Calendar,
    ) -> Result<Self, Error> {
        let (known, mut scope) = predictor.scope(view, target)?;
        let rows = &view.tables()[view.position(predictor.recipe.table())?];
        scope.label_cut_offs = Timing::of_asked(own_times(rows), rows.rows())
            .label_cut_offs(&scope.label_times, calendar.moments);
        Ok(Self { predictor, view, target, known, scope })
    }

    fn blanks(&self, at_home: &[bool]) -> Vec<u32> {
        (0..at_home.len())
            .filter(|&row| at_home[row] && !self.target.is_known(row))
            .map(|row| row as u32)
            .collect()
    }

    /// The shard's own rows with their blanks filled in, from the `answers` to their errands, and some of their features
    /// for [`RowPredictor::guard`].
    ///
    /// # Errors
    /// Those of [`RowPredictor::apply`], but for the guard's.
    pub fn finish(
        &self,
        shard: Shard,
        answers: &[ArrayView2<f32>],
        options: &Options,
    ) -> Result<(Prediction, Array2<f32>), Error> {
        let (Self { predictor, target, known, scope, .. }, maker) = (self, self.maker()?);
        let at_home = maker.is_at_home(shard)?;
        let (blanks, answers) =
            (self.blanks(&at_home), Vec::from_iter(answers.iter().map(|answers| answers.view())));
        let features = Features { maker: maker.answered(&blanks, &answers)?, scope };
        let guesses =
            predictor.guess_rows(&features, (target, known), &blanks, options, &Watch::new(None))?;
        let own = (0..at_home.len() as u32).filter(|&row| at_home[row as usize]).collect();
        let compared = features.of(&thinned(&blanks, Guard::COMPARED.div_ceil(shard.count as usize)));
        Ok((Prediction::new(&predictor.column, target, own, &guesses, &predictor.assessment), compared))
    }
}

impl Applied for RowShard<'_> {
    fn database(&self) -> &Database {
        self.view
    }

    fn outcome(&self) -> Option<&Route> {
        None
    }

    fn maker(&self) -> Result<Maker<'_>, Error> {
        Ok(self.scope.features(&self.predictor.recipe)?.maker)
    }

    fn moments(&self) -> Result<Vec<Time>, Error> {
        Ok(self.scope.label_times.clone())
    }

    fn asked(&self, at_home: &[bool], _: Calendar) -> Result<(Examples, Vec<Time>), Error> {
        let rows = self.blanks(at_home);
        let [cut_offs, of_labels] =
            [&self.scope.cut_offs, &self.scope.label_cut_offs].map(|all| pick(all, &rows));
        Ok((Examples { rows, cut_offs }, of_labels))
    }
}
