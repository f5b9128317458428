//! A model's `model.safetensors`.

use std::path::Path;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(crate) const WEIGHTS: &str = "model.safetensors";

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
        let pairs = tensor.data().as_chunks().0.iter();
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => floats(tensor.data()),
            Dtype::F16 => pairs.map(|&pair| f16::from_le_bytes(pair).into()).collect(),
            Dtype::BF16 => pairs.map(|&pair| bf16::from_le_bytes(pair).into()).collect(),
            other => return Err(refusal(format!("is of {other}, and only F32, F16 and BF16 are supported"))),
        };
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
