//! Reverse-mode autodiff over ndarray with SIMD kernels and a truncated SVD.
