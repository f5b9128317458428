//! One HTML page about a network and its vectors.

mod columns;
mod groups;
mod label;
mod reading;
mod scores;
mod suggestions;
mod training;
mod words;

use std::sync::OnceLock;

use nettention_models::{Event, Observer};
use nettention_report::{Map, Report};

use crate::evaluate::evaluate_fitted;
use crate::training::tell;
use crate::{
    ClusterOptions, Embedder, Error, Model, Network, NodeNames, Training, Vectors, clusters_vectors,
    evaluate_vectors, with_threads,
};
use label::LabelStudy;

/// What a report holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The heading of the page.
    pub title: String,
    /// Whether to score the vectors beside those of `smoothed`, and to learn what predicts the label. That takes
    /// longer than the rest.
    pub scores: bool,
    /// What to call the nodes; by default [`Network::likely_names`], or else their ids.
    pub names: Option<NodeNames>,
}

impl ReportOptions {
    /// A report with scores.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), scores: true, names: None }
    }
}

/// Trains the method and returns a page that needs no network: a summary, a map of the nodes, their groups, scores
/// and what was read. The map shows table columns if [`ReadOptions::keep_table`](crate::ReadOptions) kept them.
pub fn report(
    network: &Network,
    embedder: &Embedder,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    with_threads(embedder.threads, || {
        let fitted = embedder.fit_with(network, observer, None)?;
        let add_scores = |page: &mut Report, with_classes| {
            let own = |network: &Network| {
                evaluate_fitted(network, embedder, Some(fitted.vectors.values()), observer)
            };
            let score =
                |network: &Network, reference: &Embedder| crate::evaluate(network, reference, observer);
            scores::add(page, network, with_classes, embedder, own, score)
        };
        page(network, &fitted.vectors, &fitted.training, fitted.model.as_ref(), options, observer, add_scores)
    })?
}

/// [`report`] on a saved model, which is not trained again. Its link scores are therefore marked as inflated.
pub fn report_model(
    network: &Network,
    model: &Model,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    let (vectors, training) = (model.apply(network, observer)?, model.training());
    let add_scores = |page: &mut Report, with_classes| {
        let own = |network: &Network| evaluate_vectors(network, &vectors, training.seed, observer);
        let score = |network: &Network, reference: &Embedder| {
            evaluate_vectors(
                network,
                &reference.fit_with(network, observer, None)?.vectors,
                training.seed,
                observer,
            )
        };
        scores::add(page, network, with_classes, &model.embedder(), own, score)
    };
    page(network, &vectors, training, Some(model), options, observer, add_scores)
}

/// `add_scores` is told whether the label has classes that are worth scoring.
fn page(
    network: &Network,
    vectors: &Vectors,
    training: &Training,
    model: Option<&Model>,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
    add_scores: impl FnOnce(&mut Report, bool) -> Result<(), Error>,
) -> Result<String, Error> {
    let (seed, names) = (training.seed, options.names.clone().or_else(|| network.likely_names()));
    let naming = ClusterOptions { count: None, names };
    let found = clusters_vectors(network, vectors, &naming, seed, observer)?;
    let study = LabelStudy::of(network, vectors, options.scores, seed, observer)?;

    let typical = found.clusters.iter().flat_map(|cluster| cluster.typical.iter().copied());
    let featured: Vec<u32> =
        typical.chain(study.iter().flat_map(LabelStudy::doubts).map(|doubt| doubt.0)).collect();
    let mut map = lay_out(network, vectors, &featured, seed, observer)?;
    study.iter().for_each(|study| study.colour(&mut map));
    if found.clusters.len() > 1 {
        map.add_groups(&found);
    }
    let left_out = columns::add(&mut map, network, naming.names.as_ref());
    suggestions::add(&mut map, network, vectors, seed, observer)?;

    let subtitle = format!("{}, {} numbers a node, seed {seed}", training.method, vectors.values().ncols());
    let mut page = Report::new(&options.title, subtitle, map);
    reading::add(&mut page, network, left_out);
    groups::add(&mut page, &found);
    study.iter().for_each(|study| study.add(&mut page));
    if options.scores {
        add_scores(&mut page, study.as_ref().is_some_and(LabelStudy::has_classes_to_score))?;
    } else {
        page.add_finding(
            words::TRUST,
            "Scores were not asked for, so similar nodes and suggested links are untested.",
        );
    }
    study.iter().for_each(|study| study.add_checks(&mut page));
    reading::add_checks(&mut page, network);
    training::add(&mut page, network, training, model)?;
    Ok(page.to_html())
}

fn lay_out(
    network: &Network,
    vectors: &Vectors,
    featured: &[u32],
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Map, Error> {
    // t-SNE cannot be stopped halfway, so a request to stop waits for its end.
    let stop = OnceLock::new();
    let progress = |done, steps| {
        let stage = Event::Stage { name: "drawing the map", steps };
        if let Err(error) = tell(observer, if done == 0 { stage } else { Event::Step { done, losses: &[] } })
        {
            let _ = stop.set(error);
        }
    };
    let map = Map::including(network.graph(), vectors.values(), featured, seed, progress)?;
    stop.into_inner().map_or(Ok(map), Err)
}
