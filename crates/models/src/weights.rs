//! Weights and optimiser state in a [`Stored`].

use nettention_tensor::Params;
use nettention_train::{Moments, Optimiser};

use crate::{Error, Stored};

pub(crate) trait Weights {
    fn put_params(&mut self, prefix: &str, params: &Params);
    fn take_params(&mut self, prefix: &str, params: &mut Params) -> Result<(), Error>;
    fn put_moments(&mut self, params: &Params, optimiser: &Optimiser);
    fn take_moments(&mut self, params: &Params, optimiser: &mut Optimiser) -> Result<(), Error>;
}

impl Weights for Stored {
    fn put_params(&mut self, prefix: &str, params: &Params) {
        for param in params.handles() {
            self.put_tensor(&format!("{prefix}.{}", params.name(param)), params.get(param).to_owned());
        }
    }

    /// Overwrites every parameter of `params`.
    fn take_params(&mut self, prefix: &str, params: &mut Params) -> Result<(), Error> {
        for param in params.handles() {
            let shape = <[usize; 2]>::from(params.get(param).dim()).map(Some);
            let value = self.take_tensor(&format!("{prefix}.{}", params.name(param)), shape)?;
            params.get_mut(param).assign(&value);
        }
        Ok(())
    }

    /// Optimisers of different groups may share a checkpoint.
    fn put_moments(&mut self, params: &Params, optimiser: &Optimiser) {
        for (param, moments) in optimiser.moments() {
            let name = params.name(param);
            self.put_value(&format!("adam.{name}.steps"), moments.steps);
            self.put_tensor(&format!("adam.{name}.first"), moments.first.clone());
            self.put_tensor(&format!("adam.{name}.second"), moments.second.clone());
        }
    }

    fn take_moments(&mut self, params: &Params, optimiser: &mut Optimiser) -> Result<(), Error> {
        for param in params.handles() {
            let (name, shape) = (params.name(param), <[usize; 2]>::from(params.get(param).dim()).map(Some));
            let steps = format!("adam.{name}.steps");
            if params.group_of(param) == optimiser.group() && self.values.contains_key(&steps) {
                let first = self.take_tensor(&format!("adam.{name}.first"), shape)?;
                let second = self.take_tensor(&format!("adam.{name}.second"), shape)?;
                optimiser.set_moments(param, Moments::new(self.take_value(&steps)?, first, second));
            }
        }
        Ok(())
    }
}
