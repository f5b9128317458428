//! Our own L-BFGS, which does most of a logistic regression's work. linfa's solver starts from its result, and
//! seldom has a step left to take.
//!
//! linfa fits one class at a time and reads the features about eight times a step. This L-BFGS moves many
//! classes at once in single precision, with two matrix products a step.

use std::collections::VecDeque;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, Axis, Zip};
use nettention_tensor::kernel::Packed;

const MAX_STEPS: usize = 300;
const MEMORY: usize = 10;
/// A typical p (1 - p) near the optimum. It only scales the columns against each other.
const TYPICAL_CURVATURE: f32 = 0.03;

/// A matrix laid out for both products of a step. With few classes, laying it out costs more than a product.
pub(crate) struct Features {
    plain: Packed,
    transposed: Packed,
    /// The sum of squares of each column.
    squares: Array1<f32>,
}

impl Features {
    pub(crate) fn new(features: ArrayView2<f32>) -> Self {
        Self {
            plain: Packed::new(features),
            transposed: Packed::new(features.t()),
            squares: features.fold_axis(Axis(0), 0.0, |sum, value| sum + value * value),
        }
    }
}

/// Minimises, for each row of 0/1 `targets`, the logistic loss plus half the squared weights times `penalties`,
/// until the gradient is shorter than `tolerance`. Returns one row of weights each.
pub(crate) fn solve(
    features: &Features,
    targets: ArrayView2<f32>,
    penalties: ArrayView1<f32>,
    tolerance: f32,
) -> Array2<f32> {
    let scales = (&features.squares * TYPICAL_CURVATURE + penalties).recip();
    let mut searches: Vec<Search> =
        targets.rows().into_iter().map(|row| Search::new(row, scales.len())).collect();
    let mut active: Vec<&mut Search> = searches.iter_mut().collect();
    for _ in 0..MAX_STEPS {
        let residuals = stacked(&active, targets.ncols(), |search, mut row| row.assign(&search.residuals));
        let mut gradients = Array2::zeros((active.len(), scales.len()));
        features.plain.product_into(residuals.view(), gradients.view_mut());
        for (search, gradient) in active.iter_mut().zip(gradients.rows()) {
            search.record(&gradient + &(&penalties * &search.weights));
        }
        active.retain(|search| search.gradient.dot(&search.gradient).sqrt() > tolerance);
        if active.is_empty() {
            break;
        }
        let directions =
            stacked(&active, scales.len(), |search, mut row| row.assign(&search.direction(&scales)));
        let mut changes = Array2::zeros((active.len(), targets.ncols()));
        features.transposed.product_into(directions.view(), changes.view_mut());
        for ((search, direction), change) in active.iter_mut().zip(directions.rows()).zip(changes.rows()) {
            search.advance(direction, change, penalties);
        }
    }
    // Features too large for single precision leave linfa to start from zero.
    stacked(&searches, scales.len(), |search, mut row| {
        if search.weights.sum().is_finite() {
            row.assign(&search.weights);
        }
    })
}

fn stacked<T>(items: &[T], width: usize, fill: impl Fn(&T, ArrayViewMut1<f32>)) -> Array2<f32> {
    let mut rows = Array2::zeros((items.len(), width));
    items.iter().zip(rows.rows_mut()).for_each(|(item, row)| fill(item, row));
    rows
}

/// The state of one class.
struct Search<'a> {
    targets: ArrayView1<'a, f32>,
    weights: Array1<f32>,
    margins: Array1<f32>,
    /// Probability less target.
    residuals: Array1<f32>,
    gradient: Array1<f32>,
    last_step: Array1<f32>,
    /// Recent steps, their changes of gradient, and the products of the two.
    history: VecDeque<(Array1<f32>, Array1<f32>, f32)>,
}

impl<'a> Search<'a> {
    fn new(targets: ArrayView1<'a, f32>, width: usize) -> Self {
        Self {
            weights: Array1::zeros(width),
            margins: Array1::zeros(targets.len()),
            residuals: targets.mapv(|target| 0.5 - target),
            gradient: Array1::zeros(width),
            last_step: Array1::zeros(width),
            history: VecDeque::new(),
            targets,
        }
    }

    fn record(&mut self, gradient: Array1<f32>) {
        let change = &gradient - &self.gradient;
        let product = change.dot(&self.last_step);
        if product > 0.0 {
            self.history.push_front((self.last_step.clone(), change, product));
            self.history.truncate(MEMORY);
        }
        self.gradient = gradient;
    }

    /// The two-loop recursion, around a diagonal guess of the inverse Hessian.
    fn direction(&self, scales: &Array1<f32>) -> Array1<f32> {
        let mut direction = -&self.gradient;
        let mut shares = Vec::with_capacity(MEMORY);
        for (step, change, product) in &self.history {
            let share = step.dot(&direction) / product;
            direction.scaled_add(-share, change);
            shares.push(share);
        }
        direction *= scales;
        if let Some((_, change, product)) = self.history.front() {
            direction *= product / (change * scales).dot(change);
        }
        for ((step, change, product), share) in self.history.iter().zip(shares).rev() {
            direction.scaled_add(share - change.dot(&direction) / product, step);
        }
        direction
    }

    /// Moves to about the lowest point along `direction`, which changes the margins by `change`.
    /// Margins are linear in the step, so the search never reads the features.
    fn advance(&mut self, direction: ArrayView1<f32>, change: ArrayView1<f32>, penalties: ArrayView1<f32>) {
        let penalised = &penalties * &direction;
        let (penalty_slope, penalty_curvature) = (penalised.dot(&self.weights), penalised.dot(&direction));
        let first_slope = self.gradient.dot(&direction);
        let (mut length, mut slope, mut low, mut high) = (0.0, first_slope, 0.0, f32::INFINITY);
        for _ in 0..20 {
            let curvature =
                Zip::from(&self.residuals).and(change).fold(penalty_curvature, |sum, residual, change| {
                    sum + residual.abs() * (1.0 - residual.abs()) * change * change
                });
            let newton = length - slope / curvature;
            length =
                if low < newton && newton < high { newton } else { (low + high.min(3.0 * low + 2.0)) / 2.0 };
            Zip::from(&mut self.residuals).and(&self.margins).and(change).and(self.targets).for_each(
                |residual, margin, change, target| {
                    // The bound keeps subnormal numbers, which are slow, out of the products.
                    *residual = 1.0 / (1.0 + (-margin - length * change).min(30.0).exp()) - target;
                },
            );
            slope = self.residuals.dot(&change) + penalty_slope + length * penalty_curvature;
            if slope.abs() <= 0.2 * first_slope.abs() {
                break;
            }
            *(if slope < 0.0 { &mut low } else { &mut high }) = length;
        }
        self.last_step = &direction * length;
        self.weights += &self.last_step;
        self.margins.scaled_add(length, &change);
    }
}
