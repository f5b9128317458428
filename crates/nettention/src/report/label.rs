//! What predicts the label, how well, and where it looks wrong.

use nettention_encoding::{DecimalMark, Number};
use nettention_models::Observer;
use nettention_predict::{Measure, Score};
use nettention_report::{Map, Report};

use super::scores::FEWEST_LABELS;
use super::words::{CHECKS, TRUST, counted, listed, percent, sentence};
use crate::target::{joined, kind_of};
use crate::{Error, Labels, Network, PredictOptions, Prediction, TargetKind, Vectors, predict_vectors};

/// From here on, a known label looks wrong.
const DOUBTFUL: f32 = 0.9;
const MOST_DOUBTS: usize = 100;
const MOST_REASONS: usize = 8;
/// A smaller fall in the score is noise.
const LEAST_FALL: f64 = 0.002;

pub struct LabelStudy<'a> {
    labels: &'a Labels,
    kind: TargetKind,
    /// If it was asked for: what was learned, or why nothing could be.
    learned: Option<Result<Prediction, String>>,
}

impl<'a> LabelStudy<'a> {
    /// `None` without a label.
    pub fn of(
        network: &'a Network,
        vectors: &Vectors,
        learns: bool,
        seed: u64,
        observer: Option<&dyn Observer>,
    ) -> Result<Option<Self>, Error> {
        let Some(labels) = network.labels() else { return Ok(None) };
        let (mut study, options) =
            (Self { labels, kind: kind_of(labels), learned: None }, PredictOptions::default());
        if learns && study.known() < FEWEST_LABELS {
            study.learned = Some(Err(format!("with {} known, there are too few to test on", study.known())));
        } else if learns {
            study.learned = Some(
                match predict_vectors(network, vectors.values(), &options.quick(true).seed(seed), observer) {
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    outcome => outcome.map_err(|reason| reason.to_string()),
                },
            );
        }
        Ok(Some(study))
    }

    fn known(&self) -> usize {
        self.labels.classes.iter().flatten().count()
    }

    fn prediction(&self) -> Option<&Prediction> {
        self.learned.as_ref()?.as_ref().ok()
    }

    pub fn has_classes_to_score(&self) -> bool {
        self.kind != TargetKind::Number && self.known() >= FEWEST_LABELS
    }

    /// The nodes whose label looks wrong, worst first, each with its label and a likelier one.
    pub fn doubts(&self) -> Vec<(u32, String, String)> {
        let Some(found) = self.prediction() else { return Vec::new() };
        let mut rows =
            Vec::from_iter((0..found.nodes.len()).filter(|&row| found.doubts[row] >= Some(DOUBTFUL)));
        rows.sort_by(|&a, &b| found.doubts[b].unwrap_or(0.0).total_cmp(&found.doubts[a].unwrap_or(0.0)));
        let doubt = |row: usize| Some((found.nodes[row], found.cell(row), found.likelier(row)?));
        rows.into_iter().filter_map(doubt).take(MOST_DOUBTS).collect()
    }

    pub fn colour(&self, map: &mut Map) {
        let Labels { name, names, .. } = self.labels;
        let cell = |node| joined(names, self.labels.of(node).iter().map(|&label| label as usize));
        if self.kind != TargetKind::Number {
            return map.add_categories(name, cell);
        }
        let mark = names.iter().find_map(|name| Number::parse(name)?.mark()).or(Some(DecimalMark::Point));
        map.add_scale(name, cell, |node| Number::parse(&cell(node))?.value(mark));
    }

    pub fn add(&self, page: &mut Report) {
        let name = &self.labels.name;
        let found = match &self.learned {
            Some(Ok(found)) => &found.assessment,
            Some(Err(reason)) => {
                return page.add_finding(TRUST, format!("“{name}” gets no score: {reason}."));
            }
            None => return,
        };
        page.add_finding(TRUST, in_words(name, &found.score));
        let reasons = found.reasons.iter().filter(|reason| reason.fall >= LEAST_FALL).take(MOST_REASONS);
        let reasons = Vec::from_iter(reasons.map(|reason| (reason.to_string(), reason.fall)));
        if !reasons.is_empty() {
            let first = listed(reasons.iter().take(2).map(|reason| reason.0.clone()), 2);
            page.add_finding(TRUST, format!("What tells most about it: {first}."));
            let note =
                format!("How far the {} falls when each is shuffled among the nodes.", found.score.measure);
            page.set_influences(name, reasons, note);
        }
        let note = "Each value was guessed while it was hidden. A rare case looks wrong too, so check before you change it.";
        Some(self.doubts())
            .filter(|doubts| !doubts.is_empty())
            .into_iter()
            .for_each(|doubts| page.set_doubts(name, doubts, note));
    }

    pub fn add_checks(&self, page: &mut Report) {
        let Some(found) = self.prediction() else { return };
        found.assessment.warnings.iter().for_each(|warning| page.add_finding(CHECKS, sentence(warning)));
        match self.doubts().len() {
            0 => {}
            count => {
                let (least, nodes) =
                    (if count == MOST_DOUBTS { "at least " } else { "" }, counted(count, "node"));
                page.add_finding(
                    CHECKS,
                    format!("“{}” looks wrong on {least}{nodes}, listed below.", found.label),
                );
            }
        }
    }
}

fn in_words(name: &str, score: &Score) -> String {
    let (right, usual) = match &score.rare {
        Some(rare) => (rare.accuracy, 1.0 - rare.share),
        None => (score.value, score.commonest),
    };
    let (right, usual) = (percent(right.max(0.0)), percent(usual.max(0.0)));
    let guessed = format!(
        "Where “{name}” was hidden, {right} were guessed right; always giving the commonest value gets {usual}."
    );
    match (score.measure, &score.rare) {
        (Measure::R2, _) => format!(
            "Where “{name}” was hidden, the guesses explained {right} of its variation; its mean explains none."
        ),
        (Measure::MicroF1, _) => format!(
            "Where “{name}” was hidden, the guessed tags agreed with the true ones to {right}; the commonest get {usual}."
        ),
        (_, Some(rare)) => {
            let (top, hits, share) = (rare.top, percent(rare.top_precision), percent(rare.share));
            format!(
                "{guessed} Of the {top} likeliest to be “{}”, {hits} are, against {share} of all.",
                rare.label
            )
        }
        _ => guessed,
    }
}
