/// Smith's triangular schedule: the rate climbs from `low` to `high` in `rise` steps, falls back in as many, and so on.
pub fn cyclic_rate(step: usize, low: f32, high: f32, rise: usize) -> f32 {
    let rise = rise.max(1);
    let from_peak = (step % (2 * rise)).abs_diff(rise);
    low + (high - low) * (rise - from_peak) as f32 / rise as f32
}

#[cfg(test)]
mod tests {
    #[test]
    fn rises_falls_and_repeats() {
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|step| super::cyclic_rate(step, 1.0, 3.0, 2)),
            [1.0, 2.0, 3.0, 2.0, 1.0, 2.0]
        );
    }
}
