//! From labels as they were read to a column that can be learned.

use std::collections::{BTreeSet, HashMap};

use crate::{Error, Target, TargetKind};

/// A column with more different values than this, nearly all of them numbers, is one of numbers with some slips.
const FEW_VALUES: usize = 20;

/// A label column before it is known to hold classes, numbers or tags.
///
/// ```
/// use nettention_learn::{LabelColumn, TargetKind};
///
/// let (names, rows) = (["art".into(), "food".into()], vec![&[0, 1][..], &[], &[1]]);
/// let column = LabelColumn { name: "likes", names: &names, numbers: vec![None; 2], rows };
/// assert_eq!(column.kind(), TargetKind::Tags);
/// assert_eq!(column.target(TargetKind::Class, &[])?.names(), ["art|food", "food"]);
/// # Ok::<(), nettention_learn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabelColumn<'a> {
    /// What it is called.
    pub name: &'a str,
    /// The different labels.
    pub names: &'a [String],
    /// The value of each that is a number.
    pub numbers: Vec<Option<f64>>,
    /// Each row's labels, as ascending positions among those.
    pub rows: Vec<&'a [u32]>,
}

impl LabelColumn<'_> {
    /// Tags if a row has several labels, else what the values look like.
    pub fn kind(&self) -> TargetKind {
        if self.rows.iter().any(|own| own.len() > 1) {
            return TargetKind::Tags;
        }
        // A code such as 007 is no amount.
        let is_padded = |name: &str| {
            name.len() > 1 && name.starts_with('0') && name.bytes().all(|byte| byte.is_ascii_digit())
        };
        let amount = |label: usize| self.numbers[label].filter(|_| !is_padded(&self.names[label]));
        let others = (0..self.names.len()).filter(|&label| amount(label).is_none()).count();
        if others > 0 && (self.names.len() <= FEW_VALUES || 10 * others > self.names.len()) {
            return TargetKind::Class;
        }
        TargetKind::of_numbers(&Vec::from_iter(
            self.rows.iter().filter_map(|own| amount(*own.first()? as usize)),
        ))
    }

    /// The column as `kind`. Its names are `learned`, then the others that a row has.
    ///
    /// # Errors
    /// If numbers are asked for, and a label is none.
    pub fn target(&self, kind: TargetKind, learned: &[String]) -> Result<Target, Error> {
        let spelled = |labels: &[u32]| joined(self.names, labels.iter().map(|&label| label as usize));
        if kind == TargetKind::Number {
            let number = |own: &&[u32]| match **own {
                [] => Ok(None),
                [label] if self.numbers[label as usize].is_some() => Ok(self.numbers[label as usize]),
                _ => Err(Error::NotANumber { column: self.name.into(), value: spelled(own) }),
            };
            return Target::numbers(self.rows.iter().map(number).collect::<Result<Vec<_>, _>>()?);
        }
        // A class is a row's whole set of labels, and a tag is one of them.
        let size = if kind == TargetKind::Tags { 1 } else { usize::MAX };
        let used: BTreeSet<&[u32]> = self.rows.iter().flat_map(|own| own.chunks(size)).collect();
        let mut names = learned.to_vec();
        let known: HashMap<&String, u32> = learned.iter().zip(0..).collect();
        let mut position = |name: String| {
            known.get(&name).copied().unwrap_or_else(|| {
                names.push(name);
                names.len() as u32 - 1
            })
        };
        let positions: HashMap<_, _> = used.into_iter().map(|part| (part, position(spelled(part)))).collect();
        let cells = self.rows.iter().map(|own| Vec::from_iter(own.chunks(size).map(|part| positions[part])));
        Ok(Target { kind, ..Target::tags(names, cells.map(|cell| (!cell.is_empty()).then_some(cell)))? })
    }
}

/// Labels as one cell: their `names`, joined by `|`.
pub fn joined(names: &[String], labels: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(labels.into_iter().map(|label| &names[label][..])).join("|")
}
