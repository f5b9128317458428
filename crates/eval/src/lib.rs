//! Scores node vectors by classification, link prediction and clustering.
