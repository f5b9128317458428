//! The whole protocol on one graph.

use std::ops::ControlFlow;

use ndarray::{ArrayView2, Axis, CowArray, Ix2};
use nettention_events::notes::{Choice, Message};
use nettention_events::{Interrupted, Observer, Watch};
use nettention_graph::{EdgeSplit, Graph, Vectors};

use crate::clustering::clustering_while;
use crate::error::one_label_a_row;
use crate::protocol::classification_while;
use crate::{
    Chance, ClassificationScore, Error, LinkScore, MAX_CLASSES, MAX_SCORED, SHARES, Scores, Similarity,
    TRIALS, chance_nmi, commonest_f1, link_prediction, matched_non_edges, tagging_while,
};

/// The share of the edges that link prediction holds out.
const HELD_OUT: f64 = 0.2;

/// Each node's labels: none, one or several.
type Classes<'a> = &'a [Vec<usize>];

/// Scores a way to `embed` a graph. That is given the whole graph and `true` if there are labels to predict, and the
/// graph without a fifth of its edges and `false` to predict those. `seed` draws the splits.
///
/// ```
/// let (graph, communities) = nettention_graph::generate::Planted::default().generate(0);
/// let labels = Vec::from_iter(communities.into_iter().map(|community| vec![community]));
/// let attributes = |graph: &nettention_graph::Graph, _| Ok(graph.attributes().matrix().to_dense().into());
/// let scores = nettention_eval::evaluate::<nettention_eval::Error>(&graph, Some(&labels), 0, None, attributes)?;
/// assert!(scores.classification[2].micro_f1 > scores.chance.unwrap().micro_f1);
/// # Ok::<(), nettention_eval::Error>(())
/// ```
///
/// # Errors
/// Those of `embed`; [`Error::NothingToScore`], before it is called; [`Error::Labels`] or [`Error::NotFinite`] for
/// unfit labels or vectors; and [`Error::Interrupted`].
pub fn evaluate<'v, E: From<Error>>(
    graph: &Graph,
    labels: Option<&[Vec<usize>]>,
    seed: u64,
    observer: Option<&dyn Observer>,
    mut embed: impl FnMut(&Graph, bool) -> Result<CowArray<'v, f32, Ix2>, E>,
) -> Result<Scores, E> {
    let mut scores = Scores::default();
    let (classes, split) = scores.plan(graph, labels, seed)?;
    if let Some(classes) = classes {
        scores.add_labels(embed(graph, true)?.view(), classes, seed, &Watch::new(observer))?;
    }
    if let Some(split) = split {
        scores.add_links(embed(&split.train, false)?.view(), graph, &split, seed)?;
    }
    Ok(scores)
}

/// [`evaluate`] for ready-made vectors, matched to nodes by id. Nodes without a vector are left out. The link scores
/// are marked as inflated, since such vectors saw every edge.
///
/// # Errors
/// Also [`Error::Unmatched`], if most nodes have no vector.
pub fn evaluate_vectors(
    graph: &Graph,
    labels: Option<&[Vec<usize>]>,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    let ids = graph.ids();
    one_label_a_row(labels.map_or(ids.len(), <[_]>::len), ids.len())?;
    let matched = |node| Some((node, vectors.ids().index(ids.name(node))? as usize));
    let (nodes, rows): (Vec<u32>, Vec<usize>) = (0..ids.len() as u32).filter_map(matched).unzip();
    let missing = ids.iter().find(|id| vectors.ids().index(id).is_none());
    let graph = match missing {
        Some(missing) if 2 * nodes.len() < ids.len() => {
            return Err(Error::Unmatched { matched: nodes.len(), nodes: ids.len(), missing: missing.into() });
        }
        Some(_) => &graph.subgraph(&nodes).expect("the nodes are distinct"),
        None => graph,
    };
    let reordered = (vectors.ids() != graph.ids()).then(|| vectors.values().select(Axis(0), &rows));
    let values = reordered.as_ref().map_or(vectors.values(), |values| values.view());
    let labels = labels.map(|labels| Vec::from_iter(nodes.iter().map(|&node| labels[node as usize].clone())));
    let mut scores = evaluate::<Error>(graph, labels.as_deref(), seed, observer, |_, _| Ok(values.into()))?;
    if let Some(missing) = missing {
        let count = ids.len() - nodes.len();
        scores.note(Message::new(format_args!(
            "no vector for {count} of the nodes, such as {missing:?}: they are left out"
        )));
    }
    if let Some(links) = &mut scores.links {
        links.inflated = true;
        let warning = "link scores are inflated: ready-made vectors saw every edge, the tested ones included";
        scores.note(Message::new(warning));
    }
    Ok(scores)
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
        watch: &Watch,
    ) -> Result<(), Error> {
        let single = classes.iter().all(|labels| labels.len() <= 1);
        let single = single.then(|| Vec::from_iter(classes.iter().map(|labels| labels.first().copied())));
        let go_on = || watch.step().map_or(ControlFlow::Break(()), ControlFlow::Continue);
        watch.stage("scoring the labels", SHARES.len() * TRIALS)?;
        for share in SHARES {
            let f1 = match &single {
                Some(single) => classification_while(vectors, single, share, seed, &go_on)?,
                None => tagging_while(vectors, classes, share, seed, &go_on)?,
            };
            let f1 = f1.ok_or(Interrupted)?;
            self.classification.push(ClassificationScore { share, micro_f1: f1.micro, macro_f1: f1.macro_ });
        }
        let mut nmi = None;
        if let Some(single) = &single {
            watch.stage("clustering", 0)?;
            match clustering_while(vectors, single, seed, &go_on) {
                Ok(found) => {
                    self.nmi = Some(found.ok_or(Interrupted)?);
                    nmi = Some(chance_nmi(single, seed)?);
                }
                Err(reason) => self.note(Message::new(reason).after("no clustering: ")),
            }
        } else {
            self.note(Message::new("no clustering: some nodes have several labels"));
        }
        let commonest = commonest_f1(classes);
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
    ) -> Result<(), Error> {
        let against =
            |non_edges: &[_]| link_prediction(vectors, &split.positives, non_edges, Similarity::Distance);
        let kind = |node: u32| whole.kinds().map_or(0, |kinds| kinds.of_nodes()[node as usize]);
        let matched = matched_non_edges(&split.positives, |a, b| whole.has_edge(a, b), kind, seed);
        let matched_auc =
            (!matched.is_empty()).then(|| against(&matched)).transpose()?.map(|ranking| ranking.auc);
        let (ranking, held_out) = (against(&split.negatives)?, split.positives.len());
        self.links =
            Some(LinkScore { auc: ranking.auc, ap: ranking.ap, matched_auc, held_out, inflated: false });
        Ok(())
    }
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
