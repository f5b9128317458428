use ndarray::Array2;
use nettention_tensor::{Group, Param, Params, Real};
use rand::{Rng, RngCore};

/// Where new layers put their weights, and what they draw them from.
pub struct Init<'a, T: Real = f32> {
    params: &'a mut Params<T>,
    group: Group,
    rng: &'a mut dyn RngCore,
}

impl<'a, T: Real> Init<'a, T> {
    /// Adds weights to `group`.
    pub fn new(params: &'a mut Params<T>, group: Group, rng: &'a mut dyn RngCore) -> Self {
        Self { params, group, rng }
    }

    /// A parameter drawn uniformly from `-bound` to `bound`.
    pub fn uniform(&mut self, name: &str, shape: (usize, usize), bound: f64) -> Param {
        let values = Array2::from_shape_simple_fn(shape, || {
            T::of(bound * f64::from(2.0 * self.rng.r#gen::<f32>() - 1.0))
        });
        self.params.add(self.group, name, values)
    }

    /// A weight matrix with Glorot and Bengio's bound, `√(6 / (inputs + outputs))`.
    pub fn glorot(&mut self, name: &str, shape: (usize, usize)) -> Param {
        self.uniform(name, shape, (6.0 / (shape.0 + shape.1).max(1) as f64).sqrt())
    }
}
