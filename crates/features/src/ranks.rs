//! Correlations that long tails do not sway.

/// The rank of each value from 0 to 1, with ties at their middle. Blanks stay NaN.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter((0..values.len()).filter(|&at| !values[at].is_nan()));
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![f64::NAN; values.len()], 0.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&at| ranks[at] = (below + tied.len() as f64 / 2.0) / order.len() as f64);
        below += tied.len() as f64;
    }
    ranks
}

/// Pearson's correlation over the pairs without a blank, and their number. It is 0 where either side is constant.
pub(crate) fn pearson(first: &[f64], second: &[f64]) -> (f64, usize) {
    let mut sums = [0.0; 6];
    for (a, b) in first.iter().zip(second).filter(|(a, b)| !a.is_nan() && !b.is_nan()) {
        sums.iter_mut().zip([1.0, *a, *b, a * a, b * b, a * b]).for_each(|(sum, term)| *sum += term);
    }
    let [count, a, b, aa, bb, ab] = sums;
    let spreads = [aa - a * a / count, bb - b * b / count];
    let varies = spreads.iter().all(|&spread| spread > 1e-9);
    (if varies { (ab - a * b / count) / (spreads[0] * spreads[1]).sqrt() } else { 0.0 }, count as usize)
}

/// Where `flags` has two values, how cleanly they part the `values`: twice the AUC's distance from one half. A side of
/// a few rows parts nothing.
pub(crate) fn separation(flags: &[f64], values: &[f64]) -> Option<f64> {
    let (flags, values): (Vec<f64>, Vec<f64>) =
        flags.iter().zip(values).filter(|(flag, value)| !flag.is_nan() && !value.is_nan()).unzip();
    let mut sides = [(*flags.first()?, 0.0, 0.0), (*flags.iter().find(|&&flag| flag != flags[0])?, 0.0, 0.0)];
    for (flag, rank) in flags.into_iter().zip(ranks(&values)) {
        let side = sides.iter_mut().find(|side| side.0 == flag)?;
        (side.1, side.2) = (side.1 + rank, side.2 + 1.0);
    }
    let [(_, first, first_count), (_, second, second_count)]: [(f64, f64, f64); 2] = sides;
    let is_enough = first_count.min(second_count) >= 10.0;
    Some(if is_enough { 2.0 * (first / first_count - second / second_count).abs() } else { 0.0 })
}

/// Spearman's correlation.
pub(crate) fn correlation(first: &[f64], second: &[f64]) -> f64 {
    pearson(&ranks(first), &ranks(second)).0
}
