//! Whether nodes that lie close on the map are the ones that are linked.

use super::TRUST;
use crate::Report;
use crate::words::{counted, percent};

/// What a coin gets on as many edges as non-edges.
const COIN: f64 = 0.5;
/// A smaller lead is noise.
const LEAST_LEAD: f64 = 0.005;

/// How well a method's vectors tell hidden edges from other pairs of the same ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Similarity {
    /// The method's name.
    pub method: String,
    /// The area under the ROC curve.
    pub auc: f64,
    /// The number of hidden edges.
    pub held_out: usize,
}

impl Report {
    /// Tells how good a guide the map is, beside a `baseline` that needs no training.
    pub fn describe_similarity(&mut self, own: &Similarity, baseline: Option<&Similarity>) {
        let how = match own.auc {
            0.85.. => "a good",
            0.6.. => "a rough",
            _ => "no",
        };
        self.add_finding(TRUST, format!(
            "Similar nodes are {how} guide to links: a true link is told from a false one {} of the time, where a coin gets 50%.",
            percent(own.auc)
        ));
        let row = "Links, AUC";
        [own].into_iter().chain(baseline).for_each(|score| self.add_score(&score.method, row, score.auc));
        self.add_chance(row, COIN);
        self.add_score_note(format!(
            "For links, AUC is how often one is ranked above a pair of the same ends without one, on {} that were hidden \
             from a second training.",
            counted(own.held_out, "link")
        ));
        let Some(Similarity { method, auc, .. }) = baseline else { return };
        self.add_score_note(format!("“{method}” averages values over linked nodes, without training."));
        if *auc > own.auc + LEAST_LEAD {
            self.add_finding(
                TRUST,
                format!(
                    "The method “{method}”, which needs no training, does better here: {}.",
                    percent(*auc)
                ),
            );
        }
    }

    /// Tells why the map has no such score. `reason` is a clause.
    pub fn describe_untested(&mut self, reason: &str) {
        self.add_finding(TRUST, format!("Whether similar nodes are a guide to links is untested: {reason}."));
    }
}
