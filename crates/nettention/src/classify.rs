//! Filling in the blanks of a label column.

use ndarray::{Array2, ArrayView2, Axis};
use nettention_analysis::{CrossValidation, LabelFiller};
use nettention_models::{Event, Observer};

use crate::training::tell;
use crate::{Embedder, Error, Network, Vectors, with_threads};

/// A label for every node, in the network's order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The different labels that were known.
    pub names: Vec<String>,
    /// Each node's label, as a position in `names`.
    pub labels: Vec<usize>,
    /// Whether the node's label was blank.
    pub guessed: Vec<bool>,
    /// `[nodes, names]`, where each row sums to 1. A known label has the probability 1.
    pub probabilities: Array2<f32>,
    /// How well the known labels were guessed when they were hidden.
    pub score: CrossValidation,
}

/// Embeds the network, without its labels, and guesses the blank ones from the known ones.
pub fn classify(
    network: &Network,
    embedder: &Embedder,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    let (names, known) = known_labels(network)?;
    with_threads(embedder.threads, || {
        let vectors = embedder.fit_graph(network.graph(), observer)?;
        fill(vectors.view(), names, &known, embedder.seed, observer)
    })?
}

/// [`classify`] from ready-made vectors, one for every node, matched by id. `seed` draws the folds.
///
/// The score is inflated if the labels were among the attributes of those vectors.
pub fn classify_vectors(
    network: &Network,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    let ((names, known), ids) = (known_labels(network)?, network.graph().ids());
    let rows: Vec<usize> = ids.iter().filter_map(|id| Some(vectors.ids().index(id)? as usize)).collect();
    if let Some(missing) = ids.iter().find(|id| vectors.ids().index(id).is_none()) {
        return Err(Error::Unmatched { matched: rows.len(), nodes: ids.len(), missing: missing.into() });
    }
    fill(vectors.values().select(Axis(0), &rows).view(), names, &known, seed, observer)
}

fn known_labels(network: &Network) -> Result<(&[String], Vec<Option<usize>>), Error> {
    let (labels, known) = network.labels().zip(network.classes()).ok_or(Error::NoLabels)?;
    LabelFiller::check(&known)?;
    Ok((&labels.names, known))
}

fn fill(
    vectors: ArrayView2<f32>,
    names: &[String],
    known: &[Option<usize>],
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Classification, Error> {
    tell(observer, Event::Stage { name: "learning the labels", steps: 0 })?;
    let filler = LabelFiller::fit(vectors, known, seed)?;
    let (classes, mut probabilities) = (filler.classes(), filler.probabilities(vectors)?);
    let mut labels = Vec::with_capacity(known.len());
    for (mut row, class) in probabilities.rows_mut().into_iter().zip(known) {
        if class.is_some() {
            row.iter_mut().zip(classes).for_each(|(value, &own)| *value = f32::from(Some(own) == *class));
        }
        labels.push((1..row.len()).fold(0, |best, at| if row[at] > row[best] { at } else { best }));
    }
    Ok(Classification {
        names: classes.iter().map(|&class| names[class].clone()).collect(),
        labels,
        guessed: known.iter().map(Option::is_none).collect(),
        probabilities,
        score: filler.score(),
    })
}
