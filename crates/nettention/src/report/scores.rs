//! The method's scores beside those of the untrained reference.

use nettention_report::Report;

use crate::{Embedder, Error, Scores};

const REFERENCE: &str = "smoothed";

/// Adds `own` and the scores that `score` gives the reference. What cannot be scored becomes a note.
pub fn add(
    page: &mut Report,
    embedder: &Embedder,
    own: Result<Scores, Error>,
    score: impl FnOnce(&Embedder) -> Result<Scores, Error>,
) -> Result<(), Error> {
    let Some(own) = add_method(page, &embedder.method, own)? else { return Ok(()) };
    if !own.classification.is_empty() {
        page.add_score_note(
            "A classifier learns from the given share of the labels and is scored on the rest.",
        );
    }
    if own.links.is_some_and(|links| !links.inflated) {
        page.add_score_note("Links are a fifth of the edges, which a second training did not see.");
    }
    if embedder.method != REFERENCE {
        let reference = Embedder::new(REFERENCE).dim(embedder.dim).seed(embedder.seed);
        if add_method(page, REFERENCE, score(&reference))?.is_some() {
            page.add_score_note(format!(
                "{REFERENCE} averages attributes over neighbours, without training."
            ));
        }
    }
    own.notes.into_iter().for_each(|note| page.add_score_note(note));
    Ok(())
}

fn add_method(
    page: &mut Report,
    method: &str,
    scores: Result<Scores, Error>,
) -> Result<Option<Scores>, Error> {
    let scores = match scores {
        Ok(scores) => scores,
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(reason) => {
            page.add_score_note(format!("{method}: {reason}"));
            return Ok(None);
        }
    };
    for f1 in &scores.classification {
        page.add_score(method, format!("Micro-F1, {:.0}% labelled", 100.0 * f1.share), f1.micro_f1);
    }
    for f1 in &scores.classification {
        page.add_score(method, format!("Macro-F1, {:.0}% labelled", 100.0 * f1.share), f1.macro_f1);
    }
    if let Some(nmi) = scores.nmi {
        page.add_score(method, "Clusters, NMI", nmi);
    }
    if let Some(links) = scores.links {
        let mark = if links.inflated { " (inflated)" } else { "" };
        page.add_score(method, format!("Links, AUC{mark}"), links.auc);
        page.add_score(method, format!("Links, AP{mark}"), links.ap);
    }
    Ok(Some(scores))
}
