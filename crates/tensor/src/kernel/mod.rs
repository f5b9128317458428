//! Arithmetic on plain arrays, without a tape. Large inputs are shared among the threads of rayon's current pool.

mod cell;
pub(crate) mod product;
mod rows;
mod small;
mod sparse;
mod sparse_panels;
#[allow(unsafe_code)]
mod tile;

pub use cell::lstm_cell;
pub(crate) use cell::lstm_cell_backward;
pub use product::{Packed, add_product, product, product_into};
pub(crate) use rows::{add_into, flat, flat_mut, scatter_rows, sum};
pub use rows::{add_scaled, column_sums, dot, for_each_row, normalise, normalise_rows, softmax};
pub(crate) use small::Small;
pub(crate) use sparse::{add_short, prefetch, sparse_product_into, sparse_transposed_product_into};
pub use sparse::{sparse_product, weighted_sum, weighted_sums};

/// Runs `work` compiled for the processor's widest vector instructions.
///
/// Only inlined code is affected, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Calls `work(width)`, compiled apart for narrow rows, whose loops would take longer to start than to run.
#[inline(always)]
pub(crate) fn with_known_width<R>(width: usize, work: impl FnOnce(usize) -> R) -> R {
    match width {
        16 => work(16),
        32 => work(32),
        _ => work(width),
    }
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
