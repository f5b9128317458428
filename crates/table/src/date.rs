//! Dates as people and spreadsheets spell them.

use std::collections::BTreeSet;
use std::str::FromStr;

use chrono::{Datelike, Month, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};

use crate::{Error, fold};

/// What `01/02/2024` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DateOrder {
    /// The first of February.
    #[serde(rename = "dmy")]
    DayFirst,
    /// The second of January.
    #[serde(rename = "mdy")]
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*fold(name) {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(Error::Choice { value: name.into(), known: "dmy, mdy" }),
        }
    }
}

/// Whether a cell spells a date.
pub fn is_date(cell: &str) -> bool {
    Date::parse(cell).is_some()
}

/// A date read from text. `01/02/2024` has one value for each [`DateOrder`].
#[derive(Clone, Copy, Debug)]
pub struct Date {
    day_first: f64,
    month_first: f64,
    shown: Option<DateOrder>,
    /// The year, if two digits spell it and it was taken for one after 2000.
    short_year: Option<u16>,
}

impl Date {
    /// The end of a message about a date that has two values.
    pub const DOUBT: &str = "could have the day or the month first";

    /// Reads ISO and numeric dates and English month names, with or without a time. A year of two digits is one of
    /// 1969 to 2068; [`Self::until`] changes that.
    pub fn parse(cell: &str) -> Option<Self> {
        if !(6..=80).contains(&cell.len()) {
            return None;
        }
        let text = fold(cell);
        let text = respelled(&text).map_or(text, Into::into);
        let (date, time, year) = match text.find(':') {
            Some(colon) => {
                let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
                let time = &text[date.len()..];
                // Twitter, git and `date` write the year after the time: `Wed Oct 10 20:19:24 +0000 2018`.
                let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
                let year = time.split(' ').find(is_year).filter(|_| date.starts_with(char::is_alphabetic));
                (date.strip_suffix('t').unwrap_or(date), time_of_day(time)?, year.unwrap_or(""))
            }
            None => (&*text, 0.0, ""),
        };
        let pieces = date.split(['-', '/', '.', ',', ' ', '年', '月', '日']).chain([year]);
        let mut pieces =
            pieces.filter(|piece| !["", "at"].contains(piece) && Weekday::from_str(piece).is_err());
        let pieces =
            [pieces.next()?, pieces.next()?, pieces.next().unwrap_or(""), pieces.next().unwrap_or("")];
        let is_word = |piece: &str| piece.starts_with(char::is_alphabetic);
        let date_of = |year: &str, month, day| {
            let (days, short_year) = (days(year, month, day)? + time, year.parse::<u16>().ok());
            let short_year =
                short_year.filter(|short| year.len() == 2 && *short < 69).map(|short| 2000 + short);
            Some(Self { day_first: days, month_first: days, shown: None, short_year })
        };
        match pieces {
            [year, month, "", ""]
                if year.len() == 4 && month.len() == 2 && !date.contains(['.', ',', ' ']) =>
            {
                date_of(year, month, "1")
            }
            [month, year, "", ""] if is_word(month) && year.len() == 4 => date_of(year, month, "1"),
            [month, day, year, ""] if is_word(month) => date_of(year, month, day),
            [day, month, year, ""]
                if is_word(month) && day.parse::<u32>().ok().is_none_or(|day| day < 32) =>
            {
                date_of(year, month, day)
            }
            [year, month, day, ""] if year.len() == 4 => date_of(year, month, day),
            // Only the day comes first with points, and `1.2.10` is a version.
            [day, month, year, ""] if date.contains('.') => {
                date_of(year, month, day).filter(|_| year.len() == 4 || day.len() + month.len() == 4)
            }
            [first, second, year, ""] if date.contains(['/', '-']) => {
                match (date_of(year, second, first), date_of(year, first, second)) {
                    (Some(a), Some(b)) => Some(Self { month_first: b.month_first, ..a }),
                    (Some(date), None) => Some(Self { shown: Some(DateOrder::DayFirst), ..date }),
                    (None, Some(date)) => Some(Self { shown: Some(DateOrder::MonthFirst), ..date }),
                    (None, None) => None,
                }
            }
            _ => None,
        }
    }

    /// A century earlier, if two digits spell its year and that would lie after `last_year`.
    pub fn until(self, last_year: Option<u16>) -> Self {
        const CENTURY: f64 = 36_525.0;
        match self.short_year.zip(last_year) {
            Some((year, last)) if year > last.max(2000) => {
                let (day_first, month_first) = (self.day_first - CENTURY, self.month_first - CENTURY);
                Self { day_first, month_first, short_year: None, ..self }
            }
            _ => self,
        }
    }

    /// The `last_year` for the `dates` of the column `name`, unless it is 2068: the middle of the widest gap that their
    /// years of two digits leave from 2000 to 2068. So `47`, `84` and `03` are 1947, 1984 and 2003.
    pub fn last_year(name: &str, dates: impl Iterator<Item = Self>) -> Option<u16> {
        const AHEAD: [&str; 7] = ["due", "expir", "matur", "until", "valid", "renew", "deadline"];
        let mut years = BTreeSet::from([2000, 2069]);
        years.extend(dates.filter_map(|date| date.short_year));
        let (from, to) = years.iter().zip(years.iter().skip(1)).max_by_key(|&(from, to)| to - from)?;
        (*to < 2069 && !AHEAD.iter().any(|word| fold(name).contains(word))).then_some((from + to) / 2)
    }

    /// The order that the spelling proves, if any.
    pub fn order(self) -> Option<DateOrder> {
        self.shown
    }

    /// The days since the start of 1970. Where they depend on the order, there are none without it.
    pub fn value(self, order: Option<DateOrder>) -> Option<f64> {
        match order {
            Some(DateOrder::DayFirst) => Some(self.day_first),
            Some(DateOrder::MonthFirst) => Some(self.month_first),
            None => (self.day_first == self.month_first).then_some(self.day_first),
        }
    }
}

/// ISO's `20181010t201924z` and a web server's `10/oct/2018:20:19:24`, with a space before the time.
fn respelled(text: &str) -> Option<String> {
    let start = text.get(..15).filter(|start| start.is_ascii())?;
    match start.as_bytes() {
        [_, _, b'/', _, _, _, b'/', _, _, _, _, b':', ..] => Some(text.replacen(':', " ", 1)),
        [day @ .., b't', _, _, _, _, _, _] if day.iter().all(u8::is_ascii_digit) => {
            let [year, month, day, hours, minutes] =
                [0..4, 4..6, 6..8, 9..11, 11..13].map(|part| &start[part]);
            Some(format!("{year}-{month}-{day} {hours}:{minutes}:{}", &text[13..]))
        }
        _ => None,
    }
}

fn days(year: &str, month: &str, day: &str) -> Option<f64> {
    const EPOCH: i32 = 719_163;
    let year = match (year.len(), year.parse::<u16>().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    let named = || Month::from_str(if month == "sept" { "sep" } else { month }).ok();
    let month = month.parse().ok().or_else(|| Some(named()?.number_from_month()))?;
    let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
    let date = NaiveDate::from_ymd_opt(year.into(), month, day.parse().ok()?)?;
    Some((date.num_days_from_ce() - EPOCH).into())
}

/// The fraction of a day, in UTC where an offset is given.
fn time_of_day(text: &str) -> Option<f64> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let (clock, rest) = text.split_at(end);
    let mut parts = clock.split(':').map(|part| part.parse::<f64>().ok());
    let (mut hours, minutes, seconds) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0.0))?);
    // The name of the zone may follow in brackets.
    let rest = rest.split(['(', '[']).next()?.trim_start();
    if rest.starts_with("am") || rest.starts_with("pm") {
        hours = hours % 12.0 + if rest.starts_with('p') { 12.0 } else { 0.0 };
    }
    let mut offset = 0.0;
    if let Some(sign) = rest.find(['+', '-']) {
        let digits = rest[sign..].split(' ').next()?.replace(':', "");
        let number = f64::from(digits.parse::<i16>().ok()?);
        offset =
            if digits.len() > 3 { (number / 100.0).trunc() * 60.0 + number % 100.0 } else { number * 60.0 };
    }
    (hours <= 24.0 && minutes < 60.0 && seconds < 61.0)
        .then(|| (hours * 60.0 + minutes - offset + seconds / 60.0) / 1440.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(cell: &str) -> Option<f64> {
        Date::parse(cell)?.value(None)
    }

    #[test]
    fn spellings_of_one_day() {
        let spellings = [
            "2024-01-31",
            "2024/1/31",
            "31/01/2024",
            "1/31/24",
            "31.01.2024",
            "31 Jan 2024",
            "31-JAN-24",
            "January 31st, 2024",
            "Wed, 31 Jan 2024 00:00:00 GMT",
            "2024年1月31日",
            "2024-01-31T05:30:00.000+05:30",
            "1/31/2024 12:00 AM",
            "2024-01-30 19:00:00-05",
            "Wed Jan 31 01:00:00 +0100 2024",
            "Wed Jan 31 00:00:00 2024",
            "Wed Jan 31 00:00:00 UTC 2024",
            "Wed Jan 31 01:00:00 2024 +0100",
            "Wed Jan 31 2024 01:00:00 GMT+0100 (Central European Standard Time)",
            "2024-01-31T01:00:00+01:00[Europe/Paris]",
            "2024-01-31 01:00:00 +0100 CET",
            "January 31, 2024 at 12:00 AM",
            "31/Jan/2024:01:00:00 +0100",
            "20240131T000000Z",
        ];
        for cell in spellings {
            assert!(
                value(cell).is_some_and(|days| (days - 19753.0).abs() < 1e-9),
                "{cell}: {:?}",
                value(cell)
            );
        }
    }

    #[test]
    fn an_order_is_needed_only_where_both_are_possible() {
        let date = Date::parse("01/02/1970").unwrap();
        let values =
            [None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst)].map(|order| date.value(order));
        assert_eq!(values, [None, Some(31.0), Some(1.0)]);
        assert_eq!(value("02/02/1970"), Some(32.0));
    }

    #[test]
    fn a_column_tells_the_century_of_its_short_years() {
        for (name, years, expected) in [
            ("born", &[47, 65, 84, 3][..], &[1947, 1965, 1984, 2003][..]),
            ("sold", &[72, 99, 24], &[1972, 1999, 2024]),
            ("sold", &[15, 24], &[2015, 2024]),
            ("Expiry", &[35, 50], &[2035, 2050]),
        ] {
            let dates = |years: &[u16]| {
                Vec::from_iter(years.iter().filter_map(|year| Date::parse(&format!("28/02/{year:02}"))))
            };
            let last = Date::last_year(name, dates(years).into_iter());
            let values = |years| Vec::from_iter(dates(years).iter().map(|date| date.until(last).value(None)));
            assert!(
                values(years).len() == years.len() && values(years) == values(expected),
                "{name} {years:?}"
            );
        }
    }

    #[test]
    fn other_text_is_no_date() {
        for cell in ["1.2.10", "2024-02-30", "12:30:00", "555-12-3456", "May Smith", "2024.05", "10.0.0.1"] {
            assert!(!is_date(cell), "{cell}");
        }
    }
}
