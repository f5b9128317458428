//! Nearest nodes, suggested links and label filling from node vectors.
