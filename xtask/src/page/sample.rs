//! One score over seeds.

use std::collections::BTreeMap;

use super::rows::SEEDS;

pub const NOT_RUN: &str = "not run";

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// A seed has no value where only the mean was kept.
    by_seed: BTreeMap<u64, Option<f64>>,
    mean: Option<f64>,
    deviation: Option<f64>,
    printed: Option<String>,
}

impl FromIterator<(u64, f64)> for Sample {
    fn from_iter<I: IntoIterator<Item = (u64, f64)>>(values: I) -> Self {
        let values = BTreeMap::from_iter(values);
        let count = values.len() as f64;
        let mean = (count > 0.0).then(|| values.values().sum::<f64>() / count);
        let squares = |mean: f64| values.values().map(|value| (value - mean).powi(2)).sum::<f64>();
        let deviation = mean.filter(|_| count > 1.0).map(|mean| (squares(mean) / (count - 1.0)).sqrt());
        let by_seed = values.into_iter().map(|(seed, value)| (seed, Some(value))).collect();
        Self { by_seed, mean, deviation, printed: None }
    }
}

impl Sample {
    pub fn summary(seeds: &[u64], mean: f64, deviation: Option<f64>) -> Self {
        let by_seed = seeds.iter().map(|&seed| (seed, None)).collect();
        Self { by_seed, mean: Some(mean), deviation, printed: None }
    }

    pub fn printed_as(self, printed: Option<String>) -> Self {
        Self { printed, ..self }
    }

    pub fn seeds(&self) -> usize {
        self.by_seed.len()
    }

    pub fn has(&self, seed: u64) -> bool {
        self.by_seed.contains_key(&seed)
    }

    pub fn mean(&self) -> Option<f64> {
        self.mean
    }

    /// The sample standard deviation.
    pub fn deviation(&self) -> Option<f64> {
        self.deviation
    }

    /// Nothing is left of a summary that loses a seed.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        if !self.by_seed.keys().all(|&seed| keep(seed)) {
            *self = self.values().filter(|(seed, _)| keep(*seed)).collect();
        }
    }

    /// The differences, on the seeds that both have. A seed draws the same splits for both. A summary gives only
    /// the mean difference, and only from a sample of the same seeds.
    pub fn minus(&self, other: &Self) -> Self {
        let paired: Self = self
            .values()
            .filter_map(|(seed, value)| Some((seed, value - (*other.by_seed.get(&seed)?)?)))
            .collect();
        match self.mean.zip(other.mean) {
            Some((ours, theirs)) if paired.seeds() == 0 && self.by_seed.keys().eq(other.by_seed.keys()) => {
                Self::summary(&Vec::from_iter(self.by_seed.keys().copied()), ours - theirs, None)
            }
            _ => paired,
        }
    }

    /// Whether all seeds ran, and their mean lies more than three standard errors from zero.
    pub fn is_clear(&self) -> bool {
        let error = self.deviation.map(|deviation| deviation / (self.seeds() as f64).sqrt());
        self.seeds() >= SEEDS as usize
            && self.mean.zip(error).is_some_and(|(mean, error)| mean.abs() > 3.0 * error)
    }

    /// Such as `0.850 ± 0.002`; a difference carries its sign.
    pub fn text(&self, signed: bool) -> String {
        let Some(mean) = self.mean else { return NOT_RUN.into() };
        let mean = if signed { format!("{mean:+.3}") } else { format!("{mean:.3}") };
        let rounded = self.deviation.map_or(mean.clone(), |deviation| format!("{mean} ± {deviation:.3}"));
        self.printed.clone().unwrap_or(rounded)
    }

    fn values(&self) -> impl Iterator<Item = (u64, f64)> {
        self.by_seed.iter().filter_map(|(seed, value)| Some((*seed, (*value)?)))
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

    #[test]
    fn a_summary_lends_no_value_to_a_single_seed() {
        let mut summary = Sample::summary(&[0, 1], 0.5, Some(0.1));
        assert_eq!(sample(&[0.6, 0.8]).minus(&summary).text(true), "+0.200");
        assert_eq!(sample(&[0.6]).minus(&summary).mean(), None);
        summary.retain(|seed| seed == 0);
        assert_eq!(summary.mean(), None);
    }
}
