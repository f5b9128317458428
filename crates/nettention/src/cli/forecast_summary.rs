//! What `forecast` prints for a person.

use nettention_events::counted;
use nettention_features::rounded;

use super::table::{aligned, effect};
use crate::Forecaster;
use crate::forecast::{Backtest, Influence, Lineup};

const MOST_WINDOWS: usize = 6;
const MOST_REASONS: usize = 5;

/// `is_later` says that a saved forecaster met later rows, on which its backtest says nothing.
pub fn describe(forecaster: &Forecaster, is_later: bool) -> String {
    let backtest = forecaster.backtest();
    if is_later {
        let until = forecaster.learned_to();
        return format!(
            "The forecaster learned from the rows before {until}. It has not been tested on the later ones; fit it \
             again for a score that holds now.\n{}",
            reasons(&backtest.reasons)
        );
    }
    let heading = format!(
        "Backtest on the latest {} of {}, {} of those active in the {} before:",
        counted(backtest.cut_offs.len(), "window"),
        forecaster.window(),
        counted(backtest.score.examples, "example"),
        forecaster.activity_window(),
    );
    let parts = [heading, scores(backtest), windows(backtest), gain(backtest), reasons(&backtest.reasons)];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

fn scores(Backtest { score, answered_by, .. }: &Backtest) -> String {
    let row = |name: &str, value: f64| vec![format!("  {name}"), format!("{value:.3}")];
    let rivals = [
        (Lineup::Blend, "the blend of all learners", Some(score.blend)),
        (Lineup::Simple, "the simple model on recency and frequency", score.simple),
        (Lineup::LastAnswer, "the last window again", Some(score.last_window)),
    ];
    let mut rows = vec![row(&score.measure.to_string(), score.value)];
    for (_, name, value) in rivals.iter().filter(|rival| rival.0 != *answered_by) {
        rows.extend(value.map(|value| row(&format!("{} of {name}", score.measure), value)));
    }
    rows.push(row(&format!("{} by chance", score.measure), score.chance));
    rows.extend(score.calibration_error.map(|error| row("mean error of the chances", error)));
    rows.extend(score.mean_error.map(|error| vec!["  mean absolute error".into(), rounded(error)]));
    rows.extend(score.coverage.map(|share| row("share within their 80% intervals", share)));
    match rivals[1..].iter().find(|rival| rival.0 == *answered_by) {
        Some((_, name, _)) => {
            format!("{}\nThe forecasts are those of {name}, which scored best.", aligned(&rows))
        }
        None => aligned(&rows),
    }
}

fn amount(backtest: &Backtest, value: f64) -> String {
    if backtest.score.mean_error.is_some() { rounded(value) } else { format!("{:.0}%", 100.0 * value) }
}

fn windows(backtest: &Backtest) -> String {
    let header = ["  cut-off", "examples", "forecast", "came true", &backtest.score.measure.to_string()];
    let mut rows = vec![header.map(String::from).to_vec()];
    let hidden = backtest.cut_offs.len().saturating_sub(MOST_WINDOWS);
    rows.extend(backtest.cut_offs[hidden..].iter().map(|window| {
        let [forecast, outcome] = [window.forecast, window.outcome].map(|mean| amount(backtest, mean));
        let value = window.value.map_or("-".into(), |value| format!("{value:.3}"));
        vec![format!("  {}", window.at), window.examples.to_string(), forecast, outcome, value]
    }));
    let which = if hidden > 0 { format!("the last {MOST_WINDOWS} cut-offs") } else { "cut-off".into() };
    format!("By {which}:\n{}", aligned(&rows))
}

fn gain(backtest: &Backtest) -> String {
    let (top, mean) = (backtest.tenths[0], amount(backtest, backtest.score.mean_outcome));
    let (Some(caught), outcome) = (top.caught, amount(backtest, top.outcome)) else { return String::new() };
    let caught = 100.0 * caught;
    match backtest.score.mean_error {
        None => format!(
            "Acting on the top tenth would catch {caught:.0}% of all cases: it came true for {outcome} of them, and \
             for {mean} of everyone."
        ),
        Some(_) => format!(
            "Acting on the top tenth would catch {caught:.0}% of the total: their mean was {outcome}, and everyone's \
             {mean}."
        ),
    }
}

fn reasons(influences: &[Influence]) -> String {
    let row =
        |influence: &Influence| vec![format!("  ±{}", effect(influence.effect)), influence.direction.clone()];
    match Vec::from_iter(influences.iter().take(MOST_REASONS).map(row)) {
        rows if rows.is_empty() => String::new(),
        rows => format!("What moves the forecasts most:\n{}", aligned(&rows)),
    }
}
