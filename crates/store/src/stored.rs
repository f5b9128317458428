use std::collections::BTreeMap;

use ndarray::Array2;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Damaged;

/// Values and matrices by name. Each `take` fails with [`Damaged`], which names the part, if that is missing or unfit.
///
/// ```
/// let mut stored = nettention_store::Stored::default();
/// stored.put_value("steps", 20);
/// assert_eq!(stored.take_value::<usize>("steps")?, 20);
/// assert!(stored.take_tensor("weights", [None, Some(3)]).is_err());
/// # Ok::<(), nettention_store::Damaged>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stored {
    /// Everything that is not a matrix.
    pub values: Map<String, Value>,
    /// The matrices.
    pub tensors: BTreeMap<String, Array2<f32>>,
}

impl Stored {
    /// Adds or replaces a value, which must have a JSON form.
    pub fn put_value(&mut self, name: &str, value: impl Serialize) {
        self.values.insert(name.into(), serde_json::to_value(value).expect("plain data has a JSON form"));
    }

    /// Adds or replaces a matrix.
    pub fn put_tensor(&mut self, name: &str, tensor: Array2<f32>) {
        self.tensors.insert(name.into(), tensor);
    }

    /// Removes a value.
    ///
    /// # Errors
    /// If it is absent, or no `T`.
    pub fn take_value<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Damaged> {
        let value = self.values.remove(name).ok_or_else(|| Damaged(format!("{name} is missing")))?;
        serde_json::from_value(value).map_err(|reason| Damaged(format!("{name}: {reason}")))
    }

    /// Removes a value that may be absent, such as one that an earlier format did not store.
    ///
    /// # Errors
    /// If it is there, and no `T`.
    pub fn take_value_or<T: DeserializeOwned>(&mut self, name: &str, otherwise: T) -> Result<T, Damaged> {
        if self.values.contains_key(name) { self.take_value(name) } else { Ok(otherwise) }
    }

    /// Removes a number that something is divided by.
    ///
    /// # Errors
    /// If it is absent, or not positive and finite.
    pub fn take_positive(&mut self, name: &str) -> Result<f32, Damaged> {
        let value: f32 = self.take_value(name)?;
        if value > 0.0 && value.is_finite() { Ok(value) } else { Err(Damaged(format!("{name} is {value}"))) }
    }

    /// The columns of a matrix that is yet to be taken; 0 if there is none.
    pub fn width_of(&self, name: &str) -> usize {
        self.tensors.get(name).map_or(0, Array2::ncols)
    }

    /// Removes a finite row-major matrix; `None` in `shape` accepts any length.
    ///
    /// # Errors
    /// If it is absent, of another shape, or not finite.
    pub fn take_tensor(&mut self, name: &str, shape: [Option<usize>; 2]) -> Result<Array2<f32>, Damaged> {
        let tensor = self.tensors.remove(name).ok_or_else(|| Damaged(format!("{name} is missing")))?;
        if shape.iter().zip(tensor.shape()).any(|(wanted, &found)| wanted.unwrap_or(found) != found) {
            return Err(Damaged(format!("{name} has the wrong shape {:?}", tensor.shape())));
        }
        if !tensor.is_standard_layout() || tensor.iter().any(|value| !value.is_finite()) {
            return Err(Damaged(format!("{name} is not a row-major matrix of finite values")));
        }
        Ok(tensor)
    }
}
