//! Filling in the blanks of a label column with the linear learner alone.

use ndarray::{Array2, ArrayView2, Axis};
use nettention_models::{Event, Observer};
use nettention_predict::{Probe, ProbeScore, Target, TargetKind};

use crate::target::{certainty, joined, settle, target_of};
use crate::training::tell;
use crate::{Embedder, Error, Network, Vectors, with_threads};

/// A label for every node, in the network's order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The different labels that were known.
    pub names: Vec<String>,
    /// Each node's label, or the likeliest of its several, as a position in `names`.
    pub labels: Vec<usize>,
    /// All of each node's labels, if some known node has more than one. Each label was then learned apart.
    pub several: Option<Vec<Vec<usize>>>,
    /// Whether the node's label was blank.
    pub guessed: Vec<bool>,
    /// `[nodes, names]`, where each row sums to 1 unless there are `several`. A known label has the probability 1.
    pub probabilities: Array2<f32>,
    /// How well the known labels were guessed when they were hidden.
    pub score: ProbeScore,
}

impl Classification {
    /// A node's label, or its labels joined by `|`, and the probability that this is right.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn cell(&self, node: usize) -> (String, f32) {
        let (kind, labels) = match &self.several {
            Some(several) => (TargetKind::Tags, &several[node][..]),
            None => (TargetKind::Class, &self.labels[node..=node]),
        };
        (joined(&self.names, labels.iter().copied()), certainty(kind, labels, self.probabilities.row(node)))
    }
}

/// Embeds the network, without its labels, and guesses the blank ones from the known ones.
///
/// ```
/// use nettention::{Embedder, Network, ReadOptions, classify};
///
/// let cora = Network::load("cora", &ReadOptions::default())?;
/// let filled = classify(&cora, &Embedder::new("smoothed").dim(16), None)?;
/// assert!(filled.score.accuracy > filled.score.commonest);
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// [`Error::NoLabels`]; labels too few to learn from; and those of [`Embedder::fit_with`].
pub fn classify(
    network: &Network,
    embedder: &Embedder,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    let target = known_labels(network)?;
    with_threads(embedder.threads, || {
        let vectors = embedder.fit_graph(network.graph(), observer)?;
        fill(vectors.view(), &target, embedder.seed, observer)
    })?
}

/// [`classify`] from ready-made vectors, one for every node, matched by id. `seed` draws the folds.
///
/// The score is inflated if the labels were among the attributes of those vectors.
///
/// # Errors
/// [`Error::Unmatched`] if a node has no vector, and those of [`classify`].
pub fn classify_vectors(
    network: &Network,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    let (target, ids) = (known_labels(network)?, network.graph().ids());
    let rows: Vec<usize> = ids.iter().filter_map(|id| Some(vectors.ids().index(id)? as usize)).collect();
    if let Some(missing) = ids.iter().find(|id| vectors.ids().index(id).is_none()) {
        return Err(Error::Unmatched { matched: rows.len(), nodes: ids.len(), missing: missing.into() });
    }
    fill(vectors.values().select(Axis(0), &rows).view(), &target, seed, observer)
}

fn known_labels(network: &Network) -> Result<Target, Error> {
    let labels = network.labels().ok_or(Error::NoLabels)?;
    let kind = if labels.several.is_some() { TargetKind::Tags } else { TargetKind::Class };
    let target = target_of(labels, kind, &[])?;
    Probe::check(&target)?;
    Ok(target)
}

fn fill(
    vectors: ArrayView2<f32>,
    target: &Target,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    tell(observer, Event::Stage { name: "learning the labels", steps: 0 })?;
    let probe = Probe::fit(vectors, target, seed)?;
    let mut probabilities = probe.probabilities(vectors)?;
    let rows = probabilities.rows_mut().into_iter().enumerate();
    let several: Vec<Vec<usize>> = rows.map(|(node, row)| settle(target, node, row)).collect();
    Ok(Classification {
        names: target.names().to_vec(),
        labels: probabilities.rows().into_iter().map(|row| TargetKind::Class.chosen(row)[0]).collect(),
        guessed: (0..several.len()).map(|node| target.labels_of(node).is_none()).collect(),
        several: (target.kind() == TargetKind::Tags).then_some(several),
        probabilities,
        score: probe.score(),
    })
}
