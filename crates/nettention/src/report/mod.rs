//! One HTML page about a network and its vectors.

mod answers;
mod links;
mod suggestions;

use std::sync::OnceLock;

use nettention_clusters::lasting_kinds;
use nettention_io::Table;
use nettention_models::{Event, Observer};
use nettention_report::{List, MOST_NODES, Map, Report, Similarity, doubted};

use crate::links::RankWith;
use crate::target::kind_of;
use crate::training::tell;
use crate::{
    ClusterOptions, Clusters, Embedder, Error, Model, Network, NodeNames, PredictOptions, Prediction,
    Training, Vectors, clusters_vectors, predict_vectors, with_threads,
};
pub use answers::{report_clusters, report_forecast, report_prediction, report_rows};
pub use links::report_links;

/// The method that every other stands beside.
const BASELINE: &str = "smoothed";
/// A score from fewer cases is mostly luck.
const FEWEST_LABELS: usize = 50;
const FEWEST_EDGES: usize = 150;
/// The kinds of node that are grouped.
const MOST_KINDS: usize = 4;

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
    /// Columns of [`Network::edge_rows`] to show beside each link, as the weight always is.
    pub edge_columns: Vec<String>,
}

impl ReportOptions {
    /// A report with scores.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), scores: true, names: None, edge_columns: Vec::new() }
    }

    /// Calls the nodes by `column`, even if it was ignored or dropped; or else shows that column of the edges.
    ///
    /// # Errors
    /// If there is no such column.
    pub fn show(&mut self, network: &Network, column: &str) -> Result<(), Error> {
        let (loaded, has) = (&network.loaded, |table: &Table| table.position(column).is_some());
        match has(&loaded.edge_rows.columns) && !has(&loaded.table) && !has(&loaded.ignored) {
            true => self.edge_columns.push(column.into()),
            false => self.names = Some(network.names(column)?),
        }
        Ok(())
    }

    fn names_in(&self, network: &Network) -> Option<NodeNames> {
        self.names.clone().or_else(|| network.likely_names())
    }
}

/// Trains the method and returns a page that needs no network: a summary, a map of the nodes, their groups, guesses
/// for blank labels, scores and what was read. The map shows table columns if
/// [`ReadOptions::keep_table`](crate::ReadOptions) kept them.
///
/// ```no_run
/// use nettention::{Embedder, Network, ReportOptions};
///
/// let network = Network::load("cora", &Default::default())?;
/// let page = nettention::report(&network, &Embedder::default(), &ReportOptions::new("Cora"), None)?;
/// std::fs::write("cora.html", page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the method cannot be fitted, or the observer stops it. What cannot be scored is said on the page.
pub fn report(
    network: &Network,
    embedder: &Embedder,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    with_threads(embedder.threads, || {
        let fitted = embedder.fit_with(network, observer, None)?;
        let mut page = page(
            network,
            &fitted.vectors,
            &fitted.training,
            fitted.model.as_ref(),
            options.scores.then_some(embedder),
            options,
            observer,
        )?;
        match similarity(network, embedder, options, observer)? {
            Ok(own) if embedder.method == BASELINE => page.describe_similarity(&own, None),
            Ok(own) => {
                let baseline = Embedder::new(BASELINE).dim(embedder.dim).seed(embedder.seed);
                page.describe_similarity(
                    &own,
                    similarity(network, &baseline, options, observer)?.ok().as_ref(),
                );
            }
            Err(reason) => page.describe_untested(&reason),
        }
        Ok(page.to_html())
    })?
}

/// [`report`] on a saved model, which is not trained again. Its vectors get no score on links, which it may know.
///
/// # Errors
/// If the model cannot be applied to the network, or the observer stops it.
pub fn report_model(
    network: &Network,
    model: &Model,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<String, Error> {
    let mut page = page(
        network,
        &model.apply(network, observer)?,
        model.training(),
        Some(model),
        None,
        options,
        observer,
    )?;
    page.describe_untested("the saved model may know any link that could be hidden from it");
    Ok(page.to_html())
}

/// `method` is trained again for the suggestions, without the edges that their ranking learns from.
fn page(
    network: &Network,
    vectors: &Vectors,
    training: &Training,
    model: Option<&Model>,
    method: Option<&Embedder>,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<Report, Error> {
    let (graph, seed) = (network.graph(), training.seed);
    let names = options.names_in(network);
    let groups = groups(network, vectors, names.as_ref(), seed, observer)?;
    let labels = network.labels().filter(|_| options.scores);
    let learned = labels.map(|labels| match labels.classes.iter().flatten().count() {
        known if known < FEWEST_LABELS => {
            Ok(Err(format!("with {known} known, there are too few to test on")))
        }
        _ => unless_interrupted(predict_vectors(
            network,
            vectors.values(),
            &PredictOptions::default().quick(true).why(true).seed(seed),
            observer,
        )),
    });
    let learned: Option<Result<Prediction, String>> = learned.transpose()?;

    let typical = groups.iter().flat_map(|found| &found.clusters).flat_map(|cluster| &cluster.typical);
    let featured = Vec::from_iter(typical.copied().chain(learned.iter().flatten().flat_map(doubted)));
    let mut map = watched(observer, |progress| {
        Map::sampled(graph, vectors.values(), &featured, MOST_NODES, seed, progress)
    })?;
    network.labels().into_iter().for_each(|labels| map.add_labels(labels, kind_of(labels)));
    groups.iter().filter(|found| found.clusters.len() > 1).for_each(|found| map.add_groups(found));
    map.add_kinds(graph);
    add_columns(&mut map, network, options);
    let with = method.map_or(RankWith::Vectors { vectors, seed }, RankWith::Method);
    suggestions::add(&mut map, network, with, names.as_ref(), observer)?;

    let subtitle = format!("{}, {} numbers a node, seed {seed}", training.method, vectors.values().ncols());
    let mut page = Report::new(&options.title, subtitle, map);
    describe_reading(&mut page, network);
    page.describe_groups(&groups);
    match labels.zip(learned) {
        Some((_, Ok(found))) => {
            page.describe_prediction(&found, |list| identify(list, network, &found, names.as_ref()));
            page.describe_doubts(&found);
        }
        Some((labels, Err(reason))) => page.describe_unscored(&labels.name, &reason),
        None => {}
    }
    for curve in &training.losses {
        let is_ambiguous = training.losses.iter().any(|other| other.stage != curve.stage);
        let name = if is_ambiguous { format!("{}: {}", curve.stage, curve.name) } else { curve.name.clone() };
        page.add_curve(name, curve.steps.iter().copied().zip(curve.values.iter().copied()));
    }
    if let Some(attention) = model.map(|model| model.attention(network)).transpose()?.flatten() {
        let fields = graph.attributes().fields().iter().map(|field| field.name.clone());
        page.describe_attention(fields.collect(), attention.view());
    }
    page.describe_settings(&training.settings, &training.choices);
    Ok(page)
}

/// A guess's id and name.
fn identify(list: &mut List, network: &Network, found: &Prediction, names: Option<&NodeNames>) {
    list.add_names("id", |row| network.graph().given_id(found.nodes[row]));
    list.set_nodes(|row| found.nodes[row]);
    names.into_iter().for_each(|names| list.add_names(names.column(), |row| names.of(found.nodes[row])));
}

fn lasting(network: &Network) -> Vec<usize> {
    lasting_kinds(network.graph(), network.database().map(|opened| &opened.database))
}

/// A network's reading, and its tables if it is a database's.
fn describe_reading(page: &mut Report, network: &Network) {
    page.describe_reading(&network.loaded);
    network.database().into_iter().for_each(|opened| page.set_database(&opened.database, &[]));
}

/// Those of each kind of node.
fn groups(
    network: &Network,
    vectors: &Vectors,
    names: Option<&NodeNames>,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Vec<Clusters>, Error> {
    let all = network.graph().kinds().map_or(&[][..], |kinds| kinds.names());
    let kinds = lasting(network).into_iter().take(MOST_KINDS).map(|kind| Some(all[kind].clone()));
    let of_kind = |entity| {
        let options = ClusterOptions { count: None, entity, names: names.cloned() };
        clusters_vectors(network, vectors, &options, seed, observer)
    };
    kinds.chain(network.graph().kinds().is_none().then_some(None)).map(of_kind).collect()
}

/// The names, the columns that became attributes, the weights and what was asked for. Other columns may be private.
fn add_columns(map: &mut Map, network: &Network, options: &ReportOptions) {
    let names = options.names_in(network);
    names.iter().for_each(|names| map.add_names(names.column(), |node| names.of(node)));
    let is_plain = |name: &str| names.as_ref().is_none_or(|names| names.column() != name);
    map.add_columns(network.used_columns().filter(|column| is_plain(&column.name)), network.encoding());
    map.add_edge_columns(&network.loaded, &options.edge_columns);
}

/// The method's score on hidden edges, or why it has none.
fn similarity(
    network: &Network,
    embedder: &Embedder,
    options: &ReportOptions,
    observer: Option<&dyn Observer>,
) -> Result<Result<Similarity, String>, Error> {
    if !options.scores {
        return Ok(Err("scores were not asked for".into()));
    } else if network.graph().edge_count() < FEWEST_EDGES {
        return Ok(Err("there are too few links to test on".into()));
    }
    let scores = crate::evaluate(&Network::from_graph(network.graph().clone(), None)?, embedder, observer);
    Ok(unless_interrupted(scores)?.and_then(|scores| {
        let (links, method) = (scores.links.ok_or("no link could be hidden")?, embedder.method.clone());
        Ok(Similarity { method, auc: links.matched_auc.unwrap_or(links.auc), held_out: links.held_out })
    }))
}

/// Any other failure becomes words for the page.
fn unless_interrupted<T>(outcome: Result<T, Error>) -> Result<Result<T, String>, Error> {
    match outcome {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        outcome => Ok(outcome.map_err(|reason| reason.to_string())),
    }
}

fn watched(
    observer: Option<&dyn Observer>,
    lay_out: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> Result<Map, nettention_report::Error>,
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
    let map = lay_out(&progress)?;
    stop.into_inner().map_or(Ok(map), Err)
}
