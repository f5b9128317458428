use ndarray::Array2;
use nettention_tensor::{Heads, Param, Real, Sparse, SparseOperand, Tape, Var};

use crate::Init;

/// NETTENTION's interaction layer (Eq. 13 to 15): embeds each field of a sparse row, lets the fields attend to each
/// other, and keeps the embeddings beside the heads. It costs `heads * fields² * width` a row.
#[derive(Clone, Debug)]
pub struct FieldAttention {
    field_of_column: Vec<u32>,
    fields: usize,
    width: usize,
    heads: usize,
    embedding: Param,
    /// Absent without heads.
    query_key_value: Option<Param>,
}

impl FieldAttention {
    /// For rows whose fields have the given numbers of columns. With no `heads` it only embeds the fields.
    pub fn new<T: Real>(
        init: &mut Init<T>,
        name: &str,
        field_columns: &[usize],
        width: usize,
        heads: usize,
    ) -> Self {
        let field_of_column: Vec<u32> = (0..)
            .zip(field_columns)
            .flat_map(|(field, &columns)| std::iter::repeat_n(field, columns))
            .collect();
        let embedding =
            init.uniform(&format!("{name}.embedding"), (field_of_column.len(), width), 3f64.sqrt());
        let query_key_value = (heads > 0).then(|| {
            init.uniform(&format!("{name}.qkv"), (width, 3 * heads * width), (width as f64).powf(-0.5))
        });
        Self { field_of_column, fields: field_columns.len(), width, heads, embedding, query_key_value }
    }

    /// `(heads + 1) * fields * width`.
    pub fn output_width(&self) -> usize {
        (self.heads + 1) * self.fields * self.width
    }

    /// CSR `[batch, columns]` to `[batch, output_width]`.
    pub fn forward<T: Real>(&self, tape: &mut Tape<T>, rows: &Sparse) -> Var {
        let embedded = self.embed(tape, rows);
        let joined = match self.project(tape, embedded) {
            Some((projected, heads)) => {
                let crossed = tape.attention(projected, heads);
                tape.concat(&[crossed, embedded])
            }
            None => embedded,
        };
        tape.reshape(joined, (rows.rows(), self.output_width()))
    }

    /// The mean attention weights over `rows` and heads, `[query field, key field]`, if there are heads.
    pub fn map<T: Real>(&self, tape: &mut Tape<T>, rows: &Sparse) -> Option<Array2<T>> {
        let embedded = self.embed(tape, rows);
        self.project(tape, embedded).map(|(projected, heads)| tape.attention_map(projected, heads))
    }

    /// Eq. 13, `[batch * fields, width]`: each field of each row becomes a sparse row of its own.
    fn embed<T: Real>(&self, tape: &mut Tape<T>, rows: &Sparse) -> Var {
        assert!(
            rows.is_csr() && rows.cols() == self.field_of_column.len(),
            "{} columns do not fit the fields",
            rows.cols()
        );
        let mut starts = vec![0];
        for row in rows.outer_iterator() {
            let before = starts[starts.len() - 1];
            let end = |field| {
                row.indices().partition_point(|&column| self.field_of_column[column as usize] <= field)
            };
            starts.extend((0..self.fields as u32).map(|field| before + end(field)));
        }
        let shape = (rows.rows() * self.fields, rows.cols());
        let by_field = Sparse::new(shape, starts, rows.indices().to_vec(), rows.data().to_vec());
        let embedding = tape.param(self.embedding);
        tape.sparse_matmul(SparseOperand::new(by_field), embedding)
    }

    /// The queries, keys and values of Eq. 14.
    fn project<T: Real>(&self, tape: &mut Tape<T>, embedded: Var) -> Option<(Var, Heads)> {
        let weights = tape.param(self.query_key_value?);
        let projected = tape.matmul(embedded, weights);
        Some((tape.relu(projected), Heads::new(self.fields, self.heads, self.width)))
    }
}
