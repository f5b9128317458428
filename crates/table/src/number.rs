//! Numbers as people and spreadsheets spell them.

use std::borrow::Cow;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, fold};

/// What separates a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for DecimalMark {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*fold(name) {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Error::Choice { value: name.into(), known: "point, comma" }),
        }
    }
}

/// A number read from text. `1,234` and `1.234` have one value for each decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    with_point: f64,
    with_comma: f64,
    shown: Option<DecimalMark>,
}

/// Whether a cell of a column of numbers or dates stands for no value: `NA`, `null`, `#DIV/0!` and the like.
pub fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 20] = [
        "", "na", "n/a", "n.a.", "nan", "-nan", "nat", "<na>", "null", "none", "nil", "\\n", "missing",
        "unknown", "-", "--", "–", "—", "?", ".",
    ];
    let cell = fold(cell);
    WORDS.contains(&&*cell) || cell == "#n/a" || cell.starts_with('#') && cell.ends_with(['!', '?'])
}

impl Number {
    /// Reads plain and exponent notation, either decimal mark, grouped thousands, currencies, percent signs and
    /// accountants' negatives. NaN is not a number.
    #[inline]
    pub fn parse(cell: &str) -> Option<Self> {
        match cell.parse::<f64>() {
            Ok(value) if value.is_nan() => None,
            Ok(value) if !cell.as_bytes().contains(&b'.') => Some(Self::plain(value, None)),
            Ok(value) if cell.len() > 8 || cell.as_bytes().iter().nth_back(3) != Some(&b'.') => {
                Some(Self::plain(value, Some(DecimalMark::Point)))
            }
            _ => Self::decorated(cell),
        }
    }

    /// The decimal mark that the spelling proves, if any.
    pub fn mark(self) -> Option<DecimalMark> {
        self.shown
    }

    /// The value. Where it depends on the decimal mark, `mark` decides, and there is none without it.
    #[inline]
    pub fn value(self, mark: Option<DecimalMark>) -> Option<f64> {
        match mark {
            Some(DecimalMark::Point) => Some(self.with_point),
            Some(DecimalMark::Comma) => Some(self.with_comma),
            None => (self.with_point == self.with_comma).then_some(self.with_point),
        }
    }

    /// The mark to assume when no number of a file proves one. Files separated by commas use points. In those
    /// separated by semicolons either is common, and in all others `1.234` is taken to have a fraction.
    pub fn usual_mark(self, separator: Option<u8>) -> Option<DecimalMark> {
        let has_point = self.with_point.abs() < self.with_comma.abs();
        (separator == Some(b',') || has_point && separator != Some(b';')).then_some(DecimalMark::Point)
    }

    /// The end of a message about a number that has two values.
    pub fn doubt(self) -> String {
        format!("could be {} or {}", self.with_point, self.with_comma)
    }

    fn plain(value: f64, shown: Option<DecimalMark>) -> Self {
        Self { with_point: value, with_comma: value, shown }
    }

    fn decorated(cell: &str) -> Option<Self> {
        if cell.len() > 64 {
            return None;
        }
        let folded = fold(cell);
        let folded = without_currency(&folded);
        let is_symbol =
            |c: char| matches!(c, ' ' | '$' | '%' | '¢'..='¥' | '₠'..='⃀' | '฿' | '円' | '元' | '원');
        let text = folded.trim_matches(is_symbol);
        let minus = ['-', '−', '–'];
        let negated = (text.strip_prefix(minus).or_else(|| text.strip_suffix(minus)))
            .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        let digits =
            negated.unwrap_or_else(|| text.strip_prefix('+').unwrap_or(text)).trim_matches(is_symbol);
        let sign = if negated.is_some() { -1.0 } else { 1.0 };
        match (unsigned(digits, '.', ','), unsigned(digits, ',', '.')) {
            (Some(point), Some(comma)) => {
                Some(Self { with_point: sign * point, with_comma: sign * comma, shown: None })
            }
            (Some(value), None) => Some(Self::plain(sign * value, Some(DecimalMark::Point))),
            (None, Some(value)) => Some(Self::plain(sign * value, Some(DecimalMark::Comma))),
            (None, None) => None,
        }
    }
}

/// Folded text without a currency that is spelled with letters. These must not touch a whole number, as in the id `cad12`.
fn without_currency(text: &str) -> Cow<'_, str> {
    const BEFORE_DOLLAR: [&str; 14] =
        ["r", "us", "u", "a", "au", "c", "ca", "nz", "hk", "s", "sg", "mx", "nt", "ar"];
    const WORDS: &str = "usd eur euro gbp chf jpy cny rmb inr brl cad aud nzd mxn sek nok dkk pln czk huf ron rub zar krw sgd \
                         hkd idr myr thb aed ngn kr rs rp rm zł kč lei tl руб грн";
    let Some(start) = text.find(char::is_alphabetic).filter(|_| text.contains(|c: char| c.is_ascii_digit()))
    else {
        return text.into();
    };
    let (before, rest) = text.split_at(start);
    let (word, after) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    let is_apart = before.ends_with(' ') || after.starts_with([' ', '.']) || text.contains(['.', ',']);
    let is_outside = after.len() <= 1 || !before.contains(|c: char| c.is_ascii_digit());
    let is_currency = after.starts_with('$') && BEFORE_DOLLAR.contains(&word)
        || is_apart && WORDS.split(' ').any(|known| known == word);
    if is_currency && is_outside {
        format!("{before}{}", after.trim_start_matches('.')).into()
    } else {
        text.into()
    }
}

fn unsigned(text: &str, decimal: char, thousands: char) -> Option<f64> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == decimal) {
        return None;
    }
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\'', '’']).collect();
    if let [first, middle @ .., last] = &groups[..] {
        // Indian grouping has pairs before the last three digits.
        let fits = |group: &&str| group.len() == 3 || group.len() == 2 && thousands == ',';
        if !(1..=3).contains(&first.len())
            || first.starts_with('0')
            || last.len() != 3
            || !middle.iter().all(fits)
        {
            return None;
        }
    }
    let point = if text.contains(decimal) { "." } else { "" };
    format!("{}{point}{fraction}", groups.concat()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value() {
        let spellings = [
            "-1234.5",
            "-1,234.5",
            "-1.234,5",
            "-1\u{a0}234,5",
            "−1234,5",
            "(1,234.50)",
            "1234.5-",
            "-$1,234.5",
            "-1'234.5",
            "-1.2345E+03",
            "-1,2345e3",
            "－１２３４．５",
            "-1234,5 €",
            " -1234.500 ",
            "-R$ 1.234,50",
            "US$-1,234.5",
            "CHF -1'234.50",
            "-1 234,50 zł",
            "-1234,50 kr.",
            "-Rs. 1,234.50",
        ];
        for cell in spellings {
            assert_eq!(Number::parse(cell).and_then(|number| number.value(None)), Some(-1234.5), "{cell}");
        }
    }

    #[test]
    fn three_digits_after_one_mark_need_a_decision() {
        for (cell, point, comma) in [("1,234", 1234.0, 1.234), ("-999.250", -999.25, -999250.0)] {
            let number = Number::parse(cell).unwrap();
            let values =
                [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)].map(|mark| number.value(mark));
            assert_eq!(values, [None, Some(point), Some(comma)]);
        }
        assert_eq!(Number::parse("0,125").unwrap().value(None), Some(0.125));
    }

    #[test]
    fn other_text_is_no_number() {
        for cell in [
            "",
            "NaN",
            "1.2.3",
            "2024-01-31",
            "31.01.2024",
            "12 34",
            "1,2,3",
            "--1",
            "about 5",
            "CAD12",
            "R 12",
            "5 eur 100",
            "EUR",
            "$",
            ".",
        ] {
            assert_eq!(Number::parse(cell), None, "{cell}");
        }
    }
}
