//! What is asked.

use crate::Time;

/// Rows of one table, each at a cut-off of its own. A row may be asked about at several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    /// The row of each example.
    pub rows: Vec<u32>,
    /// The cut-off of each: it sees what is dated before.
    pub cut_offs: Vec<Time>,
}

impl Examples {
    /// The number of examples.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Each example's row and cut-off.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Time)> {
        self.rows.iter().copied().zip(self.cut_offs.iter().copied())
    }

    /// Those at the given positions, such as one part of a split.
    ///
    /// # Panics
    /// If there is no such position.
    pub fn select(&self, positions: &[u32]) -> Self {
        positions.iter().map(|&at| (self.rows[at as usize], self.cut_offs[at as usize])).collect()
    }
}

impl FromIterator<(u32, Time)> for Examples {
    fn from_iter<I: IntoIterator<Item = (u32, Time)>>(examples: I) -> Self {
        let (rows, cut_offs) = examples.into_iter().unzip();
        Self { rows, cut_offs }
    }
}
