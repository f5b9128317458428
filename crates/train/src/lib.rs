//! Optimisers, clipping and an adversarial trainer on nettention-tensor.
