use nettention_tensor::{Param, Real, Tape, Var};

use crate::Init;

/// The width of a head's queries and keys.
const KEY_WIDTH: usize = 4;

/// Multi-head attention of every row of a matrix, such as the nodes of a graph, over other rows.
///
/// Each head averages its own run of the columns, weighted by scaled dot products of learned queries and keys.
#[derive(Clone, Debug)]
pub struct RowAttention {
    /// Each head's query and key weights.
    heads: Vec<[Param; 2]>,
}

impl RowAttention {
    /// For rows of `width` values. There are at most `width` heads.
    pub fn new<T: Real>(init: &mut Init<T>, name: &str, width: usize, heads: usize) -> Self {
        let head = |head| {
            ["query", "key"].map(|role| init.glorot(&format!("{name}.{head}.{role}"), (width, KEY_WIDTH)))
        };
        Self { heads: (0..heads.min(width)).map(head).collect() }
    }

    /// `[rows, width]` in and out. Each row attends to all the others, at a quadratic cost.
    pub fn forward<T: Real>(&self, tape: &mut Tape<T>, x: Var) -> Var {
        self.by_heads(tape, x, |tape, [queries, keys, values]| {
            let own_keys = (0..tape.shape(x).0 as u32).map(Some).collect();
            tape.attend(queries, keys, values, own_keys)
        })
    }

    /// The same, but each row attends to rows of its own: `among` lists equally many for each row in turn.
    pub fn forward_among<'a, T: Real>(&self, tape: &mut Tape<'a, T>, x: Var, among: &'a [u32]) -> Var {
        let rows = tape.shape(x).0;
        let count = among.len() / rows.max(1);
        self.by_heads(tape, x, |tape, [queries, keys, values]| {
            let mut pairs = Vec::with_capacity(among.len());
            for (row, keys) in (0..).zip(among.chunks(count.max(1))) {
                pairs.extend(keys.iter().map(|&key| (row, key)));
            }
            let logits = tape.pair_dot(queries, keys, pairs);
            let logits = tape.reshape(logits, (rows, count));
            let shares = tape.softmax_rows(logits);
            tape.weighted_gather(shares, values, among)
        })
    }

    /// Joins what `attend` makes of each head's queries, keys and values.
    fn by_heads<'a, T: Real>(
        &self,
        tape: &mut Tape<'a, T>,
        x: Var,
        attend: impl Fn(&mut Tape<'a, T>, [Var; 3]) -> Var,
    ) -> Var {
        let ((rows, width), count) = (tape.shape(x), self.heads.len());
        let head = |(head, weights): (usize, &[Param; 2])| {
            let [query, key] = weights.map(|weight| tape.param(weight));
            let key = tape.scale(key, T::of((KEY_WIDTH as f64).powf(-0.5)));
            let (queries, keys) = (tape.matmul(x, query), tape.matmul(x, key));
            let values = tape.slice(x, 0..rows, head * width / count..(head + 1) * width / count);
            attend(tape, [queries, keys, values])
        };
        let heads: Vec<Var> = self.heads.iter().enumerate().map(head).collect();
        tape.concat(&heads)
    }
}
