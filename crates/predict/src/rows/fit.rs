//! Learning a column from its known rows.

use ndarray::{Array2, Axis};
use nettention_database::{Clock, DAY, Rows, View};
use nettention_events::Watch;
use nettention_features::{Comparison, Error, Explainer, Leak, Purpose, Recipe, Withheld, in_blocks, topics};
use nettention_learn::matrix::{column_means, largest, rows_of, thinned};
use nettention_learn::{Ensemble, Known, Lineup, Problem, Trial, Unit};
use nettention_split::{Split, pick};

use super::check::{Protocol, Sample};
use super::predictor::{RowPredictor, guess};
use super::scope::{Features, Scope, own_times};
use super::tuned::*;
use crate::{
    Answering, Assessment, Guesses, LearnerScore, Options, Prediction, Score, Target, TargetKind, Warning,
    certainty,
};

/// One column, and how it is checked.
struct Task<'a> {
    view: &'a View<'a>,
    rows: &'a Rows,
    /// The earliest first.
    known: Known,
    blanks: Vec<u32>,
    unit: Unit,
    protocol: Protocol,
    options: &'a Options,
}

/// A sample of one fold's examples, with their features.
struct Fold<'a> {
    maker: &'a Features<'a>,
    split: &'a Split,
    sample: Sample,
    features: Array2<f32>,
    /// The sample's labels, by their places in `features`.
    known: Known,
}

impl<'a> Fold<'a> {
    fn new(task: &Task, maker: &'a Features<'a>, split: &'a Split, watch: &Watch) -> Result<Self, Error> {
        watch.stage("making features", 0)?;
        let sample = Sample::of(&task.known, split, MOST_EXAMPLES[usize::from(task.options.quick)]);
        let features = maker.of(&sample.known.nodes);
        let known = Known { nodes: (0..sample.known.len() as u32).collect(), ..sample.known.clone() };
        Ok(Self { maker, split, sample, features, known })
    }

    /// Trains the learners, and adds their guesses for the rows that this fold checks.
    fn try_out<'b>(
        &'b self,
        task: &'b Task,
        (topics, simple): (&'b [usize], &'b [usize]),
        (tested, checked): (&mut Vec<u32>, &mut Vec<Checked>),
        watch: &'b Watch,
    ) -> Result<Trial<'b>, Error> {
        let (Self { sample, known, .. }, &Options { seed, quick, .. }) = (self, task.options);
        let (features, unit) = (self.features.view(), &task.unit);
        let problem =
            Problem { features, known, unit, topics, simple, last_answer: None, levels: &[], seed, quick };
        let choosing = task.protocol.choosing(&sample.known, &sample.split.train, seed);
        let trial = Trial::run(problem, &choosing, &sample.split, watch)?;
        let test = thinned(&self.split.test, MOST_TESTED);
        check(&trial, sample.odds, self.maker, &pick(&task.known.nodes, &test), checked, watch)?;
        tested.extend(test);
        Ok(trial)
    }
}

/// The guesses of one lineup for the checked rows, by models that had not seen them.
struct Checked {
    lineup: Lineup,
    guesses: Array2<f32>,
    /// Each fold's model, and the number of rows that it guessed.
    models: Vec<(Ensemble, usize)>,
}

impl RowPredictor {
    /// Learns `target`, the column [`Options::label`] of a table, from its known cells, and guesses the blank ones. The
    /// crate's page has an example.
    ///
    /// # Errors
    /// If the labels are too few, all alike or not one for each row, if there is nothing to learn from, if a column to
    /// trust is unknown, or if the observer asks to stop.
    pub fn fit(
        view: &View,
        table: usize,
        target: &Target,
        options: &Options,
        watch: &Watch,
    ) -> Result<(Self, Prediction), Error> {
        let (task, span) = Task::new(view, table, target, options)?;
        watch.stage("looking for columns that give the label away", 0)?;
        let (recipe, leaks, mut warnings) = task.recipe(table, span, target.names())?;
        let (descriptions, simple) = (Vec::from_iter(recipe.descriptions().cloned()), recipe.own_cells());
        let (topics, mut tested, mut checked) = (topics(descriptions.iter()), Vec::new(), Vec::new());
        let (last, earlier) = task.protocol.folds.split_last().expect("every check has a fold");
        for split in earlier {
            let scope = task.scope(split);
            let maker = scope.features(&recipe)?;
            let fold = Fold::new(&task, &maker, split, watch)?;
            fold.try_out(&task, (&topics, &simple), (&mut tested, &mut checked), watch)?;
        }
        let scope = task.scope(last);
        let maker = scope.features(&recipe)?;
        let fold = Fold::new(&task, &maker, last, watch)?;
        let trial = fold.try_out(&task, (&topics, &simple), (&mut tested, &mut checked), watch)?;

        let tested = task.known.select(&tested);
        let (best, assessment) = task.assess(&trial, &tested, &checked, target.names());
        warnings.extend(recent_activity(&recipe, &fold.features, &fold.known));
        let latest = maker.of(&thinned(&tested.nodes, COMPARED));
        let mut predictor = Self {
            column: options.label.clone(),
            kind: target.kind(),
            names: target.names().into(),
            unit: task.unit,
            schema: view.schema(),
            clock: view.clock(),
            learned_to: view.latest(),
            ensemble: trial.finish(best.lineup)?,
            odds: fold.sample.odds,
            explainer: Explainer::new(descriptions, latest.view()),
            guard: Default::default(),
            recipe: recipe.clone(),
            leaks,
            assessment,
        };
        predictor.assessment.warnings.splice(..0, warnings);
        // The checked rows hold few of a rare class, and its reasons would be lost among the others.
        predictor
            .explain(rows_of(fold.features.view(), &thinned(&fold.sample.split.test, COMPARED)), latest)?;
        let mut guesses = predictor.guess_blanks(view, target, options, false, watch)?;
        predictor.doubt(&tested, best, &mut guesses);
        let prediction = predictor.prediction(target, &guesses);
        Ok((predictor, prediction))
    }

    /// The overall reasons are those of the rarer of two classes, or of the commonest of more.
    fn explain(&mut self, examples: Array2<f32>, latest: Array2<f32>) -> Result<(), Error> {
        let output = self.rarer().unwrap_or_else(|| largest(ndarray::aview1(self.ensemble.usual())));
        let parts = self.contributions_to(examples.view(), &vec![output; examples.nrows()])?;
        let mut reasons = self.explainer.influences(examples.view(), parts.view());
        for (reason, name) in reasons.iter_mut().filter_map(|reason| Some((reason, self.names.get(output)?)))
        {
            reason.direction = format!("{name}: {}", reason.direction);
        }
        self.guard = self.recipe.guard(latest.view(), &reasons, &[]);
        self.assessment.reasons = reasons;
        Ok(())
    }

    /// Only a checked row was guessed without its label, so only such a row can be doubted.
    fn doubt(&self, tested: &Known, checked: &Checked, guesses: &mut Guesses) {
        let models = checked.models.iter().flat_map(|(model, count)| std::iter::repeat_n(model, *count));
        for (at, model) in models.enumerate() {
            let (row, truth, outputs) =
                (tested.nodes[at] as usize, tested.truth.row(at), checked.guesses.row(at));
            self.record(model, row, outputs, guesses);
            let labels = Vec::from_iter((0..truth.len()).filter(|&label| truth[label] > 0.0));
            guesses.doubts[row] = Some(match self.kind {
                TargetKind::Number => model.doubt(outputs[0], truth[0]),
                kind => 1.0 - certainty(kind, &labels, outputs),
            });
        }
    }
}

/// Adds one fold's guesses for all its `rows`, of which the trial saw only a sample.
fn check(
    trial: &Trial,
    odds: f32,
    features: &Features,
    rows: &[u32],
    all: &mut Vec<Checked>,
    watch: &Watch,
) -> Result<(), Error> {
    for (at, (lineup, model)) in trial.held_out().enumerate() {
        let guesses = Array2::zeros((0, model.usual().len()));
        all.extend((at == all.len()).then_some(Checked { lineup, guesses, models: Vec::new() }));
        all[at].models.push((model.clone(), rows.len()));
    }
    in_blocks(rows, false, ("checking", watch), |some| {
        let features = features.of(some);
        for (checked, (_, model)) in all.iter_mut().zip(trial.held_out()) {
            let guesses = guess(model, odds, features.view())?;
            checked.guesses.append(Axis(0), guesses.view()).expect("all folds have the same outputs");
        }
        Ok(())
    })
}

/// Whether the time since a row's last event all but is its label.
fn recent_activity(recipe: &Recipe, features: &Array2<f32>, known: &Known) -> Option<Warning> {
    let alone = |column: usize| {
        let since = features.column(column).mapv(|since| if since.is_nan() { f32::MAX } else { since });
        let score =
            known.score(since.insert_axis(Axis(1)).broadcast((known.len(), 2)).expect("it has one column"));
        score.max(1.0 - score)
    };
    let columns = if known.is_binary() && !recipe.is_own_cut_off() { recipe.recency() } else { Vec::new() };
    let value = columns.into_iter().map(alone).reduce(f64::max)?;
    (value >= IS_RECENCY).then_some(Warning::RecentActivity { value })
}

/// The middle window of the features, in round days or hours.
fn span(view: &View, rows: &Rows) -> f64 {
    let tables = if rows.is_dated() { std::slice::from_ref(rows) } else { view.tables() };
    let all =
        tables.iter().flat_map(|rows| rows.times().iter().step_by(rows.rows().div_ceil(COMPARED).max(1)));
    let mut times = Vec::from_iter(all.copied().filter(|time| time.is_finite()));
    times.sort_unstable_by(f64::total_cmp);
    // A few mistyped years must not stretch it.
    let strays = times.len() / 100;
    let span = times.get(strays).map_or(0.0, |first| (times[times.len() - 1 - strays] - first) / SPANS);
    let units: &[f64] =
        if view.clock() == Clock::Dates { &[4.0 * DAY, DAY, 3600.0, 60.0, 1.0] } else { &[1.0] };
    match units.iter().find(|&&unit| span >= unit) {
        Some(unit) => (span / unit).round() * unit,
        None if span > 0.0 && times.iter().any(|time| time.fract() != 0.0) => span,
        None => 1.0,
    }
}

impl<'a> Task<'a> {
    fn new(
        view: &'a View,
        table: usize,
        target: &Target,
        options: &'a Options,
    ) -> Result<(Self, f64), Error> {
        let (rows, unit) = (&view.tables()[table], Unit::of(target));
        nettention_learn::Error::unless_one_a_node("labels", target.rows(), rows.rows())?;
        target.check()?;
        let known = Known::of(target, &unit);
        let (times, mut order) = (pick(rows.times(), &known.nodes), Vec::from_iter(0..known.len() as u32));
        order.sort_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize]));
        let (known, span) = (known.select(&order), span(view, rows));
        let blanks = Vec::from_iter((0..rows.rows() as u32).filter(|&row| !target.is_known(row as usize)));
        let protocol = Protocol::new(own_times(rows), &known, &blanks, (span, view.clock()), options.seed);
        Ok((Self { view, rows, known, blanks, unit, protocol, options }, span))
    }

    /// The latest rows are hidden from their own model by time; any others have to be hidden from all features.
    fn scope(&self, split: &Split) -> Scope<'a> {
        let is_by_time = matches!(self.protocol.check, super::Check::Latest { .. });
        let shown = if is_by_time { &self.known } else { &self.known.select(&split.train) };
        Scope::new(self.view, self.rows, shown, &self.protocol.timing)
            .in_unit(|output| self.unit.number(output) as f32)
    }

    /// The features, without the columns that tell the known labels in a way that they cannot tell the blank ones.
    fn recipe(
        &self,
        table: usize,
        span: f64,
        names: &[String],
    ) -> Result<(Recipe, Vec<Leak>, Vec<Warning>), Error> {
        let (name, label) = (self.rows.name(), &self.options.label);
        let mut withheld = Withheld::trusting(self.view, &self.options.trust)?;
        withheld.left_out.push((name.into(), label.clone()));
        // Without times, every row is asked about on the day of the export.
        let mut leaks =
            if self.rows.is_dated() { withheld.leave_out_rewritten(self.view)? } else { Vec::new() };
        leaks.retain(|leak| leak.is_left_out);
        let shares = column_means(self.known.truth.view());
        let mut outputs = Vec::from_iter(0..self.known.outputs());
        outputs.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let outputs = outputs.into_iter().skip(usize::from(self.known.is_binary())).take(MOST_HISTORIES);
        let outputs =
            outputs.map(|output| (output, names.get(output).cloned().unwrap_or_default())).collect();
        let mut purpose =
            Purpose { table, span, withheld, outcome: None, label: Some((label.clone(), outputs)) };

        let (recipe, split) = (Recipe::fit(self.view, &purpose), &self.protocol.folds[0]);
        let near = if split.test.len() < COMPARED / 4 {
            [&split.train[..], &split.test].concat()
        } else {
            split.test.clone()
        };
        let near = Sample::of(&self.known.select(&near), &Split::fold(near.len(), 2, 0), 2 * COMPARED).known;
        let scope = self.scope(split);
        let features = scope.features(&recipe)?;
        let [known, asked] = [&near.nodes, &thinned(&self.blanks, COMPARED)].map(|rows| features.of(rows));
        let rows = Comparison { known: known.view(), labels: near.truth.view(), asked: asked.view() };
        let (mut giveaways, mut strong) = recipe.giveaways(self.view, rows);
        giveaways.retain(|leak| !purpose.withheld.trusts(&leak.table, &leak.column));
        strong.retain(|found| {
            purpose.withheld.trusted.iter().all(|pair| format!("{}.{}", pair.0, pair.1) != found.0)
        });
        purpose
            .withheld
            .left_out
            .extend(giveaways.iter().map(|leak| (leak.table.clone(), leak.column.clone())));
        leaks.extend(giveaways);

        let recipe = Recipe::fit(self.view, &purpose);
        if recipe.width() == 0 {
            return Err(Error::refused(format!(
                "{name} has no other column or reference that could tell {label}"
            )));
        }
        let left_out =
            leaks.iter().map(|leak| Warning::LeftOut { column: leak.name(), sign: leak.sign.clone() });
        let warnings =
            left_out.chain(strong.into_iter().map(|(column, value)| Warning::Giveaway { column, value }));
        let warnings = warnings.collect();
        Ok((recipe, leaks, warnings))
    }

    /// The lineup that did best, and how well. `last` is the trial of the last fold.
    fn assess<'b>(
        &self,
        last: &Trial,
        tested: &Known,
        checked: &'b [Checked],
        names: &[String],
    ) -> (&'b Checked, Assessment) {
        let score = |checked: &Checked| {
            let models = checked.models.iter().flat_map(|(model, count)| std::iter::repeat_n(model, *count));
            let holds = |&((model, &guess), truth): &((&Ensemble, &f32), &f32)| {
                let [low, high] = model.interval(guess);
                (low - 1e-5..=high + 1e-5).contains(truth)
            };
            let covered = models.zip(&checked.guesses).zip(&tested.truth).filter(holds).count();
            Score::of_guesses(&checked.guesses, tested, names, &self.unit, (checked.models.len(), covered))
        };
        let mut scores = Vec::from_iter(checked.iter().map(score));
        let table_alone = scores.get(1).map(|alone| alone.value);
        let best = usize::from(scores.get(1).is_some_and(|alone| alone.merit() > scores[0].merit()));
        let score = Score { table_alone, ..scores.swap_remove(best) };
        let learner = |(name, guesses, weight): &(&str, Array2<f32>, f32)| LearnerScore {
            name: name.to_string(),
            value: last.tested().known.score(guesses.view()),
            weight: f64::from(*weight),
        };
        let mut warnings = Warning::all(&score, tested, &[]);
        warnings.retain(|warning| *warning == Warning::NoBetterThanChance);
        let of_all = Warning::all(&score, &self.known, names).into_iter();
        warnings.extend(of_all.filter(|warning| *warning != Warning::NoBetterThanChance));
        let assessment = Assessment {
            score,
            check: Some(self.protocol.check.clone()),
            answering: [Answering::Blend, Answering::Table][best],
            learners: last.tested().learners.iter().map(learner).collect(),
            reasons: Vec::new(),
            warnings,
        };
        (&checked[best], assessment)
    }
}
