//! Learning from earlier cut-offs.

use ndarray::Array2;
use nettention_database::{Database, Examples, Time, View};
use nettention_events::Watch;
use nettention_events::notes::Note;
use nettention_features::{Description, Explainer, Leak, Maker, Purpose, Recipe, Withheld, topics};
use nettention_learn::matrix::{rows_of, thinned};
use nettention_learn::{Known, Problem, Target, Trial, Unit};

use crate::asked::cut_off;
use crate::backtest::varies;
use crate::outcome::{Definition, Outcome};
use crate::past::Past;
use crate::sampling::{Activity, Sample};
use crate::span::Span;
use crate::timeline::Timeline;
use crate::{Backtest, Error, Forecaster, Options, Question};

/// The latest examples from which usual values and the overall reasons come.
const EXPLAINED: usize = 2000;

/// The features of a recipe, and then those of the outcome's past.
pub(crate) struct Features<'a> {
    pub maker: Maker<'a>,
    pub outcome: &'a Outcome,
    pub past: &'a [Past],
    pub within: Span,
}

impl Features<'_> {
    pub fn of(&self, examples: &Examples) -> Array2<f32> {
        let mut features = self.maker.features(examples, None, self.past.len());
        let spare = features.slice_mut(ndarray::s![.., -(self.past.len() as isize)..]);
        Past::fill(self.past, self.outcome, self.within, examples, spare);
        features
    }
}

impl Forecaster {
    /// Makes examples at earlier cut-offs, learns from them and backtests. The crate's page has an example.
    ///
    /// Only the search for rewritten columns reads rows from the cut-off on.
    ///
    /// # Errors
    /// If the question names what is not there or is ambiguous, if the cut-off lies far past the data, if there is too
    /// little history, if the outcome is always the same, or if the observer asks to stop.
    pub fn fit(
        database: &Database,
        question: &Question,
        options: &Options,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let (entity, within) = (question.entity(database)?, Span::parse(&question.within, database.clock())?);
        let Definition { table, strangers, .. } = Definition::parse(&question.outcome, database)?;
        if let Some(stranger) = strangers.first() {
            return Err(Error::refused(format!("in the outcome, {stranger}")));
        }
        let (route, mut notes) = (question.route(database, table, entity)?, Vec::new());
        let at = cut_off(database, &Timeline::new(database, table, within)?, options, &mut notes)?;

        watch.stage("looking for rewritten columns", 0)?;
        let mut withheld = Withheld::trusting(database, &options.trust)?;
        let leaks = withheld.leave_out_rewritten(database)?;
        let purpose =
            Purpose { table: entity, span: within.length(), withheld, outcome: Some(route), label: None };
        watch.stage("making examples", 0)?;
        Self::learn(&database.before(at), question, &purpose, within, (leaks, notes), options, watch)
    }

    fn learn(
        view: &View,
        question: &Question,
        purpose: &Purpose,
        within: Span,
        (leaks, notes): (Vec<Leak>, Vec<Note>),
        options: &Options,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let (at, clock, route) =
            (view.cut_off(), view.clock(), purpose.outcome.clone().expect("it is for a forecast"));
        let definition = Definition::parse(&question.outcome, view)?;
        let (outcome, timeline) =
            (definition.along(view, &route)?, Timeline::new(view, definition.table, within)?);
        let (cut_offs, activity) =
            (timeline.cut_offs(at), Activity::of(view, purpose.table, &route, within)?);
        let sample = Sample::draw(
            &view.tables()[purpose.table],
            &activity,
            &outcome,
            (&cut_offs, within),
            (options.seed, options.quick),
        );
        drop(activity);
        let Some(test) = sample.backtest(within, outcome.is_comparison()) else {
            let is_long = cut_offs.last().is_some_and(|&first| within.after(first, 1) <= cut_offs[0]);
            let few = || {
                Error::refused(format!(
                    "there are only {} examples of this outcome, too few to learn and test",
                    sample.answers.len()
                ))
            };
            return Err(if is_long { few() } else { timeline.too_short(at) });
        };
        let (unit, known) = answers(&sample.answers, outcome.is_comparison())?;
        for (part, which) in [(&test.train, "earlier"), (&test.test, "latest")] {
            if !varies(&known.select(part)) {
                let answer = sample.answers[part[0] as usize];
                let answer =
                    if outcome.is_comparison() { (answer == 1.0).to_string() } else { answer.to_string() };
                return Err(Error::refused(format!(
                    "the outcome is {answer} for everyone in the {which} windows, so nothing can be learned and tested"
                )));
            }
        }

        watch.stage("making features", 0)?;
        let (recipe, past) = (
            Recipe::fit(view, purpose),
            Past::all(&outcome, within, clock, at - earliest(&sample.examples.cut_offs)),
        );
        let features = Features { maker: recipe.maker(view, None)?, outcome: &outcome, past: &past, within }
            .of(&sample.examples);
        let own = past.iter().map(|past| past.description(&definition.words, &outcome, within, clock));
        let descriptions: Vec<Description> = recipe.descriptions().cloned().chain(own).collect();
        let (first, width) = (recipe.width(), features.ncols());
        let simple = Vec::from_iter(recipe.recency_and_frequency(&route).into_iter().chain(first..width));
        let levels = if outcome.is_comparison() { Vec::new() } else { vec![first + 1, first, first + 3] };
        let topics = topics(descriptions.iter());
        let problem = Problem {
            features: features.view(),
            known: &known,
            unit: &unit,
            topics: &topics,
            simple: &simple,
            last_answer: Some(first),
            levels: &levels,
            seed: options.seed,
            quick: options.quick,
        };
        let trial = Trial::run(problem, &sample.choosing(&test.train, within), &test, watch)?;

        let mut backtest =
            Backtest::of(trial.tested(), &unit, &sample.examples.cut_offs, &sample.answers, clock);
        let latest = rows_of(features.view(), &thinned(&trial.tested().known.nodes, EXPLAINED));
        let explainer = Explainer::new(descriptions, latest.view());
        let mut forecaster = Self {
            question: question.clone(),
            schema: view.schema(),
            clock,
            cut_off: at,
            route,
            within,
            recipe,
            past,
            unit: (!outcome.is_comparison()).then_some(unit),
            ensemble: trial.finish(backtest.answered_by)?,
            explainer,
            guard: Default::default(),
            leaks,
            backtest: backtest.clone(),
            fresh: Some(notes),
        };
        backtest.reasons =
            forecaster.explainer.influences(latest.view(), forecaster.contributions(latest.view())?.view());
        forecaster.guard = forecaster.recipe.guard(latest.view(), &backtest.reasons, &definition.columns);
        Ok(Self { backtest, ..forecaster })
    }
}

fn earliest(times: &[Time]) -> Time {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

fn answers(answers: &[f64], is_comparison: bool) -> Result<(Unit, Known), Error> {
    let target = match is_comparison {
        true => Target::classes(
            vec!["no".into(), "yes".into()],
            answers.iter().map(|&answer| Some(answer as u32)),
        )?,
        false => Target::numbers(answers.iter().copied().map(Some))?,
    };
    let unit = Unit::linear(answers);
    Ok((unit, Known::of(&target, &unit)))
}
