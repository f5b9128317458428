//! A forecast: the ranked list, the backtest in words, and its three charts.

use nettention_database::Database;
use nettention_forecast::{Backtest, Forecast, Forecaster, Lineup, Measure, Score, Window};

use super::TRUST;
use crate::words::{counted, figure, grouped, percent};
use crate::{Axis, Chart, List, Report};

const ANSWER: &str = "What to expect";
const OWN: &str = "this forecast";
/// A smaller lead over a simpler model is noise.
const LEAST_LEAD: f64 = 0.005;

impl Report {
    /// Tells what `forecast` expects of the rows of `database`, lists them, and shows how its backtest went.
    pub fn describe_forecast(&mut self, database: &Database, forecaster: &Forecaster, forecast: &Forecast) {
        let backtest = forecaster.backtest();
        self.add_fact("forecasts", grouped(forecast.ids.len()));
        self.describe_expected(forecaster, forecast);
        if forecast.is_later {
            self.add_check(format!(
                "It learned from the rows before {}, and has not been tested on the later ones. Fit it again for a \
                 score that holds now.",
                forecaster.learned_to()
            ));
        } else {
            self.add_fact(
                format!("{} in the backtest", backtest.score.measure),
                format!("{:.2}", backtest.score.value),
            );
        }
        self.describe_backtest(forecaster);
        [by_cut_off(backtest), gain(backtest), calibration(backtest)]
            .into_iter()
            .for_each(|chart| self.add_chart(chart));
        self.set_list(list(database, forecaster, forecast));
        let unit =
            if is_chance(backtest) { (100.0, "in percentage points") } else { (1.0, "in its own unit") };
        self.describe_influences("the outcome", &backtest.reasons, unit);
    }

    fn describe_expected(&mut self, forecaster: &Forecaster, forecast: &Forecast) {
        let (backtest, outcome) = (forecaster.backtest(), &forecaster.question().outcome);
        let (count, total) = (forecast.values.len(), forecast.values.iter().sum::<f64>());
        let from = one_cut_off(forecast).unwrap_or("each row's own date");
        let (window, mean) = (format!("In the {} from {from}", forecaster.window()), total / count as f64);
        self.add_finding(
            ANSWER,
            match count {
                0 => "Nobody is known at the cut-off.".into(),
                _ if is_chance(backtest) => format!(
                    "{window}, “{outcome}” should hold for about {} of the {} ({}).",
                    grouped(total.round() as usize),
                    grouped(count),
                    percent(mean)
                ),
                _ => format!("{window}, “{outcome}” should be {} on average.", figure(mean)),
            },
        );
        if let Some(first) = backtest.reasons.first() {
            self.add_finding(ANSWER, format!("Above all, the forecast is {}.", first.direction));
        }
    }

    fn describe_backtest(&mut self, forecaster: &Forecaster) {
        let (backtest, window) = (forecaster.backtest(), forecaster.window());
        let Score { measure, value, simple, last_window, chance, examples, .. } = backtest.score;
        let tested = format!("On {} that it had not seen", counted(examples, "past case"));
        self.add_finding(TRUST, match backtest.score.mean_error {
            None => format!(
                "{tested}, it ranked one that came true above one that did not {} of the time. A coin gets 50%.",
                percent(value)
            ),
            Some(error) => format!(
                "{tested}, it explained {} of the variation, and was off by {} on average.",
                percent(value.max(0.0)),
                figure(error)
            ),
        });
        let rivals = [
            (Lineup::Simple, "recency and frequency alone", simple),
            (Lineup::LastAnswer, "repeating the last window", Some(last_window)),
        ];
        let rivals =
            Vec::from_iter(rivals.iter().filter_map(|&(lineup, name, score)| Some((lineup, name, score?))));
        self.add_score(OWN, measure.to_string(), value);
        rivals.iter().for_each(|&(_, name, score)| self.add_score(name, measure.to_string(), score));
        self.add_chance(measure.to_string(), chance);
        let windows = backtest.cut_offs.len();
        self.add_score_note(format!(
            "Scored on the latest {} of {window}, among those who were active in the {} before, by a model that \
             learned only from earlier ones.",
            if windows == 1 { "window".into() } else { counted(windows, "window") },
forecaster.activity_window(),
        ));
        let (lineup, name, best) =
            *rivals.iter().max_by(|a, b| a.2.total_cmp(&b.2)).expect("there is a last window");
        self.add_finding(
            TRUST,
            match lineup {
                _ if lineup == backtest.answered_by => {
                    format!("Nothing beat {name}, so that gives the forecasts.")
                }
                _ if value < best + LEAST_LEAD => format!("A simple rule, {name}, does about as well."),
                _ => format!("The best simple rule, {name}, gets {}.", percent(best.max(0.0))),
            },
        );
    }
}

fn is_chance(backtest: &Backtest) -> bool {
    backtest.score.measure == Measure::Auc
}

fn one_cut_off(forecast: &Forecast) -> Option<&str> {
    forecast.at.first().filter(|&first| forecast.at.iter().all(|at| at == first)).map(String::as_str)
}

fn by_cut_off(Backtest { score, cut_offs, answered_by, .. }: &Backtest) -> Chart {
    let dates = Axis::labelled("cut-off", cut_offs.iter().map(|window| &window.at));
    let mut chart = Chart::new("Backtest", dates, Axis::numbers(&score.measure.to_string()));
    chart.set_note(
        "The score on past windows, each forecast from what was known at its start. Higher is better.",
    );
    let line = |value: fn(&Window) -> Option<f64>| {
        (0..).zip(cut_offs).filter_map(move |(at, window)| Some((f64::from(at), value(window)?)))
    };
    chart.add_line(OWN, line(|window| window.value));
    if *answered_by != Lineup::Simple {
        chart.add_line("recency and frequency alone", line(|window| window.simple));
    }
    if *answered_by != Lineup::LastAnswer {
        chart.add_line("repeating the last window", line(|window| window.last_window));
    }
    chart.add_reference("guessing", [-0.4, cut_offs.len() as f64 - 0.6].map(|at| (at, score.chance)));
    chart
}

fn gain(backtest: &Backtest) -> Chart {
    let whole = if is_chance(backtest) { "all cases" } else { "the total" };
    let caught = Axis::shares(&format!("share of {whole} caught"));
    let mut chart = Chart::new("Gain", Axis::shares("share of the list, from its top"), caught);
    let caught = Vec::from_iter(backtest.tenths.iter().filter_map(|tenth| tenth.caught));
    let Some(&first) = caught.first() else { return chart };
    let [top, all] = [backtest.tenths[0].outcome, backtest.score.mean_outcome];
    let beside = match is_chance(backtest) {
        true => format!("it came true for {} of them, and for {} of everyone", percent(top), percent(all)),
        false => format!("their mean was {}, and everyone's {}", figure(top), figure(all)),
    };
    chart.set_note(format!("The top tenth held {} of {whole}: {beside}.", percent(first)));
    chart.add_line(OWN, (0..).map(|tenths| f64::from(tenths) / 10.0).zip([0.0].into_iter().chain(caught)));
    chart.add_reference("a list in random order", [(0.0, 0.0), (1.0, 1.0)]);
    chart
}

fn calibration(backtest: &Backtest) -> Chart {
    let Backtest { score, tenths, .. } = backtest;
    let (axis, names): (fn(&str) -> Axis, _) = match is_chance(backtest) {
        true => (Axis::shares, ["stated chance", "how often it came true"]),
        false => (Axis::numbers, ["mean forecast", "mean outcome"]),
    };
    let mut chart = Chart::new("Calibration", axis(names[0]), axis(names[1]));
    let off = score
        .calibration_error
        .map(|it| format!("The chances were off by {:.0} in 100 on average.", 100.0 * it));
    let within =
        score.coverage.map(|share| format!("{} of the outcomes lay between low and high.", percent(share)));
    chart.set_note(format!("Each dot is a tenth of the past cases. {}", off.or(within).unwrap_or_default()));
    chart.add_line(OWN, tenths.iter().rev().map(|tenth| (tenth.forecast, tenth.outcome)));
    let ends = tenths.iter().flat_map(|tenth| [tenth.forecast, tenth.outcome]);
    let ends = [ends.clone().fold(0.0, f64::min), ends.fold(f64::MIN, f64::max)];
    chart.add_reference("exactly as stated", ends.map(|end| (end, end)));
    chart
}

fn list(database: &Database, forecaster: &Forecaster, forecast: &Forecast) -> List {
    let Forecast { ids, at, values, intervals, reasons, .. } = forecast;
    let mut list = List::ranked("Forecasts", 0..ids.len(), |row| values[row]);
    list.add_names("id", |row| &ids[row]);
    if one_cut_off(forecast).is_none() {
        list.add_categories("at", |row| &at[row]);
    }
    if let Some(table) = database.named(forecaster.table()) {
        list.add_filters(table, (forecaster.leaks(), ""), |row| table.find(&ids[row]));
    }
    let mut add_number = |name, number: &dyn Fn(usize) -> f64| {
        list.add_scale(name, |row| nettention_features::rounded(number(row)), |row| Some(number(row)));
    };
    if intervals.is_empty() {
        list.add_chances("forecast", |row| Some(values[row]));
        list.set_note("The likeliest first. Beside each reason stands what it adds to the chance.");
    } else {
        add_number("forecast", &|row| values[row]);
        add_number("low", &|row| intervals[row][0]);
        add_number("high", &|row| intervals[row][1]);
        list.set_note("The highest first. Four outcomes in five should lie between low and high.");
    }
    if !reasons.is_empty() {
        list.add_reasons("why", |row| &reasons[row]);
    }
    list
}
