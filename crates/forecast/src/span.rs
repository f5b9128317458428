//! Lengths of time, as people type them.

use chrono::{DateTime, Months, TimeDelta};
use nettention_database::{Clock, DAY, Time};
use nettention_features::duration;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A month of the mean length.
pub(crate) const MONTH: f64 = 365.25 / 12.0 * DAY;
const LONGEST_MONTHS: f64 = 12_000.0;

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Span {
    /// In seconds, or a plain number.
    Fixed(f64),
    /// Of the calendar.
    Months(u32),
}

impl Span {
    pub fn parse(text: &str, clock: Clock) -> Result<Self, Error> {
        let lower = text.trim().to_lowercase();
        let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
        let number = number.trim().parse::<f64>().ok().filter(|number| *number > 0.0 && number.is_finite());
        let months = |count: f64| {
            (count.fract() == 0.0 && count <= LONGEST_MONTHS).then_some(Self::Months(count as u32))
        };
        let span = number.and_then(|number| match (clock, unit) {
            (Clock::Numbers, "") => Some(Self::Fixed(number)),
            (Clock::Numbers, _) => None,
            (_, "s" | "sec" | "second" | "seconds") => Some(Self::Fixed(number)),
            (_, "min" | "minute" | "minutes") => Some(Self::Fixed(number * 60.0)),
            (_, "h" | "hour" | "hours") => Some(Self::Fixed(number * 3600.0)),
            (_, "d" | "day" | "days") => Some(Self::Fixed(number * DAY)),
            (_, "w" | "week" | "weeks") => Some(Self::Fixed(number * 7.0 * DAY)),
            (_, "mo" | "month" | "months") => months(number),
            (_, "y" | "year" | "years") => months(number * 12.0),
            _ => None,
        });
        span.ok_or_else(|| {
            Error::refused(match clock {
                Clock::Dates => {
                    format!("{text:?} is no length of time, such as 30min, 12h, 90d, 8w, 3mo or 1y")
                }
                Clock::Numbers => format!(
                    "the times are plain numbers, so the window must be one above 0, and not {text:?}"
                ),
            })
        })
    }

    /// About how long it is.
    pub fn length(self) -> f64 {
        match self {
            Self::Fixed(length) => length,
            Self::Months(count) => f64::from(count) * MONTH,
        }
    }

    /// `time` moved by so many spans.
    pub fn after(self, time: Time, times: i32) -> Time {
        let plain = time + self.length() * f64::from(times);
        let Self::Months(count) = self else { return plain };
        let months = Months::new(count.saturating_mul(times.unsigned_abs()));
        let moment = TimeDelta::try_milliseconds((time * 1000.0).round() as i64)
            .and_then(|since| DateTime::UNIX_EPOCH.checked_add_signed(since));
        let moved = moment.and_then(|moment| {
            if times < 0 { moment.checked_sub_months(months) } else { moment.checked_add_months(months) }
        });
        moved.map_or(plain, |moment| moment.timestamp_millis() as f64 / 1000.0)
    }

    /// Such as `90 days` or `3 months`.
    pub fn words(self, clock: Clock) -> String {
        match self {
            Self::Fixed(length) => duration(length, clock),
            Self::Months(count) => format!("{count} month{}", if count == 1 { "" } else { "s" }),
        }
    }

    /// The longest round span of at most `length`, as it would be typed.
    pub fn typed(length: f64, clock: Clock) -> Option<String> {
        let units: &[_] = if clock == Clock::Dates {
            &[(DAY, "d"), (3600.0, "h"), (60.0, "min"), (1.0, "s")]
        } else {
            &[(1.0, "")]
        };
        units
            .iter()
            .find(|unit| length >= unit.0)
            .map(|(size, unit)| format!("{}{unit}", (length / size).floor()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_follow_the_calendar() {
        let date = |text| Clock::Dates.parse(text, None).unwrap();
        let span = |text| Span::parse(text, Clock::Dates).unwrap();
        assert_eq!(span("3mo").after(date("2024-01-01"), 1), date("2024-04-01"));
        assert_eq!(span("1 Year").after(date("2024-03-01"), -2), date("2022-03-01"));
        assert_eq!(span("8w").after(date("2024-01-01"), 1), date("2024-02-26"));
        for text in ["90", "3m", "-1d", "0d", "1.5mo", "", "d", "1e999d"] {
            assert!(Span::parse(text, Clock::Dates).is_err(), "{text}");
        }
    }
}
