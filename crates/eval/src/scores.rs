//! What `evaluate` measures.

use nettention_events::notes::{Message, Wording};
use serde::Serialize;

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
    /// What the labels' scores are without any vectors.
    pub chance: Option<Chance>,
    /// What a reader of the scores must know.
    pub notes: Vec<String>,
    #[serde(skip)]
    messages: Vec<Message>,
}

impl Scores {
    /// Spells the options in [`Self::notes`] for one front end.
    pub fn word_notes(&mut self, wording: Wording) {
        self.notes = self.messages.iter().map(|message| message.worded(wording)).collect();
    }

    pub(crate) fn note(&mut self, message: Message) {
        self.notes.push(message.to_string());
        self.messages.push(message);
    }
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

/// The scores of guesses that know nothing of the network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chance {
    /// The Micro-F1 of always guessing the commonest class.
    pub micro_f1: f64,
    /// The Macro-F1 of the same.
    pub macro_f1: f64,
    /// The NMI of random clusters of the classes' sizes.
    pub nmi: Option<f64>,
}

/// How well the distance of unit rows ranks a fifth of the edges above as many non-edges. Chance is a half.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkScore {
    /// The area under the ROC curve, against non-edges between any two nodes, as in the papers. Ends that lose their
    /// only edge are told from other nodes by that alone, which flatters a sparse graph.
    pub auc: f64,
    /// Average precision, against the same non-edges.
    pub ap: f64,
    /// The AUC against non-edges that pair the held-out edges' own ends anew; `None` if there is no such pair.
    pub matched_auc: Option<f64>,
    /// The number of edges that were held out.
    pub held_out: usize,
    /// Whether the vectors may have been trained on the edges that they are tested on.
    pub inflated: bool,
}
