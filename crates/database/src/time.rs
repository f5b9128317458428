//! Moments, and how they are spelled.

use chrono::{DateTime, NaiveDate, NaiveTime};
use nettention_encoding::{Date, DateOrder};
use serde::{Deserialize, Serialize};

use crate::Values;

/// Seconds since the start of 1970 in UTC, or a plain number: see [`Clock`].
pub type Time = f64;
/// The time of a row that has always been there.
pub const ALWAYS: Time = f64::NEG_INFINITY;
/// A day in seconds.
pub const DAY: Time = 86_400.0;
/// Larger numbers are Unix times: this one is in 1973.
const LEAST_UNIX: f64 = 1e8;
/// The year 5138 in seconds, so larger numbers count thousandths of them, or finer.
const MOST_SECONDS: f64 = 1e11;

/// What the times of a database are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// Moments of the calendar.
    Dates,
    /// Steps, years or other plain numbers.
    Numbers,
}

impl Clock {
    /// Reads one moment as a user types it.
    pub fn parse(self, text: &str, order: Option<DateOrder>) -> Option<Time> {
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        match (self, number) {
            (Self::Numbers, number) => number,
            (Self::Dates, Some(number)) => compact(number).or_else(|| year(number)).or_else(|| unix(number)),
            (Self::Dates, None) => Date::parse(text)?.value(order).map(seconds),
        }
    }

    /// An ISO date, with a time of day only if it has one; or the plain number.
    pub fn format(self, time: Time) -> String {
        let moment = DateTime::from_timestamp_millis((time * 1000.0).round() as i64);
        match moment.filter(|_| self == Self::Dates).map(|moment| moment.naive_utc()) {
            Some(moment) if moment.time() == NaiveTime::MIN => moment.date().to_string(),
            Some(moment) => format!("{}T{}", moment.date(), moment.time()),
            None => time.to_string(),
        }
    }
}

/// To the millisecond, so that equal moments are equal however they were spelled.
pub(crate) fn seconds(days: f64) -> Time {
    (days * DAY * 1000.0).round() / 1000.0
}

fn midnight(year: f64, month: f64, day: f64) -> Option<Time> {
    let date = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?;
    Some(date.and_time(NaiveTime::MIN).and_utc().timestamp() as f64)
}

/// Such as `19970101`.
fn compact(number: f64) -> Option<Time> {
    let fits = number.fract() == 0.0 && (1.8e7..2.2e7).contains(&number);
    fits.then(|| midnight(number / 1e4, number / 100.0 % 100.0, number % 100.0))?
}

pub(crate) fn year(number: f64) -> Option<Time> {
    (number.fract() == 0.0 && (1000.0..3000.0).contains(&number)).then(|| midnight(number, 1.0, 1.0))?
}

fn unix(mut number: f64) -> Option<Time> {
    while number >= MOST_SECONDS {
        number /= 1000.0;
    }
    (number >= LEAST_UNIX).then_some(number)
}

/// Every number of a column in one spelling of dates, if it has that spelling. Blanks stay NaN.
pub(crate) fn spelled(numbers: &[f64], spelling: fn(f64) -> Option<Time>) -> Option<Vec<Time>> {
    numbers.iter().map(|&number| if number.is_nan() { Some(number) } else { spelling(number) }).collect()
}

/// A column as times, unless it holds text. Blanks are NaN.
pub(crate) fn times(values: &Values) -> Option<(Clock, Vec<Time>)> {
    match values {
        Values::Dates(dates) => Some((Clock::Dates, dates.clone())),
        Values::Numbers(numbers) => {
            Some(match spelled(numbers, compact).or_else(|| spelled(numbers, unix)) {
                Some(dates) => (Clock::Dates, dates),
                None => (Clock::Numbers, numbers.clone()),
            })
        }
        Values::Categories(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_moment() {
        for text in ["1997-01-01", "19970101", "1997", "852076800", "852076800000", "1996-12-31T19:00-05:00"]
        {
            assert_eq!(Clock::Dates.parse(text, None), Some(852_076_800.0), "{text}");
        }
        assert_eq!(Clock::Dates.format(852_076_800.0), "1997-01-01");
        assert_eq!(Clock::Dates.format(852_076_861.0), "1997-01-01T00:01:01");
        assert_eq!(Clock::Numbers.format(1997.0), "1997");
    }
}
