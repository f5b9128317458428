//! Whether a column still holds what it held when it was learned from.

use serde::{Deserialize, Serialize};

/// A median that lies outside the old range and differs by this factor is in other units, as pounds are from kilograms.
const OUTSIDE: f64 = 1.5;
/// So are quartiles that all differ by this factor, even where a long tail makes the ranges overlap.
const SHIFTED: f64 = 8.0;
/// Fewer values than this may all be unusual by chance, and must lie [`SHIFTED`] beyond the old range.
const FEW: usize = 8;

/// What a column of numbers was like.
///
/// ```
/// use nettention_learn::{Drift, Profile};
///
/// let euros = Vec::from_iter((1..100).map(f64::from));
/// let cents = Vec::from_iter(euros.iter().map(|euros| 100.0 * euros));
/// assert_eq!(Profile::of(&euros).drift(&euros[40..]), None);
/// assert_eq!(Profile::of(&euros).drift(&cents), Some(Drift::Units { then: 50.0, now: 5000.0 }));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The share of the values that are neither blank nor 0.
    filled: f64,
    /// The centiles 1, 25, 50, 75 and 99 of their sizes.
    sizes: Option<[f64; 5]>,
}

/// How a column has changed. It continues a sentence that begins with the column's name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Drift {
    /// Far fewer values are neither blank nor 0. These are their shares.
    Blank { then: f64, now: f64 },
    /// The values are of another size. These are the medians.
    Units { then: f64, now: f64 },
}

impl std::fmt::Display for Drift {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let rounded = |size: f64| format!("{size:.2e}").parse().unwrap_or(size);
        match *self {
            Self::Blank { then, now } => {
                let (then, now) = (100.0 * (1.0 - then), 100.0 * (1.0 - now));
                write!(out, "is blank, 0 or unknown in {now:.0}% of the rows, and was in {then:.0}%")
            }
            Self::Units { then, now } => {
                write!(
                    out,
                    "seems to be in other units: about {}, where it was about {}",
                    rounded(now),
                    rounded(then)
                )
            }
        }
    }
}

fn sizes(values: &[f64]) -> Vec<f64> {
    let mut sizes = Vec::from_iter(values.iter().filter(|value| value.is_normal()).map(|value| value.abs()));
    sizes.sort_unstable_by(f64::total_cmp);
    sizes
}

fn centiles(sorted: &[f64]) -> Option<[f64; 5]> {
    (!sorted.is_empty()).then(|| [1, 25, 50, 75, 99].map(|centile| sorted[sorted.len() * centile / 100]))
}

impl Profile {
    /// A value that is not finite is blank. For a category, pass 1 where it is known.
    pub fn of(values: &[f64]) -> Self {
        let sizes = sizes(values);
        Self { filled: sizes.len() as f64 / values.len().max(1) as f64, sizes: centiles(&sizes) }
    }

    /// The same for values that move on by nature, such as dates: only blanks count.
    pub fn of_any_size(values: &[f64]) -> Self {
        Self { sizes: None, ..Self::of(values) }
    }

    /// How later `values` differ, beyond what chance or another mix of rows explains.
    pub fn drift(&self, values: &[f64]) -> Option<Drift> {
        let (sizes, rows) = (sizes(values), values.len() as f64);
        let (filled, expected) = (sizes.len() as f64, self.filled * rows);
        if filled == 0.0 && (1.0 - self.filled).powf(rows) < 1e-3
            || expected >= 20.0 && 4.0 * filled < expected
        {
            return Some(Drift::Blank { then: self.filled, now: filled / rows });
        }
        let (then, now) = (self.sizes?, centiles(&sizes)?);
        let exceeds = |high: [f64; 5], low: [f64; 5], is_outside: bool| match sizes.len() {
            ..FEW => high[0] > SHIFTED * low[4],
            _ => is_outside && high[2] > OUTSIDE * low[2] || (1..4).all(|at| high[at] > SHIFTED * low[at]),
        };
        let has_changed = exceeds(now, then, now[2] > then[4]) || exceeds(then, now, now[2] < then[0]);
        has_changed.then_some(Drift::Units { then: then[2], now: now[2] })
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn other_units_and_blanks_are_drift_and_other_samples_are_not() {
        let mut rng = nettention_random::stream(100, "drift", 0);
        let mut normal = || (0..12).map(|_| rng.r#gen::<f64>()).sum::<f64>() - 6.0;
        type Column = fn(f64) -> f64;
        let columns: [(Column, f64); 4] = [
            (|z| 75.0 + 12.0 * z, 2.2),
            (|z| (2.5 * z).exp(), 100.0),
            (|z| z, 1000.0),
            (|z| (3.0 * z).max(0.0).round(), 12.0),
        ];
        for (column, factor) in columns {
            let mut sample =
                |rows: usize, factor: f64| Vec::from_iter((0..rows).map(|_| factor * column(normal())));
            let profile = Profile::of(&sample(1000, 1.0));
            assert!((1..200).all(|rows| profile.drift(&sample(rows, 1.1)).is_none()));
            for factor in [factor, factor.recip()] {
                assert!(matches!(profile.drift(&sample(200, factor)), Some(Drift::Units { .. })), "{factor}");
            }
            assert!(
                [0.0, f64::NAN]
                    .iter()
                    .all(|&blank| matches!(profile.drift(&[blank; 30]), Some(Drift::Blank { .. })))
            );
        }
        let years = Vec::from_iter((2010..2025).map(f64::from));
        assert_eq!(Profile::of(&years).drift(&[2026.0; 50]), None);
    }
}
