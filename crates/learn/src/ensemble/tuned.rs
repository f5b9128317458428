//! The constants of fitting an ensemble. They were chosen by backtests on shops, a forum, races and flights, on seeds
//! from 100 up. A saved ensemble depends on none of them.

/// The rate and the most trees of a forest, and of a quick one.
pub(super) const FOREST: (f32, usize) = (0.06, 400);
pub(super) const QUICK_FOREST: (f32, usize) = (0.15, 100);
/// Examples of one row at close cut-offs say nearly the same, so leaves are larger and trees shallower than for nodes.
pub(super) const DEEPEST: usize = 5;
pub(super) const SIMPLE_DEEPEST: usize = 3;
pub(super) const SMALLEST_LEAF: f32 = 40.0;
/// The most examples that choose the columns and the number of trees.
pub(super) const MOST_TRIED: usize = 40_000;
/// A refitted forest has more examples, and so takes this many times the trees that validated best.
pub(super) const MORE_TREES: f32 = 1.2;
pub(super) const FEWEST_TREES: usize = 30;
/// The columns that the refitted trees read, and those that the linear model and the network read.
pub(super) const TREE_COLUMNS: usize = 120;
pub(super) const DENSE_COLUMNS: usize = 48;
/// The inverse penalty of a logistic regression on rows of unit length.
pub(super) const C: f64 = 0.5;
/// The width and the rounds of the network.
pub(super) const NETWORK: (usize, usize) = (32, 2);
/// Validation examples that repeat rows and moments count as at most so many independent ones.
pub(super) const MOST_EVIDENCE: f64 = 3000.0;
/// Amounts are learned on the scale of a logarithm if this share of them is zero, or if they are this skewed.
pub(super) const MANY_ZEROS: f64 = 0.1;
pub(super) const SKEWED: f64 = 2.0;
/// The skewness from which the linear model and the network fall short of the largest amounts.
pub(super) const LONG_TAILED: f64 = 6.0;
/// What is added to a row's own past level, in mean amounts, before the trees multiply it.
pub(super) const LEAST_LEVEL: f32 = 0.3;
/// The rows from which each tree learns what its branches usually answer.
pub(super) const BACKGROUND: usize = 2000;
