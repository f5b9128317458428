//! What learning leaves: all that it takes to guess the same column in tomorrow's tables.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use nettention_database::{Clock, Schema, Time, View};
use nettention_events::Watch;
use nettention_features::{Error, Explainer, Guard, Leak, Recipe, in_blocks};
use nettention_learn::matrix::{largest, thinned};
use nettention_learn::{Ensemble, Known, Unit};
use serde::{Deserialize, Serialize};

use super::check::Timing;
use super::scope::{Features, Scope, own_times};
use crate::{Assessment, Estimate, Guesses, Options, Prediction, Target, TargetKind};

/// A fitted model of one column of a table. `nettention_store` saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowPredictor {
    pub(super) column: String,
    pub(super) kind: TargetKind,
    pub(super) names: Vec<String>,
    pub(super) unit: Unit,
    pub(super) schema: Schema,
    pub(super) clock: Clock,
    /// The latest time in the tables that it learned from.
    pub(super) learned_to: Option<Time>,
    pub(super) recipe: Recipe,
    pub(super) ensemble: Ensemble,
    /// For two classes, the odds of the second among all rows over those among the examples.
    pub(super) odds: f32,
    pub(super) explainer: Explainer,
    pub(super) guard: Guard,
    pub(super) leaks: Vec<Leak>,
    pub(super) assessment: Assessment,
}

/// A chance of the second class, or with `1 / odds` of the first, from examples that had too many of the rarer.
fn with_odds(chance: f32, odds: f32) -> f32 {
    chance * odds / (chance * odds + 1.0 - chance)
}

pub(super) fn guess(ensemble: &Ensemble, odds: f32, features: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
    let mut guesses = ensemble.guess(features)?;
    for (mut chances, odds) in
        guesses.axis_iter_mut(Axis(1)).zip([odds.recip(), odds]).filter(|_| odds != 1.0)
    {
        chances.mapv_inplace(|chance| with_odds(chance, odds));
    }
    Ok(guesses)
}

impl RowPredictor {
    /// The table and the column that it learned.
    pub fn label(&self) -> (&str, &str) {
        (self.recipe.table(), &self.column)
    }

    /// What the column holds.
    pub fn kind(&self) -> TargetKind {
        self.kind
    }

    /// The names of its classes or tags; none for a number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The schema of the tables that it learned from, with which tomorrow's are to be read.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The score, the reasons and the warnings from when it learned.
    pub fn assessment(&self) -> &Assessment {
        &self.assessment
    }

    /// The columns that it leaves out.
    pub fn leaks(&self) -> &[Leak] {
        &self.leaks
    }

    /// What the columns that mattered were like.
    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// Fills in the blanks of `target`, which has a cell for each row of the table, without training. Its names begin
    /// with [`Self::names`]. Its known labels are kept, and count for later rows.
    ///
    /// # Errors
    /// If a table or column that it reads is absent or has changed, or if the observer asks to stop.
    pub fn apply(
        &self,
        view: &View,
        target: &Target,
        options: &Options,
        watch: &Watch,
    ) -> Result<Prediction, Error> {
        let mut guesses = self.guess_blanks(view, target, options, !options.allow_drift, watch)?;
        let end = self.learned_to.unwrap_or(f64::INFINITY);
        let later = view.tables().iter().flat_map(|rows| rows.times()).filter(|&&time| time > end).count();
        guesses.outdated = (later > 0).then(|| {
            let count = nettention_events::counted(later, "row");
            format!(
                "the tables have {count} after {}, where those that it learned from ended",
                self.clock.format(end)
            )
        });
        Ok(self.prediction(target, &guesses))
    }

    pub(super) fn prediction(&self, target: &Target, guesses: &Guesses) -> Prediction {
        Prediction::new(&self.column, target, (0..target.rows() as u32).collect(), guesses, &self.assessment)
    }

    /// The known labels of `target`, and what its rows may see.
    pub(super) fn scope<'a>(&self, view: &'a View, target: &Target) -> Result<(Known, Scope<'a>), Error> {
        let (rows, mut known) =
            (&view.tables()[view.position(self.recipe.table())?], Known::of(target, &self.unit));
        if view.clock() != self.clock && self.learned_to.is_some()
            || rows.is_dated() != self.recipe.is_own_cut_off()
        {
            return Err(Error::refused("the tables have other times than the predictor learned from"));
        }
        nettention_learn::Error::unless_one_a_node("labels", target.rows(), rows.rows())?;
        target.check_size()?;
        if target.kind() != self.kind || !target.names().starts_with(&self.names) {
            return Err(Error::refused("the labels are not read as those that the predictor learned"));
        }
        known.truth.slice_axis_inplace(Axis(1), (..self.names.len().max(1)).into());
        let timing = Timing::of_asked(own_times(rows), rows.rows());
        let scope = Scope::new(view, rows, &known, &timing).in_unit(|output| self.unit.number(output) as f32);
        Ok((known, scope))
    }

    pub(super) fn guess_blanks(
        &self,
        view: &View,
        target: &Target,
        options: &Options,
        is_guarded: bool,
        watch: &Watch,
    ) -> Result<Guesses, Error> {
        let (known, scope) = self.scope(view, target)?;
        let features = scope.features(&self.recipe)?;
        let blanks = Vec::from_iter((0..target.rows() as u32).filter(|&row| !target.is_known(row as usize)));
        if is_guarded {
            self.guard.check(features.of(&thinned(&blanks, Guard::COMPARED)).view())?;
        }
        self.guess_rows(&features, (target, &known), &blanks, options, watch)
    }

    /// A known row gets its own label, and neither a doubt nor reasons.
    pub(super) fn guess_rows(
        &self,
        features: &Features,
        (target, known): (&Target, &Known),
        blanks: &[u32],
        options: &Options,
        watch: &Watch,
    ) -> Result<Guesses, Error> {
        let mut guesses = Guesses {
            probabilities: Array2::zeros((target.rows(), self.names.len())),
            numbers: Vec::new(),
            doubts: vec![None; target.rows()],
            range: self.unit.within(f64::MIN)..=self.unit.within(f64::MAX),
            reasons: vec![Vec::new(); if options.why { target.rows() } else { 0 }],
            account: None,
            outdated: None,
        };
        if self.kind == TargetKind::Number {
            let exact = |row| target.number_of(row).unwrap_or_default();
            guesses.numbers.extend((0..target.rows()).map(exact).map(|value| Estimate {
                value,
                low: value,
                high: value,
            }));
        } else {
            for (&row, truth) in known.nodes.iter().zip(known.truth.rows()) {
                guesses.probabilities.row_mut(row as usize).assign(&truth);
            }
        }
        in_blocks(blanks, options.why, ("guessing", watch), |some| {
            let features = features.of(some);
            let outputs = guess(&self.ensemble, self.odds, features.view())?;
            for (&row, outputs) in some.iter().zip(outputs.rows()) {
                self.record(&self.ensemble, row as usize, outputs, &mut guesses);
            }
            if options.why {
                let (parts, answers) = self.contributions(features.view())?;
                let reasons = self.explainer.main_reasons(features.view(), parts.view(), &answers);
                some.iter().zip(reasons).for_each(|(&row, reasons)| guesses.reasons[row as usize] = reasons);
            }
            Ok(())
        })?;
        guesses.account = options.of.map(|row| self.account(features, row)).transpose()?;
        Ok(guesses)
    }

    pub(super) fn record(
        &self,
        ensemble: &Ensemble,
        row: usize,
        outputs: ArrayView1<f32>,
        guesses: &mut Guesses,
    ) {
        if self.kind == TargetKind::Number {
            let [low, high] = ensemble.interval(outputs[0]).map(|end| self.unit.number(end));
            guesses.numbers[row] = Estimate { value: self.unit.number(outputs[0]), low, high };
        } else {
            guesses.probabilities.row_mut(row).assign(&outputs);
        }
    }

    fn account(&self, features: &Features, row: u32) -> Result<crate::Account, Error> {
        let features = features.of(&[row]);
        let (parts, answers) = self.contributions(features.view())?;
        Ok(self.explainer.account(features.row(0), parts.row(0), answers[0], usize::MAX))
    }

    /// Each feature's part in each row's answer, and that answer: the number, the chance of the rarer of two classes, or
    /// that of the likeliest label.
    pub(super) fn contributions(&self, features: ArrayView2<f32>) -> Result<(Array2<f64>, Vec<f64>), Error> {
        let guesses = self.ensemble.guess(features)?;
        let outputs = Vec::from_iter(
            guesses.rows().into_iter().map(|row| self.rarer().unwrap_or_else(|| largest(row))),
        );
        self.contributions_to(features, &outputs).map(|parts| {
            let answers =
                outputs.iter().zip(guesses.rows()).map(|(&output, row)| self.answer(output, row[output]));
            (parts, answers.collect())
        })
    }

    pub(super) fn contributions_to(
        &self,
        features: ArrayView2<f32>,
        outputs: &[usize],
    ) -> Result<Array2<f64>, Error> {
        Ok(self.ensemble.contributions(features, outputs, |output, guess| self.answer(output, guess))?)
    }

    pub(super) fn rarer(&self) -> Option<usize> {
        let rare = self.assessment.score.rare.as_ref()?;
        self.names.iter().position(|name| *name == rare.label)
    }

    fn answer(&self, output: usize, guess: f32) -> f64 {
        match self.kind {
            TargetKind::Number => self.unit.number(guess),
            _ => with_odds(guess, if output == 0 { self.odds.recip() } else { self.odds }).into(),
        }
    }
}
