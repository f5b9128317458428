//! One score over seeds.

use std::collections::BTreeMap;

use super::rows::SEEDS;

pub const NOT_RUN: &str = "not run";

#[derive(Clone, Debug, Default)]
pub struct Sample {
    by_seed: BTreeMap<u64, f64>,
}

impl FromIterator<(u64, f64)> for Sample {
    fn from_iter<I: IntoIterator<Item = (u64, f64)>>(values: I) -> Self {
        Self { by_seed: values.into_iter().collect() }
    }
}

impl Sample {
    pub fn seeds(&self) -> usize {
        self.by_seed.len()
    }

    pub fn has(&self, seed: u64) -> bool {
        self.by_seed.contains_key(&seed)
    }

    pub fn mean(&self) -> Option<f64> {
        (self.seeds() > 0).then(|| self.by_seed.values().sum::<f64>() / self.seeds() as f64)
    }

    /// The sample standard deviation.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.seeds() > 1)?;
        let squares: f64 = self.by_seed.values().map(|value| (value - mean).powi(2)).sum();
        Some((squares / (self.seeds() - 1) as f64).sqrt())
    }

    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.by_seed.retain(|&seed, _| keep(seed));
    }

    /// The differences, on the seeds that both have. A seed draws the same splits for both.
    pub fn minus(&self, other: &Self) -> Self {
        self.by_seed
            .iter()
            .filter_map(|(seed, value)| Some((*seed, value - other.by_seed.get(seed)?)))
            .collect()
    }

    /// Whether all seeds ran, and their mean lies more than three standard errors from zero.
    pub fn is_clear(&self) -> bool {
        let error = self.deviation().map(|deviation| deviation / (self.seeds() as f64).sqrt());
        self.seeds() >= SEEDS as usize
            && self.mean().zip(error).is_some_and(|(mean, error)| mean.abs() > 3.0 * error)
    }

    /// Such as `0.850 ± 0.002`; a difference carries its sign.
    pub fn text(&self, signed: bool) -> String {
        let Some(mean) = self.mean() else { return NOT_RUN.into() };
        let mean = if signed { format!("{mean:+.3}") } else { format!("{mean:.3}") };
        self.deviation().map_or(mean.clone(), |deviation| format!("{mean} ± {deviation:.3}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(values: &[f64]) -> Sample {
        (0..).zip(values.iter().copied()).collect()
    }

    #[test]
    fn differences_pair_the_seeds() {
        let gain = sample(&[0.52, 0.93, 0.1]).minus(&sample(&[0.5, 0.9]));
        assert_eq!(gain.text(true), "+0.025 ± 0.007");
        assert!(!gain.is_clear() && !sample(&[0.03, -0.01, 0.02, 0.0, 0.02]).is_clear());
        assert!(sample(&[0.03, 0.01, 0.02, 0.02, 0.02]).is_clear());
    }
}
