//! Scoring a method, or vectors from anywhere, on a network.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use ndarray::{ArrayView2, Axis};
use nettention_encoding::notes::{Choice, Message};
use nettention_eval::{MAX_CLASSES, MAX_SCORED, SHARES, Similarity, TRIALS};
use nettention_graph::{EdgeSplit, Graph, Vectors};
use nettention_models::{Event, Observer};

use crate::training::tell;
use crate::{Chance, ClassificationScore, Embedder, Error, LinkScore, Network, Scores, with_threads};

/// The share of the edges that link prediction holds out.
const HELD_OUT: f64 = 0.2;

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
        let classes = labels_of(network, 0..graph.node_count() as u32);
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
            scores.add_links(
                embedder.fit_graph(&split.train, observer)?.view(),
                graph,
                &split,
                seed,
                false,
            )?;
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
        scores.note(Message::new(format_args!(
            "no vector for {count} of the nodes, such as {missing:?}: they are left out"
        )));
        graph = graph.subgraph(&nodes)?;
    }
    let reordered = (*vectors.ids() != *graph.ids()).then(|| vectors.values().select(Axis(0), &rows));
    let values = reordered.as_ref().map_or(vectors.values(), |values| values.view());
    let classes = labels_of(network, nodes.into_iter());
    let (classes, split) = scores.plan(&graph, classes.as_deref(), seed)?;
    if let Some(classes) = classes {
        scores.add_labels(values, classes, seed, observer)?;
    }
    if let Some(split) = split {
        scores.add_links(values, &graph, &split, seed, true)?;
        let warning = "link scores are inflated: ready-made vectors saw every edge, the tested ones included";
        scores.note(Message::new(warning));
    }
    Ok(scores)
}

/// Each node's labels: none, one or several.
type Classes<'a> = &'a [Vec<usize>];

fn labels_of(network: &Network, nodes: impl Iterator<Item = u32>) -> Option<Vec<Vec<usize>>> {
    let labels = network.labels()?;
    Some(nodes.map(|node| labels.of(node).iter().map(|&class| class as usize).collect()).collect())
}

impl Scores {
    /// Finds out before any training what can be scored, and notes what cannot.
    fn plan<'a>(
        &mut self,
        graph: &Graph,
        classes: Option<Classes<'a>>,
        seed: u64,
    ) -> Result<(Option<Classes<'a>>, Option<EdgeSplit>), Error> {
        let classes = usable(classes)
            .map_err(|reason| self.note(reason.after("no classification or clustering: ")))
            .ok();
        let split = graph
            .split_edges(HELD_OUT, seed)
            .map_err(|reason| self.note(Message::new(reason).after("no link prediction: ")))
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
        let single = classes.iter().all(|labels| labels.len() <= 1);
        let single = single.then(|| Vec::from_iter(classes.iter().map(|labels| labels.first().copied())));
        let go_on = begin(observer, "scoring the labels", SHARES.len() * TRIALS)?;
        for share in SHARES {
            let f1 = match &single {
                Some(single) => nettention_eval::classification_while(vectors, single, share, seed, &go_on)?,
                None => nettention_eval::tagging_while(vectors, classes, share, seed, &go_on)?,
            };
            let f1 = f1.ok_or(Error::Interrupted)?;
            self.classification.push(ClassificationScore { share, micro_f1: f1.micro, macro_f1: f1.macro_ });
        }
        let mut nmi = None;
        if let Some(single) = &single {
            match nettention_eval::clustering_while(vectors, single, seed, &begin(observer, "clustering", 0)?)
            {
                Ok(found) => {
                    self.nmi = Some(found.ok_or(Error::Interrupted)?);
                    nmi = Some(nettention_eval::chance_nmi(single, seed)?);
                }
                Err(reason) => self.note(Message::new(reason).after("no clustering: ")),
            }
        } else {
            self.note(Message::new("no clustering: some nodes have several labels"));
        }
        let commonest = nettention_eval::commonest_f1(classes);
        self.chance = commonest.map(|f1| Chance { micro_f1: f1.micro, macro_f1: f1.macro_, nmi });
        if classes.iter().filter(|labels| !labels.is_empty()).count() > MAX_SCORED {
            self.note(Message::new(format_args!(
                "classification and clustering use a sample of {MAX_SCORED} labelled nodes"
            )));
        }
        Ok(())
    }

    fn add_links(
        &mut self,
        vectors: ArrayView2<f32>,
        whole: &Graph,
        split: &EdgeSplit,
        seed: u64,
        inflated: bool,
    ) -> Result<(), Error> {
        let against = |non_edges: &[_]| {
            nettention_eval::link_prediction(vectors, &split.positives, non_edges, Similarity::Distance)
        };
        let kind = |node: u32| whole.kinds().map_or(0, |kinds| kinds.of_nodes()[node as usize]);
        let matched =
            nettention_eval::matched_non_edges(&split.positives, |a, b| whole.has_edge(a, b), kind, seed);
        let matched_auc =
            (!matched.is_empty()).then(|| against(&matched)).transpose()?.map(|ranking| ranking.auc);
        let (ranking, held_out) = (against(&split.negatives)?, split.positives.len());
        self.links = Some(LinkScore { auc: ranking.auc, ap: ranking.ap, matched_auc, held_out, inflated });
        Ok(())
    }
}

/// Announces a stage, and gives what counts its steps from any thread.
fn begin<'a>(
    observer: Option<&'a dyn Observer>,
    name: &str,
    steps: usize,
) -> Result<impl Fn() -> ControlFlow<()> + Sync + use<'a>, Error> {
    tell(observer, Event::Stage { name, steps })?;
    let done = Mutex::new(0);
    Ok(move || {
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        observer.map_or(ControlFlow::Continue(()), |observer| {
            observer.observe(Event::Step { done: *done, losses: &[] })
        })
    })
}

fn usable(classes: Option<Classes<'_>>) -> Result<Classes<'_>, Message> {
    let unlabelled =
        || Message::new("the nodes have no label").advise([Choice::Any("label")], "names a column");
    let classes = classes.ok_or_else(unlabelled)?;
    match classes.iter().flatten().collect::<std::collections::HashSet<_>>().len() {
        0 | 1 => Err(Message::new("the label has fewer than two different values")),
        2..=MAX_CLASSES => Ok(classes),
        count => Err(Message::new(format_args!(
            "the label has {count} different values, and the limit is {MAX_CLASSES}"
        ))),
    }
}
