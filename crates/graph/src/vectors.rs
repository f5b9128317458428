use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::{Error, Ids};

/// One vector per node, with the nodes' ids.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    ids: Ids,
    values: Array2<f32>,
}

impl Vectors {
    /// Row `i` of `values` belongs to id `i`.
    ///
    /// # Errors
    /// If there is not one row for each id.
    pub fn new(ids: Ids, values: Array2<f32>) -> Result<Self, Error> {
        if ids.len() != values.nrows() {
            return Err(Error::Rows { rows: values.nrows(), nodes: ids.len() });
        }
        let values =
            if values.is_standard_layout() { values } else { values.as_standard_layout().into_owned() };
        Ok(Self { ids, values })
    }

    /// The ids in row order.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The vectors, `[nodes, dim]`, row-major.
    pub fn values(&self) -> ArrayView2<'_, f32> {
        self.values.view()
    }

    /// The vector of `id`, if there is such a node.
    pub fn get(&self, id: &str) -> Option<ArrayView1<'_, f32>> {
        self.ids.index(id).map(|node| self.values.row(node as usize))
    }
}

impl From<Vectors> for Array2<f32> {
    fn from(vectors: Vectors) -> Self {
        vectors.values
    }
}
