//! The constants of fitting a column of rows. They were chosen by the check's own score on ratings and flights, on seeds
//! from 100 up. A saved predictor depends on none of them.

/// The most examples that the learners get, and in a quick run; and the most rows that are scored.
pub(super) const MOST_EXAMPLES: [usize; 2] = [120_000, 30_000];
pub(super) const MOST_TESTED: usize = 200_000;
/// A score is steady from so many rows on, of which so many are of the rarer class.
pub(super) const ENOUGH_TESTED: (usize, usize) = (2500, 100);
/// One in so many rows is hidden at a time.
pub(super) const FOLDS: usize = 5;
/// The labels that a row sees are at most this share of the history behind it.
pub(super) const LONGEST_WAIT: f64 = 0.5;
/// The history is so many times the middle window of its features.
pub(super) const SPANS: f64 = 40.0;
/// The commonest classes or tags, whose histories are features.
pub(super) const MOST_HISTORIES: usize = 8;
/// The rows on which columns are compared between known and asked rows, and from which usual values come.
pub(super) const COMPARED: usize = 4000;
/// The score at which recency alone shows a label to be recent activity.
pub(super) const IS_RECENCY: f64 = 0.9;
