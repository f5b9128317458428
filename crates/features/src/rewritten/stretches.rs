//! Columns that tell who was active at the end of the data.

use nettention_database::Time;

use super::sample::Sample;
use super::tuned::{FEWEST, SAMPLE, TELLS_THE_END};
use crate::History;
use crate::ranks::{pearson, ranks};

impl Sample<'_> {
    /// For each direct route and a few lengths, the last stretch of the data beside an early one.
    pub fn stretches(&self) -> Vec<Stretch> {
        let mut all = Vec::new();
        for (route, history) in self.lives.iter().filter(|life| life.0.references.len() == 1) {
            let mut times = Vec::from_iter(
                history
                    .events()
                    .iter()
                    .step_by(history.events().len().div_ceil(SAMPLE).max(1))
                    .map(|event| event.0),
            );
            times.sort_unstable_by(f64::total_cmp);
            let (Some(&start), end) = (times.get(times.len() / 20), self.period.1) else { continue };
            for length in [24.0, 10.0, 5.0].map(|parts| (end - start) / parts) {
                let early =
                    [0.3, 0.5].map(|share| self.surprises(history, start + share * (end - start), length));
                let late = self.surprises(history, end - length, f64::INFINITY);
                all.push(Stretch { title: route.title(self.database), early, late });
            }
        }
        all
    }

    /// Among rows with alike recency and frequency at `from`, which had an event within `length`.
    fn surprises(&self, history: &History, from: Time, length: f64) -> Vec<Option<(usize, f64)>> {
        let pasts = Vec::from_iter(self.rows.iter().map(|&row| history.before(row, from)));
        let of_pasts = |value: fn(&[(Time, u32)]) -> f64| {
            ranks(&Vec::from_iter(
                pasts.iter().map(|past| if past.is_empty() { f64::NAN } else { value(past) }),
            ))
        };
        let (recency, frequency) =
            (of_pasts(|past| past[past.len() - 1].0), of_pasts(|past| past.len() as f64));
        let surprise = |at: usize| {
            let stratum = (recency[at] * 6.0) as usize * 3 + (frequency[at] * 3.0) as usize;
            let returns = !history.places(self.rows[at], from, from + length).is_empty();
            (!pasts[at].is_empty()).then_some((stratum, f64::from(returns)))
        };
        (0..self.rows.len()).map(surprise).collect()
    }
}

/// For each sampled row that was active before a stretch: its stratum, and whether it was active in it.
pub struct Stretch {
    title: String,
    early: [Vec<Option<(usize, f64)>>; 2],
    late: Vec<Option<(usize, f64)>>,
}

impl Stretch {
    /// A lasting trait tells each stretch alike; a state at the export tells the last one best.
    pub fn sign(&self, ranks: &[f64]) -> Option<String> {
        let (late, late_count) = within_strata(ranks, &self.late);
        let exceeds = |early: &Vec<_>| {
            let (early, count) = within_strata(ranks, early);
            let noise = 3.3 * (1.0 / count as f64 + 1.0 / late_count as f64).sqrt();
            (count.min(late_count) >= 2 * FEWEST)
                .then(|| late.abs().atanh() - early.abs().atanh() >= TELLS_THE_END.1.max(noise))
        };
        let verdicts = Vec::from_iter(self.early.iter().filter_map(exceeds));
        (late.abs() >= TELLS_THE_END.0 && verdicts.contains(&true)).then(|| {
            format!("it tells who had {} at the end of the data, as it does not at earlier times", self.title)
        })
    }
}

/// The correlation of two values once each stratum's means are taken out.
fn within_strata(values: &[f64], surprises: &[Option<(usize, f64)>]) -> (f64, usize) {
    let rows = || {
        values
            .iter()
            .zip(surprises)
            .filter_map(|(&value, surprise)| Some((value, (*surprise)?)))
            .filter(|row| !row.0.is_nan())
    };
    let mut sums = [[0.0; 3]; 18];
    for (value, (stratum, active)) in rows() {
        sums[stratum].iter_mut().zip([1.0, value, active]).for_each(|(sum, term)| *sum += term);
    }
    let centred = |(value, (stratum, active)): (f64, (usize, f64))| {
        let [count, values, actives] = sums[stratum];
        (value - values / count, active - actives / count)
    };
    let (values, actives): (Vec<f64>, Vec<f64>) = rows().map(centred).unzip();
    let (correlation, count) = pearson(&values, &actives);
    (correlation.clamp(-0.999, 0.999), count)
}
