use crate::kernel::{flat, scatter_rows};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// Row `i` of the result is row `index[i]` of `table`. A parameter gets a gradient for the used rows alone.
    pub fn gather(&mut self, table: Var, index: &[u32]) -> Var {
        let (shape, rows) = (self.shape(table), self.flat(table));
        let value = self.pool().by_rows((index.len(), shape.1), |at, row| {
            row.copy_from_slice(&rows[index[at] as usize * shape.1..][..shape.1]);
        });
        let (index, is_param) = (index.to_vec(), self.is_param(table));
        self.record(value, &[table], move |_, gradient, _, flow| {
            if is_param {
                return flow.add_rows(table, index, gradient);
            }
            let mut part = flow.pool.zeros(shape);
            scatter_rows(flat(&gradient), &index, &mut part);
            flow.add(table, |_| part);
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, random, value_of};
    use crate::{Params, Tape};

    #[test]
    fn values_and_derivatives() {
        assert_eq!(
            value_of([array![[1.0], [2.0]]], |tape, [x]| tape.gather(x, &[1, 1, 0])),
            array![[2.0], [2.0], [1.0]]
        );
        assert_op([(4, 3)], |tape, [x]| tape.gather(x, &[3, 0, 3]));
        assert_op([(4, 3)], |tape, [x]| {
            let squared = tape.square(x);
            let (direct, indirect) = (tape.gather(x, &[3, 0, 3]), tape.gather(squared, &[1, 1, 0]));
            tape.mul(direct, indirect)
        });
    }

    #[test]
    fn a_table_gets_only_its_used_rows_and_a_frozen_one_nothing() {
        let mut params = Params::new();
        let (trained, frozen) = (params.group(), params.group());
        let tables = [params.add(trained, "a", random(9, 2, 0)), params.add(frozen, "b", random(9, 2, 1))];
        let mut tape = Tape::new(&params, &[trained]);
        let [a, b] = tables.map(|table| {
            let table = tape.param(table);
            tape.gather(table, &[7, 2, 7])
        });
        let product = tape.mul(a, b);
        let loss = tape.sum(product);
        let gradients = tape.backward(loss);
        let found: Vec<_> = gradients.iter().map(|gradient| (gradient.param(), gradient.rows())).collect();
        assert_eq!(found, [(tables[0], Some(&[2, 7][..]))]);
    }
}
