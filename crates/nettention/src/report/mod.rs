//! One HTML page about a network and its vectors.

mod columns;
mod scores;
mod tables;

use std::sync::OnceLock;

use nettention_models::{Event, Observer};
use nettention_report::{Map, Report};

use crate::evaluate::evaluate_fitted;
use crate::training::tell;
use crate::{Embedder, Error, Model, Network, Training, Vectors, evaluate_vectors, with_threads};

/// What a report holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The heading of the page.
    pub title: String,
    /// Whether to score the vectors beside those of `smoothed`, which takes longer than the rest.
    pub scores: bool,
}

impl ReportOptions {
    /// A report with scores.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), scores: true }
    }
}

/// Trains the method and returns a page that needs no network: a map of the nodes, scores, losses, attention and
/// what was read. The map shows table columns if [`ReadOptions::keep_table`](crate::ReadOptions) kept them.
pub fn report(
    network: &Network,
    embedder: &Embedder,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    with_threads(embedder.threads, || {
        let fitted = embedder.fit_with(network, observer, None)?;
        let mut page =
            page(network, &fitted.vectors, &fitted.training, fitted.model.as_ref(), options, observer)?;
        if options.scores {
            let own = evaluate_fitted(network, embedder, Some(fitted.vectors.values()), observer);
            scores::add(&mut page, embedder, own, |reference| crate::evaluate(network, reference, observer))?;
        }
        Ok(page.to_html())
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
    let mut page = page(network, &vectors, training, Some(model), options, observer)?;
    if options.scores {
        let score = |vectors: &Vectors| evaluate_vectors(network, vectors, training.seed, observer);
        let reference = |reference: &Embedder| score(&reference.fit_with(network, observer, None)?.vectors);
        scores::add(&mut page, &model.embedder(), score(&vectors), reference)?;
    }
    Ok(page.to_html())
}

/// Everything but the scores.
fn page(
    network: &Network,
    vectors: &Vectors,
    training: &Training,
    model: Option<&Model>,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<Report, Error> {
    let mut map = lay_out(network, vectors, training.seed, observer)?;
    let left_out = columns::add(&mut map, network);
    let subtitle =
        format!("{}, {} numbers a node, seed {}", training.method, vectors.values().ncols(), training.seed);
    let mut page = Report::new(&options.title, subtitle, map);
    for curve in &training.losses {
        let is_ambiguous = training.losses.iter().any(|other| other.stage != curve.stage);
        let name = if is_ambiguous { format!("{}: {}", curve.stage, curve.name) } else { curve.name.clone() };
        page.add_curve(name, curve.steps.iter().copied().zip(curve.values.iter().copied()));
    }
    let attention = model.map(|model| model.attention(network)).transpose()?.flatten();
    if let Some(attention) = attention.filter(|attention| attention.nrows() > 1) {
        let fields = network.graph().attributes().fields().iter().map(|field| field.name.clone());
        page.set_attention(fields.collect(), attention.view());
    }
    tables::add(&mut page, network.summary(), training, left_out);
    Ok(page)
}

fn lay_out(
    network: &Network,
    vectors: &Vectors,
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
    let map = Map::new(network.graph(), vectors.values(), seed, progress)?;
    stop.into_inner().map_or(Ok(map), Err)
}
