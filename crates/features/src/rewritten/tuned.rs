//! The thresholds of the search for rewritten columns, and the words that count as a sign.

use crate::columns::Detail;

/// The rows of a table that are examined, and the fewest on which anything is concluded.
pub const SAMPLE: usize = 6000;
pub const FEWEST: usize = 20;
/// The rank correlation with a total, or with a mean or an extreme, at which a column is taken to be it.
pub const IS_TOTAL: f64 = 0.9;
pub const IS_MEAN: f64 = 0.98;
/// How cleanly a yes or no must part a total.
pub const IS_THRESHOLD: f64 = 0.995;
/// The rank correlation that is enough for a column that is named like a total, or that follows the total more closely than the rate.
pub const LIKE_TOTAL: f64 = 0.5;
/// How well a column must tell the last stretch of activity, and how much better than an early one.
pub const TELLS_THE_END: (f64, f64) = (0.25, 0.12);
pub const TOTALS: [&str; 14] = [
    "total",
    "count",
    "num_",
    "lifetime",
    "ltv",
    "cumul",
    "score",
    "reputation",
    "points",
    "views",
    "balance",
    "spent",
    "ytd",
    "to_date",
];
pub const LATEST: [&str; 7] = ["last", "latest", "recent", "updated", "modified", "seen", "next"];
pub const DETAIL: Detail = Detail { levels: 8, words: 0, cells: 400 };
