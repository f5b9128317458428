use std::collections::BTreeMap;

use ndarray::Array2;
use nettention_store::{Damaged, Stored};
use nettention_tensor::kernel::{dot, vectorised};
use nettention_tensor::{Gradient, Gradients, Group, Param, Params};
use rayon::prelude::*;

/// Values in one thread's share.
const SHARE: usize = 1 << 14;
const BETAS: (f32, f32) = (0.9, 0.999);
const EPSILON: f32 = 1e-8;

/// SGD or Adam for one group of parameters. [`Descent::apply`](crate::Descent::apply) makes it step.
///
/// Where a gradient has only some rows, only those rows and their moments change.
#[derive(Clone, Debug)]
pub struct Optimiser {
    group: Group,
    adaptive: bool,
    rate: f32,
    max_norm: f32,
    weight_decay: f32,
    moments: BTreeMap<Param, Moments>,
}

/// Adam's memory of one parameter.
#[derive(Clone, Debug)]
struct Moments {
    /// The updates so far.
    steps: u32,
    /// The running means of the gradient and of its square.
    first: Array2<f32>,
    second: Array2<f32>,
}

impl Optimiser {
    /// Plain gradient descent.
    pub fn sgd(group: Group, rate: f32) -> Self {
        Self {
            group,
            adaptive: false,
            rate,
            max_norm: f32::INFINITY,
            weight_decay: 0.0,
            moments: BTreeMap::new(),
        }
    }

    /// Adam (Kingma and Ba, 2015) with its usual constants.
    pub fn adam(group: Group, rate: f32) -> Self {
        Self { adaptive: true, ..Self::sgd(group, rate) }
    }

    /// Scales the group's whole gradient down to this length where it is longer.
    pub fn with_clipping(self, max_norm: f32) -> Self {
        Self { max_norm, ..self }
    }

    /// Adds this multiple of each weight to its gradient, after clipping.
    pub fn with_weight_decay(self, weight_decay: f32) -> Self {
        Self { weight_decay, ..self }
    }

    /// The learning rate.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// Changes the learning rate.
    pub fn set_rate(&mut self, rate: f32) {
        self.rate = rate;
    }

    /// The group that it moves.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Adds all that it has learned to a checkpoint, which optimisers of different groups may share.
    pub fn store(&self, state: &mut Stored, params: &Params) {
        for (&param, moments) in &self.moments {
            let name = params.name(param);
            state.put_value(&format!("adam.{name}.steps"), moments.steps);
            state.put_tensor(&format!("adam.{name}.first"), moments.first.clone());
            state.put_tensor(&format!("adam.{name}.second"), moments.second.clone());
        }
    }

    /// Undoes [`Self::store`].
    ///
    /// # Errors
    /// If a parameter's moments are incomplete or of another shape.
    pub fn restore(&mut self, state: &mut Stored, params: &Params) -> Result<(), Damaged> {
        for param in params.handles().filter(|&param| params.group_of(param) == self.group) {
            let (name, shape) = (params.name(param), <[usize; 2]>::from(params.get(param).dim()).map(Some));
            if let Some(steps) = state.take_value_or(&format!("adam.{name}.steps"), None)? {
                let first = state.take_tensor(&format!("adam.{name}.first"), shape)?;
                let second = state.take_tensor(&format!("adam.{name}.second"), shape)?;
                self.moments.insert(param, Moments { steps, first, second });
            }
        }
        Ok(())
    }

    pub(crate) fn norm(&self, params: &Params, gradients: &Gradients) -> f32 {
        let own = gradients.iter().filter(|gradient| params.group_of(gradient.param()) == self.group);
        let shares: Vec<&[f32]> = own.flat_map(|gradient| flat(gradient).chunks(SHARE)).collect();
        let square = |share: &&[f32]| {
            vectorised(
                #[inline(always)]
                || dot(share, share),
            )
        };
        shares.par_iter().with_min_len(4).map(square).collect::<Vec<f32>>().iter().sum::<f32>().sqrt()
    }

    pub(crate) fn step(&mut self, params: &mut Params, gradients: &Gradients, norm: f32) {
        let clip = if norm > self.max_norm { self.max_norm / norm } else { 1.0 };
        for gradient in gradients.iter() {
            if params.group_of(gradient.param()) == self.group {
                self.update(params, gradient, clip);
            }
        }
    }

    fn update(&mut self, params: &mut Params, gradient: &Gradient, clip: f32) {
        let weights = params.get_mut(gradient.param());
        let shape = weights.dim();
        let mut rule = Rule { clip, decay: self.weight_decay, rate: self.rate, unbias: 1.0 };
        let (mut first, mut second): (&mut [f32], &mut [f32]) = (&mut [], &mut []);
        if self.adaptive {
            let fresh = || Moments { steps: 0, first: Array2::zeros(shape), second: Array2::zeros(shape) };
            let moments = self.moments.entry(gradient.param()).or_insert_with(fresh);
            moments.steps = moments.steps.saturating_add(1);
            rule.rate /= 1.0 - BETAS.0.powf(moments.steps as f32);
            rule.unbias = (1.0 - BETAS.1.powf(moments.steps as f32)).sqrt().recip();
            first = moments.first.as_slice_mut().expect("moments are row-major");
            second = moments.second.as_slice_mut().expect("moments are row-major");
        }

        // Cut the weights into disjoint runs, each with its gradient and moments.
        let mut weights = weights.into_slice().expect("parameters are row-major");
        let length = if gradient.rows().is_some() { shape.1.max(1) } else { SHARE };
        let (mut runs, mut passed) = (Vec::new(), 0);
        for (index, slopes) in flat(gradient).chunks(length).enumerate() {
            let start = gradient.rows().map_or(index, |rows| rows[index] as usize) * length;
            let cut = [&mut weights, &mut first, &mut second].map(|rest| {
                let _ = rest.split_off_mut(..start - passed);
                rest.split_off_mut(..slopes.len()).unwrap_or_default()
            });
            runs.push((cut, slopes));
            passed = start + slopes.len();
        }
        runs.into_par_iter().with_min_len(SHARE / length.min(SHARE)).for_each(
            |([weights, first, second], slopes)| {
                vectorised(
                    #[inline(always)]
                    || rule.apply(weights, slopes, first, second),
                )
            },
        );
    }
}

fn flat(gradient: &Gradient) -> &[f32] {
    gradient.values().to_slice().expect("gradients are row-major")
}

#[derive(Clone, Copy)]
struct Rule {
    clip: f32,
    decay: f32,
    rate: f32,
    unbias: f32,
}

impl Rule {
    /// Adam, or SGD if there are no moments.
    #[inline(always)]
    fn apply(self, weights: &mut [f32], slopes: &[f32], first: &mut [f32], second: &mut [f32]) {
        if first.is_empty() {
            for (weight, slope) in weights.iter_mut().zip(slopes) {
                *weight -= self.rate * (self.clip * slope + self.decay * *weight);
            }
            return;
        }
        // A moment that only decays would end among the denormals, which are slow.
        let flushed = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        for (((weight, slope), first), second) in weights.iter_mut().zip(slopes).zip(first).zip(second) {
            let slope = self.clip * slope + self.decay * *weight;
            *first = flushed(BETAS.0 * *first + (1.0 - BETAS.0) * slope);
            *second = flushed(BETAS.1 * *second + (1.0 - BETAS.1) * slope * slope);
            *weight -= self.rate * *first / (second.sqrt() * self.unbias + EPSILON);
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use nettention_tensor::Tape;

    use super::*;
    use crate::{Descent, Diverged};

    /// Descends the sum of squares of the given rows, or of all.
    fn descend(
        start: Array2<f32>,
        optimiser: impl Fn(Group) -> Optimiser,
        rows: Option<&[u32]>,
        steps: usize,
    ) -> Result<Array2<f32>, Diverged> {
        let mut params = Params::new();
        let group = params.group();
        let (weight, mut optimiser) = (params.add(group, "weight", start), optimiser(group));
        for step in 0..steps {
            let mut tape = Tape::new(&params, &[group]);
            let all = tape.param(weight);
            let used = rows.map_or(all, |rows| tape.gather(all, rows));
            let squares = tape.square(used);
            let loss = tape.sum(squares);
            Descent::of(tape, loss, "toy", step)?.apply(&mut params, [&mut optimiser])?;
        }
        Ok(params.get(weight).to_owned())
    }

    fn assert_close(found: Array2<f32>, expected: Array2<f32>) {
        assert!((&found - &expected).iter().all(|gap| gap.abs() < 1e-5), "{found}");
    }

    #[test]
    fn sgd_clips_and_decays() {
        let start = || array![[3.0, 4.0]];
        assert_close(
            descend(start(), |group| Optimiser::sgd(group, 0.1), None, 1).unwrap(),
            array![[2.4, 3.2]],
        );
        let clipped = |group| Optimiser::sgd(group, 0.1).with_clipping(5.0).with_weight_decay(0.5);
        assert_close(descend(start(), clipped, None, 1).unwrap(), array![[2.55, 3.4]]);
    }

    #[test]
    fn adam_follows_its_formula_and_leaves_unused_rows() {
        // Step 2: m = .9 * .2 + .1 * 1.8, v = .999 * .004 + .001 * 3.24.
        let expected = 0.9 - 0.1 * (0.36 / 0.19) / (0.007_236f32 / 0.001_999).sqrt();
        let adam = |group| Optimiser::adam(group, 0.1);
        assert_close(
            descend(Array2::ones((300, 100)), adam, None, 2).unwrap(),
            Array2::from_elem((300, 100), expected),
        );
        let partial = descend(Array2::ones((4, 1)), adam, Some(&[3, 1]), 2).unwrap();
        assert_close(partial, array![[1.0], [expected], [1.0], [expected]]);
    }

    #[test]
    fn divergence_names_the_phase_and_step() {
        let message =
            descend(array![[1.0]], |group| Optimiser::sgd(group, 1e30), None, 5).unwrap_err().to_string();
        assert!(message.contains("loss of the toy phase is inf at step 2"), "{message}");
    }
}
