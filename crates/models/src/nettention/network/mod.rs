//! The paper: Figure 1, its losses and Algorithm 1. It knows no part of a vector and no held-out edge.
//!
//! | In the paper | Here |
//! |---|---|
//! | Algorithm 1, and Eq. 12 as its four blocks | `algorithm.rs` |
//! | Eq. 5, 6 and 7: the autoencoders' losses and locality | `autoencoders.rs` |
//! | Eq. 8 to 11: the Wasserstein critic | `critic.rs` |
//! | Eq. 13 to 15: attention between fields; the encoders f_θ and f_φ | `encoders.rs` |
//! | Eq. 16 to 20: the gradients and updates | `trainer.rs` |
//! | Left open: how the weights start | `start.rs` |
//! | Left open: how walks become a node's vector | `expected.rs`, `paper.rs` |

mod algorithm;
pub(super) mod autoencoders;
pub(super) mod critic;
pub(super) mod encoders;
pub(super) mod expected;
pub(super) mod paper;
pub(super) mod start;
pub(super) mod trainer;
pub(super) mod walks;
