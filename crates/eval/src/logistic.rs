use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::error::{at_least, one_label_a_row};
use crate::rows::check_finite;
use crate::{Error, warm_start};

/// The longest gradient accepted, per row. scikit-learn allows 1e-4 in each coordinate.
const TOLERANCE: f64 = 5e-5;
/// Classes that share the matrix products of a warm start.
const CLASSES_AT_ONCE: usize = 32;

/// Binary logistic regression with an l2 penalty and a free intercept, as scikit-learn's.
///
/// ```
/// use nettention_eval::Logistic;
/// use nettention_eval::ndarray::array;
///
/// let model = Logistic::fit(array![[-1.0], [0.0], [1.0], [2.0]].view(), &[false, false, true, true], 10.0)?;
/// assert!(model.probabilities(array![[3.0]].view())?[0] > 0.9);
/// # Ok::<(), nettention_eval::Error>(())
/// ```
///
/// # Errors
/// Fitting refuses features that are not finite, targets of one kind or of another length, and a `c` that is not
/// positive; it gives [`Error::Solver`] if it does not converge. Applying refuses another width.
#[derive(Clone, Debug, PartialEq)]
pub struct Logistic {
    weights: Array1<f32>,
    intercept: f32,
}

impl Logistic {
    /// Fits the rows of `features` as they are, so give them like scales. `c` is the inverse of the penalty.
    /// Both kinds of target must occur.
    ///
    /// # Errors
    /// If there is not one target a row, a row is not finite, `c` is not positive, or one kind of target is absent.
    pub fn fit(features: ArrayView2<f32>, targets: &[bool], c: f64) -> Result<Self, Error> {
        Ok(Self::fit_each(features, ArrayView1::from(targets).insert_axis(Axis(1)), c)?.remove(0))
    }

    /// [`Self::fit`] for each column of `targets`, which is much faster than one at a time.
    ///
    /// # Errors
    /// Those of [`Self::fit`].
    pub fn fit_each(
        features: ArrayView2<f32>,
        targets: ArrayView2<bool>,
        c: f64,
    ) -> Result<Vec<Self>, Error> {
        one_label_a_row(targets.nrows(), features.nrows())?;
        check_finite(features)?;
        if !(c > 0.0 && c.is_finite()) {
            return Err(Error::Range { name: "C", value: c, range: "positive and finite" });
        }
        for column in targets.columns() {
            let positives = column.iter().filter(|&&target| target).count();
            at_least(1, positives, "positive example")?;
            at_least(1, column.len() - positives, "negative example")?;
        }
        let columns = Vec::from_iter(0..targets.ncols());
        let (weights, intercepts) =
            one_vs_rest(features, &|row, column| targets[[row, column]], &columns, c)?;
        let each = weights.rows().into_iter().zip(intercepts);
        Ok(each.map(|(weights, intercept)| Self { weights: weights.to_owned(), intercept }).collect())
    }

    /// One weight per feature.
    pub fn weights(&self) -> ArrayView1<'_, f32> {
        self.weights.view()
    }

    /// The log-odds of a row of zeros.
    pub fn intercept(&self) -> f32 {
        self.intercept
    }

    /// The log-odds of `true` for each row. They rank better than probabilities, which round to 1.
    ///
    /// # Errors
    /// If the rows have another width than those that it was fitted on, or are not finite.
    pub fn log_odds(&self, features: ArrayView2<f32>) -> Result<Array1<f32>, Error> {
        if features.ncols() != self.weights.len() {
            return Err(Error::Width { expected: self.weights.len(), found: features.ncols() });
        }
        Ok(features.dot(&self.weights) + self.intercept)
    }

    /// The probability of `true` for each row.
    ///
    /// # Errors
    /// If the rows have another width than those that it was fitted on, or are not finite.
    pub fn probabilities(&self, features: ArrayView2<f32>) -> Result<Array1<f32>, Error> {
        Ok(self.log_odds(features)?.mapv_into(|margin| sigmoid(f64::from(margin)) as f32))
    }
}

pub(crate) fn sigmoid(margin: f64) -> f64 {
    1.0 / (1.0 + (-margin).exp())
}

/// Whether a row belongs to a class.
type Membership<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// A row of weights and an intercept for each of `classes`, each of which has members and non-members.
pub(crate) fn one_vs_rest(
    features: ArrayView2<f32>,
    belongs: Membership,
    classes: &[usize],
    c: f64,
) -> Result<(Array2<f32>, Array1<f32>), Error> {
    let problem = Problem::new(features, belongs, c);
    let groups: Result<Vec<_>, Error> =
        classes.par_chunks(CLASSES_AT_ONCE).map(|some| problem.solve(some)).collect();
    let groups = groups?;
    let mut weights = Array2::zeros((classes.len(), features.ncols()));
    let mut intercepts = Array1::zeros(classes.len());
    for (class, solution) in groups.iter().flat_map(Array2::rows).enumerate() {
        let mut intercept = solution[problem.columns.len()];
        for (&(column, mean), weight) in problem.columns.iter().zip(solution) {
            weights[[class, column]] = *weight as f32;
            intercept -= weight * f64::from(mean);
        }
        intercepts[class] = intercept as f32;
    }
    Ok((weights, intercepts))
}

/// The features centred and without their columns of zeros. Neither moves the optimum, as the intercept is free.
struct Problem<'a> {
    /// Each kept column and its mean.
    columns: Vec<(usize, f32)>,
    /// The kept columns, then a column of ones.
    single: warm_start::Features,
    /// The kept columns.
    double: Array2<f64>,
    belongs: Membership<'a>,
    penalty: f64,
    tolerance: f64,
}

impl<'a> Problem<'a> {
    fn new(features: ArrayView2<f32>, belongs: Membership<'a>, c: f64) -> Self {
        let rows = features.nrows();
        let means = features.sum_axis(Axis(0)) / rows as f32;
        let used = features.fold_axis(Axis(0), false, |used, &value| used | (value != 0.0));
        let columns: Vec<(usize, f32)> =
            means.into_iter().enumerate().filter(|&(column, _)| used[column]).collect();
        let mut single = Array2::ones((rows, columns.len() + 1));
        for (mut to, from) in single.rows_mut().into_iter().zip(features.rows()) {
            to.iter_mut().zip(&columns).for_each(|(to, &(column, mean))| *to = from[column] - mean);
        }
        let double = single.slice(s![.., ..columns.len()]).mapv(f64::from);
        Self {
            columns,
            single: warm_start::Features::new(single.view()),
            double,
            belongs,
            penalty: c.recip(),
            tolerance: TOLERANCE * rows as f64,
        }
    }

    /// For each class its weights, then its intercept.
    fn solve(&self, classes: &[usize]) -> Result<Array2<f64>, Error> {
        let shape = (classes.len(), self.double.nrows());
        let targets =
            Array2::from_shape_fn(shape, |(class, row)| f32::from((self.belongs)(row, classes[class])));
        let mut penalties = Array1::from_elem(self.columns.len() + 1, self.penalty as f32);
        penalties[self.columns.len()] = 0.0;
        let start =
            warm_start::solve(&self.single, targets.view(), penalties.view(), 0.9 * self.tolerance as f32);
        let mut solutions = start.mapv(f64::from);
        solutions.outer_iter_mut().into_par_iter().zip(classes).try_for_each(|(mut solution, &class)| {
            solution.assign(&self.finish(class, solution.view())?);
            Ok::<_, Error>(())
        })?;
        Ok(solutions)
    }

    fn finish(&self, class: usize, start: ArrayView1<f64>) -> Result<Array1<f64>, Error> {
        let failure = |reason: String| Error::Solver { model: "logistic regression", reason };
        let members: Array1<bool> = (0..self.double.nrows()).map(|row| (self.belongs)(row, class)).collect();
        // linfa's positive class is the more frequent one, or on a tie the first.
        let count = members.iter().filter(|&&member| member).count();
        let is_positive = if 2 * count == members.len() { members[0] } else { 2 * count > members.len() };
        let sign = |is_positive: bool| if is_positive { 1.0 } else { -1.0 };
        let fitted = LogisticRegression::new()
            .alpha(self.penalty)
            .gradient_tolerance(self.tolerance)
            .max_iterations(500)
            .initial_params(&start * sign(is_positive))
            .fit(&DatasetBase::new(self.double.view(), members.view()))
            .map_err(|error| failure(error.to_string()))?;
        let sign = sign(fitted.labels().pos.class);
        let solution: Array1<f64> =
            fitted.params().iter().chain([&fitted.intercept()]).map(|w| w * sign).collect();
        // linfa returns `Ok` from a failed solve too.
        let gradient = self.gradient_length(members.view(), solution.view());
        if gradient <= 10.0 * self.tolerance {
            return Ok(solution);
        }
        Err(failure(format!("it stopped at a gradient of {gradient:.3e}; give the features like scales")))
    }

    fn gradient_length(&self, members: ArrayView1<bool>, solution: ArrayView1<f64>) -> f64 {
        let (weights, intercept) = (solution.slice(s![..-1]), solution[self.columns.len()]);
        let (mut gradient, mut residual_sum) = (&weights * self.penalty, 0.0);
        for (row, &member) in self.double.rows().into_iter().zip(members) {
            let residual = sigmoid(row.dot(&weights) + intercept) - f64::from(member);
            gradient.scaled_add(residual, &row);
            residual_sum += residual;
        }
        gradient.dot(&gradient).sqrt().hypot(residual_sum)
    }
}
