//! A model's `model.safetensors`.

use std::path::Path;

use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}

pub(crate) struct Weights<'a> {
    file: SafeTensors<'a>,
    path: &'a Path,
}

impl<'a> Weights<'a> {
    pub fn new(bytes: &'a [u8], path: &'a Path) -> Result<Self, Error> {
        Ok(Self {
            file: SafeTensors::deserialize(bytes).map_err(|reason| Error::damaged(path, reason))?,
            path,
        })
    }

    /// The values of a tensor that must have `rows` rows, if that is given, each of `columns` values.
    pub fn take(&self, name: &str, rows: Option<usize>, columns: usize) -> Result<Vec<f32>, Error> {
        let refusal = |reason: String| Error::file(self.path, format!("the tensor {name} {reason}"));
        let tensor = self.file.tensor(name).or_else(|_| self.file.tensor(&format!("bert.{name}")));
        let tensor = tensor.map_err(|_| refusal("is missing".into()))?;
        if tensor.dtype() != Dtype::F32 {
            return Err(refusal(format!("is of {}, and only F32 is supported", tensor.dtype())));
        }
        let values = floats(tensor.data());
        if tensor.shape().last() != Some(&columns) || rows.is_some_and(|rows| rows != values.len() / columns)
        {
            return Err(refusal(format!(
                "has the shape {:?}, which does not fit config.json",
                tensor.shape()
            )));
        }
        Ok(values)
    }
}
