//! Scoring a method, or vectors from anywhere, on a network.

use ndarray::{ArrayView2, Axis};
use nettention_eval::{MAX_CLASSES, MAX_SCORED, SHARES, Similarity};
use nettention_graph::{EdgeSplit, Graph, Vectors};
use nettention_models::{Event, Observer};
use serde::Serialize;

use crate::training::tell;
use crate::{Embedder, Error, Network, with_threads};

/// The share of the edges that link prediction holds out.
const HELD_OUT: f64 = 0.2;

/// How good some vectors are. What the network does not allow is empty, and a note says why.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// Node classification, training on 10, 30 and 50% of the labelled nodes.
    pub classification: Vec<ClassificationScore>,
    /// The normalised mutual information between k-means clusters and the labels.
    pub nmi: Option<f64>,
    /// Link prediction.
    pub links: Option<LinkScore>,
    /// What a reader of the scores must know.
    pub notes: Vec<String>,
}

/// One-vs-rest logistic regression on unit rows, as the mean of ten random splits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassificationScore {
    /// The share of the labelled nodes that it trained on.
    pub share: f64,
    /// F1 over all test nodes.
    pub micro_f1: f64,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
}

/// How well the distance of unit rows ranks a fifth of the edges above as many non-edges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkScore {
    /// The area under the ROC curve.
    pub auc: f64,
    /// Average precision.
    pub ap: f64,
    /// Whether the vectors may have been trained on the edges that they are tested on.
    pub inflated: bool,
}

/// Scores a method. It is fitted on the whole graph to predict labels, if there are any, and again from nothing
/// without a fifth of the edges to predict those. Its seed also draws the splits.
pub fn evaluate(
    network: &Network,
    embedder: &Embedder,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    evaluate_fitted(network, embedder, None, observer)
}

/// [`evaluate`], sparing the first fit if the vectors of the `whole` graph are at hand.
pub(crate) fn evaluate_fitted(
    network: &Network,
    embedder: &Embedder,
    whole: Option<ArrayView2<f32>>,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    embedder.checked_settings()?;
    with_threads(embedder.threads, || {
        let (graph, seed) = (network.graph(), embedder.seed);
        let mut scores = Scores::default();
        let classes = network.classes();
        let (classes, split) = scores.plan(graph, classes.as_deref(), seed)?;
        match (classes, whole) {
            (Some(classes), Some(whole)) => scores.add_labels(whole, classes, seed, observer)?,
            (Some(classes), None) => {
                scores.add_labels(embedder.fit_graph(graph, observer)?.view(), classes, seed, observer)?;
            }
            (None, _) => {}
        }
        if let Some(split) = split {
            let note = format!("training {} without a fifth of the edges, to predict them", embedder.method);
            tell(observer, Event::Note(&note))?;
            scores.add_links(embedder.fit_graph(&split.train, observer)?.view(), &split, false)?;
        }
        Ok(scores)
    })?
}

/// Scores ready-made vectors, matched to nodes by id. Nodes without a vector are left out, if they are under half.
///
/// The link scores are inflated, since such vectors saw every edge.
pub fn evaluate_vectors(
    network: &Network,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    let ids = network.graph().ids();
    let matched = |node| Some((node, vectors.ids().index(ids.name(node))? as usize));
    let (nodes, rows): (Vec<u32>, Vec<usize>) = (0..ids.len() as u32).filter_map(matched).unzip();
    let mut scores = Scores::default();
    let mut graph = network.graph().clone();
    if let Some(missing) = ids.iter().find(|id| vectors.ids().index(id).is_none()) {
        if 2 * nodes.len() < ids.len() {
            return Err(Error::Unmatched { matched: nodes.len(), nodes: ids.len(), missing: missing.into() });
        }
        let count = ids.len() - nodes.len();
        scores
            .notes
            .push(format!("no vector for {count} of the nodes, such as {missing:?}: they are left out"));
        graph = graph.subgraph(&nodes)?;
    }
    let reordered = (*vectors.ids() != *graph.ids()).then(|| vectors.values().select(Axis(0), &rows));
    let values = reordered.as_ref().map_or(vectors.values(), |values| values.view());
    let classes =
        network.classes().map(|all| nodes.iter().map(|&node| all[node as usize]).collect::<Vec<_>>());
    let (classes, split) = scores.plan(&graph, classes.as_deref(), seed)?;
    if let Some(classes) = classes {
        scores.add_labels(values, classes, seed, observer)?;
    }
    if let Some(split) = split {
        scores.add_links(values, &split, true)?;
        let warning =
            "link AUC and AP are inflated: ready-made vectors saw every edge, the tested ones included";
        scores.notes.push(warning.into());
    }
    Ok(scores)
}

type Classes<'a> = &'a [Option<usize>];

impl Scores {
    /// Finds out before any training what can be scored, and notes what cannot.
    fn plan<'a>(
        &mut self,
        graph: &Graph,
        classes: Option<Classes<'a>>,
        seed: u64,
    ) -> Result<(Option<Classes<'a>>, Option<EdgeSplit>), Error> {
        let classes = usable(classes)
            .map_err(|reason| self.notes.push(format!("no classification or clustering: {reason}")))
            .ok();
        let split = graph
            .split_edges(HELD_OUT, seed)
            .map_err(|reason| self.notes.push(format!("no link prediction: {reason}")))
            .ok();
        if classes.is_none() && split.is_none() {
            return Err(Error::NothingToScore(self.notes.join("; ")));
        }
        Ok((classes, split))
    }

    fn add_labels(
        &mut self,
        vectors: ArrayView2<f32>,
        classes: Classes,
        seed: u64,
        observer: Option<&dyn Observer>,
    ) -> Result<(), Error> {
        tell(observer, Event::Stage { name: "scoring", steps: SHARES.len() + 1 })?;
        for share in SHARES {
            let f1 = nettention_eval::classification(vectors, classes, share, seed)?;
            self.classification.push(ClassificationScore { share, micro_f1: f1.micro, macro_f1: f1.macro_ });
            tell(observer, Event::Step { done: self.classification.len(), losses: &[] })?;
        }
        match nettention_eval::clustering(vectors, classes, seed) {
            Ok(nmi) => self.nmi = Some(nmi),
            Err(reason) => self.notes.push(format!("no clustering: {reason}")),
        }
        if classes.iter().flatten().count() > MAX_SCORED {
            self.notes
                .push(format!("classification and clustering use a sample of {MAX_SCORED} labelled nodes"));
        }
        Ok(())
    }

    fn add_links(
        &mut self,
        vectors: ArrayView2<f32>,
        split: &EdgeSplit,
        inflated: bool,
    ) -> Result<(), Error> {
        let ranking = nettention_eval::link_prediction(
            vectors,
            &split.positives,
            &split.negatives,
            Similarity::Distance,
        )?;
        self.links = Some(LinkScore { auc: ranking.auc, ap: ranking.ap, inflated });
        Ok(())
    }
}

fn usable(classes: Option<Classes<'_>>) -> Result<Classes<'_>, String> {
    let classes = classes.ok_or("the nodes have no label; name a column with --label")?;
    match classes.iter().flatten().collect::<std::collections::HashSet<_>>().len() {
        0 | 1 => Err("the label has fewer than two different values".into()),
        2..=MAX_CLASSES => Ok(classes),
        count => Err(format!("the label has {count} different values, and the limit is {MAX_CLASSES}")),
    }
}
