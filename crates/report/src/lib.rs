//! A self-contained HTML report on node vectors.
