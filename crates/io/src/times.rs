//! The times of edges, as seconds since 1970.

use nettention_encoding::{Date, DateOrder, DecimalMark, Number};

const DAY: f64 = 86_400.0;
/// The year 5138 in seconds, and 1973 in milliseconds.
const PAST_SECONDS: f64 = 1e11;

/// The days since 1970 of a date such as `20230105`.
pub(crate) fn compact_date(cell: &str) -> Option<f64> {
    let is_compact = cell.len() == 8 && cell.is_ascii() && matches!(&cell[..2], "19" | "20");
    is_compact.then(|| Date::parse(&format!("{}-{}-{}", &cell[..4], &cell[4..6], &cell[6..]))?.value(None))?
}

/// How one column spells its times.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    is_compact: bool,
    order: Option<DateOrder>,
}

impl Clock {
    pub fn of(sample: &[impl AsRef<str>], order: Option<DateOrder>) -> Self {
        let cells = || sample.iter().map(AsRef::as_ref);
        let compact = cells().filter(|cell| compact_date(cell).is_some()).count();
        Self {
            is_compact: compact * 10 >= cells().filter(|cell| Number::parse(cell).is_some()).count() * 9
                && compact > 0,
            order: order.or_else(|| cells().find_map(|cell| Date::parse(cell)?.order())),
        }
    }

    /// Whether `cell` is a date whose day and month could be swapped.
    pub fn doubts(self, cell: &str) -> bool {
        Date::parse(cell).is_some_and(|date| date.value(self.order).is_none())
    }

    /// Numbers too small for Unix times, such as years or steps, stay as they are.
    pub fn seconds(self, cell: &str) -> Option<f64> {
        if self.is_compact {
            return Some(compact_date(cell.strip_suffix(".0").unwrap_or(cell))? * DAY);
        }
        let Some(number) = Number::parse(cell) else {
            return Some(Date::parse(cell)?.value(self.order)? * DAY);
        };
        let mut time =
            number.value(number.mark().or(Some(DecimalMark::Point))).filter(|time| time.is_finite())?;
        while time >= PAST_SECONDS {
            time /= 1000.0;
        }
        Some(time)
    }
}
