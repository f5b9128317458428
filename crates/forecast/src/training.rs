//! Examples from earlier cut-offs, with their features and answers.

use ndarray::Array2;
use nettention_database::{Clock, Database, Examples, Schema, Time, View};
use nettention_events::Watch;
use nettention_events::notes::Note;
use nettention_features::{Description, Leak, Maker, Purpose, Recipe, Route, Withheld, topics};
use nettention_learn::{Known, Problem, Target, Unit};
use nettention_split::Split;

use crate::asked::cut_off;
use crate::outcome::{Definition, Outcome};
use crate::past::Past;
use crate::sampling::{Activity, Sample};
use crate::span::Span;
use crate::timeline::Timeline;
use crate::{Error, Options, Question};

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

/// What a [`Forecaster`](crate::Forecaster) learns from, for trying other learners and features on the same backtest.
#[derive(Clone, Debug)]
pub struct Training {
    /// Everything here comes from [`Database::before`] this moment.
    pub cut_off: Time,
    /// The way from the outcome's rows to their entities.
    pub route: Route,
    /// Rows of the entity's table in that view, the earliest cut-off first.
    pub examples: Examples,
    /// `[examples, features]`, with NaN for a blank.
    pub features: Array2<f32>,
    /// What each feature is.
    pub descriptions: Vec<Description>,
    /// Each example's outcome.
    pub answers: Vec<f64>,
    /// The examples that train and validate while the learners are chosen.
    pub choosing: Split,
    /// Those that train for the backtest, and those that it scores.
    pub backtest: Split,
    pub(crate) known: Known,
    pub(crate) unit: Unit,
    pub(crate) recipe: Recipe,
    pub(crate) past: Vec<Past>,
    pub(crate) within: Span,
    pub(crate) clock: Clock,
    pub(crate) schema: Schema,
    /// The tables and columns that the outcome reads.
    pub(crate) needed: Vec<(String, String)>,
    pub(crate) leaks: Vec<Leak>,
    pub(crate) notes: Vec<Note>,
    topics: Vec<usize>,
    simple: Vec<usize>,
    levels: Vec<usize>,
}

impl Training {
    /// Steps back from the cut-off, and works out the outcome and the features at each step. Only the search for
    /// rewritten columns reads rows from the cut-off on.
    ///
    /// # Errors
    /// If the question names what is not there or is ambiguous, if the cut-off lies far past the data, if there is too
    /// little history, if the outcome is always the same, or if the observer asks to stop.
    pub fn new(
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
        Ok(Self {
            leaks,
            notes,
            ..Self::of(&database.before(at), &question.outcome, &purpose, within, options)?
        })
    }

    fn of(
        view: &View,
        outcome: &str,
        purpose: &Purpose,
        within: Span,
        options: &Options,
    ) -> Result<Self, Error> {
        let (at, clock, route) =
            (view.cut_off(), view.clock(), purpose.outcome.clone().expect("it is for a forecast"));
        let definition = Definition::parse(outcome, view)?;
        let (outcome, timeline) =
            (definition.along(view, &route)?, Timeline::new(view, definition.table, within)?);
        let cut_offs = timeline.cut_offs(at);
        let sample = Sample::draw(
            &view.tables()[purpose.table],
            &Activity::of(view, purpose.table, &route, within)?,
            &outcome,
            (&cut_offs, within),
            (options.seed, options.quick),
        );
        let Some(backtest) = sample.backtest(within, outcome.is_comparison()) else {
            let is_long = cut_offs.last().is_some_and(|&first| within.after(first, 1) <= cut_offs[0]);
            let count = sample.answers.len();
            let few = format!("there are only {count} examples of this outcome, too few to learn and test");
            return Err(if is_long { Error::refused(few) } else { timeline.too_short(at) });
        };
        let (unit, known) = answers(&sample.answers, outcome.is_comparison(), &backtest)?;

        let recipe = Recipe::fit(view, purpose);
        let past = Past::all(&outcome, within, clock, at - sample.examples.cut_offs[0]);
        let features = Features { maker: recipe.maker(view, None)?, outcome: &outcome, past: &past, within }
            .of(&sample.examples);
        let own = past.iter().map(|past| past.description(&definition.words, &outcome, within, clock));
        let descriptions: Vec<Description> = recipe.descriptions().cloned().chain(own).collect();
        let first = recipe.width();
        Ok(Self {
            cut_off: at,
            simple: recipe.recency_and_frequency(&route).into_iter().chain(first..features.ncols()).collect(),
            levels: if outcome.is_comparison() { Vec::new() } else { vec![first + 1, first, first + 3] },
            topics: topics(descriptions.iter()),
            choosing: sample.choosing(&backtest.train, within),
            examples: sample.examples,
            answers: sample.answers,
            schema: view.schema(),
            needed: definition.columns,
            leaks: Vec::new(),
            notes: Vec::new(),
            route,
            features,
            descriptions,
            backtest,
            known,
            unit,
            recipe,
            past,
            within,
            clock,
        })
    }

    /// The examples as the learners take them.
    pub fn problem(&self, options: &Options) -> Problem<'_> {
        Problem {
            features: self.features.view(),
            known: &self.known,
            unit: &self.unit,
            topics: &self.topics,
            simple: &self.simple,
            last_answer: Some(self.recipe.width()),
            levels: &self.levels,
            seed: options.seed,
            quick: options.quick,
        }
    }
}

/// Refuses an outcome that is the same for everyone on either side of the backtest.
fn answers(answers: &[f64], is_comparison: bool, backtest: &Split) -> Result<(Unit, Known), Error> {
    let target = match is_comparison {
        true => Target::classes(
            vec!["no".into(), "yes".into()],
            answers.iter().map(|&answer| Some(answer as u32)),
        )?,
        false => Target::numbers(answers.iter().copied().map(Some))?,
    };
    let unit = Unit::linear(answers);
    let known = Known::of(&target, &unit);
    for (part, which) in [(&backtest.train, "earlier"), (&backtest.test, "latest")] {
        if !known.select(part).varies() {
            let answer = answers[part[0] as usize];
            let answer = if is_comparison { (answer == 1.0).to_string() } else { answer.to_string() };
            return Err(Error::refused(format!(
                "the outcome is {answer} for everyone in the {which} windows, so nothing can be learned and tested"
            )));
        }
    }
    Ok((unit, known))
}
