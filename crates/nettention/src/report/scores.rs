//! The method's scores beside those of the untrained reference and of guessing, and what they mean.

use nettention_report::Report;

use super::words::{TRUST, counted, percent, sentence};
use crate::{Embedder, Error, LinkScore, Network, Scores};

const REFERENCE: &str = "smoothed";
/// A score from fewer cases is mostly luck. A tenth of the labels teach, and a fifth of the edges are tested.
pub const FEWEST_LABELS: usize = 50;
const FEWEST_EDGES: usize = 150;
/// What a coin gets on as many edges as non-edges.
const COIN: f64 = 0.5;

/// Adds the scores that `own` gives and that `score` gives the reference, where the network has enough cases.
/// `with_classes` tells whether the label's values are classes that are worth scoring.
pub fn add(
    page: &mut Report,
    network: &Network,
    with_classes: bool,
    embedder: &Embedder,
    own: impl FnOnce(&Network) -> Result<Scores, Error>,
    score: impl FnOnce(&Network, &Embedder) -> Result<Scores, Error>,
) -> Result<(), Error> {
    let edges = network.graph().edge_count();
    let with_links = edges >= FEWEST_EDGES;
    if !with_links {
        page.add_finding(
            TRUST,
            format!("With {}, there are too few to test on, so links get no score.", counted(edges, "link")),
        );
        if !with_classes {
            return Ok(());
        }
    }
    let unlabelled =
        (!with_classes).then(|| Network::from_graph(network.graph().clone(), None)).transpose()?;
    let network = unlabelled.as_ref().unwrap_or(network);
    let usable = |mut scores: Scores| {
        scores.links = scores.links.filter(|_| with_links);
        scores
    };
    let Some(own) = add_method(page, &embedder.method, own(network).map(usable))? else { return Ok(()) };
    if with_classes {
        explain_classes(page, &own);
    }
    own.links.into_iter().for_each(|links| explain_links(page, links));
    if embedder.method != REFERENCE {
        let reference = Embedder::new(REFERENCE).dim(embedder.dim).seed(embedder.seed);
        if add_method(page, REFERENCE, score(network, &reference).map(usable))?.is_some() {
            page.add_score_note(format!(
                "“{REFERENCE}” averages values over linked nodes, without training."
            ));
        }
    }
    measures(&own)
        .into_iter()
        .filter_map(|(name, _, chance)| Some((name, chance?)))
        .for_each(|(name, chance)| page.add_chance(name, chance));
    Ok(())
}

/// Each measure's name, its value, and what guessing gets.
fn measures(scores: &Scores) -> Vec<(String, f64, Option<f64>)> {
    let (mut all, chance) = (Vec::new(), scores.chance);
    let name = |measure, share| format!("{measure}, {} labelled", percent(share));
    let f1s = || scores.classification.iter();
    all.extend(f1s().map(|f1| (name("Micro-F1", f1.share), f1.micro_f1, chance.map(|it| it.micro_f1))));
    all.extend(f1s().map(|f1| (name("Macro-F1", f1.share), f1.macro_f1, chance.map(|it| it.macro_f1))));
    all.extend(scores.nmi.map(|nmi| ("Clusters, NMI".into(), nmi, chance.and_then(|it| it.nmi))));
    if let Some(links) = scores.links {
        let mark = if links.inflated { " (inflated)" } else { "" };
        for (name, value) in
            [("AUC", Some(links.auc)), ("matched AUC", links.matched_auc), ("AP", Some(links.ap))]
        {
            all.extend(value.map(|value| (format!("Links, {name}{mark}"), value, Some(COIN))));
        }
    }
    all
}

/// What cannot be scored becomes a note.
fn add_method(
    page: &mut Report,
    method: &str,
    scores: Result<Scores, Error>,
) -> Result<Option<Scores>, Error> {
    match scores {
        Ok(scores) => {
            measures(&scores).into_iter().for_each(|(name, value, _)| page.add_score(method, name, value));
            Ok(Some(scores))
        }
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(reason) => {
            page.add_score_note(format!("{method}: {reason}"));
            Ok(None)
        }
    }
}

fn explain_classes(page: &mut Report, scores: &Scores) {
    if let Some((most, chance)) = scores.classification.last().zip(scores.chance) {
        page.add_score_note(
            "A simple classifier learns the label from the vectors of some nodes, and is tested on the rest. Micro-F1 \
             is the share that it gets right; Macro-F1 counts rare values as much as common ones. Guessing always \
             gives the commonest value. NMI is how well clusters agree with the label.",
        );
        // Within this, the classifier has learned little but which class is the commonest.
        if most.micro_f1 < chance.micro_f1 + 0.02 {
            let (own, chance) = (percent(most.micro_f1), percent(chance.micro_f1));
            page.add_finding(TRUST, format!(
                "The map says little about the label: from it alone {own} are guessed right, and always giving \
                 the commonest value gets {chance}."
            ));
        }
    }
    scores.notes.iter().for_each(|note| page.add_score_note(sentence(note)));
}

fn explain_links(page: &mut Report, LinkScore { auc, matched_auc, held_out, inflated, .. }: LinkScore) {
    let tested = counted(held_out, "link");
    let seen = if inflated {
        "that the saved model may have seen"
    } else {
        "that were hidden from a second training"
    };
    page.add_score_note(format!(
        "AUC is how often a link is ranked above a pair without one, on {tested} {seen}. Matched AUC takes those \
         pairs from the links' own ends, which is harder and fairer. AP weighs the top of the ranking most."
    ));
    let auc = matched_auc.unwrap_or(auc);
    let how = match auc {
        _ if inflated => "This figure flatters, as a saved model is tested on links that it may know",
        0.85.. => "Similar nodes are a good guide to links",
        0.6.. => "Similar nodes are a rough guide to links",
        _ => "Similar nodes are no guide to links",
    };
    let right = percent(auc);
    page.add_finding(
        TRUST,
        format!("{how}: a true link is told from a false one {right} of the time, where a coin gets 50%."),
    );
}
