//! Neural network layers on nettention-tensor.
