//! What `predict` prints for a person.

use super::table::aligned;
use crate::{Prediction, TargetKind};
use nettention_predict::{Assessment, Score};

const MOST_REASONS: usize = 8;
/// A smaller fall would be printed as 0.
const LEAST_FALL: f64 = 0.0005;

pub fn describe(prediction: &Prediction) -> String {
    let Assessment { score, reasons, .. } = &prediction.assessment;
    let (folds, nodes, scores) = (score.folds, score.nodes, aligned(&score_rows(prediction)));
    let mut text = format!("On {nodes} known labels, each hidden in one of {folds} folds:\n{scores}");
    let reasons = reasons.iter().filter(|reason| reason.fall >= LEAST_FALL).take(MOST_REASONS);
    let reasons: Vec<_> = reasons.map(|reason| row(reason, reason.fall)).collect();
    if !reasons.is_empty() {
        text += &format!(
            "\nWhat matters, by the fall in the trees' {} without it:\n{}",
            score.measure,
            aligned(&reasons)
        );
    }
    text
}

fn row(name: impl std::fmt::Display, value: f64) -> Vec<String> {
    vec![format!("  {name}"), format!("{value:.3}")]
}

fn score_rows(prediction: &Prediction) -> Vec<Vec<String>> {
    let Score {
        measure,
        value,
        commonest,
        table_alone,
        ref rare,
        calibration_error,
        coverage,
        mean_error,
        ..
    } = prediction.assessment.score;
    let usual = if prediction.kind == TargetKind::Number { "the mean" } else { "the commonest label" };
    let mut rows = vec![row(measure, value)];
    rows.extend(
        table_alone.map(|value| row(format_args!("{measure} of the table alone, without edges"), value)),
    );
    rows.push(row(format_args!("{measure} of {usual}"), commonest));
    rows.extend(
        prediction.assessment.score.log_r2.map(|value| row("R² of the logarithm, which was learned", value)),
    );
    if let Some(rare) = rare {
        let beside = |name: String, value, (other, baseline): (&str, f64)| {
            [row(name, value), vec![format!("({baseline:.3} {other})")]].concat()
        };
        let chance = ("by chance", rare.share);
        rows.push(beside("accuracy".into(), rare.accuracy, ("for the commonest label", 1.0 - rare.share)));
        rows.push(beside(format!("average precision for {}", rare.label), rare.ap, chance));
        rows.push(beside(format!("precision of the top {}", rare.top), rare.top_precision, chance));
    }
    rows.extend(calibration_error.map(|error| row("mean error of the probabilities", error)));
    rows.extend(mean_error.map(|error| vec!["  mean absolute error".into(), prediction.rounded(error)]));
    rows.extend(coverage.map(|share| row("share within their 80% intervals", share)));
    rows
}
