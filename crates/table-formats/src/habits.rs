//! What programs add to a table, or change in it, as they write it.

use std::borrow::Cow;

use nettention_table::fold;

/// `7.0` or `7.000e+00` as `7`, which is what it was before it passed through a column of floats.
pub fn whole_number(cell: &str) -> Cow<'_, str> {
    match cell.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0') => {
            if whole.parse::<i64>().is_ok() { whole } else { cell }.into()
        }
        Some((_, rest)) if rest.len() > 12 && rest.contains("e+") => cell
            .parse::<f64>()
            .ok()
            .filter(|value| value.fract() == 0.0)
            .map_or(cell.into(), |value| value.to_string().into()),
        _ => cell.into(),
    }
}

/// The name of a column of row numbers, as pandas and R write it.
pub fn is_index_name(name: &str) -> bool {
    let name = fold(name);
    name.starts_with("unnamed: ")
        || ["", "#", "index", "row", "level_0", "__index_level_0__"].contains(&&*name)
}

/// The word that starts a spreadsheet's row of sums.
pub fn is_total(cell: &str) -> bool {
    const WORDS: [&str; 9] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合計", "合计"];
    WORDS.contains(&fold(cell).trim_end_matches(':'))
}
