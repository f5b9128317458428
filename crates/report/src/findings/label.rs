//! How well a label is predicted, and by what.

use nettention_predict::{Assessment, Measure, Score};

use super::TRUST;
use crate::Report;
use crate::words::{listed, percent, sentence};

impl Report {
    /// Tells how well the column `name` was predicted, by one measure in the summary and on the card of scores; what
    /// that rests on; and what should give pause.
    pub fn describe_label(&mut self, name: &str, found: &Assessment) {
        let Score { measure, value, commonest, table_alone, .. } = found.score;
        self.add_finding(TRUST, in_words(name, &found.score));
        let row = format!("“{name}”, {measure}");
        self.add_score("this prediction", &row, value);
        if let Some(alone) = table_alone {
            self.add_score("without the links", &row, alone);
            if alone >= value {
                self.add_finding(
                    TRUST,
                    format!(
                        "The links add nothing to that: the table alone gets {}.",
                        percent(alone.max(0.0))
                    ),
                );
            }
        }
        self.add_chance(&row, commonest);
        self.add_score_note(format!(
            "“{name}” is scored on known values that were hidden from all that learned it."
        ));

        let reasons = Vec::from_iter(
            found
                .main_reasons()
                .map(|reason| (format!("{} ({})", reason.topic, reason.direction), reason.effect)),
        );
        if !reasons.is_empty() {
            let first = listed(found.main_reasons().take(2).map(|reason| reason.topic.clone()), 2);
            self.add_finding(TRUST, format!("What tells most about it: {first}."));
            self.set_influences(name, reasons, "The mean size of its effect on a guess.");
        }
        found.warnings.iter().for_each(|warning| self.add_check(sentence(warning)));
    }

    /// Tells why the column `name` has no score. `reason` is a clause.
    pub fn describe_unscored(&mut self, name: &str, reason: &str) {
        self.add_finding(TRUST, format!("“{name}” gets no score: {reason}."));
    }
}

fn in_words(name: &str, score: &Score) -> String {
    let (value, usual) = (percent(score.value.max(0.0)), percent(score.commonest.max(0.0)));
    let told = match (score.measure, &score.rare) {
        (Measure::R2, _) => format!("the guesses explained {value} of its variation; its mean explains none"),
        (Measure::MicroF1, _) => {
            format!("the guessed tags agreed with the true ones to {value}; the commonest get {usual}")
        }
        (Measure::Auc, Some(rare)) => format!(
            "a “{label}” was ranked above another {value} of the time, where a coin gets 50%. Of the {} likeliest to be \
             “{label}”, {} are, against {} of all",
            rare.top,
            percent(rare.top_precision),
            percent(rare.share),
            label = crate::column::label(&rare.label),
        ),
        (Measure::Auc, None) => {
            format!("its two values were told apart {value} of the time, where a coin gets 50%")
        }
        _ => format!("{value} were guessed right; always giving the commonest value gets {usual}"),
    };
    format!("Where “{name}” was hidden, {told}.")
}
