use nettention_tensor::{Param, Real, Tape, Var};

use crate::Init;

/// The width of a head's queries and keys.
const KEY_WIDTH: usize = 4;

/// Multi-head attention of every row of a matrix, such as the nodes of a graph, over some of the other rows.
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

    /// `[rows, width]` in and out. `among` lists the distinct rows that are attended to; none attends to itself.
    pub fn forward<T: Real>(&self, tape: &mut Tape<T>, x: Var, among: &[u32]) -> Var {
        let ((rows, width), count) = (tape.shape(x), self.heads.len());
        let mut own_key = vec![None; rows];
        for (key, &row) in among.iter().enumerate() {
            own_key[row as usize] = Some(key as u32);
        }
        let attended = tape.gather(x, among);
        let head = |(head, weights): (usize, &[Param; 2])| {
            let [query, key] = weights.map(|weight| tape.param(weight));
            let key = tape.scale(key, T::of((KEY_WIDTH as f64).powf(-0.5)));
            let (queries, keys) = (tape.matmul(x, query), tape.matmul(attended, key));
            let values =
                tape.slice(attended, 0..among.len(), head * width / count..(head + 1) * width / count);
            tape.attend(queries, keys, values, own_key.clone())
        };
        let heads: Vec<Var> = self.heads.iter().enumerate().map(head).collect();
        tape.concat(&heads)
    }
}
