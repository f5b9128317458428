use ndarray::{Array2, ArrayView3, ArrayViewMut1, ArrayViewMut3, Axis, s};
use rayon::prelude::*;

use crate::kernel::{Packed, add_scaled, flat, lstm_cell, lstm_cell_backward, scatter_rows, vectorised};
use crate::pool::Buffer;
use crate::{Real, Tape, Var};

/// Which hidden states [`Tape::lstm`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum States {
    /// `[batch, width]`, after the last step.
    Last,
    /// `[steps * batch, width]`, one step after the other.
    All,
}

impl<T: Real> Tape<'_, T> {
    /// Runs an LSTM over a batch of whole sequences, from a zero state.
    ///
    /// `driven` is `[inputs, 4 * width]`: each distinct input, already multiplied by the input weights, plus the
    /// bias, for the input, forget, candidate and output gates. At step `t`, sequence `b` reads its row
    /// `index[t * batch + b]`. `recurrent` is `[width, 4 * width]`.
    pub fn lstm(&mut self, driven: Var, index: &[u32], batch: usize, recurrent: Var, states: States) -> Var {
        let (width, wide) = self.shape(recurrent);
        assert!(wide == 4 * width && self.shape(driven).1 == wide, "the gates must be 4 x {width} wide");
        assert!(
            !index.is_empty() && index.len().is_multiple_of(batch),
            "{} inputs are no batch of {batch}",
            index.len()
        );
        let (rows, pool, inputs) = (index.len(), self.pool(), self.flat(driven));
        let (mut gates, mut cells, mut hidden) =
            (pool.take((rows, wide)), pool.take((rows, width)), pool.take((rows, width)));
        let (weights, share) = (Packed::new(self.value(recurrent)), share(batch));
        let parts = (shares(&mut gates, batch), shares(&mut cells, batch), shares(&mut hidden, batch));
        parts.into_par_iter().enumerate().for_each(|(part, (gates, cells, hidden))| {
            let input = |step: usize, row: usize| {
                &inputs[index[step * batch + part * share + row] as usize * wide..][..wide]
            };
            forward(input, &weights, gates, cells, hidden);
        });

        let first = if states == States::Last { rows - batch } else { 0 };
        let (value, index) = (pool.copy(hidden.slice(s![first.., ..])), index.to_vec());
        self.record(value, &[driven, recurrent], move |_, mut gradient, values, flow| {
            let weights = Packed::new(values.view(recurrent).t());
            let parts = (shares(&mut gates, batch), shares(&mut cells, batch), shares(&mut gradient, batch));
            parts
                .into_par_iter()
                .for_each(|(gates, cells, given)| backward(&weights, gates, cells.view(), given.view()));
            flow.add(recurrent, |pool| {
                pool.product(hidden.slice(s![..rows - batch, ..]).t(), gates.slice(s![batch.., ..]))
            });
            flow.add(driven, |pool| {
                let mut part = pool.zeros(values.view(driven).dim());
                scatter_rows(flat(&gates), &index, &mut part);
                part
            });
        })
    }
}

/// Sequences for one thread. They are independent, so threads need not meet between steps.
fn share(batch: usize) -> usize {
    batch.div_ceil(rayon::current_num_threads()).next_multiple_of(6)
}

/// `[steps * batch, width]` as one `[steps, share, width]` view for each thread.
fn shares<T>(buffer: &mut Buffer<T>, batch: usize) -> Vec<ArrayViewMut3<'_, T>> {
    let shape = (buffer.nrows() / batch, batch, buffer.ncols());
    let (mut rest, mut parts) =
        (buffer.view_mut().into_shape_with_order(shape).expect("row-major"), Vec::new());
    while rest.dim().1 > 0 {
        let at = share(batch).min(rest.dim().1);
        let (part, later) = rest.split_at(Axis(1), at);
        parts.push(part);
        rest = later;
    }
    parts
}

#[inline(always)]
fn row_mut<T>(row: ArrayViewMut1<'_, T>) -> &mut [T] {
    row.into_slice().expect("rows are contiguous")
}

#[inline(always)]
fn row_at<'a, T>(states: &ArrayView3<'a, T>, step: usize, row: usize) -> &'a [T] {
    states
        .index_axis_move(Axis(0), step)
        .index_axis_move(Axis(0), row)
        .to_slice()
        .expect("rows are contiguous")
}

fn forward<'a, T: Real>(
    input: impl Fn(usize, usize) -> &'a [T],
    weights: &Packed<T>,
    mut gates: ArrayViewMut3<T>,
    mut cells: ArrayViewMut3<T>,
    mut hidden: ArrayViewMut3<T>,
) {
    let (steps, rows, width) = cells.dim();
    let mut cell = Array2::zeros((rows, width));
    for step in 0..steps {
        let mut gates = gates.index_axis_mut(Axis(0), step);
        if step == 0 {
            gates.fill(T::zero());
        } else {
            weights.product_into(hidden.index_axis(Axis(0), step - 1), gates.view_mut());
        }
        let mut hidden = hidden.index_axis_mut(Axis(0), step);
        vectorised(
            #[inline(always)]
            || {
                for row in 0..rows {
                    let gates = row_mut(gates.row_mut(row));
                    add_scaled(gates, T::one(), input(step, row));
                    lstm_cell(gates, row_mut(cell.row_mut(row)), row_mut(hidden.row_mut(row)));
                }
            },
        );
        cells.index_axis_mut(Axis(0), step).assign(&cell);
    }
}

/// Leaves the gradient of the gates' inputs in `gates`. `given` is the gradient of the last few hidden states.
fn backward<T: Real>(
    weights: &Packed<T>,
    mut gates: ArrayViewMut3<T>,
    cells: ArrayView3<T>,
    given: ArrayView3<T>,
) {
    let (steps, rows, width) = cells.dim();
    let (mut d_hidden, mut d_cell) = (Array2::zeros((rows, width)), Array2::zeros((rows, width)));
    let start = vec![T::zero(); width];
    for step in (0..steps).rev() {
        if let Some(at) = (step + given.dim().0).checked_sub(steps) {
            d_hidden += &given.index_axis(Axis(0), at);
        }
        let mut gates = gates.index_axis_mut(Axis(0), step);
        vectorised(
            #[inline(always)]
            || {
                for row in 0..rows {
                    let previous = if step == 0 { &start } else { row_at(&cells, step - 1, row) };
                    let (d_hidden, d_cell) = (row_mut(d_hidden.row_mut(row)), row_mut(d_cell.row_mut(row)));
                    lstm_cell_backward(
                        row_mut(gates.row_mut(row)),
                        previous,
                        row_at(&cells, step, row),
                        d_hidden,
                        d_cell,
                    );
                }
            },
        );
        if step > 0 {
            weights.product_into(gates.view(), d_hidden.view_mut());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{assert_op, random, value_of};

    const BATCH: usize = 8;
    const WIDTH: usize = 3;

    fn index() -> Vec<u32> {
        (0..4 * BATCH as u32).map(|at| at * at % 5).collect()
    }

    fn composed(tape: &mut Tape<f64>, [driven, recurrent]: [Var; 2]) -> Var {
        let mut hidden = tape.constant(Array2::zeros((BATCH, WIDTH)));
        let mut cell = hidden;
        for step in index().chunks(BATCH) {
            let (input, carried) = (tape.gather(driven, step), tape.matmul(hidden, recurrent));
            let gates = tape.add(input, carried);
            let [i, f, g, o] = [0, 1, 2, 3].map(|gate| {
                let part = tape.slice(gates, 0..BATCH, gate * WIDTH..(gate + 1) * WIDTH);
                if gate == 2 { tape.tanh(part) } else { tape.sigmoid(part) }
            });
            let (kept, added) = (tape.mul(f, cell), tape.mul(i, g));
            cell = tape.add(kept, added);
            let squashed = tape.tanh(cell);
            hidden = tape.mul(o, squashed);
        }
        hidden
    }

    #[test]
    fn matches_the_composed_cell_and_finite_differences() {
        let inputs = || [random(5, 4 * WIDTH, 0), random(WIDTH, 4 * WIDTH, 1)];
        let expected = value_of(inputs(), composed);
        for states in [States::Last, States::All] {
            let fused = |tape: &mut Tape<f64>, [driven, recurrent]: [Var; 2]| {
                tape.lstm(driven, &index(), BATCH, recurrent, states)
            };
            let value = value_of(inputs(), fused);
            assert!(
                (&value.slice(s![value.nrows() - BATCH.., ..]) - &expected)
                    .iter()
                    .all(|gap| gap.abs() < 1e-12)
            );
            assert_op([(5, 4 * WIDTH), (WIDTH, 4 * WIDTH)], fused);
        }
    }
}
