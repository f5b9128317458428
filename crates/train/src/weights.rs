//! Weights in and out of a [`Stored`].

use nettention_store::{Damaged, Stored};
use nettention_tensor::{Param, Params};

/// Adds every parameter under `prefix.name`.
pub fn store_weights(stored: &mut Stored, prefix: &str, params: &Params) {
    for param in params.handles() {
        stored.put_tensor(&format!("{prefix}.{}", params.name(param)), params.get(param).to_owned());
    }
}

/// Overwrites every parameter with what [`store_weights`] added.
///
/// # Errors
/// If one is missing, of another shape or not finite.
pub fn restore_weights(stored: &mut Stored, prefix: &str, params: &mut Params) -> Result<(), Damaged> {
    for param in params.handles() {
        let shape = <[usize; 2]>::from(params.get(param).dim()).map(Some);
        let value = stored.take_tensor(&format!("{prefix}.{}", params.name(param)), shape)?;
        params.get_mut(param).assign(&value);
    }
    Ok(())
}

/// A copy of the first parameters, up to one that is not `kept`, such as a decoder's or a critic's. Their handles
/// stay valid.
pub fn copy_weights(params: &Params, mut kept: impl FnMut(Param) -> bool) -> Params {
    let mut copy = Params::new();
    let group = copy.group();
    for param in params.handles().take_while(|&param| kept(param)) {
        copy.add(group, params.name(param), params.get(param).to_owned());
    }
    copy
}
