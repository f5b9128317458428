//! The column to fill in.

use std::collections::BTreeSet;

use nettention_eval::MAX_CLASSES;
use serde::{Deserialize, Serialize};

use crate::Error;

/// With fewer labels a fold has none to stop or to be scored on.
const FEWEST_LABELS: usize = 10;
/// Nodes times different labels: 1 GiB, of which a few copies are alive at once.
const MOST_PROBABILITIES: usize = 1 << 28;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    /// One of several classes, or a yes or no.
    Class,
    /// A number.
    Number,
    /// Any number of tags.
    Tags,
}

/// A partly filled column, with one cell for each node.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub(crate) kind: TargetKind,
    pub(crate) names: Vec<String>,
    pub(crate) cells: Vec<Option<Cell>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Ascending positions among the names; one for a class.
    Labels(Vec<u32>),
    Number(f64),
}

impl Target {
    /// A class for some nodes, as a position in `names`.
    pub fn classes(
        names: Vec<String>,
        classes: impl IntoIterator<Item = Option<u32>>,
    ) -> Result<Self, Error> {
        let tags = Self::tags(names, classes.into_iter().map(|class| class.map(|class| vec![class])))?;
        Ok(Self { kind: TargetKind::Class, ..tags })
    }

    /// Tags for some nodes, as positions in `names`. A node that has its tags lacks all the others.
    pub fn tags(names: Vec<String>, tags: impl IntoIterator<Item = Option<Vec<u32>>>) -> Result<Self, Error> {
        let cell = |(node, tags): (usize, Option<Vec<u32>>)| {
            let Some(mut tags) = tags else { return Ok(None) };
            tags.sort_unstable();
            tags.dedup();
            match tags.last() {
                Some(&label) if label as usize >= names.len() => {
                    Err(Error::UnnamedLabel { node, label, names: names.len() })
                }
                _ => Ok(Some(Cell::Labels(tags))),
            }
        };
        let cells = tags.into_iter().enumerate().map(cell).collect::<Result<_, _>>()?;
        Ok(Self { kind: TargetKind::Tags, names, cells })
    }

    /// A finite number for some nodes.
    pub fn numbers(numbers: impl IntoIterator<Item = Option<f64>>) -> Result<Self, Error> {
        let cell = |(node, number): (usize, Option<f64>)| match number {
            Some(number) if !number.is_finite() => Err(Error::NotFinite { what: "label", node }),
            _ => Ok(number.map(Cell::Number)),
        };
        let cells = numbers.into_iter().enumerate().map(cell).collect::<Result<_, _>>()?;
        Ok(Self { kind: TargetKind::Number, names: Vec::new(), cells })
    }

    /// What it holds.
    pub fn kind(&self) -> TargetKind {
        self.kind
    }

    /// The names of the classes or tags; none for a number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of cells, known or blank.
    pub fn rows(&self) -> usize {
        self.cells.len()
    }

    /// Whether a node's cell is filled.
    pub fn is_known(&self, node: usize) -> bool {
        self.cells.get(node).is_some_and(Option::is_some)
    }

    /// A node's class or tags, if they are known.
    pub fn labels_of(&self, node: usize) -> Option<&[u32]> {
        if let Some(Cell::Labels(labels)) = self.cells.get(node)? { Some(labels) } else { None }
    }

    /// A node's number, if it is known.
    pub fn number_of(&self, node: usize) -> Option<f64> {
        if let Some(Cell::Number(number)) = self.cells.get(node)? { Some(*number) } else { None }
    }

    /// Refuses a column that nothing could be learned from, whatever the data.
    pub fn check(&self) -> Result<(), Error> {
        self.check_learnable(FEWEST_LABELS)?;
        self.check_size()
    }

    /// The same for a learner that needs `least` labels.
    pub fn check_learnable(&self, least: usize) -> Result<(), Error> {
        let known: Vec<&Cell> = self.cells.iter().flatten().collect();
        if known.len() < least {
            return Err(Error::TooFewLabels { found: known.len(), least });
        }
        if known.iter().all(|&cell| cell == known[0]) {
            let value = match known[0] {
                Cell::Number(number) => number.to_string(),
                Cell::Labels(labels) => {
                    labels.iter().map(|&label| &self.names[label as usize][..]).collect::<Vec<_>>().join("|")
                }
            };
            return Err(Error::Constant { value });
        }
        match self.names.len() {
            found if found > MAX_CLASSES => Err(Error::TooManyLabels { found, limit: MAX_CLASSES }),
            _ => Ok(()),
        }
    }

    /// Refuses more probabilities than fit in memory.
    pub fn check_size(&self) -> Result<(), Error> {
        let (nodes, labels) = (self.cells.len(), self.names.len());
        if nodes * labels > MOST_PROBABILITIES {
            return Err(Error::TooManyProbabilities { nodes, labels, limit: MOST_PROBABILITIES });
        }
        Ok(())
    }
}

impl TargetKind {
    /// Whether the known values of a column of numbers are amounts, or only the codes of classes.
    ///
    /// Two values are classes. So are whole numbers that repeat, if there are up to 12 of them, or up to 100 that
    /// count from 0 or 1 without a gap.
    pub fn of_numbers(values: &[f64]) -> Self {
        let whole: Option<BTreeSet<i64>> =
            values.iter().map(|&value| (value.fract() == 0.0).then_some(value as i64)).collect();
        let other = values.iter().find(|&&value| value != values[0]);
        let is_pair = values.iter().all(|value| *value == values[0] || Some(value) == other);
        let are_codes = whole.is_some_and(|codes| {
            let counts_up = (0..=1).any(|first| codes.iter().copied().eq(first..first + codes.len() as i64));
            values.len() >= 3 * codes.len() && (codes.len() <= 12 || codes.len() <= 100 && counts_up)
        });
        if is_pair || are_codes { Self::Class } else { Self::Number }
    }
}
