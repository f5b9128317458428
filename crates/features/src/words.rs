//! What features are called, in the names of the user's tables and columns.

use nettention_database::{Clock, DAY};
use serde::{Deserialize, Serialize};

use crate::cell::{Cell, Reading};
use crate::recipe::{Statistic, Window};

/// What one feature is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// What it shares with features that tell the same thing over other windows. A reason is about a topic.
    pub topic: String,
    /// The feature itself, such as `the number of orders in the last 90 days`.
    pub name: String,
    /// How its value reads.
    pub form: Form,
}

/// How the value of a feature reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A plain number.
    Number,
    /// From 0 to 1, shown in percent.
    Share,
    /// 1 for yes and 0 for no.
    Flag,
    /// A number of days.
    Days,
    /// A date, as days since 1970.
    Date,
    /// The time since the latest of the rows that the name stands for, in days or not.
    Since {
        /// Whether it counts days.
        in_days: bool,
    },
    /// 1 where the column has this value.
    Level(String),
}

/// Whose rows a family of features is about.
pub(crate) struct Subject<'a> {
    /// Empty for the asked row, or such as `the store's `.
    pub whose: String,
    /// Empty for a row's own cells, or such as `orders`.
    pub rows: String,
    /// The position and the name of each output of the label.
    pub outputs: &'a [(usize, String)],
}

/// What a column of ids stands for: `device` for `device_id`.
pub(crate) fn noun(column: &str) -> &str {
    let stem = ["_id", "_ID", " id", " ID", "Id", "ID"].iter().find_map(|ending| column.strip_suffix(ending));
    stem.filter(|stem| stem.len() > 1).unwrap_or(column)
}

/// A number to three or four digits.
pub fn rounded(number: f64) -> String {
    let size = number.abs();
    if size >= 1e9 || size > 0.0 && size < 1e-4 {
        return format!("{number:.2e}");
    }
    let decimals = if size == 0.0 { 0 } else { (2 - size.log10().floor() as i32).max(0) as usize };
    let text = format!("{:.decimals$}", number + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A length of time, such as `90 days`, `3 hours`, or `14 steps` where times are plain numbers.
pub fn duration(length: f64, clock: Clock) -> String {
    let units = [(DAY, "day"), (3600.0, "hour"), (60.0, "minute"), (1.0, "second")];
    if clock == Clock::Numbers {
        return format!("{} step{}", rounded(length), if length == 1.0 { "" } else { "s" });
    }
    let (size, unit) = units.into_iter().find(|unit| length.abs() >= unit.0).unwrap_or(units[0]);
    let count = if length.abs() >= 10.0 * size {
        (length / size).round()
    } else {
        (length / size * 10.0).round() / 10.0
    };
    format!("{count} {unit}{}", if count == 1.0 { "" } else { "s" })
}

pub(crate) fn describe(
    Subject { whose, rows, outputs }: &Subject,
    cell: Option<&Cell>,
    statistic: Statistic,
    window: Window,
    clock: Clock,
) -> Description {
    let in_days = clock == Clock::Dates;
    let time = if in_days { Form::Days } else { Form::Number };
    let those = match window {
        Window::All => format!("{whose}{rows}"),
        Window::Span(span) => format!("{whose}{rows} in the last {}", duration(span, clock)),
        Window::Rows(1) => format!("the latest of {whose}{rows}"),
        Window::Rows(count) => format!("the latest {count} of {whose}{rows}"),
    };
    let Some(cell) = cell else {
        let (frequency, recency) =
            (format!("the number of {whose}{rows}"), format!("the time since {whose}{rows}"));
        let (topic, name, form) = match statistic {
            Statistic::Count => (frequency, format!("the number of {those}"), Form::Number),
            Statistic::Days => (
                frequency,
                format!("the number of {} with {those}", if in_days { "days" } else { "steps" }),
                Form::Number,
            ),
            Statistic::Gap => (frequency, format!("the mean gap between {those}"), time),
            Statistic::SinceLast => (recency, those, Form::Since { in_days }),
            Statistic::Overdue => {
                (recency, format!("the time since {those}, in its usual gaps,"), Form::Number)
            }
            Statistic::SinceFirst => (String::new(), format!("the time since the first of {those}"), time),
            Statistic::Hour => (String::new(), "the hour (UTC)".into(), Form::Number),
            Statistic::Weekday => (String::new(), "the weekday, from Monday as 1,".into(), Form::Number),
            Statistic::Month => (String::new(), "the month".into(), Form::Number),
            _ => (
                String::new(),
                format!("{}time in the data", if whose.is_empty() { "the " } else { whose }),
                time,
            ),
        };
        let topic = if topic.is_empty() { name.split(',').next().unwrap_or_default().into() } else { topic };
        return Description { topic, name, form };
    };
    let column =
        cell.via.as_ref().map_or(cell.column.clone(), |via| format!("{}'s {}", noun(via), cell.column));
    let output = |output: usize| outputs.iter().find(|pair| pair.0 == output).map_or("", |pair| &pair.1);
    let (condition, amount) = match &cell.reading {
        Reading::Level(level) => (Some(format!("{column} {level}")), column.clone()),
        Reading::Word(word) => (Some(format!("\"{word}\" in {column}")), column.clone()),
        &Reading::Label(at) if !output(at).is_empty() => {
            (Some(format!("{column} {}", output(at))), column.clone())
        }
        Reading::Times(other) => (None, format!("{column} × {other}")),
        Reading::Age { .. } => (None, format!("time since {column}")),
        _ => (None, column.clone()),
    };
    let plain = if matches!(cell.reading, Reading::Age { .. }) { time } else { Form::Number };
    let (name, form) = match (statistic, &cell.reading, condition) {
        (Statistic::Value(_), Reading::Level(level), _) => {
            (format!("{whose}{column}"), Form::Level(level.clone()))
        }
        (Statistic::Value(_), _, Some(condition)) => (format!("{whose}{condition}"), Form::Flag),
        (Statistic::Value(_), ..) => (format!("{whose}{amount}"), plain),
        (_, Reading::Novelty, _) if window == Window::All => {
            (format!("the number of different {column} in {those}"), plain)
        }
        (_, Reading::Novelty, _) => (format!("the number of new {column} in {those}"), plain),
        (Statistic::Sum(_), _, Some(condition)) => (format!("the number of {those} with {condition}"), plain),
        (_, _, Some(condition)) if window == Window::Rows(1) => {
            (format!("{condition} in {those}"), Form::Flag)
        }
        (_, _, Some(condition)) => (format!("the share of {those} with {condition}"), Form::Share),
        _ if window == Window::Rows(1) => (format!("the {amount} of {those}"), plain),
        (Statistic::Sum(_), ..) => (format!("the total {amount} of {those}"), plain),
        (Statistic::Least(_), ..) => (format!("the least {amount} of {those}"), plain),
        (Statistic::Most(_), ..) => (format!("the highest {amount} of {those}"), plain),
        _ => (format!("the mean {amount} of {those}"), plain),
    };
    let topic =
        if rows.is_empty() { format!("{whose}{column}") } else { format!("{column} in {whose}{rows}") };
    Description { topic, name, form }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_are_short() {
        let numbers = [0.0, -0.0, 140.0, 0.12345, -21.456, 123456.7, 100.0].map(rounded);
        assert_eq!(numbers, ["0", "0", "140", "0.123", "-21.5", "123457", "100"]);
        let times = [DAY, 22.5 * DAY, 5400.0, 0.0].map(|length| duration(length, Clock::Dates));
        assert_eq!(times, ["1 day", "23 days", "1.5 hours", "0 days"]);
    }
}
