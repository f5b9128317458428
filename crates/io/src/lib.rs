//! Reads graphs and attribute tables, and reads and writes node vectors.
