//! Arithmetic on plain arrays, without a tape. Large inputs are shared among the threads of rayon's current pool.

mod cell;
pub(crate) mod product;
mod rows;
mod sparse;
mod sparse_panels;
#[allow(unsafe_code)]
mod tile;

pub use cell::lstm_cell;
pub(crate) use cell::lstm_cell_backward;
pub use product::{Packed, add_product, product, product_into};
pub use rows::{add_scaled, column_sums, dot, for_each_row, normalise, normalise_rows, softmax};
pub(crate) use rows::{flat, flat_mut, scatter_rows, sum};
pub(crate) use sparse::{add_short, sparse_product_into, sparse_transposed_product_into};
pub use sparse::{sparse_product, weighted_sum};

/// Runs `work` compiled for the processor's widest vector instructions.
///
/// Only inlined code is affected, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Stops the compiler from vectorising a loop across its rounds, with gathers, in place of within each round.
#[inline(always)]
pub(crate) fn keep_rolled() {
    std::hint::black_box(());
}

/// The scalar path first, then each vector path that this processor can run.
#[cfg(test)]
pub(crate) fn every_instruction_set() -> Vec<pulp::Arch> {
    let mut sets = vec![pulp::Arch::Scalar, pulp::Arch::new()];
    #[cfg(target_arch = "x86_64")]
    sets.extend(pulp::x86::V3::try_new().map(pulp::Arch::V3));
    sets
}
