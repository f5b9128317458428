use std::collections::BTreeMap;

use ndarray::Array2;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Settings};

/// A model or checkpoint as named values and matrices, ready for any file format.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stored {
    /// Everything that is not a matrix.
    pub values: Settings,
    /// The matrices.
    pub tensors: BTreeMap<String, Array2<f32>>,
}

impl Stored {
    pub(crate) fn put_value(&mut self, name: &str, value: impl Serialize) {
        self.values.insert(name.into(), serde_json::to_value(value).expect("plain data has a JSON form"));
    }

    pub(crate) fn put_tensor(&mut self, name: &str, tensor: Array2<f32>) {
        self.tensors.insert(name.into(), tensor);
    }

    pub(crate) fn take_value<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        let value = self.values.remove(name).ok_or_else(|| Error::Damaged(format!("{name} is missing")))?;
        serde_json::from_value(value).map_err(|reason| Error::Damaged(format!("{name}: {reason}")))
    }

    /// A value that a model may lack, such as one that format 1 did not store.
    pub(crate) fn take_value_or<T: DeserializeOwned>(
        &mut self,
        name: &str,
        otherwise: T,
    ) -> Result<T, Error> {
        if self.values.contains_key(name) { self.take_value(name) } else { Ok(otherwise) }
    }

    /// The columns of a matrix that is yet to be taken; 0 if there is none.
    pub(crate) fn width_of(&self, name: &str) -> usize {
        self.tensors.get(name).map_or(0, Array2::ncols)
    }

    /// A number that something is divided by.
    pub(crate) fn take_positive(&mut self, name: &str) -> Result<f32, Error> {
        let value: f32 = self.take_value(name)?;
        if value > 0.0 && value.is_finite() {
            Ok(value)
        } else {
            Err(Error::Damaged(format!("{name} is {value}")))
        }
    }

    /// A finite row-major matrix; `None` in `shape` accepts any length.
    pub(crate) fn take_tensor(
        &mut self,
        name: &str,
        shape: [Option<usize>; 2],
    ) -> Result<Array2<f32>, Error> {
        let tensor = self.tensors.remove(name).ok_or_else(|| Error::Damaged(format!("{name} is missing")))?;
        if shape
            .iter()
            .zip(tensor.shape())
            .any(|(wanted, found)| wanted.is_some_and(|wanted| wanted != *found))
        {
            return Err(Error::Damaged(format!("{name} has the wrong shape {:?}", tensor.shape())));
        }
        if !tensor.is_standard_layout() || tensor.iter().any(|value| !value.is_finite()) {
            return Err(Error::Damaged(format!("{name} is not a row-major matrix of finite values")));
        }
        Ok(tensor)
    }
}
