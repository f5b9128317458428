//! A label column with its blanks filled in.

use std::collections::BTreeMap;

use ndarray::{Array2, ArrayView1, ArrayViewMut1, s};
use nettention_events::notes::Wording;

use crate::{
    Account, Answering, Assessment, Estimate, Guesses, Influence, LearnerScore, Reason, Score, Target,
    TargetKind, Warning, joined,
};

/// One row for each node of the labelled kind, in the network's order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The name of the column.
    pub label: String,
    /// What it holds.
    pub kind: TargetKind,
    /// Its classes or tags: those that were learned, then any that only this network has.
    pub names: Vec<String>,
    /// The node of each row.
    pub nodes: Vec<u32>,
    /// Whether the row's label was blank.
    pub guessed: Vec<bool>,
    /// Each row's class or tags, as positions in `names`; no rows for a number.
    pub labels: Vec<Vec<usize>>,
    /// `[rows, names]`. A known label has the probability 1.
    pub probabilities: Array2<f32>,
    /// For a number, each row's, with its 80% interval. A known number is both ends of its own.
    pub numbers: Vec<Estimate>,
    /// For each known label, how wrong it looks, from 0 to 1.
    pub doubts: Vec<Option<f32>>,
    /// The score, the reasons and the warnings from when the column was learned.
    pub assessment: Assessment,
    /// Each row's main reasons, if they were asked for. Their effects are on the number, on the probability of the
    /// rarer of two classes, or on that of the row's own class or first tag.
    pub reasons: Vec<Vec<Reason>>,
    /// The whole account of the one answer that it was asked for.
    pub account: Option<Account>,
    /// Why the assessment's score does not hold for these rows, if it does not.
    pub outdated: Option<String>,
    /// How many of the names were learned.
    learned: usize,
    /// By row, what was guessed with a known label hidden, where that differs.
    likelier: BTreeMap<usize, String>,
    /// What no guess is rounded out of.
    range: std::ops::RangeInclusive<f64>,
}

/// What a run has to say beside its rows, as one JSON object.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Summary<'a> {
    label: &'a str,
    kind: TargetKind,
    /// The number of rows whose label was blank.
    pub guessed: usize,
    score: Option<&'a Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outdated: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'a crate::Check>,
    answering: Answering,
    learners: &'a [LearnerScore],
    reasons: &'a [Influence],
    warnings: &'a [Warning],
    #[serde(skip_serializing_if = "Option::is_none")]
    account: Option<&'a Account>,
}

impl Prediction {
    /// What `nettention predict --json` prints. It has no scores that do not hold for these rows.
    pub fn summary(&self) -> Summary<'_> {
        let Assessment { answering, learners, reasons, warnings, .. } = &self.assessment;
        Summary {
            label: &self.label,
            kind: self.kind,
            guessed: self.guessed.iter().filter(|&&guessed| guessed).count(),
            score: self.score(),
            outdated: self.outdated.as_deref(),
            check: self.assessment.check.as_ref(),
            answering: *answering,
            learners: if self.outdated.is_none() { learners } else { &[] },
            reasons,
            warnings,
            account: self.account.as_ref(),
        }
    }

    /// `guesses` may lack the last of the target's names, which were never learned.
    pub fn new(
        label: &str,
        target: &Target,
        nodes: Vec<u32>,
        guesses: &Guesses,
        assessment: &Assessment,
    ) -> Self {
        let mut prediction = Self {
            label: label.into(),
            kind: target.kind(),
            names: target.names().to_vec(),
            guessed: Vec::new(),
            labels: Vec::new(),
            probabilities: Array2::zeros((nodes.len(), target.names().len())),
            numbers: Vec::new(),
            doubts: Vec::new(),
            assessment: assessment.clone(),
            reasons: nodes.iter().filter_map(|&node| guesses.reasons.get(node as usize).cloned()).collect(),
            account: guesses.account.clone(),
            outdated: guesses.outdated.clone(),
            learned: guesses.probabilities.ncols(),
            likelier: BTreeMap::new(),
            range: guesses.range.clone(),
            nodes: Vec::new(),
        };
        nodes.into_iter().for_each(|node| prediction.push(node as usize, target, guesses));
        prediction
    }

    fn push(&mut self, node: usize, target: &Target, guesses: &Guesses) {
        let (row, is_known) = (self.nodes.len(), target.is_known(node));
        let (mut doubt, mut likelier) = (guesses.doubts[node], None);
        if let Some(&(mut estimate)) = guesses.numbers.get(node) {
            if let Some(number) = target.number_of(node) {
                likelier =
                    (number < estimate.low || number > estimate.high).then(|| self.rounded(estimate.value));
                (estimate.value, estimate.low, estimate.high) = (number, number, number);
            }
            self.numbers.push(estimate);
        } else {
            let probabilities = guesses.probabilities.row(node);
            self.probabilities.slice_mut(s![row, ..probabilities.len()]).assign(&probabilities);
            let (labels, guess) =
                (settle(target, node, self.probabilities.row_mut(row)), self.kind.chosen(probabilities));
            if labels.iter().any(|&label| label >= probabilities.len()) {
                doubt = Some(1.0);
            }
            likelier = (labels != guess).then(|| joined(&self.names, guess));
            self.labels.push(labels);
        }
        self.likelier.extend(likelier.map(|text| (row, text)));
        self.nodes.push(node as u32);
        self.guessed.push(!is_known);
        self.doubts.push(doubt);
    }

    /// A row's label as text. Tags are joined by `|`, and a guessed number is rounded far below its likely error.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn cell(&self, row: usize) -> String {
        match self.kind {
            TargetKind::Number => self.spelled(row, self.numbers[row].value),
            _ => joined(&self.names, self.labels[row].iter().copied()),
        }
    }

    /// The probability that a row's class, or its whole set of tags, is right; none for a number.
    pub fn probability(&self, row: usize) -> Option<f32> {
        Some(certainty(self.kind, self.labels.get(row)?, self.probabilities.row(row)))
    }

    /// What was guessed for a row with its known label hidden, if that is another label, or a number whose
    /// interval misses the known one.
    pub fn likelier(&self, row: usize) -> Option<String> {
        self.likelier.get(&row).cloned()
    }

    /// What a user should be warned of, in sentences: the assessment's warnings, and rows with no blank, with no
    /// label, or with labels that were never learned.
    pub fn cautions(&self, wording: Wording) -> Vec<String> {
        let mut cautions =
            Vec::from_iter(self.assessment.warnings.iter().map(|warning| warning.message().worded(wording)));
        cautions.extend(
            self.outdated.iter().map(|cause| format!("the predictor's score does not hold here: {cause}")),
        );
        let noun = if self.assessment.check.is_some() { "row" } else { "node" };
        if !self.guessed.contains(&true) {
            cautions.push(format!("every {noun} has a label already; only empty cells are filled in"));
        } else if !self.guessed.contains(&false) {
            cautions.push(format!(
                "no {noun} has a known {:?}, so the guesses lack nearby labels and may be worse than the score says",
                self.label
            ));
        }
        if let Some(new @ [first, ..]) = self.names.get(self.learned..) {
            let count = new.len();
            cautions.push(format!("labels that the predictor never learned are kept and never guessed: {count}, such as {first:?}"));
        }
        cautions
    }

    /// The score, unless it does not hold for these rows.
    pub fn score(&self) -> Option<&Score> {
        self.outdated.is_none().then_some(&self.assessment.score)
    }

    /// One of a row's numbers as text: [`Self::rounded`] if it is a guess.
    pub fn spelled(&self, row: usize, number: f64) -> String {
        if self.guessed[row] { self.rounded(number) } else { number.to_string() }
    }

    /// To the fourth digit of the mean error, or of a small number on a logarithmic scale.
    pub fn rounded(&self, number: f64) -> String {
        let Score { mean_error, log_r2, .. } = self.assessment.score;
        let error = mean_error.map(|error| if log_r2.is_some() { error.min(number.abs()) } else { error });
        let rounded = error
            .filter(|error| error.is_normal())
            .map(|error| format!("{number:.*}", (3.0 - error.log10().floor()) as usize));
        let is_within = |text: &String| {
            text.parse().is_ok_and(|rounded| self.range.contains(&rounded) || !self.range.contains(&number))
        };
        rounded.filter(is_within).unwrap_or_else(|| number.to_string())
    }
}

/// A node's labels: the known ones, which then get the probability 1 and the others 0, or else the guess.
pub fn settle(target: &Target, node: usize, mut probabilities: ArrayViewMut1<f32>) -> Vec<usize> {
    let Some(known) = target.labels_of(node) else { return target.kind().chosen(probabilities.view()) };
    probabilities.fill(0.0);
    known.iter().for_each(|&label| probabilities[label as usize] = 1.0);
    known.iter().map(|&label| label as usize).collect()
}

/// The probability that a cell of `labels` is right: for tags, that all are there and no other, if each is
/// independent of the rest.
pub fn certainty(kind: TargetKind, labels: &[usize], probabilities: ArrayView1<f32>) -> f32 {
    let factor = |(label, &probability): (usize, &f32)| match labels.contains(&label) {
        true => probability,
        false if kind == TargetKind::Tags => 1.0 - probability,
        false => 1.0,
    };
    probabilities.iter().enumerate().map(factor).product()
}
