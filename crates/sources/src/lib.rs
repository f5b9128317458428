//! Reads the tables of a folder, a workbook, SQLite or PostgreSQL.
