//! Fits a cell's method and scores it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ndarray::{ArrayView2, Axis, s};
use nettention_eval::{
    Classifier, SHARES, Similarity, TRIALS, classification, commonest_f1, link_prediction, matched_non_edges,
    metrics,
};
use nettention_graph::{EdgeSplit, Graph, Pair};
use nettention_models::{Event, Fitted, Run};
use nettention_random::stream;
use rand::seq::SliceRandom;

use super::cell::{Cell, F1_SCORES, MATCHED_AUC, Missing, Outcome, Task, XGBOOST};
use super::data::LabelledGraph;
use super::one_view::OneView;
use super::supervised;
use crate::python::Python;

const EPOCHS_BETWEEN_SNAPSHOTS: usize = 5;
const LINE_EVERY: Duration = Duration::from_secs(5);

/// Measures cells that differ at most in the star of their method's name, the plain method first.
pub struct Measurer<'a> {
    labelled: &'a LabelledGraph,
    python: &'a Python,
    /// The last fit and its seconds.
    last: Option<(Fitted, f64)>,
}

type Score<'a> = &'a (dyn Fn(ArrayView2<f32>) -> Result<f64, nettention_eval::Error> + Sync);

impl<'a> Measurer<'a> {
    pub fn new(labelled: &'a LabelledGraph, python: &'a Python) -> Self {
        Self { labelled, python, last: None }
    }

    pub fn measure(&mut self, cell: &Cell) -> Result<Outcome> {
        let graph = &self.labelled.graph;
        match cell.experiment.task {
            Task::Count => Ok(counts(self.labelled)),
            Task::Classify if cell.experiment.method == XGBOOST => {
                supervised::boosted_classes(self.labelled, cell.seed, self.python)
            }
            Task::Classify => {
                let (_, outcome) = self.fit(cell, graph, None)?;
                self.classify_last(cell.seed, outcome)
            }
            Task::Links { held_out_percent, every } => {
                self.links(cell, f64::from(held_out_percent) / 100.0, every)
            }
            Task::Sweep { held_out_percent } => self.links(cell, f64::from(held_out_percent) / 100.0, None),
            Task::AvgaeLinks => self.avgae_links(cell),
            Task::Unlinked { every } => self.unlinked(cell, every),
            Task::NewNodes => self.new_nodes(cell),
            Task::OneView(missing) => self.one_view(cell, missing),
            Task::Command(_) => bail!("`cargo xtask tasks` runs the command line"),
        }
    }

    /// Adds the F1 scores of the last fit's vectors to `outcome`.
    pub fn classify_last(&self, seed: u64, outcome: Outcome) -> Result<Outcome> {
        let mut scores = Vec::new();
        for share in SHARES {
            let f1 = classification(self.last_vectors()?, &self.labelled.labels, share, seed)?;
            scores.extend([f1.micro, f1.macro_]);
        }
        Ok(outcome.with(F1_SCORES.into_iter().zip(scores)))
    }

    fn last_vectors(&self) -> Result<ArrayView2<'_, f32>> {
        Ok(self.last.as_ref().context("the method gives no vectors here")?.0.vectors.view())
    }

    fn links(&mut self, cell: &Cell, held_out: f64, every: Option<usize>) -> Result<Outcome> {
        let graph = &self.labelled.graph;
        let EdgeSplit { train, positives, negatives, .. } = &graph.split_edges(held_out, cell.seed)?;
        let kind = |node: u32| graph.kinds().map_or(0, |kinds| kinds.of_nodes()[node as usize]);
        let matched = matched_non_edges(positives, |a, b| graph.has_edge(a, b), kind, cell.seed);
        let queries = [&positives[..], negatives, &matched].concat();
        let of_scores = |scores: Vec<f64>| {
            let (edges, rest) = scores.split_at(positives.len());
            let (random, matched) = rest.split_at(negatives.len());
            ([random, matched].map(|non_edges| metrics::ranking(edges, non_edges)), Outcome::default())
        };
        let ([random, matched], outcome) = match cell.experiment.method.as_str() {
            XGBOOST => of_scores(supervised::boosted_links(train, &queries, cell.seed, self.python)?),
            "attributes" => of_scores(supervised::logistic_links(train, &queries, cell.seed)?),
            _ => {
                let rank = |vectors: ArrayView2<f32>, non_edges: &[Pair]| {
                    link_prediction(vectors, positives, non_edges, Similarity::Distance)
                };
                let auc: Score = &|vectors| Ok(rank(vectors, negatives)?.auc);
                let (fitted, outcome) = self.fit(cell, train, every.map(|every| (every, auc)))?;
                ([negatives, &matched].map(|non_edges| rank(fitted.vectors.view(), non_edges)), outcome)
            }
        };
        let random = random?;
        // The ends of a star's edges cannot be paired anew.
        let matched = matched.ok().map(|matched| (MATCHED_AUC, matched.auc));
        Ok(outcome.with([("AUC", random.auc), ("AP", random.ap)]).with(matched))
    }

    fn avgae_links(&mut self, cell: &Cell) -> Result<Outcome> {
        let split = self.labelled.graph.split_edges(0.15, cell.seed)?;
        let third = split.positives.len() / 3;
        let (edges, non_edges) = (split.positives.split_at(third), split.negatives.split_at(third));
        let validation_ap: Score =
            &|vectors| Ok(link_prediction(vectors, edges.0, non_edges.0, Similarity::InnerProduct)?.ap);
        let (fitted, outcome) =
            self.fit(cell, &split.train, Some((EPOCHS_BETWEEN_SNAPSHOTS, validation_ap)))?;
        let test = link_prediction(fitted.vectors.view(), edges.1, non_edges.1, Similarity::InnerProduct)?;
        Ok(outcome.with([("AUC", test.auc), ("AP", test.ap)]))
    }

    /// Trains the classifier on a tenth of all nodes, and tests it on the other nodes that have no edge.
    fn unlinked(&mut self, cell: &Cell, every: Option<usize>) -> Result<Outcome> {
        let graph = &self.labelled.graph;
        let outcome = self.links(cell, 0.2, every)?;
        let vectors = self.last_vectors()?;
        let mut total = 0.0;
        for trial in 0..TRIALS {
            let mut order: Vec<usize> = (0..graph.node_count()).collect();
            order.shuffle(&mut stream(cell.seed, "unlinked split", trial as u64));
            let (train, rest) = order.split_at(order.len() / 10);
            let test: Vec<usize> =
                rest.iter().copied().filter(|&node| graph.degree(node as u32) == 0).collect();
            let rows = |nodes| vectors.select(Axis(0), nodes);
            total += self.accuracy(train, rows(train).view(), &test, rows(&test).view())?;
        }
        Ok(outcome.with([("Micro-F1", total / TRIALS as f64)]))
    }

    fn new_nodes(&mut self, cell: &Cell) -> Result<Outcome> {
        let graph = &self.labelled.graph;
        let nodes: Vec<usize> = (0..graph.node_count()).collect();
        let (old, new) = nodes.split_at(nodes.len() * 4 / 5);
        let (fitted, outcome) =
            self.fit(cell, &graph.subgraph(&(0..old.len() as u32).collect::<Vec<_>>())?, None)?;
        let all = fitted.model.context("the method cannot place new nodes")?.apply(graph, None)?;
        let accuracy = self.accuracy(old, fitted.vectors.view(), new, all.slice(s![old.len().., ..]))?;
        Ok(outcome.with([("Accuracy", accuracy)]))
    }

    fn one_view(&mut self, cell: &Cell, missing: Missing) -> Result<Outcome> {
        let view = OneView::draw(&self.labelled.graph, missing, cell.seed)?;
        let (vectors, outcome) = if missing == Missing::EdgesOfNewNodes {
            let (fitted, outcome) = self.fit(cell, &view.without_stripped()?, None)?;
            (fitted.model.context("the method cannot place new nodes")?.apply(&view.graph, None)?, outcome)
        } else {
            self.fit(cell, &view.graph, None).map(|(fitted, outcome)| (fitted.vectors, outcome))?
        };
        let (train, test) = (view.training_nodes(), &view.stripped);
        let [known, unknown] = [train, test].map(|nodes| vectors.select(Axis(0), nodes));
        Ok(outcome.with([("Accuracy", self.accuracy(train, known.view(), test, unknown.view())?)]))
    }

    fn accuracy(
        &self,
        train: &[usize],
        known: ArrayView2<f32>,
        test: &[usize],
        unknown: ArrayView2<f32>,
    ) -> Result<f64> {
        let labels = |nodes: &[usize]| -> Result<Vec<usize>> {
            nodes.iter().map(|&node| self.labelled.labels[node].context("a node has no label")).collect()
        };
        let guesses = Classifier::fit(known, &labels(train)?)?.predict(unknown)?;
        Ok(metrics::f1(&labels(test)?, &guesses)?.micro)
    }

    /// `watch` scores the vectors every so many steps.
    fn fit(
        &mut self,
        cell: &Cell,
        graph: &Graph,
        watch: Option<(usize, Score)>,
    ) -> Result<(Fitted, Outcome)> {
        let curve = Mutex::new(Vec::new());
        let said = Mutex::new((Instant::now(), String::new(), 0));
        let observer = |event: Event| {
            show_progress(event, &mut said.lock().expect("no holder panics"));
            if let (Event::Snapshot { done, vectors }, Some((_, score))) = (event, watch) {
                curve.lock().expect("no holder panics").push(score(vectors).map(|score| (done, score)));
            }
            ControlFlow::Continue(())
        };
        let mut run = Run::new(cell.experiment.dim, cell.seed);
        run.observer = Some(&observer);
        run.snapshot_every = watch.map(|(every, _)| every);
        let start = Instant::now();
        let (fitted, earlier) = match self.last.take().filter(|_| cell.experiment.method.ends_with('*')) {
            Some((plain, seconds)) => {
                (Fitted::new(nettention_models::append_attributes(plain.vectors.view(), graph)?), seconds)
            }
            None => (
                nettention_models::method(&cell.experiment.method, &cell.experiment.settings)?
                    .fit(graph, &run)?,
                0.0,
            ),
        };
        let seconds = earlier + start.elapsed().as_secs_f64();
        self.last = Some((fitted.clone(), seconds));
        let curve = curve.into_inner()?.into_iter().collect::<Result<_, _>>()?;
        let choices = fitted.choices.clone();
        Ok((fitted, Outcome { curve, seconds: Some(seconds), choices, ..Outcome::default() }))
    }
}

/// A line now and then. It keeps the time of the last one, and the stage with its steps.
fn show_progress(event: Event, (last, stage, all): &mut (Instant, String, usize)) {
    match event {
        Event::Stage { name, steps } => (*stage, *all) = (name.into(), steps),
        Event::Step { done, losses } if last.elapsed() >= LINE_EVERY => {
            let losses = String::from_iter(losses.iter().map(|(name, loss)| format!(", {name} {loss:.3}")));
            eprintln!(
                "  {stage}: {done}{}{losses}",
                if *all > 0 { format!("/{all}") } else { String::new() }
            );
            *last = Instant::now();
        }
        _ => {}
    }
}

fn counts(LabelledGraph { graph, labels }: &LabelledGraph) -> Outcome {
    let classes = labels.iter().flatten().collect::<BTreeSet<_>>().len();
    let commonest = commonest_f1(&Vec::from_iter(labels.iter().map(Option::as_slice)));
    let counts = [graph.node_count(), graph.edge_count(), graph.attributes().matrix().cols(), classes];
    let names = ["Nodes", "Edges", "Attributes", "Classes"];
    Outcome::default()
        .with(names.into_iter().zip(counts.map(|count| count as f64)))
        .with(commonest.into_iter().flat_map(|f1| [("Micro-F1", f1.micro), ("Macro-F1", f1.macro_)]))
}

#[cfg(test)]
mod tests {
    use nettention_graph::GraphBuilder;

    use super::*;
    use crate::cells::cell::Experiment;
    use crate::cells::data::Data;

    #[test]
    fn disjoint_pairs_flatter_the_auc_but_not_the_matched_one() {
        let mut builder = GraphBuilder::new();
        for pair in 0..1000 {
            let [a, b] = ["a", "b"].map(|end| builder.node(&format!("{end}{pair}")));
            builder.edge(a, b, 1.0).unwrap();
        }
        let pairs = LabelledGraph { graph: builder.build().0, labels: Vec::new() };
        let (method, settings) = ("nettention".into(), Default::default());
        let experiment = Experiment { data: Data::Crossed, method, settings, dim: 8, task: Task::LINKS };
        let scores =
            Measurer::new(&pairs, &Python::default()).measure(&Cell { experiment, seed: 0 }).unwrap().scores;
        assert!(scores["AUC"] > 0.8 && (scores[MATCHED_AUC] - 0.5).abs() < 0.08, "{scores:?}");
    }
}
