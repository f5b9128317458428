//! One node by its id, and the nodes most like it.

use nettention_analysis::{find_node, nearest};

use crate::{Error, Network, Vectors};

/// The ids of the `top` nodes nearest to `id` and the cosines of their vectors, best first.
///
/// The error for an unknown id names the likeliest ones that were meant.
pub fn similar<'a>(vectors: &'a Vectors, id: &str, top: usize) -> Result<Vec<(&'a str, f32)>, Error> {
    let found = nearest(vectors.values(), find_node(vectors.ids(), id)?, top)?;
    Ok(found.into_iter().map(|near| (vectors.ids().name(near.node), near.similarity)).collect())
}

impl Network {
    /// The index of the node called `id`. The error for an unknown id names the likeliest ones that were meant.
    pub fn node(&self, id: &str) -> Result<u32, Error> {
        Ok(find_node(self.graph().ids(), id)?)
    }
}
