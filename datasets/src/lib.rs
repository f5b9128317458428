//! The Cora, Citeseer and PubMed citation networks.
