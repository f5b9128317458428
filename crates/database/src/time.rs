//! Moments, and how they are spelled.

use chrono::{DateTime, NaiveDate, NaiveTime};
use nettention_table::{Date, DateOrder};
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

/// Such as `199701`.
fn month(number: f64) -> Option<Time> {
    compact(number * 100.0 + 1.0).filter(|_| number.fract() == 0.0)
}

/// Such as `970101`, from 1969 to 2068.
fn short(number: f64) -> Option<Time> {
    compact(number + if number < 690_000.0 { 2e7 } else { 1.9e7 }).filter(|_| (1e5..1e6).contains(&number))
}

/// The quick way for `2024-01-31`, perhaps with a time in UTC or in no zone. It gives what [`Date`] does.
pub(crate) fn iso(cell: &str) -> Option<Time> {
    let digits = |text: &[u8]| {
        text.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0')))
    };
    let (date, time) =
        cell.as_bytes().split_at_checked(10).filter(|(date, _)| date[4] == b'-' && date[7] == b'-')?;
    let date =
        NaiveDate::from_ymd_opt(digits(&date[..4])? as i32, digits(&date[5..7])?, digits(&date[8..])?)?;
    let time =
        [&b"Z"[..], b"+00", b"+00:00"].iter().find_map(|zone| time.strip_suffix(*zone)).unwrap_or(time);
    let (seconds, fraction) = match time {
        [] => (0, 0.0),
        [b' ' | b'T', _, _, b':', _, _, b':', _, _, fraction @ ..] => {
            let (hours, minutes, seconds) =
                (digits(&time[1..3])?, digits(&time[4..6])?, digits(&time[7..9])?);
            let fraction = match fraction {
                [] => 0.0,
                [b'.', places @ ..] if places.len() <= 9 => {
                    f64::from(digits(places)?) / 10_f64.powi(places.len() as i32)
                }
                _ => return None,
            };
            (
                (hours < 24 && minutes < 60 && seconds < 60)
                    .then_some(hours * 3600 + minutes * 60 + seconds)?,
                fraction,
            )
        }
        _ => return None,
    };
    let whole = date.and_time(NaiveTime::MIN).and_utc().timestamp() + i64::from(seconds);
    Some((whole as f64 * 1000.0 + (fraction * 1000.0).round()) / 1000.0)
}

/// A spreadsheet's count of days, from 1968 to 2064.
fn serial(number: f64) -> Option<Time> {
    const EPOCH: f64 = 25_569.0;
    (25_000.0..60_000.0).contains(&number).then(|| ((number - EPOCH) * DAY).round())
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
pub(crate) fn times(name: &str, values: &Values) -> Option<(Clock, Vec<Time>)> {
    // Steps may be as large as a spreadsheet's days, so only the name tells them apart.
    let name = nettention_table::fold(name);
    let is_date = ["date", "datum", "fecha"].iter().any(|word| name.contains(word))
        || ["ed", "at", "on"].iter().any(|ending| name.ends_with(ending));
    let mut spellings =
        [compact, month, short, unix].into_iter().chain(is_date.then_some(serial as fn(_) -> _));
    match values {
        Values::Dates(dates) => Some((Clock::Dates, dates.clone())),
        Values::Numbers(numbers) => Some(match spellings.find_map(|spelling| spelled(numbers, spelling)) {
            Some(dates) => (Clock::Dates, dates),
            None => (Clock::Numbers, numbers.clone()),
        }),
        Values::Categories(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_way_agrees_with_the_general_one() {
        for cell in
            ["1969-12-31", "2024-02-29 23:59:59", "2011-06-21T20:25:14.257", "2013-01-01T10:00:00.1234Z"]
        {
            assert_eq!(iso(cell), Some(seconds(Date::parse(cell).unwrap().value(None).unwrap())), "{cell}");
        }
        assert_eq!(["2023-02-29", "2024-01-31 10:00:00+01", "2024-01-3é"].map(iso), [None; 3]);
    }

    #[test]
    fn numbers_that_spell_dates() {
        for number in [19970101.0, 970101.0, 199701.0, 852076800.0, 35431.0] {
            assert_eq!(
                times("date", &Values::Numbers(vec![number])),
                Some((Clock::Dates, vec![852_076_800.0]))
            );
        }
    }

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
