//! Why a node got its answer.
//!
//! The learners read vectors and a network's states, which say nothing to a person. So a small forest learns to repeat
//! their answers from what is [`Readable`], and the changes along its paths are the reasons. What it misses of an answer
//! is a line of its own, so that an account adds up.

mod readable;

use ndarray::{Array2, ArrayView2, Axis, s};
use nettention_events::Watch;
use nettention_features::Explainer;
use nettention_learn::matrix::{column_means, largest, put_rows, rows_of, thinned};
use nettention_learn::{Boosting, Forest, Growth, Known, settle};
use nettention_nearest::Pool;
use nettention_store::Matrix;
use rayon::prelude::*;
pub(crate) use readable::{Behind, Source};
use readable::{Draft, Readable};
use serde::{Deserialize, Serialize};

use crate::features::{Neighbours, Totals};
use crate::giveaways::blank;
use crate::run::Run;
use crate::tuned::{EXPLAINED, EXPLAINING_TREES, LOOKALIKES, MATTERS, MOST_MISSED, TOLD_CLASSES};
use crate::{Data, Error, Guesses, Influence, Options, Predictor, Target, TargetKind};

const REST: &str = "all else together";
/// Nodes are explained this many at a time.
const BLOCK: usize = 4096;

/// A graph whose every node has its answer.
pub(crate) struct Scene<'a> {
    pub data: &'a Data<'a>,
    neighbours: &'a Neighbours<'a>,
    pub totals: &'a Totals,
    pub run: &'a Run<'static>,
    /// Those of the labelled kinds.
    pub nodes: Vec<u32>,
    /// The labels near each node, never its own.
    nearby: Array2<f32>,
}

impl<'a> Scene<'a> {
    pub fn new(
        data: &'a Data<'a>,
        neighbours: &'a Neighbours<'a>,
        totals: &'a Totals,
        run: &'a Run<'static>,
        nodes: Vec<u32>,
    ) -> Result<Self, Error> {
        let Run { features, known, .. } = run;
        let mut nearby = Array2::zeros((data.graph.node_count(), features.recipe.nearby_width()));
        // The last job of a run leaves those of the blank nodes.
        put_rows(
            &mut nearby,
            &blank(&Vec::from_iter(0..data.graph.node_count() as u32), known),
            run.nearby.view(),
        );
        let mut order = Vec::from_iter(0..known.len() as u32);
        order.sort_by_key(|&row| data.graph.ids().name(known.nodes[row as usize]));
        let known = known.select(&order);
        put_rows(&mut nearby, &known.nodes, features.near_known(neighbours, &known)?.view());
        Ok(Self { data, neighbours, totals, run, nodes, nearby })
    }

    /// The outputs worth telling of: the rarer of two classes, or else the `most` commonest.
    fn commonest(&self, predictor: &Predictor, most: usize) -> Vec<usize> {
        if let Some(rare) = &predictor.assessment.score.rare {
            return Vec::from_iter(predictor.names.iter().position(|name| *name == rare.label));
        }
        let (shares, mut outputs) = (column_means(self.run.outputs.view()), predictor.recipe.boosted.clone());
        outputs.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        outputs.truncate(most);
        outputs
    }

    /// For each of `nodes`, the mean labels of the other labelled nodes whose vectors are nearest to its own.
    fn lookalikes(&self, nodes: &[u32]) -> Array2<f32> {
        let (known, vectors) = (&self.run.known, self.run.features.vectors());
        let mut means = Array2::from_elem((nodes.len(), known.outputs()), f32::NAN);
        let mut rows = Vec::from_iter(0..known.len() as u32);
        rows.sort_by_key(|&row| known.nodes[row as usize]);
        let known = known.select(&thinned(&rows, LOOKALIKES.1));
        if known.is_empty() || vectors.is_empty() {
            return means;
        }
        let pool = Pool::whole(rows_of(vectors, &known.nodes).view());
        means.axis_chunks_iter_mut(Axis(0), 256).into_par_iter().zip(nodes.par_chunks(256)).for_each(
            |(mut means, nodes)| {
                let products = pool.products(rows_of(vectors, nodes).view());
                for ((mut mean, products), &node) in
                    means.rows_mut().into_iter().zip(products.rows()).zip(nodes)
                {
                    let is_other = |row: u32| known.nodes[row as usize] != node;
                    let best = pool.best(products.as_slice().expect("row-major"), LOOKALIKES.0, is_other);
                    let rows = Vec::from_iter(
                        best.iter().filter(|near| near.similarity > 0.0).map(|near| near.node),
                    );
                    rows_of(known.truth.view(), &rows)
                        .mean_axis(Axis(0))
                        .iter()
                        .for_each(|found| mean.assign(found));
                }
            },
        );
        means
    }
}

/// The forest that repeats a predictor's answers, and the words for what it reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Explanation {
    readable: Readable,
    forest: Forest,
    /// Those of [`Forest::branch_means`].
    means: Matrix,
    /// The forest's mean outputs, from which effects count.
    usual: Vec<f32>,
    explainer: Explainer,
}

impl Explanation {
    /// Also returns what the answers rest on over all nodes, and the columns behind what matters most.
    pub fn fit(
        scene: &Scene,
        predictor: &Predictor,
        options: &Options,
        watch: &Watch,
    ) -> Result<(Self, Vec<Influence>, Vec<Behind>), Error> {
        let (outputs, kind, boosted) = (scene.run.outputs.view(), predictor.kind, &predictor.recipe.boosted);
        let mut sample = thinned(&scene.nodes, EXPLAINED.0);
        let (typical, mean) =
            (sample.len(), ndarray::Array1::from(column_means(rows_of(outputs, &sample).view())));
        // A fair sample would hold hardly any member of a rare class.
        let distance =
            |node: u32| outputs.row(node as usize).iter().zip(&mean).map(|(a, b)| (a - b).abs()).sum::<f32>();
        let mut others = Vec::from_iter(
            scene
                .nodes
                .iter()
                .filter(|node| sample.binary_search(node).is_err())
                .map(|&node| (distance(node), node)),
        );
        nettention_nearest::keep_first(&mut others, EXPLAINED.1, |a, b| {
            b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
        });
        sample.extend(others.iter().map(|other| other.1));

        let Draft { readable, descriptions, behind } = Draft::of(scene, predictor, &options.label, &sample);
        let rows = readable.rows(scene, predictor, &readable.own_values(scene), &sample);
        let answers =
            Known { kind, nodes: (0..sample.len() as u32).collect(), truth: rows_of(outputs, &sample) };
        let (rate, deepest, trees) = EXPLAINING_TREES;
        let rounds = Some((trees / boosted.len().max(1)).clamp(10, trees / 4));
        let growth = Growth { deepest, rounds, column_share: 1.0, smallest_leaf: 3.0, ..Growth::default() };
        let boosting = Boosting { rate, most_trees: usize::MAX, seed: options.seed, growth };
        let fit = |with_lookalikes: bool| {
            let read = (0..readable.width()).filter(|&item| with_lookalikes || !readable.is_lookalikes(item));
            let columns = Vec::from_iter(read.map(|column| (column, 1.0)));
            boosting.fit_rows(rows.view(), &columns, boosted, &answers, &answers.select(&[]), watch)
        };
        // Lookalikes mix all columns, and would take the credit of the one that makes them alike.
        let mut forest = fit(false)?;
        let squares = |gaps: Array2<f32>| gaps.iter().map(|&gap| f64::from(gap).powi(2)).sum::<f64>();
        let missed = squares(&answers.truth - &forest.guess(kind, rows.view()));
        let has_lookalikes = (0..readable.width()).any(|item| readable.is_lookalikes(item));
        if has_lookalikes && missed > MOST_MISSED * squares(&answers.truth - &mean) {
            forest = fit(true)?;
        }

        let (topics, usual_rows) = (
            Vec::from_iter(descriptions.iter().map(|item| item.topic.clone())),
            rows.slice(s![..typical, ..]),
        );
        let (means, usual) =
            (forest.branch_means(usual_rows).into(), column_means(forest.guess(kind, usual_rows).view()));
        let this =
            Self { readable, forest, means, usual, explainer: Explainer::new(descriptions, usual_rows) };
        let reasons = this.influences(scene, predictor, rows.view(), &sample, typical);
        let least = reasons.first().map_or(0.0, |first| MATTERS * first.effect);
        let matters =
            |topic: &String| reasons.iter().any(|reason| reason.topic == *topic && reason.effect >= least);
        let behind =
            topics.iter().zip(behind).filter(|pair| matters(pair.0)).filter_map(|pair| pair.1).collect();
        Ok((this, reasons, behind))
    }

    /// Each topic with the class on which it has the largest effect. For a rare class the unusual rows count too.
    fn influences(
        &self,
        scene: &Scene,
        predictor: &Predictor,
        rows: ArrayView2<f32>,
        nodes: &[u32],
        typical: usize,
    ) -> Vec<Influence> {
        let mut chosen = thinned(&Vec::from_iter(0..typical as u32), EXPLAINED.0 / 3);
        if predictor.assessment.score.of_rare_class().is_some() {
            chosen.extend(typical as u32..nodes.len() as u32);
        }
        let (rows, nodes, mut all) =
            (rows_of(rows, &chosen), nettention_split::pick(nodes, &chosen), Vec::new());
        for output in scene.commonest(predictor, TOLD_CLASSES) {
            let (mut parts, _) =
                self.parts(scene, predictor, rows.view(), &nodes, &vec![output; nodes.len()]);
            parts.slice_mut(s![.., -1]).fill(0.0);
            all.extend(self.explainer.influences(rows.view(), parts.view()).into_iter().map(
                |mut influence| {
                    predictor
                        .names
                        .get(output)
                        .into_iter()
                        .for_each(|name| influence.direction.insert_str(0, &format!("p({name}) ")));
                    influence
                },
            ));
        }
        all.sort_by(|a, b| b.effect.total_cmp(&a.effect));
        let mut seen = std::collections::HashSet::new();
        all.retain(|influence| seen.insert(influence.topic.clone()));
        all
    }

    /// Each item's effect on each node's answer for one output, and those answers. The last effect is the rest.
    fn parts(
        &self,
        scene: &Scene,
        predictor: &Predictor,
        rows: ArrayView2<f32>,
        nodes: &[u32],
        outputs: &[usize],
    ) -> (Array2<f64>, Vec<f64>) {
        let (kind, mut answers) = (predictor.kind, Vec::new());
        let scale = |output: f32| {
            if kind == TargetKind::Number { predictor.unit.number(output) } else { output.into() }
        };
        let (mut all, repeated) = (
            self.forest.contributions(self.means.view(), rows, outputs).mapv(f64::from),
            self.forest.guess(kind, rows),
        );
        for (row, mut parts) in all.rows_mut().into_iter().enumerate() {
            let (usual, near) = (self.usual[outputs[row]], repeated[[row, outputs[row]]]);
            settle(kind, parts.view_mut(), usual.into(), near.into());
            let (answer, last) = (scene.run.outputs[[nodes[row] as usize, outputs[row]]], parts.len() - 1);
            let end = if (answer - usual).abs() > 1e-6 { answer } else { usual + 1e-4 };
            parts *= (scale(end) - scale(usual)) / (f64::from(end) - f64::from(usual));
            let explained = parts.sum();
            parts[last] += scale(answer) - scale(usual) - explained;
            answers.push(scale(answer));
        }
        (all, answers)
    }

    /// Adds to the guesses the reasons and the account that the options ask for.
    pub fn explain(
        &self,
        scene: &Scene,
        predictor: &Predictor,
        target: &Target,
        options: &Options,
        guesses: &mut Guesses,
        watch: &Watch,
    ) -> Result<(), Error> {
        if !options.why && options.of.is_none() {
            return Ok(());
        }
        let (width, outputs) = (self.readable.width(), scene.run.known.outputs());
        let is_sound = self.readable.fits(scene)
            && self.forest.fits(width, outputs)
            && self.means.dim() == self.forest.branches();
        if !is_sound || self.usual.len() != outputs || width == 0 {
            return Err(Error::Damaged);
        }
        let (own, rare) = (
            self.readable.own_values(scene),
            predictor.assessment.score.rare.is_some().then(|| scene.commonest(predictor, 1)),
        );
        let output = |&node: &u32| {
            let given = target
                .labels_of(node as usize)
                .and_then(|labels| labels.first())
                .map(|&label| label as usize);
            let told = rare.iter().flatten().copied().chain(given.filter(|&label| label < outputs)).next();
            told.unwrap_or_else(|| largest(scene.run.outputs.row(node as usize)))
        };
        let explained = |nodes: &[u32]| {
            let rows = self.readable.rows(scene, predictor, &own, nodes);
            let (parts, answers) =
                self.parts(scene, predictor, rows.view(), nodes, &Vec::from_iter(nodes.iter().map(output)));
            (rows, parts, answers)
        };
        if let Some(node) = options.of.filter(|&node| (node as usize) < own.nrows()) {
            let (rows, parts, answers) = explained(&[node]);
            let mut account = self.explainer.account(rows.row(0), parts.row(0), answers[0], usize::MAX);
            account
                .reasons
                .iter_mut()
                .filter(|reason| reason.topic == REST)
                .for_each(|reason| reason.fact = REST.into());
            account.reasons.sort_by_key(|reason| reason.topic == REST);
            guesses.account = Some(account);
        }
        if options.why {
            watch.stage("explaining", scene.nodes.len().div_ceil(BLOCK))?;
            guesses.reasons = vec![Vec::new(); own.nrows()];
            for nodes in scene.nodes.chunks(BLOCK) {
                let (rows, mut parts, answers) = explained(nodes);
                parts.slice_mut(s![.., -1]).fill(0.0);
                let reasons = self.explainer.main_reasons(rows.view(), parts.view(), &answers);
                nodes
                    .iter()
                    .zip(reasons)
                    .for_each(|(&node, reasons)| guesses.reasons[node as usize] = reasons);
                watch.step()?;
            }
        }
        Ok(())
    }
}
