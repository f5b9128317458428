use ndarray::{Array2, ArrayView2, AsArray, Ix2};

use crate::kernel::{add_into, flat, flat_mut};
use crate::pool::{Buffer, Pool};
use crate::{Gradient, Gradients, Group, Param, Params, Real};

/// A matrix on a [`Tape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var(usize);

/// Computes eagerly and remembers how, so that [`Tape::backward`] can differentiate.
pub struct Tape<'a, T: Real = f32> {
    params: &'a Params<T>,
    trained: Vec<Group>,
    values: Values<'a, T>,
    tracked: Vec<bool>,
    derivatives: Vec<Option<Derivative<'a, T>>>,
    bound: Vec<(Param, Var)>,
}

/// Given an op's own gradient, passes on those of its inputs.
type Derivative<'a, T> = Box<dyn FnOnce(Buffer<T>, &Values<T>, &mut Flow<T>) + 'a>;

enum Value<'a, T> {
    Borrowed(ArrayView2<'a, T>),
    Owned(Buffer<T>),
}

/// The row-major value of each [`Var`].
pub(crate) struct Values<'a, T>(Vec<Value<'a, T>>);

impl<T: Real> Values<'_, T> {
    pub fn view(&self, var: Var) -> ArrayView2<'_, T> {
        match &self.0[var.0] {
            Value::Borrowed(view) => view.view(),
            Value::Owned(buffer) => buffer.view(),
        }
    }

    pub fn flat(&self, var: Var) -> &[T] {
        self.view(var).to_slice().expect("values are row-major")
    }
}

/// The gradients under way during the backward pass.
pub(crate) struct Flow<T> {
    pub pool: Pool<T>,
    tracked: Vec<bool>,
    dense: Vec<Option<Buffer<T>>>,
    gathered: Vec<(Var, Vec<u32>, Buffer<T>)>,
}

impl<T: Real> Flow<T> {
    pub fn wants(&self, var: Var) -> bool {
        self.tracked[var.0]
    }

    /// Adds to a variable's gradient. `part` runs only if a trained parameter lies behind the variable.
    pub fn add(&mut self, var: Var, part: impl FnOnce(&Pool<T>) -> Buffer<T>) {
        if self.wants(var) {
            let part = part(&self.pool);
            self.accumulate(var, part);
        }
    }

    fn accumulate(&mut self, var: Var, part: Buffer<T>) {
        match &mut self.dense[var.0] {
            Some(total) => add_into(flat_mut(&mut **total), flat(&part)),
            empty => *empty = Some(part),
        }
    }

    /// Adds row `i` of `part` to row `index[i]` of a parameter's gradient.
    pub fn add_rows(&mut self, param: Var, index: Vec<u32>, part: Buffer<T>) {
        self.gathered.push((param, index, part));
    }
}

impl<'a, T: Real> Tape<'a, T> {
    /// A tape that differentiates by the `trained` groups alone. With none it only computes.
    pub fn new(params: &'a Params<T>, trained: &[Group]) -> Self {
        let (values, trained) = (Values(Vec::new()), trained.to_vec());
        Self { params, trained, values, tracked: Vec::new(), derivatives: Vec::new(), bound: Vec::new() }
    }

    fn push(&mut self, value: Value<'a, T>, tracked: bool, derivative: Option<Derivative<'a, T>>) -> Var {
        self.values.0.push(value);
        self.tracked.push(tracked);
        self.derivatives.push(derivative);
        Var(self.tracked.len() - 1)
    }

    /// A parameter. Asking again gives the same variable.
    pub fn param(&mut self, param: Param) -> Var {
        if let Some(&(_, var)) = self.bound.iter().find(|(known, _)| *known == param) {
            return var;
        }
        let tracked = self.trained.contains(&self.params.group_of(param));
        let var = self.push(Value::Borrowed(self.params.get(param)), tracked, None);
        self.bound.push((param, var));
        var
    }

    /// A borrowed constant. It is copied only if it is not row-major.
    pub fn input(&mut self, matrix: impl AsArray<'a, T, Ix2>) -> Var {
        let view = matrix.into();
        if view.is_standard_layout() {
            self.push(Value::Borrowed(view), false, None)
        } else {
            self.constant(view.to_owned())
        }
    }

    /// An owned constant.
    pub fn constant(&mut self, matrix: Array2<T>) -> Var {
        self.push(Value::Owned(matrix.into()), false, None)
    }

    /// The same value, through which no gradient flows.
    pub fn detach(&mut self, var: Var) -> Var {
        let copy = self.copy(var);
        self.push(Value::Owned(copy), false, None)
    }

    /// A variable's value, row-major.
    pub fn value(&self, var: Var) -> ArrayView2<'_, T> {
        self.values.view(var)
    }

    /// The value of a 1 x 1 variable.
    pub fn scalar(&self, var: Var) -> T {
        assert_eq!(self.shape(var), (1, 1), "not a scalar");
        self.value(var)[[0, 0]]
    }

    /// A variable's rows and columns.
    pub fn shape(&self, var: Var) -> (usize, usize) {
        self.value(var).dim()
    }

    /// The gradients of a 1 x 1 `loss`.
    pub fn backward(mut self, loss: Var) -> Gradients<T> {
        assert_eq!(self.shape(loss), (1, 1), "the loss must be a scalar");
        let dense = self.tracked.iter().map(|_| None).collect();
        let mut flow =
            Flow { pool: self.pool().clone(), tracked: self.tracked.clone(), dense, gathered: Vec::new() };
        flow.add(loss, |_| Array2::ones((1, 1)).into());
        for index in (0..=loss.0).rev() {
            if let Some(derivative) = self.derivatives[index].take() {
                if let Some(gradient) = flow.dense[index].take() {
                    derivative(gradient, &self.values, &mut flow);
                }
                // No earlier op reads this value, and later gradients can use its memory.
                self.values.0[index] = Value::Owned(Array2::zeros((0, 0)).into());
            }
        }
        let merged = self.bound.iter().filter_map(|&(param, var)| {
            let gathered: Vec<_> = flow.gathered.iter().filter(|part| part.0 == var).collect();
            Gradient::merge(
                param,
                self.params.get(param).dim(),
                flow.dense[var.0].take(),
                &gathered,
                &flow.pool,
            )
        });
        Gradients(merged.collect())
    }

    /// Records an op. `derivative` gets the op's variable, its gradient, all values and the gradients to add to.
    pub(crate) fn record(
        &mut self,
        value: Buffer<T>,
        inputs: &[Var],
        derivative: impl FnOnce(Var, Buffer<T>, &Values<T>, &mut Flow<T>) + 'a,
    ) -> Var {
        let (own, tracked) = (Var(self.tracked.len()), inputs.iter().any(|&input| self.is_tracked(input)));
        let derivative: Derivative<'a, T> =
            Box::new(move |gradient, values, flow| derivative(own, gradient, values, flow));
        self.push(Value::Owned(value), tracked, tracked.then_some(derivative))
    }

    pub(crate) fn is_tracked(&self, var: Var) -> bool {
        self.tracked[var.0]
    }

    pub(crate) fn is_param(&self, var: Var) -> bool {
        self.bound.iter().any(|&(_, bound)| bound == var)
    }

    pub(crate) fn pool(&self) -> &'a Pool<T> {
        &self.params.pool
    }

    pub(crate) fn flat(&self, var: Var) -> &[T] {
        self.values.flat(var)
    }

    pub(crate) fn copy(&self, var: Var) -> Buffer<T> {
        self.pool().copy(self.value(var))
    }
}
