//! One score over seeds.

use std::collections::BTreeMap;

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

    /// Seed by seed, on those that all have.
    pub fn mean_of(all: &[Self]) -> Self {
        let mean = |&seed: &u64| {
            let total: Option<f64> = all.iter().map(|sample| sample.by_seed.get(&seed)).sum();
            Some((seed, total? / all.len() as f64))
        };
        all.first().into_iter().flat_map(|first| first.by_seed.keys()).filter_map(mean).collect()
    }

    /// Whether `seeds` ran, and their mean lies more than three standard errors from zero.
    pub fn is_clear(&self, seeds: u64) -> bool {
        let error = self.deviation().map(|deviation| deviation / (self.seeds() as f64).sqrt());
        self.seeds() >= seeds as usize
            && self.mean().zip(error).is_some_and(|(mean, error)| mean.abs() > 3.0 * error)
    }

    /// What a part's named gains show.
    pub fn verdict<'a>(gains: impl Iterator<Item = (&'a Self, &'a str)> + Clone, seeds: u64) -> String {
        let word = |gain: &Self| if gain.mean() > Some(0.0) { "helps" } else { "hurts" };
        let clear = gains.clone().filter(|(gain, _)| gain.is_clear(seeds));
        let found = Vec::from_iter(clear.map(|(gain, name)| format!("{} {name}", word(gain))));
        match found.is_empty() {
            false => found.join("; "),
            true if { gains }.any(|(gain, _)| gain.seeds() < seeds as usize) => "too few seeds".into(),
            true => "no gain shown".into(),
        }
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
    fn a_mean_of_samples_keeps_the_seeds_that_all_have() {
        let mean = Sample::mean_of(&[sample(&[1.0, 2.0, 9.0]), sample(&[3.0, 6.0])]);
        assert_eq!((mean.seeds(), mean.mean()), (2, Some(3.0)));
    }

    #[test]
    fn differences_pair_the_seeds() {
        let gain = sample(&[0.52, 0.93, 0.1]).minus(&sample(&[0.5, 0.9]));
        assert_eq!(gain.text(true), "+0.025 ± 0.007");
        assert!(!gain.is_clear(5) && !sample(&[0.03, -0.01, 0.02, 0.0, 0.02]).is_clear(5));
        assert!(sample(&[0.03, 0.01, 0.02, 0.02, 0.02]).is_clear(5));
    }
}
