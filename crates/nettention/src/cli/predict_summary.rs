//! What `predict` prints for a person.

use nettention_predict::{Answering, Score};

use super::table::{aligned, effect};
use crate::{Prediction, TargetKind};

pub fn describe(prediction: &Prediction) -> String {
    let mut parts = Vec::new();
    if let Some(Score { folds, nodes, .. }) = prediction.score() {
        let scores = aligned(&score_rows(prediction));
        let which = prediction
            .assessment
            .check
            .as_ref()
            .map_or(format!("each hidden in one of {folds} folds"), ToString::to_string);
        parts.push(format!("On {nodes} known labels, {which}:\n{scores}"));
    }
    parts.extend(match prediction.assessment.answering {
        Answering::Table => {
            Some("The table alone did better than with the edges, and gives the answers.".into())
        }
        Answering::Linear => {
            Some("The linear model did better than the blend, and gives the answers.".into())
        }
        _ => None,
    });
    let reasons =
        Vec::from_iter(prediction.assessment.main_reasons().map(|reason| {
            vec![format!("  {}", reason.topic), effect(reason.effect), reason.direction.clone()]
        }));
    parts.extend(
        (!reasons.is_empty())
            .then(|| format!("What matters, by its mean effect on a guess:\n{}", aligned(&reasons))),
    );
    parts.extend(
        prediction
            .account
            .iter()
            .map(|account| format!("The account of one answer:\n{}", account.to_string().trim_end())),
    );
    parts.join("\n")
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
        let found = [
            beside(format!("average precision for {}", rare.label), rare.ap, chance),
            beside(format!("precision of the top {}", rare.top), rare.top_precision, chance),
        ];
        if prediction.assessment.score.of_rare_class().is_some() {
            rows.splice(..0, found);
        } else {
            rows.push(beside(
                "accuracy".into(),
                rare.accuracy,
                ("for the commonest label", 1.0 - rare.share),
            ));
            rows.extend(found);
        }
    }
    rows.extend(calibration_error.map(|error| row("mean error of the probabilities", error)));
    rows.extend(mean_error.map(|error| vec!["  mean absolute error".into(), prediction.rounded(error)]));
    rows.extend(coverage.map(|share| row("share within their 80% intervals", share)));
    rows
}
