//! Segments: k-means on what the members do, what they are and what they link to.

use std::cmp::Reverse;

use ndarray::{Array1, Array2, Axis, s};
use nettention_encoding::{Encoding, Meaning};

use crate::Verdict;
use crate::constants::{
    APART, BESIDE_HABITS, FEWEST_MEMBERS, MOST_SEGMENTS, PROFILE_CATEGORIES, TRIAL_ROWS, USUAL_SEGMENTS,
    Variances, WITHOUT_HABITS,
};
use crate::find::Grouping;
use crate::habits::Habits;
use crate::members::Members;
use crate::space::Space;

/// The members' habits and columns as coordinates, whose variances add up to 1 with the vector's.
pub struct Profiles {
    pub values: Array2<f32>,
    /// The length of a vector beside them.
    pub length: f32,
    pub has_habits: bool,
}

impl Profiles {
    /// `None` unless the members differ in their habits or in a column of numbers or dates.
    pub fn of(members: &Members, habits: &Habits, encoding: Option<&Encoding>) -> Option<Self> {
        let variances = if habits.differ && habits.are_dated { BESIDE_HABITS } else { WITHOUT_HABITS };
        let differing = habits.each.iter().filter(|_| habits.differ);
        let own =
            Vec::from_iter(differing.filter_map(|habit| standardised(habit.evened().insert_axis(Axis(1)))));
        let (mut columns, mut has_numbers) = (Vec::new(), false);
        for (values, is_number) in encoding.map_or(Vec::new(), |encoding| encoded(members, encoding)) {
            let Some(values) = standardised(values) else { continue };
            let explained = |habit: &Array2<f64>| (habit * &values).mean().unwrap_or(0.0).powi(2);
            let Variances { number, category, .. } = variances;
            let variance = if is_number {
                (number + own.iter().map(explained).fold(0.0, f64::max)).min(1.0)
            } else {
                category
            };
            has_numbers |= is_number;
            columns.push((values, variance));
        }
        if own.is_empty() && !has_numbers {
            return None;
        }
        let asked: f64 = columns.iter().map(|column| column.1).sum();
        let (share, has_habits) = (variances.columns / asked.max(variances.columns), !own.is_empty());
        let total = own.len() as f64 + share * asked + variances.vector;
        let blocks = own.into_iter().map(|habit| (habit, 1.0));
        let blocks = blocks.chain(columns.into_iter().map(|(values, variance)| (values, share * variance)));
        let blocks = Vec::from_iter(
            blocks.map(|(values, variance)| values.mapv(|it| (it * (variance / total).sqrt()) as f32)),
        );
        let values = ndarray::concatenate(Axis(1), &Vec::from_iter(blocks.iter().map(Array2::view))).ok()?;
        Some(Self { values, length: (variances.vector / total).sqrt() as f32, has_habits })
    }

    /// `None` if no `count` is given and there are too few members to choose one.
    pub fn segments(&self, members: &Members, directions: &Space, count: Option<usize>) -> Option<Grouping> {
        let space = directions.beside(self.values.view(), self.length);
        let mut grouping =
            Grouping::judged(members, &space, space.divided(count.or_else(|| chosen_count(&space))?));
        grouping.quality.verdict =
            if grouping.quality.lie_apart() { Verdict::Lookalikes } else { Verdict::Segments };
        Some(grouping)
    }
}

/// The number that lies apart best, if any does.
fn chosen_count(space: &Space) -> Option<usize> {
    let most = Some(space.sample.len() / FEWEST_MEMBERS).filter(|&most| most >= 3)?;
    let rows = space.sampled.slice(s![..space.sample.len().min(TRIAL_ROWS), ..]);
    let cloud = space.cloud(rows);
    let tried = (2..=most.min(MOST_SEGMENTS))
        .map(|count| (count, space.rough_fit(rows, count), space.rough_fit(cloud.view(), count)));
    let best = tried
        .filter(|(_, fit, chance)| *fit > APART * chance)
        .max_by(|a, b| (a.1 - a.2).total_cmp(&(b.1 - b.2)));
    Some(best.map_or(most.min(USUAL_SEGMENTS), |best| best.0))
}

/// Each column of numbers or dates as the members' places among its knots, and each of categories as indicators of
/// the commonest; with whether it is of the first sort. A blank number is NaN.
fn encoded(members: &Members, encoding: &Encoding) -> Vec<(Array2<f64>, bool)> {
    let (matrix, meanings) = (members.graph.attributes().matrix(), encoding.meanings());
    if meanings.len() != matrix.cols() {
        return Vec::new();
    }
    let rows = || members.nodes.iter().filter_map(|&node| matrix.outer_view(node as usize)).enumerate();
    let mut counts = vec![0_usize; matrix.cols()];
    rows().for_each(|(_, row)| row.indices().iter().for_each(|&at| counts[at as usize] += 1));
    // For each attribute, its column and its place there.
    let (mut slots, mut columns) = (vec![None; matrix.cols()], Vec::new());
    for run in Vec::from_iter(0..matrix.cols()).chunk_by(|&a, &b| meanings[a].0 == meanings[b].0) {
        let (mut run, is_number) = (run.to_vec(), matches!(meanings[run[0]].1, Meaning::Knot(_)));
        if matches!(meanings[run[0]].1, Meaning::Category(_)) {
            run.sort_by_key(|&at| Reverse(counts[at]));
            run.truncate(PROFILE_CATEGORIES);
        } else if !is_number {
            continue;
        }
        run.iter().enumerate().for_each(|(place, &at)| slots[at] = Some((columns.len(), place)));
        let (width, blank) = if is_number { (1, f64::NAN) } else { (run.len(), 0.0) };
        columns.push((Array2::from_elem((members.nodes.len(), width), blank), is_number));
    }
    for (member, row) in rows() {
        for ((column, place), &value) in row.iter().filter_map(|(at, value)| Some((slots[at]?, value))) {
            match &mut columns[column] {
                // The squares of its values on two knots add up to 1.
                (values, true) => {
                    values[[member, 0]] =
                        values[[member, 0]].max(0.0) + place as f64 * f64::from(value).powi(2)
                }
                (values, false) => values[[member, place]] = 1.0,
            }
        }
    }
    columns
}

/// Centred, with NaN at the mean and variances that add up to 1. `None` if nothing varies.
fn standardised(mut values: Array2<f64>) -> Option<Array2<f64>> {
    for mut column in values.columns_mut() {
        let mean = Array1::from_iter(column.iter().copied().filter(|value| !value.is_nan())).mean()?;
        column.mapv_inplace(|value| if value.is_nan() { 0.0 } else { value - mean });
    }
    let spread = (values.pow2().sum() / values.nrows() as f64).sqrt();
    (spread > 1e-6).then(|| values / spread)
}
